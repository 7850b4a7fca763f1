"""Change: words ranked by how much their use differs between two groups, and the usages behind each."""

import math
from collections.abc import Sequence

import streamlit as st
from streamlit.navigation.page import StreamlitPage

from anchorlens.datasets.collection import GroupKey, Survey
from anchorlens.datasets.word_lists import read_word_list
from anchorlens.errors import AnchorlensError
from anchorlens.evaluation.wording import p_text
from anchorlens.io.source import Source
from anchorlens.io.spreadsheet import as_csv
from anchorlens.present import concordance as figures
from anchorlens.present import markup
from anchorlens.present.escape import for_html, for_markdown
from anchorlens.present.style import NEUTRAL, SPACE_COLOURS, faded
from anchorlens.teaching.usages import MADE_TO_CHANGE, MADE_UP_PERIOD, RANKED_EXAMPLES
from anchorlens.text.dates import are_dates, year_of
from anchorlens.text.usage import as_usage
from anchorlens.words.change import RANKING_COLUMNS, RankedWord, ranking_rows, unmeasured_notice
from anchorlens.words.word_study import WordStudy
from anchorlens.words.wording import change_notice, ranking_notice
from pages.shared import model, sidebar, tables
from pages.shared.view import View
from pages.words import choices, concordance, source, uploads, work

NAMES = "from corpus files space group first second year each rank page words independent open picked"
SAMPLE_SIZES = (25, 50, 100, 200)
DEFAULT_SAMPLE = 50
WORDS_A_PAGE = 15
WORD_WIDTH = 100
SHOWN_USAGES = 5
HEADER = ("<b>Novelty</b>", "<b>p</b>", "<b>Score</b>", "<b>Usages</b>")
DISCOVERY = "With no list, `anchorlens change --first A --second B` finds the words that changed."
NO_GROUPS = (
    "A ranking compares two groups, and these texts have only one. Give two or more files or subfolders, or a table "
    "with a column such as period."
)
EXAMPLE_NOTE = (
    f"This example is made up: *{MADE_TO_CHANGE[0]}* and *{MADE_TO_CHANGE[1]}* were given one sense in each period, "
    "and the other words' sentences were dealt evenly."
)


def route() -> StreamlitPage:
    return st.Page(page, title="Change", url_path="change")


def page() -> None:
    st.title("Which words changed?", anchor=False)
    view = View.open("change", NAMES)
    system = sidebar.current_system()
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
        pair = _choose_groups(view, survey.groupings[grouping])
        size = DEFAULT_SAMPLE if is_starter else _choose_sample_size(view)
        space = choices.space(view)
    words = _ask_for_words(view, survey, is_starter)
    if not words:
        return

    found = work.search_groups(collection, tuple(words), grouping, tuple(pair.values()), size)
    source.show_faults(found.left_out, survey)
    if not model.can_encode(system, found.measurable):
        return
    ranking = work.ranking(system, found, space, work.dictionary(system))
    if measured := {ranked.word: ranked for ranked in ranking if ranked.change}:
        first, second = pair
        st.markdown(for_markdown(f"Between “{first}” and “{second}”, {ranking_notice(ranking)}"), help=choices.MEASURES)
        opened = measured[view.choice("open", measured, ranking[0].word)]
        left, right = st.columns(2, gap="large")
        with left:
            _show_ranking(view, ranking, space, opened.word)
        with right:
            _show_word(opened, first, second)
        _show_usages(view, work.study(system, found.both[opened.word], None), opened, [first, second], space)
    if notice := unmeasured_notice(ranking):
        st.info(for_markdown(notice), icon=":material/info:")
    if is_starter:
        st.caption(f"{EXAMPLE_NOTE} {source.STARTER_NOTE}")


def _choose_grouping(view: View, columns: Sequence[str]) -> str:
    default = choices.likeliest(columns, choices.GROUP_NAMES) or None
    return view.select(st.selectbox, "Group by", "group", columns, "first second year rank", default, width=160)


