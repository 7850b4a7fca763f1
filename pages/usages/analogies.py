"""The tab for analogies and word similarity."""

import streamlit as st

from anchorlens.evaluation.system import System
from anchorlens.evaluation.wording import static_title
from anchorlens.present import markup
from anchorlens.present.usages import grouped_bars
from anchorlens.teaching.analogies import EXAMPLES, SharedVocabulary
from pages.shared import charts, loaders, text
from pages.shared.view import View


def show(view: View, system: System) -> None:
    vocabulary = loaders.shared_vocabulary(system)
    left, right = st.columns(2, gap="large")
    with left, text.problems_shown():
        _show_analogy(view, vocabulary, static_title(system))
    with right:
        _show_scores(vocabulary)


def _show_analogy(view: View, vocabulary: SharedVocabulary, static_name: str) -> None:
    typed = view.get("analogy") or next(iter(EXAMPLES))
    options = dict.fromkeys([*EXAMPLES, typed])
    st.selectbox(
        "Choose or type an analogy",
        options,
        accept_new_options=True,
        filter_mode="prefix",
        **view.bound("analogy", typed),
    )
    titles = {"guide": static_name, "before": "Before", "after": "After"}
    answers = vocabulary.solve_analogy(typed)
    st.html("".join(markup.chip_row(titles[space], neighbours) for space, neighbours in answers.items()))
    st.markdown(vocabulary.answer_summary(typed, answers))
    st.caption(
        f"The nearest of {len(vocabulary.words):,} words. As is usual, "
        "the three that you typed cannot be the answer, with or without capitals."
    )


def _show_scores(vocabulary: SharedVocabulary) -> None:
    groups = {}
    for result in vocabulary.task_results:
        groups[f"{result.name}<br>({result.covered:,} of {result.total:,})"] = result.by_space
    if not groups:
        return
    charts.show(grouped_bars(groups, "Accuracy, or Spearman for SimLex", digits=2), "analogies", "Each space's scores")
    st.caption(
        "The analogy questions (Mikolov et al. 2013) and SimLex-999 (Hill et al. 2015) come with gensim. Only "
        "items whose words are all here count, so these scores do not compare with published ones."
    )
