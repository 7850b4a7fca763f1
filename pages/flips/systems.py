"""Choosing the two systems that are compared."""

from collections.abc import Mapping

import streamlit as st

from anchorlens.analysis.outcomes import SIDES
from anchorlens.analysis.sides import LoadedSide, Side, sides_of
from anchorlens.bundle.reading import Bundle
from pages.flips.source import Dataset
from pages.flips.state import SELECTION, THRESHOLDS
from pages.shared import sidebar
from pages.shared.view import View

HELP = "Any two systems can be compared: two guides, two recipes or two encoders. Type to search the list."


def choose(view: View, bundles: Mapping[str, Bundle]) -> dict[str, Side]:
    offered: dict[str, Side] = {}
    for bundle_name, bundle in bundles.items():
        offered |= {str(side): side for side in sides_of(bundle_name, bundle)}
    titles = {"": "As in the sidebar"} | {key: side.title for key, side in offered.items()}

    system = sidebar.current_system()
    chosen = {}
    for name in SIDES:
        key = view.select(st.selectbox, name.title(), name, titles, format_func=titles.get, help=HELP)
        as_in_sidebar = Side(st.session_state.bundle, name, system.guide, system.recipe, system.alpha)
        chosen[name] = offered.get(key, as_in_sidebar)

    # Dragged thresholds and selected pairs belong to the systems that they were chosen under.
    if st.session_state.setdefault("compared", chosen) != chosen:
        st.session_state.compared = chosen
        view.set(clears=f"{THRESHOLDS} {SELECTION}")
    return chosen


def load(sides: Mapping[str, Side], bundles: Mapping[str, Bundle], dataset: Dataset) -> dict[str, LoadedSide] | None:
    """Each side with its cosines for the dataset, or None while an upload has yet to be scored."""
    # Asking may draw a button, so a bundle that both sides use is asked once.
    used = dict.fromkeys(bundles[side.bundle_name] for side in sides.values())
    stored_by_bundle = {bundle: dataset.scores(bundle) for bundle in used}
    loaded = {}
    for name, side in sides.items():
        bundle = bundles[side.bundle_name]
        stored = stored_by_bundle[bundle]
        if stored is None:
            return None
        loaded[name] = LoadedSide(side, bundle, stored)
    return loaded
