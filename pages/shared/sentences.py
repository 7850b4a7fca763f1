"""The sentences that a visitor compares: the boxes, the examples, and choosing the word."""

from collections.abc import Mapping, Sequence

import streamlit as st

from anchorlens.analysis.examples import Example
from anchorlens.figures.escape import for_markdown
from anchorlens.text.languages import ENGLISH, Language
from anchorlens.text.targets import read_sentences, shared_words
from anchorlens.text.usage import Usage
from pages.shared import text

MAX_SENTENCES = 8
MAX_CHOICES = 12
HELP = (
    "Put brackets around the word, as in `a Broadway [play]`. Without them, the word that the sentences share "
    r"is found, inflected too. Type `\[` for a real bracket. Press Enter to compare."
)


def fill(sentences: Sequence[str]) -> None:
    st.session_state.sentence_count = len(sentences)
    for index, sentence in enumerate(sentences):
        st.session_state[f"sentence_{index}"] = sentence


def _typed() -> list[str]:
    return [st.session_state.get(f"sentence_{index}", "") for index in range(st.session_state.sentence_count)]


def _add_sentence() -> None:
    fill([*_typed(), ""])


def _remove_sentence(index: int) -> None:
    typed = _typed()
    fill(typed[:index] + typed[index + 1 :])


def ask(examples: Mapping[str, Example]) -> tuple[list[str], Example | None]:
    """Draw the boxes. Returns what they hold, and the example if it is one."""
    linked = st.query_params.pop("example", "")
    if linked in examples:
        fill(examples[linked].typed)
    elif "sentence_count" not in st.session_state:
        fill(examples["play"].typed)
    example_name = _typed_example(examples)
    st.session_state.shown_example = example_name

    count = st.session_state.sentence_count
    with st.container(horizontal=True, vertical_alignment="center"):
        _show_examples(examples)
        st.space("stretch")
        st.button(
            "Add a sentence",
            icon=":material/add:",
            type="tertiary",
            disabled=count >= MAX_SENTENCES,
            on_click=_add_sentence,
        )
    for first_in_row in range(0, count, 2):
        for index, column in zip(range(first_in_row, count), st.columns(2), strict=False):
            with column.container(horizontal=True, vertical_alignment="bottom", gap="xsmall", wrap=False):
                _show_box(index, removable=count > 2)
    example = examples[example_name] if example_name else None
    return _typed(), example


def _typed_example(examples: Mapping[str, Example]) -> str | None:
    """The name of the example that the boxes hold."""
    typed = _typed()
    for name, example in examples.items():
        if example.typed == typed:
            return name
    return None


def _show_examples(examples: Mapping[str, Example]) -> None:
    def load_example() -> None:
        if st.session_state.shown_example in examples:
            fill(examples[st.session_state.shown_example].typed)

    st.caption(
        "Examples",
        width="content",
        help="Written for Anchorlens and model-labelled, except the paper's, which are WiC's.",
    )
    st.pills("Examples", examples, key="shown_example", on_change=load_example, label_visibility="collapsed", wrap=True)


def _show_box(index: int, removable: bool) -> None:
    st.text_input(
        f"Sentence {index + 1}", key=f"sentence_{index}", help=HELP if index == 0 else None, persist_state="session"
    )
    if removable:
        st.button(
            ":material/close:",
            key=f"remove_{index}",
            help=f"Remove sentence {index + 1}",
            type="tertiary",
            on_click=_remove_sentence,
            args=(index,),
        )


def choose_usages(typed: list[str], language: Language | None) -> list[Usage]:
    """One usage for each sentence, asking where there is a choice. Added boxes that are still empty are left out.

    With no language, words are found as in English, and a text in any script is welcome.
    """
    while len(typed) > 2 and not typed[-1].strip():
        typed = typed[:-1]
    for number, sentence in enumerate(typed, 1):
        text.check_length(sentence, f"Sentence {number}")
    if language and (mismatch := language.mismatch(" ".join(typed))):
        advice = f"This bundle was built for {language.name}, so its cosines may mean little here."
        st.warning(for_markdown(f"{mismatch} {advice}"), icon=":material/translate:")
    sentences = read_sentences(typed)
    candidates = shared_words(sentences, language or ENGLISH)[:MAX_CHOICES]
    chosen = _choose("Which shared word?", [for_markdown(candidate.word) for candidate in candidates])

    usages = []
    for number, occurrences in enumerate(candidates[chosen].occurrences, 1):
        labels = [_in_context(order, usage) for order, usage in enumerate(occurrences[:MAX_CHOICES], 1)]
        question = f"Sentence {number} has the word {len(occurrences)} times. Which one?"
        usages.append(occurrences[_choose(question, labels)])
    if any(isinstance(sentence, str) for sentence in sentences):  # some sentence had no brackets
        words = ", ".join(f"**{for_markdown(usage.word)}**" for usage in usages)
        st.caption(f"Comparing {words}. Brackets choose another word.")
    return usages


def _choose(question: str, labels: list[str]) -> int:
    """The index of the chosen label. With only one, nothing is asked."""
    if len(labels) == 1:
        return 0
    return st.radio(question, range(len(labels)), format_func=lambda index: labels[index], horizontal=True)


def _in_context(order: int, usage: Usage) -> str:
    left, word, right = text.shortened(usage, 18)
    return f"({order}) {for_markdown(left)} **{for_markdown(word)}** {for_markdown(right)}"