def _choose_groups(view: View, groups: Sequence[str]) -> dict[str, GroupKey]:
    """Two, by their titles. Dates are parted at a year."""
    years = sorted(set(filter(None, map(year_of, groups))))
    if len(groups) == 2 or len(years) < 2 or not are_dates(groups):
        return {group: group for group in choices.two_groups(view, groups, clears="rank")}
    year = view.select(st.selectbox, "Later from", "year", years[1:], "rank", years[len(years) // 2], width=110)
    return {f"before {year}": range(year), f"from {year}": range(year, 10_000)}


def _show_word(ranked: RankedWord, first: str, second: str) -> None:
    assert ranked.change
    st.subheader(for_markdown(ranked.word), anchor=False)
    st.markdown(for_markdown(change_notice(first, second, ranked.change, ranked.corrected_p)))
    if unmatched := ranked.change.unmatched:
        other = first if ranked.change.direction == "gained" else second
        usages = "".join(markup.usage_html(as_usage(typed), 90) for typed in unmatched[:SHOWN_USAGES])
        st.html(f"<b>With no counterpart in “{for_html(other)}”</b>{usages}")


def _show_usages(view: View, study: WordStudy, ranked: RankedWord, titles: list[str], space: str) -> None:
    """The very usages that the word was ranked on."""
    group_of = [title for title, count in zip(titles, ranked.counts, strict=True) for _ in range(count)]
    senses = study.senses(study.found_names(space), space)
    data = figures.concordance_data(study, senses, group_of, figures.colours_of(titles), group_of)
    concordance.show(view, study, data, space)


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
        typed = view.text(st.text_area, label, "words", default, "rank page", help=DISCOVERY, height=68)
        if not is_starter:
            st.button("Rank the words", type="primary", on_click=view.set, kwargs={"rank": 1})
    return read_word_list(Source.of("The list", typed), limit) if is_starter or view.get("rank") else []


def _show_ranking(view: View, ranking: Sequence[RankedWord], space: str, opened: str) -> None:
    measured = [(ranked, ranked.change) for ranked in ranking if ranked.change]
    largest = max(measured[0][1].novelty, 0.01)
    pages = range(1, math.ceil(len(measured) / WORDS_A_PAGE) + 1)
    start = (view.choice("page", pages, 1) - 1) * WORDS_A_PAGE
    st.html(figures.STYLES)
    with st.container(gap=None, key="ranking"):
        with st.container(horizontal=True, vertical_alignment="center", wrap=False):
            st.html("<b>Open a word</b>", width=WORD_WIDTH)
            st.html(figures.ranking_line(HEADER))
        for ranked, change in measured[start : start + WORDS_A_PAGE]:
            p_value = p_text(ranked.corrected_p).replace("<", "&lt;")
            cells = [
                f"{change.novelty:.3f}".replace("-", "−"),
                f"<b>{p_value}</b>" if ranked.is_significant else p_value,
                f"{change.score:.3f}",
                f"{ranked.counts[0]} + {ranked.counts[1]}",
            ]
            colour = SPACE_COLOURS[space] if ranked.is_significant else faded(NEUTRAL, 0.6)
            with st.container(horizontal=True, vertical_alignment="center", wrap=False):
                with st.container(width=WORD_WIDTH):
                    label = (":primary-background[{}]" if ranked.word == opened else ":primary[{}]").format(
                        for_markdown(ranked.word)
                    )
                    chosen = {"open": ranked.word}
                    st.button(label, key=f"open_word_{ranked.word}", type="tertiary", on_click=view.set, kwargs=chosen)
                st.html(figures.ranking_line(cells, change.novelty / largest, colour))
    with st.container(horizontal=True, vertical_alignment="bottom"):
        if len(pages) > 1:
            view.select(st.selectbox, "Page", "page", pages, width=95)
        tables.download_csv(lambda: as_csv(RANKING_COLUMNS, ranking_rows(ranking)), "change")
