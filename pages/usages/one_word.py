"""The tab for any one word's usages."""

import streamlit as st

from anchorlens.analysis.system import System
from anchorlens.lessons.usages import UNLABELLED, EncodedUsages
from pages.shared.view import View
from pages.usages import maps, source

MIN_CLUSTERS = 2
MAX_CLUSTERS = 7


def show(view: View, system: System) -> None:
    controls = st.container(horizontal=True, vertical_alignment="bottom")
    encoded = source.choose(view, system, controls)
    if encoded is None:
        return
    with controls:
        cluster_count = _choose_colouring(view, encoded)
    maps.show(system, encoded, cluster_count)
    caption = f"{len(encoded.usages)} usages, each space in its own principal plane. Hover for the sentence."
    if view.get("from") in ("", source.STARTER):
        caption += f" {source.STARTER_NOTE}"
    st.caption(caption)


def _choose_colouring(view: View, encoded: EncodedUsages) -> int | None:
    """The number of clusters, or None to colour by sense."""
    has_senses = set(encoded.senses) != {UNLABELLED}
    options = ("sense", "cluster") if has_senses else ("cluster",)
    if view.select(st.segmented_control, "Colour by", "colour", options, required=True) == "sense":
        return None
    count = int(view.number("clusters", 3, MIN_CLUSTERS, MAX_CLUSTERS))
    st.number_input(
        "Clusters",
        MIN_CLUSTERS,
        MAX_CLUSTERS,
        help="Found in each full space, by Ward's method.",
        width=130,
        **view.bound("clusters", count),
    )
    return count
