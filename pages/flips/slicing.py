"""Slices, surest first, each a click from its pairs."""

import numpy as np
import streamlit as st

from anchorlens.analysis.flip_wording import gain_unit, slices_summary
from anchorlens.analysis.flips import Flips
from anchorlens.analysis.slices import FEWEST_WORDS, ranked_slices
from anchorlens.figures.escape import for_markdown
from anchorlens.figures.slices import slices_figure
from anchorlens.figures.style import selected_rows
from anchorlens.workspace.exports import slices_csv
from pages.flips.state import PICKED
from pages.shared import charts
from pages.shared.view import View


def show(view: View, flips: Flips, members: dict[str, np.ndarray]) -> None:
    found = ranked_slices(flips, members)
    if not found:
        st.caption("Slices need pairs that have labels, and that differ in some way.")
        return

    def picked() -> None:
        for place in selected_rows(st.session_state.slices.selection.points):
            view.set(f"tab {PICKED}", slice=found[place].name)

    st.markdown(for_markdown(slices_summary(found)) + " Click a row for its pairs.")
    charts.show(
        slices_figure(found, gain_unit(flips)),
        "slices",
        "Each slice's net gain, with its interval",
        key="slices",
        on_select=picked,
        selection_mode="points",
    )
    st.caption(
        f"Intervals are 95%, with errors clustered by word; a slice of under {FEWEST_WORDS} words gets none. Slices "
        "overlap, and each is tested against no gain, not against the others. Frequency is the lemma's rank in the "
        "bundle's corpus, and sense counts are WordNet 3.0's (Princeton University)."
    )
    st.download_button("CSV", slices_csv(found), "slices.csv", on_click="ignore", icon=":material/download:")
