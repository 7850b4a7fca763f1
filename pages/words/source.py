"""Where the texts come from: the starter usages, pasted sentences, uploaded files, or a corpus on this machine."""

from collections.abc import Sequence
from dataclasses import replace
from functools import lru_cache

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from anchorlens.datasets.collection import Collection, Survey, find_collection
from anchorlens.datasets.pasted import read_pasted
from anchorlens.errors import AnchorlensError
from anchorlens.present.escape import for_markdown
from anchorlens.teaching.usages import starter_table
from anchorlens.text.languages import Language
from anchorlens.workspace import texts
from pages.shared import visitor
from pages.shared.view import View
from pages.words import uploads

STARTER = "starter usages"
PASTED = "pasted sentences"
UPLOADED = "uploaded files"
CORPUS = "a corpus"
SAMPLE_CORPUS = "gensim-sample"
# These choices go when the texts change. What was typed stays.
OF_THESE_TEXTS = "clusters colour group labels first second year rank page open independent"
STARTER_NOTE = "The starter sentences were written for Anchorlens, and their senses are model-labelled."
MAX_PASTED = 400_000
MAX_ROWS_LISTED = 20
EXAMPLE = "river | We walked along the [bank].\nmoney | The bank raised its rates.\nmoney | Both banks close at noon."
PASTE_HELP = (
    "A bar may part a sense label from its sentence, or paste columns from a spreadsheet. Brackets are needed only "
    "where the word is in doubt."
)
INDEPENDENT_HELP = (
    "For a file of separate texts, such as tweets, one a line. Otherwise a file is one document, whose usages are "
    "alike, and a p-value needs several."
)
CORPUS_HELP = (
    "A file, folder or glob on this machine: running text in any format that a build reads, or tables of usages. "
    "Each subfolder can be a group."
)


def choose(view: View, controls: DeltaGenerator, can_paste: bool = True) -> str:
    sources = [STARTER, PASTED, UPLOADED] if can_paste else [STARTER, UPLOADED]
    if not visitor.is_guest():
        sources.append(CORPUS)
    return view.select(
        controls.selectbox, "Usages from", "from", sources, OF_THESE_TEXTS, format_func=str.capitalize, width=170
    )


def collection_of(view: View, source: str, language: Language, controls: DeltaGenerator) -> Collection | None:
    """Draw what the source needs. Returns None while there is nothing to read yet."""
    if source == STARTER:
        return Collection(starter_table())
    if source == PASTED:
        return _ask_for_sentences(view, language)
    if source == UPLOADED:
        files = uploads.choose(view, language, controls, OF_THESE_TEXTS)
        if not files:
            return None
        collection = texts.as_collection(files, language, uploads.limits())
    else:
        collection = _ask_for_corpus(view, language, controls)
    independent = view.toggle(controls.checkbox, "Lines are independent", "independent", help=INDEPENDENT_HELP)
    return replace(collection, independent=independent)


def _ask_for_sentences(view: View, language: Language) -> Collection | None:
    label = "One sentence a line"
    pasted = view.text(st.text_area, label, "pasted", placeholder=EXAMPLE, help=PASTE_HELP, height=100)
    if len(pasted) > MAX_PASTED:
        raise AnchorlensError(f"That is {len(pasted):,} characters, and the limit is {MAX_PASTED:,}. Upload a file.")
    if not pasted.strip():
        return None
    return _pasted(pasted, view.get("word").strip(), language)


@lru_cache(maxsize=32)
def _pasted(pasted: str, word: str, language: Language) -> Collection:
    return Collection(read_pasted(pasted, word, language), language)


def _ask_for_corpus(view: View, language: Language, controls: DeltaGenerator) -> Collection:
    workspace = visitor.workspace()
    path = texts.remembered_corpus(workspace, view.get("corpus")) or SAMPLE_CORPUS

    def save(typed: str) -> None:
        source = typed.strip().strip('"')
        view.set("group labels first second rank page", corpus=source and texts.remember_corpus(workspace, source))

    controls.text_input("Corpus", help=CORPUS_HELP, width=220, **view.linked("corpus", path, save))
    return find_collection([path], language)


def show_faults(left_out: Sequence[str], survey: Survey) -> None:
    if left_out:
        count = "" if len(left_out) == 1 else f"{len(left_out):,} rows or files were left out. "
        st.warning(for_markdown(f"{count or 'Left out: '}{left_out[0]}"), icon=":material/error:")
    if len(left_out) > 1 or survey.doubts:
        with st.expander(f"Left out: {len(left_out):,}. Rows used with a doubt: {len(survey.doubts):,}."):
            st.text("\n".join([*_first(left_out), *_first(survey.doubts)]))


def _first(rows: Sequence[str]) -> list[str]:
    more = [f"… and {len(rows) - MAX_ROWS_LISTED:,} more."] if len(rows) > MAX_ROWS_LISTED else []
    return [*rows[:MAX_ROWS_LISTED], *more]
