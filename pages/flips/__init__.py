"""Flips: a workbench for what changes between two systems, pair by pair."""

import numpy as np
import streamlit as st
from streamlit.navigation.page import StreamlitPage

from anchorlens.analysis.facets import Masks, slice_masks
from anchorlens.analysis.flips import Flips
from anchorlens.analysis.sides import LoadedSide
from anchorlens.datasets.pairs import PairSet
from anchorlens.figures.escape import for_markdown
from pages.flips import listing, notebook, overview, slicing, source, systems, thresholds
from pages.flips.state import LIST_POSITION, NAMES, Workbench
from pages.shared import loaders, visitor
from pages.shared.view import View

MAX_SPLITS = 50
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
    bundles = loaders.readable_bundles(visitor.bundles())
    with st.container(horizontal=True, vertical_alignment="bottom"):
        dataset_name = source.choose(view)
        chosen_sides = systems.choose(view, bundles)
    view.publish()
    dataset = source.load(dataset_name, view, bundles[chosen_sides["after"].bundle_name])
    if dataset is None:
        return
    sides = systems.load(chosen_sides, bundles, dataset)
    if sides is None:
        return

    pairs = dataset.pairs
    masks = slice_masks(pairs, sides["after"].bundle.anchors, sides["after"].stored.subword_counts)
    with st.container(horizontal=True, vertical_alignment="bottom"):
        in_split = _choose_split(view, pairs)
        in_slice = _choose_slice(view, pairs, masks)
        scores = thresholds.choose(view, pairs, sides)
        _show_comparison(view, sides)
    flips = Flips.of(pairs, scores).where(in_split)
    workbench = Workbench(view, dataset.title, sides, flips.where(in_slice), notebook.current(view))

    overview.show(workbench)
    match view.tabs("Pairs", "Slices", "Notebook"):
        case "Pairs":
            listing.show(workbench)
        case "Slices":
            slicing.show(view, flips, masks)
        case "Notebook":
            notebook.show(workbench)


def _choose_split(view: View, pairs: PairSet) -> np.ndarray:
    """Whether each pair is in the chosen split."""
    split = "all"
    if len(pairs.splits) > 1:
        options = dict.fromkeys(["all", *pairs.splits[:MAX_SPLITS]])
        split = view.select(st.selectbox, "Split", "split", options, LIST_POSITION, width=110, help=HELP["split"])
    if split == "all":
        return np.ones(len(pairs.pairs), dtype=bool)
    return pairs.split == split


def _choose_slice(view: View, pairs: PairSet, masks: Masks) -> np.ndarray:
    """Whether each pair is in the chosen slice."""
    options = {"all pairs": np.ones(len(pairs.pairs), dtype=bool)} | masks
    name = view.select(st.selectbox, "Slice", "slice", options, LIST_POSITION, width=270, help=HELP["slice"])
    return options[name]


def _show_comparison(view: View, sides: dict[str, LoadedSide]) -> None:
    caption = " → ".join(for_markdown(loaded.side.title) for loaded in sides.values())
    if thresholds.are_dragged(view):
        caption += ". **Thresholds are not the fitted ones.**"
    st.caption(caption)
