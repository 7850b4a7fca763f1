"""Two things that a recurrent model does badly: remembering, and knowing about the world."""

import streamlit as st

from anchorlens.present import elmo as figures
from anchorlens.present import elmo_wording as bilm
from anchorlens.present import markup
from anchorlens.teaching import expectations as trophy
from anchorlens.teaching.expectations import Guess
from anchorlens.teaching.figures import shipped_bilm
from anchorlens.text.usage import as_usage
from pages.shared import charts
from pages.shared.view import View


def show_memory(view: View) -> None:
    fading = shipped_bilm().fading
    st.markdown(f"How far back does a word still matter? {bilm.fading_verdict(fading)}")
    charts.show(figures.fading_figure(fading), "memory", "The change in a prediction, by the replaced word's distance")
    st.caption(f"{bilm.fading_note(fading)} Bars are 95% intervals. These figures are shipped.")


def show_trophy(view: View) -> None:
    with st.spinner("Starting the small ELMo…"):
        resolutions = trophy.resolutions()
    st.markdown(f"What does *it* mean? One word changes the answer. {trophy.describe_resolutions(resolutions)}")
    for resolution, column in zip(resolutions, st.columns(2), strict=True):
        guesses = [Guess(noun, share) for noun, share in resolution.shares.items()]
        outcome = "right" if resolution.chosen == resolution.answer else "wrong"
        title = f"It means the {resolution.answer}, so the model is {outcome}."
        bars = figures.guesses_html(title, guesses, resolution.answer, figures.DIRECTION_COLOURS["forward"])
        with column.container(border=True):
            st.html(markup.usage_html(as_usage(resolution.sentence)) + bars)
            choice = {"clears": "at", "part": "Predictions", "sentence": resolution.sentence}
            st.button("See its predictions", key=f"trophy_{resolution.answer}", on_click=view.set, kwargs=choice)
    st.caption(
        "The small ELMo works this out now. Each noun takes the place of *it* in turn, and the forward model says "
        "which makes the rest of the sentence likelier. Grammar allows both, so only knowing how things fit can decide."
    )
