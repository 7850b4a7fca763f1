"""Why this cosine? The part that Compare and Flips share."""

import streamlit as st

from anchorlens.errors import AnchorlensError
from anchorlens.evaluation.flips import SIDES
from anchorlens.evaluation.system import System
from anchorlens.present import explanation as figures
from anchorlens.present import markup
from anchorlens.present.escape import for_markdown
from anchorlens.text.usage import Usage
from anchorlens.words.explanation import Explanation, dimensions_notice, explain, words_notice
from pages.shared import model, text, visitor
from pages.shared.view import View

# What the model may read for one sentence. A longer one has only its nearest words tried.
OWNER_CHARACTERS = 12_000
GUEST_CHARACTERS = 5_000
SUGGESTIONS = 6
SHADES = (
    "Under each word is how far the cosine falls without it. Green words hold the two usages together, and pink, "
    "dotted words keep them apart."
)


def show(
    view: View, system: System, first: Usage, second: Usage, name: str = "why", numbers: tuple[int, int] = (1, 2)
) -> None:
    """A switch, under `name` in the page's view, and the explanation while it is on. `numbers` are the sentences'."""
    if not view.toggle(st.toggle, "Why this cosine?", name, help="See which words and dimensions it comes from."):
        return
    if not model.is_ready(system, button_key="load to explain"):
        return
    with st.container(border=True, key="explanation"), text.problems_shown():
        with st.spinner("Leaving out each word in turn…"):
            explanation = explain(system, first, second, GUEST_CHARACTERS if visitor.is_guest() else OWNER_CHARACTERS)
        st.markdown(for_markdown(words_notice(explanation, numbers)))
        _show_words(explanation)
        left, right = st.columns(2, gap="large")
        with right:
            _show_dimensions(explanation)
        with left:
            _show_suggestions(system, explanation, numbers)


def _show_words(explanation: Explanation) -> None:
    for space, column in zip(SIDES, st.columns(2, gap="large"), strict=True):
        title = f"<b>{space.title()} the transform</b>"
        column.html(figures.STYLES + title + figures.shaded_sentences(explanation, space))
    untried = f" The {explanation.untried:,} words furthest from the target were not tried."
    st.caption(SHADES + untried if explanation.untried else SHADES)


def _show_dimensions(explanation: Explanation) -> None:
    st.html("<b>The part from the five largest dimensions</b>" + figures.dimension_bars(explanation.concentrations))
    st.caption(dimensions_notice(explanation))


def _show_suggestions(system: System, explanation: Explanation, numbers: tuple[int, int]) -> None:
    title = "<b>What the model would write there</b>"
    language_model = system.model.encoder().model
    rows = ""
    try:
        for number, usage in zip(numbers, explanation.usages, strict=True):
            predictions = language_model.predict(usage, SUGGESTIONS)
            rows += markup.chip_row(
                f"Sentence {number}", [f"{word} {_percent(probability)}" for word, probability in predictions]
            )
    except AnchorlensError as error:
        st.html(title)
        st.caption(for_markdown(str(error)))
        return
    st.html(title + rows)
    seen = "only the words before the target" if language_model.is_causal else "the sentence with a gap for the target"
    st.caption(f"The model sees {seen}. Only words that are one token for it can be offered.")


def _percent(probability: float) -> str:
    return f"{probability:.0%}" if probability >= 0.005 else "<1%"
