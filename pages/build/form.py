"""Asking what to build. Only the model is needed, and the page says what it chose for the rest."""

from collections.abc import Mapping
from typing import Any

import streamlit as st
from msgspec import structs

from anchorlens.building.guides import GUIDES
from anchorlens.building.preview import MODELS, Preview, preview
from anchorlens.building.request import SIZES, BuildRequest
from anchorlens.datasets.corpora import CORPORA
from anchorlens.present.escape import for_markdown
from anchorlens.workspace import builds
from pages.shared import text
from pages.shared.view import View

NAMES = "from model run size corpus language words tokens guides name maps wic edit"
STARTS = {"model": "A model", "anchors": "Anchors that are made already"}
CHOSEN = "Chosen for you"
MAX_WORDS = 1_000_000
MAX_TOKENS = 10**9
GUIDES_HELP = (
    "The word vectors that anchors are pulled towards. The shipped ones cover 10,000 common English words. Or type "
    "the path of a word2vec, GloVe or fastText file, or a gensim-data name such as glove-wiki-gigaword-300."
)

_preview = st.cache_resource(max_entries=8, ttl="1m", show_spinner="Checking…", hash_funcs={BuildRequest: repr})(
    preview
)


def ask_guides(label: str, chosen: list[str], placeholder: str = "Choose, or type a path", **more: Any) -> list[str]:
    return st.multiselect(
        label,
        list(dict.fromkeys([*GUIDES, *chosen])),
        format_func=lambda source: GUIDES.get(source, source),
        help=GUIDES_HELP,
        placeholder=placeholder,
        accept_new_options=True,
        filter_mode="prefix",
        select_all=False,
        **more,
    )


def edit(view: View, build: builds.Build) -> None:
    """Fill the form with a build's settings."""
    asked = build.request
    view.set(NAMES, edit=build.name, guides="\n".join(asked.guides.values()))
    view.set(maps=int(asked.maps), wic=int("wic" in asked.benchmarks))
    if asked.anchors:
        view.set(**{"from": "anchors", "run": asked.anchors})
    else:
        view.set(model=asked.model, corpus=asked.corpus[0], language=asked.language, size=asked.size)
        view.set(words=asked.words, tokens=asked.max_tokens)


def show(view: View) -> None:
    edited = view.choice("edit", [folder.name for folder in builds.build_folders()], "")
    if edited:
        st.subheader(f"Settings of {for_markdown(edited)}", anchor=False)
    start = view.select(st.segmented_control, "Start from", "from", STARTS, format_func=STARTS.get, required=True)
    main = st.container()
    outcome = st.container()
    details = st.expander("Change these choices", expanded=bool(edited))

    if start == "model":
        with main:
            model = _ask_model(view)
        with details:
            typed = _ask_extraction(view, model)
            guides = _ask_guides(view, CHOSEN)
    else:
        with main:
            typed = BuildRequest("", anchors=_ask_run(view))
            guides = _ask_guides(view, "Choose, or type the path of your own")
    with details, st.container(horizontal=True, vertical_alignment="bottom"):
        typed_name = "" if edited else view.text(st.text_input, "Name", "name", placeholder=CHOSEN)
        maps = view.toggle(st.checkbox, "Draw maps", "maps", True, help="The Map page needs them.")
        wic = view.toggle(
            st.checkbox, "Score WiC", "wic", help="For WiC's thresholds and flips. Otherwise the starter pairs serve."
        )

    build = None
    with outcome, text.problems_shown():
        if start == "model" or guides:
            name = edited or builds.free_name(typed_name) or builds.name_for_model(typed.anchors or typed.model)
            asked = structs.replace(typed, maps=maps, benchmarks=("wic",) if wic else ())
            found = _preview(builds.with_sources(asked, guides))
            build = builds.Build(name, found.request)
            _describe(found, name)
            if found.reading:
                details.caption("How the corpus is read")
                details.text("\n".join(found.reading))
    with outcome, text.problems_shown():
        _offer_start(view, build, edited)


def _describe(found: Preview, name: str) -> None:
    summary = found.summary | {"Name": name}
    st.markdown("  \n".join(f"**{subject}:** {for_markdown(choice)}" for subject, choice in summary.items()))
    for warning in found.warnings:
        st.warning(for_markdown(warning), icon=":material/warning:")


def _offer_start(view: View, build: builds.Build | None, edited: str) -> None:
    with st.container(horizontal=True):
        pressed = st.button("Start", type="primary", icon=":material/play_arrow:", disabled=build is None)
        if edited:
            st.button("Discard changes", on_click=view.set, args=(NAMES,))
    if pressed and build:
        build.start()
        view.set(NAMES if edited else "name")
        st.rerun()


def _ask_model(view: View) -> str:
    titles = {model: model for model in MODELS}
    return _choose_or_type(
        view,
        "Model to build for",
        "model",
        titles,
        next(iter(MODELS)),
        "Or type any Hugging Face name, or a model's folder.",
    )


def _ask_run(view: View) -> str:
    titles = {str(folder): folder.name for folder in builds.kept_runs()}
    help = (
        "Each build keeps its anchors, and a shipped bundle its commonest ones. "
        "Or type the folder that `anchorlens anchors` wrote."
    )
    return _choose_or_type(view, "Anchors of", "run", titles, next(iter(titles)), help)


def _ask_extraction(view: View, model: str) -> BuildRequest:
    size_column, corpus_column = st.columns([2, 3])
    with size_column:
        size = view.select(
            st.segmented_control,
            "Size",
            "size",
            SIZES,
            clears="words tokens",
            format_func=str.capitalize,
            required=True,
            help="Full is the size of the default bundle, and takes about ten times as long.",
        )
    with corpus_column:
        help = "Or type a file, folder or glob on this machine: text, JSON Lines or Wikipedia, compressed or not."
        corpus = _choose_or_type(view, "Corpus", "corpus", CORPORA, SIZES[size].corpus, help)
    language_column, words_column, tokens_column = st.columns(3)
    language = view.text(
        language_column.text_input,
        "Language",
        "language",
        placeholder="Guessed",
        help="The corpus's language, as a code such as fr or zh, or en,zh.",
    )
    with words_column:
        words = _ask_number(view, "Words", "words", MAX_WORDS, "The most frequent words get anchors.")
    with tokens_column:
        tokens = _ask_number(view, "Tokens", "tokens", MAX_TOKENS, "More give each word more usages, and take longer.")
    return BuildRequest(
        "", model, corpus=(corpus,), language=language.strip() or None, size=size, words=words, max_tokens=tokens
    )


def _ask_guides(view: View, placeholder: str) -> tuple[str, ...]:
    chosen = list(dict.fromkeys(view.get("guides").splitlines()))
    link = view.linked("guides", chosen, lambda typed: view.set(guides="\n".join(typed)))
    ask_guides("Static vectors (guides)", chosen, placeholder, **link)
    return tuple(chosen)


def _ask_number(view: View, label: str, name: str, highest: int, help: str) -> int | None:
    number = int(view.number(name, 0, 0, highest)) or None
    st.number_input(label, 1, highest, None, 1_000, placeholder="By size", help=help, **view.bound(name, number))
    return number


def _choose_or_type(view: View, label: str, name: str, titles: Mapping[str, str], default: str, help: str) -> str:
    chosen = view.get(name) or default
    st.selectbox(
        label,
        list(dict.fromkeys([*titles, chosen])),
        format_func=lambda option: titles.get(option, option),
        accept_new_options=True,
        filter_mode="prefix",
        help=help,
        **view.bound(name, chosen),
    )
    return chosen
