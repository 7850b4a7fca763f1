"""The sentences that a visitor compares: the boxes, and the examples."""

from collections.abc import Mapping, Sequence

import streamlit as st

from anchorlens.evaluation.comparison import MAX_SENTENCES
from anchorlens.teaching.examples import FIXED_EXAMPLE, Example
from pages.shared.view import View

BOXES = tuple(f"s{number}" for number in range(1, MAX_SENTENCES + 1))
PLACES = tuple(f"place{number}" for number in range(1, MAX_SENTENCES + 1))  # of a word that a sentence has twice
CHOICES = " ".join(["word", *PLACES, "pair"])
NAMES = " ".join(["example", *BOXES, CHOICES])
HELP = (
    "Put brackets around the word, as in `a Broadway [play]`. Without them, the word that the sentences share "
    r"is found, inflected too. Type `\[` for a real bracket. Press Enter to compare."
)


def fill(sentences: Sequence[str]) -> None:
    """Put sentences in Compare's boxes, from any page."""
    view = View.of("compare")
    view.set(CHOICES)
    _store(view, sentences)


def ask(view: View, examples: Mapping[str, Example]) -> tuple[list[str], Example | None]:
    """Draw the boxes. Returns what they hold, and the example if it is one."""
    typed = _typed(view, examples)
    example_name = next((name for name, example in examples.items() if example.typed == typed), None)
    with st.container(horizontal=True, vertical_alignment="center"):
        _show_examples(view, examples, example_name)
        st.button(
            "Add a sentence",
            icon=":material/add:",
            type="tertiary",
            disabled=len(typed) >= MAX_SENTENCES,
            on_click=lambda: _store(view, [*_typed(view, examples), ""]),
        )
    with st.container(horizontal=True, key="sentences"):
        for index in range(len(typed)):
            _show_box(view, examples, typed, index)
    return typed, examples[example_name] if example_name else None


def _typed(view: View, examples: Mapping[str, Example]) -> list[str]:
    filled = [number for number, name in enumerate(BOXES, 1) if name in view.values]
    if filled:
        return [view.get(name) for name in BOXES[: max(2, *filled)]]
    return examples[view.choice("example", examples, FIXED_EXAMPLE)].typed


def _store(view: View, sentences: Sequence[str]) -> None:
    """An empty box is kept too, which `View.set` would not do."""
    view.set(" ".join(["example", *BOXES]))
    view.values.update(zip(BOXES, sentences, strict=False))


def _show_examples(view: View, examples: Mapping[str, Example], shown: str | None) -> None:
    def load_example(name: str | None) -> None:
        if name:
            view.set(NAMES, example=name)
            view.renew(*BOXES)  # on a phone, a box may still hold text that it has not sent

    st.caption(
        "Examples",
        width="content",
        help="Written for Anchorlens and model-labelled, except the paper's, which are WiC's.",
    )
    linked = view.linked("example", shown, load_example)
    st.pills("Examples", examples, label_visibility="collapsed", wrap=True, width="stretch", **linked)


def _show_box(view: View, examples: Mapping[str, Example], typed: list[str], index: int) -> None:
    def save(sentence: str) -> None:
        sentences = _typed(view, examples)
        sentences[index : index + 1] = [sentence]
        _store(view, sentences)
        view.set(PLACES[index])

    def remove() -> None:
        sentences = _typed(view, examples)
        places = [view.get(name) for name in PLACES]
        del sentences[index : index + 1], places[index]
        _store(view, sentences)
        view.set(f"pair {PLACES[-1]}", **dict(zip(PLACES, places, strict=False)))

    with st.container(horizontal=True, vertical_alignment="bottom", gap="xsmall", wrap=False):
        linked = view.linked(BOXES[index], typed[index], save, is_text=True)
        st.text_input(f"Sentence {index + 1}", help=HELP if index == 0 else None, **linked)
        if len(typed) > 2:
            label = f"Remove sentence {index + 1}"
            st.button(label, key=f"remove_{index}", icon=":material/close:", type="tertiary", on_click=remove)
