"""Choices that both pages offer."""

from collections.abc import Sequence

import streamlit as st

from anchorlens.datasets.collection import FILE, FOLDER, Survey
from anchorlens.evaluation.flips import SIDES
from anchorlens.text.concordance import Concordance
from anchorlens.text.dates import are_dates
from pages.shared.view import View

NONE = "(none)"
LABEL_NAMES = ("label", "sense", "labels", "senses", "gold", "cluster", "meaning")
GROUP_NAMES = ("grouping", "period", "group", "genre", "author", "decade", "year", "date", FOLDER, FILE)
MEASURES = (
    "**Novelty** is how much further a usage's nearest neighbours are in the other group than in its own. It is near "
    "0 when nothing changed. **p** is the share of random regroupings of the documents with a novelty as large, "
    "corrected in a ranking for the number of words.\n\n"
    "**Score** is the mean cosine distance between the groups, which is also high for a word that is merely varied. "
    "**Difference** is the score less the mean within the groups.\n\n"
    "A change may come from topic or grammar as well as from meaning, so read the usages."
)


def space(view: View) -> str:
    return view.select(
        st.segmented_control, "Transform", "space", SIDES, default="after", format_func=str.title, required=True
    )


def label_column(view: View, survey: Survey) -> str:
    """The column with the user's own sense labels, or "" for none."""
    columns = [column for column in survey.groupings if column not in (FILE, FOLDER)]
    explanation = "A column with your own label for each usage's sense. The senses found are compared with it."
    return _column(view, "Labels in", "labels", columns, likeliest(columns, LABEL_NAMES), explanation)


def grouping(view: View, survey: Survey, concordance: Concordance, default_to_none: bool) -> str:
    """A column, the file or the folder, or "" for none. It starts on one that divides these usages."""
    columns = list(survey.groupings)
    dated = [column for column in columns if are_dates(survey.groupings[column])]
    dividing = [column for column in columns if 1 < len(set(concordance.column(column))) <= len(concordance.hits) / 2]
    default = "" if default_to_none else likeliest(dated + dividing, GROUP_NAMES) or next(iter(dated), "")
    explanation = "A column, or the file or folder, that tells periods, genres or authors apart. Dates make a timeline."
    return _column(view, "Group by", "group", columns, default, explanation, clears="first second rank")


def likeliest(columns: Sequence[str], names: Sequence[str]) -> str:
    by_name = {column.casefold(): column for column in columns}
    return next((by_name[name] for name in names if name in by_name), "")


def two_groups(view: View, groups: Sequence[str], clears: str = "") -> tuple[str, str]:
    """The first and the last, unless there are more and the user picks others."""
    if len(groups) == 2:
        return groups[0], groups[1]
    first = view.select(st.selectbox, "Compare", "first", groups, clears, width=150)
    others = [group for group in groups if group != first]
    return first, view.select(st.selectbox, "With", "second", others, clears, default=others[-1], width=150)


def _column(
    view: View, label: str, name: str, columns: Sequence[str], default: str, explanation: str, clears: str = ""
) -> str:
    if not columns:
        return ""
    chosen = view.select(
        st.selectbox, label, name, [NONE, *columns], clears, default or NONE, help=explanation, width=170
    )
    return "" if chosen == NONE else chosen
