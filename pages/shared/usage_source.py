"""Where one word's usages come from: the starter usages, pasted sentences, or a corpus."""

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from anchorlens.analysis.system import System
from anchorlens.datasets.starter import starter_usages
from anchorlens.lessons.usages import MOST_USAGES, UNLABELLED, WordUsages, corpus_usages, pasted_usages, starter_word
from pages.shared import model, visitor
from pages.shared.view import View

SOURCES = ("starter usages", "pasted sentences", "a corpus")
MAX_PASTED = 50_000
EXAMPLE = "river | We walked along the [bank].\nmoney | The bank raised its rates.\nmoney | Both banks close at noon."

_searched = st.cache_data(max_entries=16, ttl="10m", show_spinner="Searching the corpus…")(corpus_usages)


def choose(view: View, system: System, row: DeltaGenerator) -> WordUsages | None:
    """The choices go in `row`. Returns None while there is nothing to draw yet."""
    source = view.select(
        row.selectbox, "Usages from", "from", SOURCES[:2] if visitor.is_guest() else SOURCES, width=180
    )
    if source == SOURCES[0]:
        words = dict.fromkeys(labelled.word for labelled in starter_usages())
        return starter_word(system, view.select(row.selectbox, "Word", "word", words, width=150))
    word = view.get("word").strip() or "bank"
    row.text_input("Word", width=150, **view.bound("word", word))
    if source == SOURCES[1]:
        label = f"One sentence a line, up to {MOST_USAGES}. A sense label and a bar may come first."
        pasted = st.text_area(label, key="pasted", placeholder=EXAMPLE, max_chars=MAX_PASTED, persist_state="session")
        usages, senses = pasted_usages(pasted, word) if pasted.strip() else ([], [])
    else:
        # The path is not in the address, so that no link can make the app read a file.
        about = "A file, folder or glob on this machine, in any format that `anchorlens anchors` reads."
        path = row.text_input("Corpus", "gensim-sample", key="corpus", help=about, persist_state="session").strip()
        usages = _searched(path, word) if path else []
        senses = [UNLABELLED] * len(usages)
    if not usages or not model.can_encode(system, usages):
        return None
    with st.spinner("Reading the sentences…"):
        return WordUsages.read(system, usages, senses)
