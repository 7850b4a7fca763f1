"""A word's labelled usages before and after, side by side."""

import streamlit as st

from anchorlens.evaluation.flips import SIDES
from anchorlens.evaluation.system import System
from anchorlens.present.usages import usages_figure
from anchorlens.teaching.usages import EncodedUsages
from pages.shared import charts


def show(system: System, encoded: EncodedUsages) -> None:
    projections = encoded.projections(system)
    for side, column in zip(SIDES, st.columns(2), strict=True):
        figure = usages_figure(projections, side, encoded.usages, encoded.senses)
        charts.show(figure, side, f"The word's usages {side}", column)
    if notice := encoded.notice(system):
        st.markdown(notice)
