"""The ELMo tab of Layers: a small biLM that runs here, and the lecture's six tasks."""

import streamlit as st

from anchorlens.present import elmo_wording as bilm
from anchorlens.teaching.figures import SECTIONS, shipped_bilm
from pages.layers.elmo import limits, predictions, tasks
from pages.shared.tables import show_table
from pages.shared.view import View


def show(view: View) -> None:
    parts = {
        "Predictions": predictions.show,
        "The model": _show_model,
        "Memory": limits.show_memory,
        "Six tasks": tasks.show,
        "The trophy": limits.show_trophy,
    }
    part = view.select(st.segmented_control, "Part", "part", parts, required=True, label_visibility="collapsed")
    parts[part](view)


def _show_model(view: View) -> None:
    figures = shipped_bilm()
    left, right = st.columns(2, gap="large")
    left.markdown("\n\n".join(f"**{title}.** {body}" for title, body in SECTIONS.items()))
    with right:
        st.markdown(f"{bilm.size_sentence(figures)} {bilm.perplexity_verdict(figures)} {bilm.senses_verdict(figures)}")
        show_table(bilm.perplexity_table(figures))
        st.caption(
            "Choose elmo-small as the model on Compare to use it on every page. To train your own, run "
            "`anchorlens train-bilm CORPUS --out FOLDER`."
        )
