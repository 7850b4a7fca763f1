"""Asking what to build."""

import streamlit as st

from anchorlens.building import process, sources
from anchorlens.building.estimate import MODELS, estimate
from anchorlens.building.job import BuildJob, Extraction

NEW = "Read a corpus"
KEPT = "Use a kept anchor run"
GUIDES_HELP = (
    "The vectors that anchors are pulled towards. The shipped ones cover 10,000 common words. Or type the path of a "
    "word2vec, GloVe or fastText file, or a gensim-data name such as glove-wiki-gigaword-300."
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


def show() -> None:
    how = st.segmented_control(
        "Anchors", (NEW, KEPT), default=NEW, required=True, help="A kept run needs no new pass over a corpus."
    )
    typed = _ask_extraction() if how == NEW else _ask_run()
    guides = ask_guides("Guides", "build_guides", list(sources.GUIDES)[:1])
    with st.container(horizontal=True, vertical_alignment="bottom"):
        name = st.text_input("Name", sources.unused_name())
        maps = st.checkbox("Draw maps", True, help="The Map page needs them.")
        wic = st.checkbox("Score WiC", help="For WiC's thresholds and flips. Otherwise the starter pairs serve.")
    if not typed:
        return
    if isinstance(typed, Extraction):
        model = sources.model_source(typed.model)
        corpus = sources.corpus_source(typed.corpus)
        anchors: Extraction | str = Extraction(model, corpus, typed.words, typed.max_tokens)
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
    left, right = st.columns(2)
    words = left.number_input("Words", 100, 1_000_000, 8_000, 1_000, help="The most frequent words get anchors.")
    tokens = right.number_input(
        "Tokens to read", 1_000, 10**9, 60_000, 10_000, help="More tokens give each word more usages, and take longer."
    )
    return Extraction(model, corpus, words, tokens) if model and corpus else None


def _ask_run() -> str | None:
    runs = {str(folder): folder.name for folder in sources.kept_runs()}
    return st.selectbox(
        "Anchor run",
        runs,
        format_func=lambda folder: runs.get(folder, folder),
        accept_new_options=True,
        placeholder="Type a run's folder",
        help="Each build keeps its run. The folder that `anchorlens anchors` wrote works too.",
    )
