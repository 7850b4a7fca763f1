"""What the forward and the backward model expected at a word that the visitor clicks."""

import streamlit as st

from anchorlens.present import elmo as figures
from anchorlens.present.elmo_wording import size_sentence
from anchorlens.present.escape import for_markdown
from anchorlens.teaching.expectations import DIRECTIONS, Reading, describe_word, example_sentences, read_sentence
from anchorlens.teaching.figures import shipped_bilm
from pages.shared import charts, text
from pages.shared.view import View, widget_value

TITLES = {"forward": "Forward expected →", "backward": "← Backward expected"}
SURPRISE_NOTE = (
    "One more bit of surprise means half the chance. Pale bars are words too rare for the model to name, "
    "though it can read them."
)


def show(view: View) -> None:
    typed = _ask_for_sentence(view)
    if not typed.strip():
        st.info("Type a sentence, or choose an example.", icon=":material/edit:")
        return
    text.check_length(typed, "The sentence")
    with st.spinner("Starting the small ELMo…"):
        reading = read_sentence(typed)
    place = _ask_for_word(view, reading)
    word = reading.words[place]
    st.markdown(describe_word(reading, place, f"**{for_markdown(word)}**"))

    *sides, chart = st.columns([1, 1, 3])
    for direction, column in zip(DIRECTIONS, sides, strict=True):
        guesses = reading.guesses[direction][place]
        column.html(figures.guesses_html(TITLES[direction], guesses, word, figures.DIRECTION_COLOURS[direction]))
    charts.show(figures.surprise_figure(reading, place), "surprise", "Each model's surprise at each word", chart)
    st.caption(f"{SURPRISE_NOTE} {size_sentence(shipped_bilm())} The sidebar does not change it.")


def _ask_for_sentence(view: View) -> str:
    examples = example_sentences()
    with st.container(horizontal=True, vertical_alignment="center"):
        first = next(iter(examples.values()))
        options = {"placeholder": "Type a sentence", "label_visibility": "collapsed"}
        typed = view.text(st.text_input, "Sentence", "sentence", first, clears="at", **options)

        def choose_example() -> None:
            view.set("at", sentence=examples.get(widget_value("elmo_example")))

        st.menu_button("Examples", list(examples), key="elmo_example", on_click=choose_example)
    return typed


def _ask_for_word(view: View, reading: Reading) -> int:
    """It starts on the word in brackets, or else on the longest that the model can name."""
    places = range(len(reading.words))
    default = reading.marked
    if default is None:
        default = max(places, key=lambda place: (reading.known[place], len(reading.words[place])))

    def label(place: int) -> str:
        # Streamlit tells options apart by their labels, so a repeated word gets invisible marks.
        word = reading.words[place]
        return for_markdown(word) + "\u2060" * reading.words[:place].count(word)

    return view.select(st.pills, "Click a word", "at", places, default=default, format_func=label, required=True)
