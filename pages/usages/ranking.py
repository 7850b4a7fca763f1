"""The tab that ranks words by how much their use differs between two groups."""

import math
from collections.abc import Sequence

import streamlit as st

from anchorlens.datasets.collection import Survey
from anchorlens.datasets.word_lists import read_word_list
from anchorlens.errors import AnchorlensError
from anchorlens.evaluation.system import System
from anchorlens.evaluation.wording import p_text
from anchorlens.io.source import Source
from anchorlens.io.spreadsheet import as_csv
from anchorlens.present import concordance as figures
from anchorlens.present.escape import for_markdown
from anchorlens.present.style import NEUTRAL, SPACE_COLOURS, faded
from anchorlens.teaching.usages import MADE_TO_CHANGE, MADE_UP_PERIOD, RANKED_EXAMPLES
from anchorlens.words.change import RANKING_COLUMNS, RankedWord, ranking_rows, unmeasured_notice
from anchorlens.words.wording import ranking_notice
from pages.shared import model
from pages.shared.view import View
from pages.usages import choices, groups, source, uploads, work

SAMPLE_SIZES = (25, 50, 100, 200)
DEFAULT_SAMPLE = 50
WORDS_A_PAGE = 25
WORD_WIDTH = 110
HEADER = ("<b>Difference</b>", "<b>p</b>", "<b>Score</b>", "<b>Usages</b>")
NO_GROUPS = (
    "A ranking compares two groups, and these texts have only one. Give two or more files or subfolders, or a table "
    "with a column such as period."
)
EXAMPLE_NOTE = (
    f"This example is made up: *{MADE_TO_CHANGE[0]}* and *{MADE_TO_CHANGE[1]}* were given one sense in each period, "
    "and the other words' sentences were dealt evenly. Set their scores beside their differences."
)


def show(view: View, system: System) -> None:
    controls = st.container(horizontal=True, vertical_alignment="bottom")
    chosen_source = source.choose(view, controls, can_paste=False)
    is_starter = chosen_source == source.STARTER
    collection = source.collection_of(view, chosen_source, system.language, controls)
    if collection is None:
        return
    survey = work.survey(collection)
    if not survey.groupings:
        raise AnchorlensError(NO_GROUPS)
    with controls:
        grouping = _choose_grouping(view, [MADE_UP_PERIOD] if is_starter else list(survey.groupings))
        pair = choices.two_groups(view, survey.groupings[grouping], clears="rank")
        size = DEFAULT_SAMPLE if is_starter else _choose_sample_size(view)
        space = choices.space(view)
    words = _ask_for_words(view, survey, is_starter)
    if not words:
        return

    found = work.search_groups(collection, tuple(words), grouping, pair, size)
    source.show_faults(found.left_out, survey)
    if not model.can_encode(system, found.measurable):
        return
    ranking = work.ranking(system, found, space)
    if ranking[0].change:
        between = f"Between “{pair[0]}” and “{pair[1]}”, {ranking_notice(ranking)}"
        st.markdown(for_markdown(between), help=groups.MEASURES)
        _show_ranking(view, ranking, space, {"group": grouping, "first": pair[0], "second": pair[1]})
    if notice := unmeasured_notice(ranking):
        st.info(for_markdown(notice), icon=":material/info:")
    if is_starter:
        st.caption(f"{EXAMPLE_NOTE} {source.STARTER_NOTE}")


def _choose_grouping(view: View, columns: Sequence[str]) -> str:
    default = choices.likeliest(columns, choices.GROUP_NAMES) or None
    return view.select(st.selectbox, "Group by", "group", columns, "first second rank", default, width=160)


def _choose_sample_size(view: View) -> int:
    sizes = [size for size in SAMPLE_SIZES if size <= uploads.limits().ranked_usages]
    explanation = "The most usages to take of each word from each group."
    default = min(DEFAULT_SAMPLE, sizes[-1])
    return view.select(st.selectbox, "Sample", "each", sizes, "rank", default, help=explanation, width=95)


def _ask_for_words(view: View, survey: Survey, is_starter: bool) -> list[str]:
    """None until the user asks for the ranking, since the model may take minutes over their own texts."""
    limit = len(survey.words) if is_starter else uploads.limits().ranked_words
    default = ", ".join(RANKED_EXAMPLES if is_starter else survey.words[:limit])
    with st.container(horizontal=True, vertical_alignment="bottom"):
        label = f"Words to rank, up to {limit}, with commas or one a line"
        typed = view.text(
            st.text_area, label, "words", default, "rank page", placeholder="plane, tip, record", height=68
        )
        if not is_starter:
            st.button("Rank the words", type="primary", on_click=view.set, kwargs={"rank": 1})
    return read_word_list(Source.of("The list", typed), limit) if is_starter or view.get("rank") else []


def _show_ranking(view: View, ranking: Sequence[RankedWord], space: str, groups_chosen: dict[str, str]) -> None:
    measured = [(ranked, ranked.change) for ranked in ranking if ranked.change]
    largest = max(measured[0][1].difference, 0.01)
    pages = range(1, math.ceil(len(measured) / WORDS_A_PAGE) + 1)
    start = (view.choice("page", pages, 1) - 1) * WORDS_A_PAGE
    st.html(figures.STYLES)
    with st.container(gap=None, key="ranking"):
        with st.container(horizontal=True, vertical_alignment="center", wrap=False):
            st.html("<b>Open a word</b>", width=WORD_WIDTH)
            st.html(figures.ranking_line(HEADER))
        for ranked, change in measured[start : start + WORDS_A_PAGE]:
            p_value = p_text(ranked.corrected_p or 1).replace("<", "&lt;")
            cells = [
                f"{change.difference:.3f}".replace("-", "−"),
                f"<b>{p_value}</b>" if ranked.is_significant else p_value,
                f"{change.score:.3f}",
                f"{ranked.counts[0]} + {ranked.counts[1]}",
            ]
            colour = SPACE_COLOURS[space] if ranked.is_significant else faded(NEUTRAL, 0.6)
            opened = {"clears": "tab clusters", "word": ranked.word, "colour": "group", **groups_chosen}
            with st.container(horizontal=True, vertical_alignment="center", wrap=False):
                with st.container(width=WORD_WIDTH):
                    label = f":primary[{for_markdown(ranked.word)}]"
                    st.button(label, key=f"open_word_{ranked.word}", type="tertiary", on_click=view.set, kwargs=opened)
                st.html(figures.ranking_line(cells, change.difference / largest, colour))
    with st.container(horizontal=True, vertical_alignment="bottom"):
        if len(pages) > 1:
            view.select(st.selectbox, "Page", "page", pages, width=95)
        content = as_csv(RANKING_COLUMNS, ranking_rows(ranking)).encode("utf-8-sig")
        st.download_button("CSV", content, "change.csv", on_click="ignore", icon=":material/download:", type="tertiary")
