"""Compare: the cosine of usages before and after the transform."""

from collections.abc import Sequence
from functools import partial
from itertools import combinations

import streamlit as st
from streamlit.navigation.page import StreamlitPage

from anchorlens.encoders.spec import Embedding
from anchorlens.evaluation.comparison import PairwiseCosines, raw_answer, raw_cosines
from anchorlens.evaluation.wording import group_answer, guide_title, no_threshold_notice, pair_answer, threshold_source
from anchorlens.present import gauges, markup, report
from anchorlens.present.escape import for_html
from anchorlens.teaching.examples import Example, examples
from anchorlens.text.languages import ENGLISH
from anchorlens.text.usage import Usage
from anchorlens.words.neighbours import Neighbourhood
from pages.shared import explanation, loaders, model, new_model, sentences, sidebar, tables, targets, visitor
from pages.shared.view import View, page_fragment
from pages.words import work

INTRODUCTION = (
    "A language model gives a word a new vector in every sentence. The transform pulls those towards static vectors."
)
NEAREST = 5


def route() -> StreamlitPage:
    return st.Page(page, title="Compare", url_path="compare", default=True)


def page() -> None:
    st.title("Is it the same sense?", anchor=False)
    st.markdown(INTRODUCTION)
    _ask_and_answer()


@page_fragment
def _ask_and_answer() -> None:
    view = View.open("compare", f"{sentences.NAMES} why define")
    system = sidebar.current_system()
    offered = examples(loaders.dataset_if_present("wic"))
    typed, example = sentences.ask(view, offered)
    example_sentences = [sentence for one in offered.values() for sentence in one.typed]
    language = None if new_model.typed_name() else system.language
    usages = targets.choose_usages(view, typed, language, example_sentences)
    if usages is None:
        return
    if new_model.typed_name():
        _show_raw_only(view, usages)
        return
    if example and system.language != ENGLISH:
        st.caption(f"The examples are English, and this transform is for {system.language.name}. Type your own above.")
    if not model.can_encode(system, usages):
        return
    pairwise = PairwiseCosines(system, usages)
    _warn_of_cuts(pairwise.embeddings)
    if not pairwise.thresholds:
        _show_cosines_alone(view, pairwise)
        return
    if len(usages) > 2:
        answer = markup.answer_html(*group_answer(pairwise.matrices, pairwise.thresholds), _notice(example, pairwise))
        st.html(answer + gauges.matrices_html(pairwise.matrices, [usage.word for usage in usages]))
        example = None
    first, second = _choose_pair(view, len(usages))
    _show_pair(pairwise, first, second, example)
    _show_more(view, pairwise, first, second)
    st.html(f'<div class="al-details">{_neighbours_html(pairwise)}{_guides_html(pairwise, first, second)}</div>')


def _show_cosines_alone(view: View, pairwise: PairwiseCosines) -> None:
    system = pairwise.system
    usages = pairwise.usages
    if len(usages) > 2:
        st.html(gauges.matrices_html(pairwise.matrices, [usage.word for usage in usages]))
    first, second = _choose_pair(view, len(usages))
    cosines = pairwise.cosines(first, second)
    cards = gauges.cards_html(cosines, {}, system.recipe)
    st.html(markup.answer_html("No verdict.", no_threshold_notice(system.bundle, system.alpha)) + cards)
    _show_more(view, pairwise, first, second)
    st.html(f'<div class="al-details">{_neighbours_html(pairwise)}</div>')


def _show_more(view: View, pairwise: PairwiseCosines, first: int, second: int) -> None:
    system = pairwise.system
    explanation.show(view, system, pairwise.usages[first], pairwise.usages[second], numbers=(first + 1, second + 1))
    with st.container(horizontal=True, vertical_alignment="center"):
        dictionary = work.dictionary(system)
        # Definitions cost the model many times what a pair does, so a class gets them only on request.
        is_wanted = dictionary and view.toggle(st.toggle, "Definitions", "define", default=not visitor.is_guest())
        work.offer_wordnet(system)
        page = partial(report.sentences_section, pairwise)
        tables.download_page(lambda: report.page([page()], report.origin(system)), "compare")
    if is_wanted:
        st.html(markup.tags_html(pairwise.usages, work.tags(system, pairwise.usages, dictionary)))


