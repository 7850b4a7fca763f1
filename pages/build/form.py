"""Asking what to build."""

from dataclasses import replace

import streamlit as st

from anchorlens.building import process, sources
from anchorlens.building.estimate import MODELS, estimate
from anchorlens.building.guides import default_guides
from anchorlens.building.job import BuildJob, Extraction
from anchorlens.building.sizes import SIZES
from anchorlens.text.languages import ENGLISH, get_language

NEW = "Read a corpus"
KEPT = "Use a kept anchor run"
GUIDES_HELP = (
    "The vectors that anchors are pulled towards. The shipped ones cover 10,000 common English words. Or type the "
    "path of a word2vec, GloVe or fastText file, or a gensim-data name such as glove-wiki-gigaword-300."
)


def ask_guides(label: str, key: str, default: list[str]) -> list[str]:
    return st.multiselect(
        label,
        sources.GUIDES,
        default,
        lambda source: sources.GUIDES.get(source, source),
        key=key,
        help=GUIDES_HELP,
        placeholder="Choose, or type a path",
        accept_new_options=True,
        select_all=False,
    )


_corpus_preview = st.cache_data(max_entries=8, ttl="1m", show_spinner=False)(sources.corpus_preview)


def show() -> None:
    how = st.segmented_control(
        "Anchors", (NEW, KEPT), default=NEW, required=True, help="A kept run needs no new pass over a corpus."
    )
    typed = _ask_extraction() if how == NEW else _ask_run()
    language = get_language(typed.language) if isinstance(typed, Extraction) else ENGLISH
    guides = ask_guides("Guides", f"build_guides {language == ENGLISH}", list(default_guides(language).values()))
    with st.container(horizontal=True, vertical_alignment="bottom"):
        name = st.text_input("Name", sources.unused_name())
        maps = st.checkbox("Draw maps", True, help="The Map page needs them.")
        wic = st.checkbox("Score WiC", help="For WiC's thresholds and flips. Otherwise the starter pairs serve.")
    if not typed:
        return
    if isinstance(typed, Extraction):
        model = sources.model_source(typed.model)
        corpus = sources.corpus_source(typed.corpus)
        anchors: Extraction | str = replace(typed, model=model, corpus=corpus)
        with st.expander("How the corpus is read"):
            st.text("\n".join(_corpus_preview(corpus, typed.language)))
    else:
        anchors = sources.run_source(typed)
    benchmarks = ("wic",) if wic else ()
    job = BuildJob(sources.free_name(name), anchors, sources.guide_sources(guides), maps, benchmarks)
    st.markdown(f"{estimate(job)}  \n:gray[A rough figure, without downloads. A GPU, or a CPU with bf16, is faster.]")
    if st.button("Start", type="primary", icon=":material/play_arrow:"):
        process.start(job)
        st.rerun()


def _ask_extraction() -> Extraction | None:
    left, right = st.columns(2)
    model = left.selectbox(
        "Model", MODELS, accept_new_options=True, help="Or type any Hugging Face name, or a model's folder."
    )
    corpus = right.selectbox(
        "Corpus",
        sources.CORPORA,
        format_func=lambda source: sources.CORPORA.get(source, source),
        accept_new_options=True,
        help="Or type a file, folder or glob on this machine: text, JSON Lines or Wikipedia, compressed or not.",
    )
    quick = SIZES["quick"]
    first, left, right = st.columns(3)
    language = first.text_input("Language", "en", help="The corpus's language, as a code such as fr or zh, or en,zh.")
    words = left.number_input("Words", 100, 1_000_000, quick.words, 1_000, help="The most frequent words get anchors.")
    tokens = right.number_input(
        "Tokens", 1_000, 10**9, quick.tokens, 10_000, help="More give each word more usages, and take longer."
    )
    return Extraction(model, corpus, words, tokens, language) if model and corpus else None


def _ask_run() -> str | None:
    runs = {str(folder): folder.name for folder in sources.kept_runs()}
    return st.selectbox(
        "Anchor run",
        runs,
        format_func=lambda folder: runs.get(folder, folder),
        accept_new_options=True,
        placeholder="Type a run's folder",
        help="Each build keeps its run, and a shipped bundle its commonest anchors. "
        "The folder that `anchorlens anchors` wrote works too.",
    )
