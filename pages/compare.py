"""Compare: the cosine of usages before and after the transform."""

from itertools import combinations

import streamlit as st
from streamlit.navigation.page import StreamlitPage

from anchorlens.analysis.comparison import PairwiseCosines
from anchorlens.analysis.examples import examples
from anchorlens.analysis.neighbours import Neighbourhood
from anchorlens.analysis.wording import MEANINGS, REFERENCES, standing
from anchorlens.figures.compare import cosine_range, guides_figure, matrix_figure, spread_figure
from anchorlens.figures.escape import for_markdown
from pages.shared import charts, loaders, model, sentences, sidebar, text


def route() -> StreamlitPage:
    return st.Page(page, title="Compare", icon=":material/compare_arrows:", url_path="compare", default=True)


def page() -> None:
    st.title("Is it the same sense?", anchor=False)
    st.caption(
        "Type a word in two or more sentences, and see how close its vectors are before and after the transform."
    )
    system, wic = sidebar.current_system(), loaders.dataset("wic", fetch=False)
    typed, example = sentences.ask(examples(None if isinstance(wic, str) else wic))
    usages = sentences.choose_usages(typed)
    if not model.can_encode(system, usages):
        return
    compared = PairwiseCosines(system, usages)
    for number, embedding in enumerate(compared.embeddings, 1):
        if embedding.truncated:
            st.warning(
                f"Sentence {number} is longer than the model's window, so it was cut around the word.",
                icon=":material/content_cut:",
            )
    if example:
        st.info(for_markdown(example.notice(compared)), icon=":material/lightbulb:")
    first, second = _matrices(compared) if len(usages) > 2 else (0, 1)
    _pair(compared, first, second)
    left, right = st.columns([3, 2], gap="large")
    with left:
        _neighbours(compared)
    with right:
        st.subheader(
            "Every guide",
            anchor=False,
            help="The same pair under each guide, each against its own threshold.",
        )
        figure = guides_figure(compared.under_every_guide(first, second))
        charts.show(figure, "guides", "The pair's cosine and the threshold under each guide")


def _matrices(compared: PairwiseCosines) -> tuple[int, int]:
    words = [usage.word for usage in compared.usages]
    for view, column in zip(("before", "after", "change"), st.columns(3), strict=True):
        figure = matrix_figure(compared.matrices, words, view)
        charts.show(figure, view, f"Cosines between all sentences: {view}", column)
    pairs = list(combinations(range(len(words)), 2))
    return st.selectbox(
        "Look closer at", pairs, format_func=lambda p: f"Sentences {p[0] + 1} and {p[1] + 1}", width=240
    )


def _pair(compared: PairwiseCosines, first: int, second: int) -> None:
    cosines = compared.cosines(first, second)
    for (space, cosine), column in zip(cosines.items(), st.columns(3), strict=True):
        said, margin = standing(cosine, compared.thresholds[space])
        column.metric(
            f"Cosine {space}" if space != "raw" else "Raw cosine",
            f"{cosine:.3f}",
            said,
            "off",
            delta_arrow="off",
            delta_description=margin,
            help=MEANINGS[space],
            border=True,
        )
    limits = cosine_range(cosines, compared.scores)
    for space, column in zip(("before", "after"), st.columns(2), strict=True):
        figure = spread_figure(space, cosines[space], compared.scores[space], limits)
        charts.show(figure, space, f"The cosine {space}, among same and different pairs", column)
    st.caption(
        f"A bare cosine means little, so each space has its own threshold. Thresholds and bars come from "
        f"{REFERENCES[compared.system.bundle.reference]}. Where the bars overlap, a verdict is often wrong."
    )


def _neighbours(compared: PairwiseCosines) -> None:
    st.subheader(
        "Subwords and nearest anchors",
        anchor=False,
        help="A usage's vector is the mean over its subwords; Ġ or ▁ marks a leading space. "
        "Blue anchors are lost in the transform, and orange ones gained.",
    )
    for usage, embedding in zip(compared.usages, compared.embeddings, strict=True):
        near = Neighbourhood.of_vector(compared.system, embedding.vector, k=5)
        subwords = text.chip_row("Subwords", embedding.subwords[:24])
        st.container(border=True).html(text.usage_html(usage) + subwords + text.neighbourhood_html(near))
