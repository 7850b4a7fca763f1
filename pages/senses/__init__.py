"""Senses: where one word's usages lie, which senses they form, and how those differ by group or over time."""

from collections import Counter
from collections.abc import Mapping, Sequence
from functools import partial

import streamlit as st
from streamlit.delta_generator import DeltaGenerator
from streamlit.navigation.page import StreamlitPage

from anchorlens.datasets.collection import Survey
from anchorlens.datasets.pasted import LABEL
from anchorlens.datasets.starter import starter_usages
from anchorlens.evaluation.wording import language_notice
from anchorlens.present import concordance as figures
from anchorlens.present import markup
from anchorlens.present.escape import for_markdown
from anchorlens.text.forms import in_shared_form
from anchorlens.words.senses import check_found
from anchorlens.words.word_study import Groups, WordStudy
from anchorlens.words.wording import sample_notice, senses_notice
from pages.senses import cards, groups
from pages.shared import model, sidebar
from pages.shared import text as text
from pages.shared.view import View
from pages.words import choices, concordance, source, uploads, work

NAMES = "from corpus files word sample space clusters colour labels group first second mine picked pasted independent"
SAMPLE_SIZES = (100, 200, 500, 1000, 2000)
DEFAULT_SAMPLE = 200
MAX_SENSES = 12
MOST_ALIKE = 5
COLOURINGS = {"cluster": "Sense", "group": "Group", "sense": "Label"}
WORD_HELP = 'Every form of it is found. Type "plane" in quotes for that form alone, or colour|color for two words.'
SENSES_HELP = "With Auto, the number is chosen for you: clusters that the model finds clearly unlike are senses."


def route() -> StreamlitPage:
    return st.Page(page, title="Senses", url_path="senses")


def page() -> None:
    st.title("Which senses does a word have?", anchor=False)
    view = View.open("senses", NAMES)
    system = sidebar.current_system()
    controls = st.container(horizontal=True, vertical_alignment="bottom")
    chosen_source = source.choose(view, controls)
    # The box is the same for every source, so a word that is typed while the page catches up is kept.
    word = view.text(controls.text_input, "Word", "word", "", "clusters", placeholder="Any", help=WORD_HELP, width=130)
    collection = source.collection_of(view, chosen_source, system.language, controls)
    if collection is None:
        return
    survey = work.survey(collection)
    word = _settle_word(view, word.strip(), chosen_source, survey, controls)
    if not word:
        st.info("Type a word to look for in these texts.", icon=":material/search:")
        return

    size = _choose_sample_size(view, chosen_source, controls)
    with st.container():
        found = work.search(collection, word, size)
        source.show_faults(found.left_out, survey)
        check_found(found)
        if not model.can_encode(system, in_shared_form(found.usages, system.language)):
            return
        study = work.study(system, found, work.dictionary(system))
    _show_study(view, study, survey, controls, is_starter=chosen_source == source.STARTER)


def _settle_word(view: View, typed: str, chosen_source: str, survey: Survey, controls: DeltaGenerator) -> str:
    """What was typed, or else the first of the words that the texts mark, which are offered in a list."""
    words = (
        list(dict.fromkeys(one.word for one in starter_usages())) if chosen_source == source.STARTER else survey.words
    )
    word = typed or next(iter(words), "bank" if chosen_source == source.CORPUS and not view.get("corpus") else "")
    if len(words) > 1:
        linked = view.linked("listed", word if word in words else None, lambda one: view.set("clusters", word=one))
        controls.selectbox("Or choose", words, placeholder="Marked", filter_mode="prefix", width=130, **linked)
    return word


def _choose_sample_size(view: View, chosen_source: str, controls: DeltaGenerator) -> int:
    sizes = [size for size in SAMPLE_SIZES if size <= uploads.limits().usages]
    if chosen_source in (source.STARTER, source.PASTED):
        return sizes[-1]
    explanation = "The most usages to take. They are drawn evenly from all the texts."
    return view.select(
        controls.selectbox, "Sample", "sample", sizes, default=DEFAULT_SAMPLE, help=explanation, width=95
    )


