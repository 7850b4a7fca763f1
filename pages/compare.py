"""Compare: the cosine of usages before and after the transform."""

from collections.abc import Sequence
from itertools import combinations

import streamlit as st
from streamlit.navigation.page import StreamlitPage

from anchorlens.analysis.comparison import PairwiseCosines
from anchorlens.analysis.examples import examples
from anchorlens.analysis.neighbours import Neighbourhood
from anchorlens.analysis.raw_model import raw_cosines
from anchorlens.analysis.wording import MEANINGS, REFERENCES, margin_text, verdict
from anchorlens.encoders.spec import Embedding
from anchorlens.figures.compare import cosine_range, guides_figure, histogram_figure, matrix_figure
from anchorlens.figures.escape import for_markdown
from anchorlens.text.languages import ENGLISH
from anchorlens.text.usage import Usage
from pages.shared import charts, loaders, model, new_model, sentences, sidebar, targets, text
from pages.shared.view import View

METRIC_TITLES = {"raw": "Raw cosine", "before": "Cosine before", "after": "Cosine after"}
MAX_SUBWORDS = 24
UNRELATED_HELP = "The mean raw cosine between eight unrelated English words. Judge the pair against it."


def route() -> StreamlitPage:
    return st.Page(page, title="Compare", icon=":material/compare_arrows:", url_path="compare", default=True)


def page() -> None:
    st.title("Is it the same sense?", anchor=False)
    st.caption(
        "Type a word in two or more sentences, and see how close its vectors are before and after the transform."
    )
    system = sidebar.current_system()
    view = View.open("compare", sentences.NAMES)
    offered = examples(loaders.dataset_if_present("wic"))
    typed, example = sentences.ask(view, offered)
    language = None if new_model.typed_name() else system.language
    usages = targets.choose_usages(view, typed, language, [text for one in offered.values() for text in one.typed])
    if usages is None:
        return
    if new_model.typed_name():
        _show_raw_only(usages)
        return
    if example and system.language != ENGLISH:
        st.caption(f"The examples are English, and this bundle is for {system.language.name}. Type your own above.")
    if not model.can_encode(system, usages):
        return
    pairwise = PairwiseCosines(system, usages)
    _warn_of_cuts(pairwise.embeddings)
    if example:
        st.info(for_markdown(example.notice(pairwise)), icon=":material/lightbulb:")
    if len(usages) > 2:
        _show_matrices(pairwise)
    first, second = _choose_pair(len(usages))
    cosines = pairwise.cosines(first, second)
    _show_metrics(pairwise, cosines)
    _show_histograms(pairwise, cosines)
    left, right = st.columns([3, 2], gap="large")
    with left:
        _show_neighbours(pairwise)
    with right:
        _show_guides(pairwise, first, second)


def _show_raw_only(usages: list[Usage]) -> None:
    service = new_model.ready_service()
    if service is None:
        return
    cosines = raw_cosines(service, usages)
    _warn_of_cuts(cosines.embeddings)
    first, second = _choose_pair(len(usages))
    left, right = st.columns(2)
    left.metric(METRIC_TITLES["raw"], f"{cosines.matrix[first, second]:.3f}", help=MEANINGS["raw"], border=True)
    right.metric("Unrelated words", f"{cosines.unrelated:.3f}", help=UNRELATED_HELP, border=True)
    for usage, embedding in zip(usages, cosines.embeddings, strict=True):
        subwords = text.chip_row("Subwords", embedding.subwords[:MAX_SUBWORDS])
        st.container(border=True).html(text.usage_html(usage) + subwords)


def _warn_of_cuts(embeddings: Sequence[Embedding]) -> None:
    for number, embedding in enumerate(embeddings, 1):
        if embedding.truncated:
            st.warning(
                f"Sentence {number} is longer than the model's window, so it was cut around the word.",
                icon=":material/content_cut:",
            )


def _show_matrices(pairwise: PairwiseCosines) -> None:
    words = [usage.word for usage in pairwise.usages]
    for view, column in zip(("before", "after", "change"), st.columns(3), strict=True):
        figure = matrix_figure(pairwise.matrices, words, view)
        charts.show(figure, view, f"Cosines between all sentences: {view}", column)


def _choose_pair(sentence_count: int) -> tuple[int, int]:
    if sentence_count == 2:
        return 0, 1
    pairs = list(combinations(range(sentence_count), 2))
    return st.selectbox(
        "Look closer at", pairs, format_func=lambda pair: f"Sentences {pair[0] + 1} and {pair[1] + 1}", width=240
    )


def _show_metrics(pairwise: PairwiseCosines, cosines: dict[str, float]) -> None:
    for space, column in zip(cosines, st.columns(3), strict=True):
        cosine = cosines[space]
        threshold = pairwise.thresholds[space]
        column.metric(
            METRIC_TITLES[space],
            f"{cosine:.3f}",
            delta=f"judged {verdict(cosine, threshold)}",
            delta_color="off",
            delta_arrow="off",
            delta_description=margin_text(cosine, threshold),
            help=MEANINGS[space],
            border=True,
        )


def _show_histograms(pairwise: PairwiseCosines, cosines: dict[str, float]) -> None:
    x_range = cosine_range(cosines, pairwise.reference_scores)
    for space, column in zip(("before", "after"), st.columns(2), strict=True):
        figure = histogram_figure(space, cosines[space], pairwise.reference_scores[space], x_range)
        charts.show(figure, space, f"The cosine {space}, among same and different pairs", column)
    st.caption(
        f"A bare cosine means little, so each space has its own threshold. Thresholds and bars come from "
        f"{REFERENCES[pairwise.system.bundle.reference]}. Where the bars overlap, a verdict is often wrong."
    )


def _show_neighbours(pairwise: PairwiseCosines) -> None:
    st.subheader(
        "Subwords and nearest anchors",
        anchor=False,
        help="A usage's vector is the mean over its subwords; Ġ or ▁ marks a leading space. "
        "Blue anchors are lost in the transform, and orange ones gained.",
    )
    for usage, embedding in zip(pairwise.usages, pairwise.embeddings, strict=True):
        neighbourhood = Neighbourhood.of_vector(pairwise.system, embedding.vector, k=5)
        subwords = text.chip_row("Subwords", embedding.subwords[:MAX_SUBWORDS])
        st.container(border=True).html(text.usage_html(usage) + subwords + text.neighbourhood_html(neighbourhood))


def _show_guides(pairwise: PairwiseCosines, first: int, second: int) -> None:
    st.subheader("Every guide", anchor=False, help="The same pair under each guide, each against its own threshold.")
    figure = guides_figure(pairwise.under_every_guide(first, second))
    charts.show(figure, "guides", "The pair's cosine and the threshold under each guide")