def _show_raw_only(view: View, usages: list[Usage]) -> None:
    service = new_model.ready_service()
    if service is None:
        return
    cosines = raw_cosines(service, usages)
    _warn_of_cuts(cosines.embeddings)
    first, second = _choose_pair(view, len(usages))
    cosine = float(cosines.matrix[first, second])
    cards = gauges.card_html(gauges.TITLES["raw"], gauges.SUBTITLES["raw"], cosine)
    cards += gauges.card_html("Unrelated words", "Their mean, over eight English words", cosines.unrelated)
    st.html(markup.answer_html(*raw_answer(cosine, cosines.unrelated)) + f'<div class="al-cards">{cards}</div>')
    cards = ""
    for usage, embedding in zip(usages, cosines.embeddings, strict=True):
        cards += (
            f'<div class="al-card">{markup.usage_html(usage)}{markup.subwords_html(usage, embedding.subwords)}</div>'
        )
    st.html(f'<div class="al-cards">{cards}</div>')


def _warn_of_cuts(embeddings: Sequence[Embedding]) -> None:
    for number, embedding in enumerate(embeddings, 1):
        if embedding.truncated:
            st.warning(
                f"Sentence {number} is longer than the model's window, so it was cut around the word.",
                icon=":material/content_cut:",
            )


def _choose_pair(view: View, sentence_count: int) -> tuple[int, int]:
    if sentence_count == 2:
        return 0, 1
    pairs = {f"{first + 1}-{second + 1}": (first, second) for first, second in combinations(range(sentence_count), 2)}
    chosen = view.select(st.selectbox, "Look closer at", "pair", pairs, format_func=_pair_title, width=240)
    return pairs[chosen]


def _pair_title(pair: str) -> str:
    return "Sentences " + pair.replace("-", " and ")


def _notice(example: Example | None, pairwise: PairwiseCosines) -> str:
    return example.notice(pairwise) if example else ""


def _show_pair(pairwise: PairwiseCosines, first: int, second: int, example: Example | None) -> None:
    cosines = pairwise.cosines(first, second)
    answer = markup.answer_html(*pair_answer(cosines, pairwise.thresholds), _notice(example, pairwise))
    legend = (
        f"The hills are labelled pairs. The dashed threshold is fitted on {threshold_source(pairwise.system.bundle)}."
    )
    cards = gauges.cards_html(cosines, pairwise.reference_scores, pairwise.system.recipe)
    st.html(f'{answer}{cards}<p class="al-small">{for_html(legend)}</p>')


def _section_html(title: str, note: str, body: str) -> str:
    return f'<section><h3>{title}</h3><p class="al-small">{note}</p>{body}</section>'


def _neighbours_html(pairwise: PairwiseCosines) -> str:
    cards = ""
    for usage, embedding in zip(pairwise.usages, pairwise.embeddings, strict=True):
        neighbourhood = Neighbourhood.of_vector(pairwise.system, embedding.vector, NEAREST)
        rows = markup.subwords_html(usage, embedding.subwords) + markup.neighbourhood_html(neighbourhood)
        cards += f'<div class="al-card">{markup.usage_html(usage)}{rows}</div>'
    note = "The words whose average vectors (anchors) lie nearest. The transform loses the blue and gains the orange."
    return _section_html("Nearest words", note, cards)


def _guides_html(pairwise: PairwiseCosines, first: int, second: int) -> str:
    note = "A dot is this pair's cosine, and a tick the threshold."
    own = f"After, {guide_title(pairwise.system.guide)}"
    others = [one for one in pairwise.under_every_guide(first, second) if one.space == "after" and one.title != own]
    return _section_html("Other static vectors", note, gauges.margins_html(others)) if others else ""
