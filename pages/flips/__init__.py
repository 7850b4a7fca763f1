"""Flips: a workbench for what changes between two systems, pair by pair."""

import numpy as np
import streamlit as st
from streamlit.navigation.page import StreamlitPage

from anchorlens.analysis.flips import Flips
from anchorlens.analysis.slices import members
from anchorlens.figures.escape import for_markdown
from pages.flips import listing, notes, overview, slicing, source, systems
from pages.flips.state import NAMES, PLACE, Scored, Workbench
from pages.shared.view import View

HELP = {
    "split": "A part of the dataset. Thresholds are fitted on train, so test gives the fairest accuracy.",
    "slice": "Pairs with something in common. The Slices tab shows where the transform helps.",
}


def route() -> StreamlitPage:
    return st.Page(page, title="Flips", icon=":material/swap_vert:", url_path="flips")


def page() -> None:
    st.title("Which verdicts flip?", anchor=False)
    st.caption("A pair is judged “same” when its cosine reaches the threshold. A flip can fix a verdict, or break one.")
    view = View.open("flips", NAMES)
    with st.container(horizontal=True, vertical_alignment="bottom"):
        name, sides = source.choose(view), systems.choose(view)
    view.publish()
    if not (chosen := source.load(name, view, sides["after"][1])):
        return
    stored = {bundle: chosen.scores(bundle) for bundle in dict.fromkeys(bundle for _, bundle in sides.values())}
    scored = {key: Scored(side, bundle, found) for key, (side, bundle) in sides.items() if (found := stored[bundle])}
    if len(scored) < len(sides):
        return

    slices = members(chosen.pairs, scored["after"].bundle.anchors, scored["after"].scores.subword_counts)
    with st.container(horizontal=True, vertical_alignment="bottom"):
        in_split, in_slice = _narrow(view, chosen.pairs.split, chosen.pairs.splits, slices)
        flips = Flips.of(chosen.pairs, systems.judge(view, chosen.pairs, scored)).where(in_split)
        compared = " → ".join(for_markdown(side.title) for side, _ in sides.values())
        st.caption(compared + (". **Thresholds are not the fitted ones.**" if systems.dragged(view) else ""))
    bench = Workbench(view, chosen.title, scored, flips.where(in_slice), notes.current(view))
    overview.show(bench)
    tab = view.tabs("Pairs", "Slices", "Notebook")
    if tab == "Pairs":
        listing.show(bench)
    elif tab == "Slices":
        slicing.show(view, flips, slices)
    else:
        notes.overview(bench)


def _narrow(
    view: View, split: np.ndarray, splits: list[str], slices: dict[str, np.ndarray]
) -> tuple[np.ndarray, np.ndarray]:
    """Which pairs are in the chosen split, and which in the chosen slice."""
    every, name = np.ones(len(split), dtype=bool), "all"
    if len(splits) > 1:
        name = view.select(
            st.selectbox, "Split", "split", dict.fromkeys(["all", *splits[:50]]), PLACE, width=110, help=HELP["split"]
        )
    slices = {"all pairs": every} | slices
    chosen = view.select(st.selectbox, "Slice", "slice", slices, PLACE, width=270, help=HELP["slice"])
    return every if name == "all" else split == name, slices[chosen]
