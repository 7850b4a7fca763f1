"""Each sense's share by group, and the change between two groups."""

from collections import Counter
from collections.abc import Sequence

import streamlit as st

from anchorlens.evaluation.flips import SIDES
from anchorlens.present import concordance as figures
from anchorlens.present.escape import for_markdown
from anchorlens.words.change import MIN_GROUP_USAGES
from anchorlens.words.word_study import WordStudy, senses_by_group
from anchorlens.words.wording import change_notice, small_groups_notice
from pages.shared.view import View
from pages.usages import choices, work

MAX_UNSCROLLED = 12
MEASURES = (
    "**Difference** answers “is the word used differently in the two groups?”. It is the mean cosine distance between "
    "the groups, less the mean within them, so it is near 0 when nothing changed.\n\n"
    "**p** answers “could that be chance?”. It is the share of random regroupings with a difference as large. In a "
    "ranking, it is corrected for the number of words.\n\n"
    "**Score** answers “how far apart are the two groups' usages?”. It is the mean distance between them, and the "
    "field's usual measure. It is also high for a word that is merely varied.\n\n"
    "A difference may come from topic, spelling or grammar as well as from meaning, so read the usages."
)


def show(view: View, study: WordStudy, grouping: str, names: Sequence[str]) -> None:
    st.subheader(f"Senses by {for_markdown(grouping)}", anchor=False)
    group_of = study.concordance.column(grouping)
    counts = senses_by_group(names, group_of)
    colours = figures.colours_of([name for name, _ in Counter(names).most_common()])
    with st.container(height=360 if len(counts) > MAX_UNSCROLLED else "content", border=False):
        st.html(figures.shares_html(counts, colours))
    if notice := small_groups_notice(counts):
        st.info(for_markdown(notice), icon=":material/info:")

    comparable = [group for group, senses in counts.items() if senses.total() >= MIN_GROUP_USAGES]
    if len(comparable) < 2:
        return
    with st.container(horizontal=True, vertical_alignment="bottom"):
        first, second = choices.two_groups(view, comparable)
        changes = {side: work.change(study, grouping, first, second, side) for side in SIDES}
        st.markdown(for_markdown(change_notice(first, second, changes)), help=MEASURES)
