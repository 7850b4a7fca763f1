"""The sentences that a visitor compares: the boxes, the examples, and choosing the word."""

from collections.abc import Mapping, Sequence

import streamlit as st

from anchorlens.analysis.examples import Example
from anchorlens.figures.escape import for_markdown
from anchorlens.text.targets import read_sentences, shared_words
from anchorlens.text.usage import Usage
from pages.shared import text

MOST_SENTENCES = 8
MOST_CHOICES = 12
HELP = (
    "Put brackets around the word, as in `a Broadway [play]`. Without them, the word that the sentences share "
    r"is found, inflected too. Type `\[` for a real bracket. Press Enter to compare."
)


def fill(sentences: Sequence[str]) -> None:
    st.session_state.sentence_count = len(sentences)
    for place, sentence in enumerate(sentences):
        st.session_state[f"sentence_{place}"] = sentence


def _current() -> list[str]:
    return [st.session_state.get(f"sentence_{place}", "") for place in range(st.session_state.sentence_count)]


def _remove(place: int) -> None:
    fill([sentence for other, sentence in enumerate(_current()) if other != place])


def ask(examples: Mapping[str, Example]) -> tuple[list[str], Example | None]:
    """Draw the boxes. Returns what they hold, and the example if it is one."""
    linked = st.query_params.pop("example", "")
    if linked in examples or "sentence_count" not in st.session_state:
        fill(examples.get(linked, examples["play"]).typed)
    shown = next((name for name, example in examples.items() if example.typed == _current()), None)
    st.session_state.shown_example = shown

    def load_example() -> None:
        if st.session_state.shown_example in examples:
            fill(examples[st.session_state.shown_example].typed)

    with st.container(horizontal=True, vertical_alignment="center"):
        st.caption(
            "Examples",
            width="content",
            help="Written for Anchorlens and model-labelled, except the paper's, which are WiC's.",
        )
        st.pills(
            "Examples", examples, key="shown_example", on_change=load_example, label_visibility="collapsed", wrap=True
        )
        st.space("stretch")
        count = st.session_state.sentence_count
        st.button(
            "Add a sentence",
            icon=":material/add:",
            type="tertiary",
            disabled=count >= MOST_SENTENCES,
            on_click=lambda: fill([*_current(), ""]),
        )
    for row in range(0, count, 2):
        for place, column in zip(range(row, count), st.columns(2), strict=False):
            with column.container(horizontal=True, vertical_alignment="bottom", gap="xsmall", wrap=False):
                st.text_input(
                    f"Sentence {place + 1}",
                    key=f"sentence_{place}",
                    help=HELP if place == 0 else None,
                    persist_state="session",
                )
                if count > 2:
                    st.button(
                        ":material/close:",
                        key=f"remove_{place}",
                        help=f"Remove sentence {place + 1}",
                        type="tertiary",
                        on_click=_remove,
                        args=(place,),
                    )
    return _current(), examples[shown] if shown else None


def choose_usages(typed: list[str]) -> list[Usage]:
    """One usage for each sentence, asking where there is a choice. Added boxes that are still empty are left out."""
    while len(typed) > 2 and not typed[-1].strip():
        typed = typed[:-1]
    for number, sentence in enumerate(typed, 1):
        text.check_length(sentence, f"Sentence {number}")
    sentences = read_sentences(typed)
    options = shared_words(sentences)[:MOST_CHOICES]
    shared = options[_choose("Which shared word?", [for_markdown(option.word) for option in options])]
    usages = []
    for number, places in enumerate(shared.occurrences, 1):
        labels = [_in_context(order, usage) for order, usage in enumerate(places[:MOST_CHOICES], 1)]
        usages.append(places[_choose(f"Sentence {number} has the word {len(places)} times. Which one?", labels)])
    if any(isinstance(sentence, str) for sentence in sentences):
        st.caption(
            "Comparing "
            + ", ".join(f"**{for_markdown(usage.word)}**" for usage in usages)
            + ". Brackets choose another word."
        )
    return usages


def _choose(question: str, labels: list[str]) -> int:
    if len(labels) == 1:
        return 0
    return st.radio(question, range(len(labels)), format_func=labels.__getitem__, horizontal=True)


def _in_context(order: int, usage: Usage) -> str:
    left, word, right = map(for_markdown, text.shortened(usage, 18))
    return f"({order}) {left} **{word}** {right}"