def _show_study(view: View, study: WordStudy, survey: Survey, controls: DeltaGenerator, is_starter: bool) -> None:
    corrections = cards.Corrections(view, study)
    with controls:
        space = choices.space(view)
        count = _choose_count(view, study, disabled=corrections.are_shown)
    answer = st.container()
    picture = st.container()
    with st.container(horizontal=True, vertical_alignment="bottom"):
        label_column = LABEL if is_starter else choices.label_column(view, survey)
        grouping = choices.grouping(view, survey, study.concordance, default_to_none=is_starter)
        labels = study.concordance.column(label_column)
        grouped = study.groups(grouping)
        names = corrections.names(space, count)
        found_senses = study.senses(names, space)
        values, order = _choose_colouring(view, {"cluster": names, "group": grouped.of_usage, "sense": labels}, grouped)
        corrections.show_selection(names, found_senses)

    with answer:
        whose = "the starter labels" if is_starter else "your labels"
        notice = senses_notice(study, count, labels, whose, names if corrections.are_shown else ())
        st.markdown(for_markdown(notice))
        if mismatch := language_notice(study.system.bundle, study.usages):
            st.warning(for_markdown(mismatch), icon=":material/translate:")
    with picture:
        notes = grouped.of_usage if grouping else labels
        data = figures.concordance_data(study, found_senses, values, figures.colours_of(order), notes)
        concordance.show(view, study, data, space)

    st.html(figures.STYLES)
    _show_most_alike(view, study, space)
    if grouping:
        groups.show(view, study, grouping, grouped, names, space)
    corrections.show_senses(names, found_senses, space, partial(study.csv, names, space, count, grouped))
    work.offer_wordnet(study.system)
    if not study.has_anchor:
        _show_own_anchor(study)
    _show_footnotes(study, labels, is_starter)


def _choose_count(view: View, study: WordStudy, disabled: bool) -> int | None:
    most = min(MAX_SENSES, len(study.usages))
    count = int(view.number("clusters", 1, 1, most)) if view.numbers("clusters", 1) else None
    options = ["auto", *range(1, most + 1)]
    st.selectbox(
        "Senses",
        options,
        format_func=lambda option: "Auto" if option == "auto" else str(option),
        help=SENSES_HELP,
        disabled=disabled,
        width=95,
        **view.bound("clusters", count or "auto"),
    )
    return None if disabled else count


def _choose_colouring(
    view: View, columns: Mapping[str, Sequence[str]], grouped: Groups
) -> tuple[Sequence[str], list[str]]:
    """Each usage's value, and the values in the legend's order."""
    options = [colouring for colouring, values in columns.items() if any(values)]
    colouring = options[0]
    if len(options) > 1:
        colouring = view.select(
            st.segmented_control, "Colour by", "colour", options, format_func=COLOURINGS.get, required=True
        )
    values = columns[colouring]
    if colouring == "group":
        return values, [*grouped.starts, *{""} & set(values)]
    return values, [value for value, _ in Counter(values).most_common()]


def _show_most_alike(view: View, study: WordStudy, space: str) -> None:
    rows = concordance.picked_rows(view, study)
    if len(rows) == 1:
        alike = "".join(markup.usage_html(study.usages[row]) for row in study.most_alike(rows[0], space, MOST_ALIKE))
        st.container(border=True).html(f"<b>More like this</b>{alike}")


def _show_own_anchor(study: WordStudy) -> None:
    st.subheader("An anchor of its own", anchor=False)
    st.caption(
        f"This model keeps no anchor for “{for_markdown(study.concordance.word)}”, so one was made in the usual way, "
        "as the mean of these usages. These are its nearest anchors."
    )
    st.html(markup.neighbourhood_html(study.own_anchor()))


def _show_footnotes(study: WordStudy, labels: Sequence[str], is_starter: bool) -> None:
    source_note = source.STARTER_NOTE if is_starter else for_markdown(sample_notice(study.concordance))
    st.caption(f"{work.labels_notice(study, tuple(labels)) or ''} {source_note}")
