"""The tab of Results on the recipe `blended` and the topic guide."""

import streamlit as st

from anchorlens.results import blending
from anchorlens.results.blending_records import shipped_search, shipped_study
from pages.shared.tables import show_table
from pages.shared.view import View

INTRODUCTION = (
    "The paper's transform learns which word a vector is. The topic guide learns what its sentence is about, and the "
    "recipe `blended` does both in one map. Their settings were chosen on other pairs than those scored here."
)


def show(view: View) -> None:
    """It uses the view's choice `encoder`."""
    study = shipped_study()
    verdicts = blending.blended_verdicts(study)
    verdicts.append(blending.published_best_verdict(study))
    verdicts.append(blending.topics_verdict(study))
    st.markdown(INTRODUCTION + "\n\n" + "\n".join(f"- {verdict}" for verdict in verdicts))
    show_table(blending.blended_table(study))
    show_table(blending.topics_table(study))
    model = view.select(st.segmented_control, "Model", "encoder", study.models, required=True)
    show_table(blending.parts_table(study, model))
    show_table(blending.search_table(shipped_search()))
