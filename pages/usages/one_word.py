"""The tab for any one word's usages: where they lie, which senses they form, and how groups differ."""

from collections import Counter
from collections.abc import Mapping, Sequence

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from anchorlens.datasets.collection import Survey
from anchorlens.datasets.pasted import LABEL
from anchorlens.datasets.starter import starter_usages
from anchorlens.evaluation.system import System
from anchorlens.evaluation.wording import language_notice
from anchorlens.present import concordance as figures
from anchorlens.present.escape import for_markdown
from anchorlens.text.words import in_natural_order
from anchorlens.words.senses import check_found
from anchorlens.words.word_study import WordStudy
from anchorlens.words.wording import sample_notice, senses_notice
from pages.shared import model, text
from pages.shared.view import View
from pages.usages import choices, concordance, groups, senses, source, uploads, work

SAMPLE_SIZES = (100, 200, 500, 1000, 2000)
DEFAULT_SAMPLE = 200
MAX_SENSES = 12
COLOURINGS = {"cluster": "Sense", "group": "Group", "sense": "Label"}  # the keys are what older links have
WORD_HELP = 'Every form of it is found. Type "plane" in quotes for that form alone, or colour|color for two words.'
SENSES_HELP = "With Auto, the number is chosen for you: clusters that the model finds clearly unlike are senses."


def show(view: View, system: System) -> None:
    controls = st.container(horizontal=True, vertical_alignment="bottom")
    chosen_source = source.choose(view, controls)
    if chosen_source == source.PASTED:  # first, since it may be what mends an error in the sentences
        view.text(controls.text_input, "Word", "word", clears="clusters", placeholder="The commonest", width=140)
    collection = source.collection_of(view, chosen_source, system.language, controls)
    if collection is None:
        return
    survey = work.survey(collection)
    word = _choose_word(view, chosen_source, survey, controls)
    if not word:
        st.info("Type a word to look for in these texts.", icon=":material/search:")
        return

    size = _choose_sample_size(view, chosen_source, controls)
    with st.container():
        found = work.search(collection, word, size)
        source.show_faults(found.left_out, survey)
        check_found(found)
        if not model.can_encode(system, found.usages):
            return
        study = work.study(system, found)
    _show_study(view, study, survey, controls, is_starter=chosen_source == source.STARTER)


def _choose_word(view: View, chosen_source: str, survey: Survey, controls: DeltaGenerator) -> str:
    if chosen_source == source.PASTED:
        return survey.words[0]
    if chosen_source == source.STARTER:
        words = dict.fromkeys(labelled.word for labelled in starter_usages())
        return view.select(controls.selectbox, "Word", "word", words, "clusters", width=140)
    if survey.words:
        words = dict.fromkeys(filter(None, [*survey.words, view.get("word").strip()]))
        return view.select(
            controls.selectbox,
            "Word",
            "word",
            words,
            "clusters",
            accept_new_options=True,
            filter_mode="prefix",
            width=140,
        )
    default = "bank" if chosen_source == source.CORPUS and not view.get("corpus") else ""
    return view.text(controls.text_input, "Word", "word", default, "clusters", help=WORD_HELP, width=140).strip()


def _choose_sample_size(view: View, chosen_source: str, controls: DeltaGenerator) -> int:
    sizes = [size for size in SAMPLE_SIZES if size <= uploads.limits().usages]
    if chosen_source in (source.STARTER, source.PASTED):
        return sizes[-1]
    explanation = "The most usages to take. They are drawn evenly from all the texts."
    return view.select(
        controls.selectbox, "Sample", "sample", sizes, default=DEFAULT_SAMPLE, help=explanation, width=95
    )


def _show_study(view: View, study: WordStudy, survey: Survey, controls: DeltaGenerator, is_starter: bool) -> None:
    corrections = senses.Corrections(view, study)
    with controls:
        space = choices.space(view)
        count = _choose_count(view, study, disabled=corrections.are_shown)
    answer = st.container()
    picture = st.container()
    with st.container(horizontal=True, vertical_alignment="bottom"):
        label_column = LABEL if is_starter else choices.label_column(view, survey)
        grouping = choices.grouping(view, survey, study.concordance, default_to_none=is_starter)
        labels = study.concordance.column(label_column)
        group_of = study.concordance.column(grouping)
        names = corrections.names(space, count)
        found_senses = study.senses(names, space)
        values, order = _choose_colouring(view, {"cluster": names, "group": group_of, "sense": labels})
        corrections.show_selection(names, found_senses)

    with answer:
        notice = senses_notice(study, count, labels, "the starter labels" if is_starter else "your labels")
        st.markdown(for_markdown(notice))
        if mismatch := language_notice(study.system.bundle, study.usages):
            st.warning(for_markdown(mismatch), icon=":material/translate:")
    with picture:
        notes = group_of if grouping else labels
        data = figures.concordance_data(study, found_senses, values, figures.colours_of(order), notes)
        concordance.show(view, study, data, space)

    st.html(figures.STYLES)
    corrections.show_senses(names, found_senses, space, count)
    if grouping:
        groups.show(view, study, grouping, names)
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


def _choose_colouring(view: View, columns: Mapping[str, Sequence[str]]) -> tuple[Sequence[str], list[str]]:
    """Each usage's value, and the values in the legend's order."""
    options = [colouring for colouring, values in columns.items() if any(values)]
    colouring = options[0]
    if len(options) > 1:
        colouring = view.select(
            st.segmented_control, "Colour by", "colour", options, format_func=COLOURINGS.get, required=True
        )
    values = columns[colouring]
    if colouring == "group":
        return values, in_natural_order(set(values))
    return values, [value for value, _ in Counter(values).most_common()]


def _show_own_anchor(study: WordStudy) -> None:
    st.subheader("An anchor of its own", anchor=False)
    st.caption(
        f"This model keeps no anchor for “{for_markdown(study.concordance.word)}”, so one was made in the usual way, "
        "as the mean of these usages. These are its nearest anchors."
    )
    st.html(text.neighbourhood_html(study.own_anchor()))


def _show_footnotes(study: WordStudy, labels: Sequence[str], is_starter: bool) -> None:
    if notice := work.labels_notice(study, tuple(labels)):
        st.caption(f"By the labels: {notice}")
    source_note = source.STARTER_NOTE if is_starter else for_markdown(sample_notice(study.concordance))
    st.caption(f"The map is a flat shadow of the vectors, and senses are found in the full space. {source_note}")
