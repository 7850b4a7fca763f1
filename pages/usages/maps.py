"""A word's usages before and after, side by side."""

import streamlit as st

from anchorlens.analysis.changes import SIDES
from anchorlens.analysis.system import System
from anchorlens.figures.usages import usages_figure
from anchorlens.lessons.usages import EncodedUsages
from pages.shared import charts


def show(system: System, encoded: EncodedUsages, cluster_count: int | None = None) -> None:
    """Coloured by sense or, given their number, by clusters."""
    projections = encoded.projections(system)
    for side, column in zip(SIDES, st.columns(2), strict=True):
        groups = encoded.clusters(system, side, cluster_count) if cluster_count else encoded.senses
        figure = usages_figure(projections, side, encoded.usages, groups)
        charts.show(figure, side, f"The word's usages {side}", column)
    if notice := encoded.notice(system):
        st.markdown(notice)
