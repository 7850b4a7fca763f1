"""Flips: a workbench for what changes between two systems, pair by pair."""

import numpy as np
import streamlit as st
from streamlit.navigation.page import StreamlitPage

from anchorlens.datasets.pairs import PairSet
from anchorlens.evaluation.flips import Flips
from anchorlens.evaluation.slices import Masks, slice_masks
from anchorlens.present.flip_wording import change_summary
from anchorlens.workspace.sweeps import kept_sweeps
from pages.flips import listing, notebook, overview, slicing, source, systems, thresholds
from pages.flips.state import LIST_POSITION, NAMES, Workbench
from pages.shared import loaders, sidebar, visitor
from pages.shared.view import View

MAX_SPLITS = 50
INTRODUCTION = (
    "Two sentences share a word. If its two vectors are close enough, the verdict is “same sense”. "
    "The transform flips some verdicts."
)
HELP = {
    "split": "A part of the dataset. WiC's thresholds are fitted on train, and its published scores are for test.",
    "slice": "Pairs with something in common. The Slices tab shows where the transform helps.",
}


def route() -> StreamlitPage:
    return st.Page(page, title="Flips", url_path="flips")


def page() -> None:
    st.title("Which verdicts flip?", anchor=False, help=INTRODUCTION)
    view = View.open("flips", NAMES)
    bundles = loaders.readable_bundles(visitor.bundles())
    controls = st.container(horizontal=True, vertical_alignment="bottom", key="row_of_choices")
    with controls:
        dataset_name = source.choose(view)
        with st.popover("Systems", icon=":material/compare:"):
            menu = systems.Menu(st.container(), st.container(), st.container())
    sweep = kept_sweeps(own=not visitor.is_guest()).get(view.get("sweep"))
    after = None if sweep else systems.choose_after(view, bundles, menu)
    bundle = bundles[after.bundle_name] if after else sidebar.current_system().bundle
    scoring = st.container()  # above how an upload was read, which may fill the screen
    dataset = source.load(dataset_name, view, bundle)
    if dataset is None:
        return
    compared = None
    if sweep:
        compared = systems.from_sweep(view, sweep, dataset.pairs, menu)
    elif after:
        before = systems.choose_before(view, bundles, dataset, menu)
        with scoring:
            compared = systems.load(view, before, after, bundles, dataset)
    if compared is None:
        return

    pairs = dataset.pairs
    masks = slice_masks(pairs, bundle.anchors, compared.subword_counts, bundle.language)
    with controls:
        chosen_thresholds = thresholds.choose(view, pairs, compared)
    if chosen_thresholds is None:
        thresholds.show_cosines_alone(pairs, compared)
        return
    flips = Flips.of(pairs, chosen_thresholds.scores)
    with controls:
        flips = _choose_split(view, flips)
        in_slice = _choose_slice(view, pairs, masks)
    given = {name: title for name, (title, _) in compared.given.items()}
    chosen = flips.where(in_slice)
    workbench = Workbench(
        view, dataset.title, compared.sides, given, chosen, notebook.current(view), chosen_thresholds.fit
    )

    st.markdown(f"**{change_summary(chosen)}**")
    tab = view.tabs("Pairs", "Slices", "Notebook")
    filter_place = st.container()
    is_wide = tab != "Pairs" or bool(view.get("pair"))
    main, side = (st.container(), st.container()) if is_wide else st.columns([3, 2], gap="medium")
    with side:
        overview.show(workbench, [compared.description, *chosen_thresholds.notes, dataset.credit], is_wide)
    with main:
        match tab:
            case "Pairs":
                listing.show(workbench, filter_place)
            case "Slices":
                slicing.show(view, flips, masks, bundle.language)
            case "Notebook":
                notebook.show(workbench)


def _choose_split(view: View, flips: Flips) -> Flips:
    """It starts on the held-out pairs."""
    pairs = flips.pairs
    if len(pairs.splits) == 1:
        return flips
    options = dict.fromkeys(["all", *pairs.splits[:MAX_SPLITS]])
    default = pairs.held_out_split if len(flips.held_out()) < len(flips) else "all"
    split = view.select(st.selectbox, "Split", "split", options, LIST_POSITION, default, width=110, help=HELP["split"])
    return flips if split == "all" else flips.in_split(split)


def _choose_slice(view: View, pairs: PairSet, masks: Masks) -> np.ndarray:
    """Whether each pair is in the chosen slice."""
    options = {"all pairs": np.ones(len(pairs.pairs), dtype=bool)} | masks
    name = view.select(st.selectbox, "Slice", "slice", options, LIST_POSITION, width=260, help=HELP["slice"])
    return options[name]
