"""Slices, surest first, each a click from its pairs."""

import streamlit as st

from anchorlens.evaluation.flips import Flips
from anchorlens.evaluation.slices import Masks, ranked_slices, wordnet_notice
from anchorlens.present.escape import for_markdown
from anchorlens.present.flip_wording import gain_unit, slices_summary
from anchorlens.present.flips import slices_figure
from anchorlens.present.style import selected_rows
from anchorlens.statistics import MIN_UNITS
from anchorlens.text.languages import Language
from anchorlens.workspace.exports import slices_csv
from pages.flips.state import SELECTION
from pages.shared import charts
from pages.shared.view import View, widget_value


def show(view: View, flips: Flips, masks: Masks, language: Language) -> None:
    results = ranked_slices(flips, masks)
    if not results:
        st.caption("Slices need pairs that have labels, and that differ in some way.")
        return

    def open_slice() -> None:
        for index in selected_rows(widget_value("slices").selection.points):
            view.set(clears=f"tab {SELECTION}", slice=results[index].name)

    summary = for_markdown(slices_summary(results))
    st.markdown(f"A slice is a group of pairs with something in common. {summary} Click a row for its pairs.")
    charts.show(
        slices_figure(results, gain_unit(flips)),
        "slices",
        "Each slice's net gain, with its interval",
        key="slices",
        on_select=open_slice,
        selection_mode="points",
    )
    senses = wordnet_notice(language) or "Sense counts are WordNet 3.0's (Princeton University)."
    st.caption(
        f"Intervals are 95%, from resampling words; a slice of under {MIN_UNITS} words gets none. Slices "
        "overlap, and each is tested against no gain, not against the others, with Holm's correction. Frequency is "
        f"the lemma's rank in the bundle's corpus. {senses}"
    )
    st.download_button("CSV", slices_csv(results), "slices.csv", on_click="ignore", icon=":material/download:")
