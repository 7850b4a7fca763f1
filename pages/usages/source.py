"""Where one word's usages come from: the starter usages, pasted sentences, or a corpus."""

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from anchorlens.analysis.system import System
from anchorlens.datasets.starter import starter_usages
from anchorlens.lessons.usage_sources import MAX_USAGES, corpus_usages, pasted_usages
from anchorlens.lessons.usages import UNLABELLED, EncodedUsages, encode_starter_usages
from anchorlens.text.usage import Usage
from pages.shared import model, visitor
from pages.shared.view import View

STARTER = "starter usages"
PASTED = "pasted sentences"
CORPUS = "a corpus"
STARTER_NOTE = "The starter sentences were written for Anchorlens, and their senses are model-labelled."
MAX_PASTED = 50_000
EXAMPLE = "river | We walked along the [bank].\nmoney | The bank raised its rates.\nmoney | Both banks close at noon."


def choose(view: View, system: System, controls: DeltaGenerator) -> EncodedUsages | None:
    """The choices go in `controls`. Returns None while there is nothing to draw yet."""
    sources = [STARTER, PASTED] if visitor.is_guest() else [STARTER, PASTED, CORPUS]
    source = view.select(controls.selectbox, "Usages from", "from", sources, width=180)
    if source == STARTER:
        words = dict.fromkeys(labelled.word for labelled in starter_usages())
        word = view.select(controls.selectbox, "Word", "word", words, width=150)
        return encode_starter_usages(system, word)

    word = view.get("word").strip() or "bank"
    controls.text_input("Word", width=150, **view.bound("word", word))
    if source == PASTED:
        usages, senses = _ask_for_sentences(word)
    else:
        usages = _ask_for_corpus(word, controls)
        senses = [UNLABELLED] * len(usages)
    if not usages or not model.can_encode(system, usages):
        return None
    with st.spinner("Reading the sentences…"):
        return EncodedUsages.encode(system, usages, senses)


def _ask_for_sentences(word: str) -> tuple[list[Usage], list[str]]:
    label = f"One sentence a line, up to {MAX_USAGES}. A sense label and a bar may come first."
    pasted = st.text_area(label, key="pasted", placeholder=EXAMPLE, max_chars=MAX_PASTED, persist_state="session")
    if not pasted.strip():
        return [], []
    return pasted_usages(pasted, word)


def _ask_for_corpus(word: str, controls: DeltaGenerator) -> list[Usage]:
    # The path is not in the address, so that no link can make the app read a file.
    path = controls.text_input(
        "Corpus",
        "gensim-sample",
        key="corpus",
        help="A file, folder or glob on this machine, in any format that `anchorlens anchors` reads.",
        persist_state="session",
    )
    if not path.strip():
        return []
    return _search_corpus(path.strip(), word)


@st.cache_data(max_entries=16, ttl="10m", show_spinner="Searching the corpus…")
def _search_corpus(path: str, word: str) -> list[Usage]:
    return corpus_usages(path, word)
