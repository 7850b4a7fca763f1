"""The tab that tests the paper's explanation."""

import streamlit as st

from anchorlens.evaluation.system import System
from anchorlens.present.usages import grouped_bars
from anchorlens.teaching.spread import spread_findings, spreads
from pages.shared import charts
from pages.words.source import STARTER_NOTE


def show(system: System) -> None:
    st.markdown("The paper says that the transform helps by drawing together the usages of words that have one sense.")
    by_kind = spreads(system)
    groups = {}
    for kind, spread in by_kind.items():
        groups[f"{kind}<br>({spread.words} words)"] = {"before": spread.before, "after": spread.after}
    left, right = st.columns([3, 2], gap="large")
    charts.show(grouped_bars(groups, "Mean distance, 1 − cosine"), "spread", "Distances before and after", left)
    right.markdown("\n".join(f"- {finding}" for finding in spread_findings(by_kind)))
    st.caption(f"Intervals resample words. {STARTER_NOTE} The Results page tests the same claim on WiC.")
