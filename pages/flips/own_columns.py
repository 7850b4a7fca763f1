"""The form in which a visitor says which of their file's columns holds what."""

from collections.abc import Callable

import pandas as pd
import streamlit as st

from anchorlens.datasets.columns import Roles, column_choices, likely_roles
from anchorlens.io.source import printable
from anchorlens.io.table import Table
from anchorlens.present.preview import PREVIEWED
from pages.shared.view import widget_value

NO_COLUMN = ""
SHOWN_CHARACTERS = 200
COMMON_ROLES = {"sentence1": "Sentence 1", "sentence2": "Sentence 2", "word": "Word", "label": "Label"}
OFFSET_ROLES = {"start1": "Start in 1", "end1": "End in 1", "start2": "Start in 2", "end2": "End in 2"}
RARE_ROLES = {
    "range1": "Range in 1, as 12-17",
    "range2": "Range in 2, as 12-17",
    "token1": "Token number in 1",
    "token2": "Token number in 2",
    "word1": "Word in 1",
    "word2": "Word in 2",
    "pos": "Part of speech",
    "split": "Split",
    "tokens": "Both token numbers, as 3-5",
}
PER_LINE = 4


def _show_first_rows(table: Table) -> None:
    rows = []
    for row in table.rows[:PREVIEWED]:
        rows.append([printable(cell[:SHOWN_CHARACTERS]) for cell in row.cells])
    table = pd.DataFrame(rows, columns=column_choices(table.header))
    st.dataframe(table, hide_index=True, alt="The file's first rows")


def ask(table: Table, roles: Roles | None, key: str, use: Callable[[dict[str, str]], None]) -> None:
    """`use` gets the corrections when they are sent: those that differ from `roles` or, without any, every choice."""
    _show_first_rows(table)
    choices = column_choices(table.header)
    shown = likely_roles(table) if roles is None else roles
    before = {role: choices[column] for role, column in shown.items()}

    def send() -> None:
        chosen = {role: widget_value(f"column {role} {key}") for role in COMMON_ROLES | OFFSET_ROLES | RARE_ROLES}
        if roles is not None:
            chosen = {role: name for role, name in chosen.items() if name != before.get(role, NO_COLUMN)}
        use(chosen)

    with st.form(f"columns {key}", border=False):
        _select(COMMON_ROLES | OFFSET_ROLES, choices, before, key)
        with st.expander("More kinds of column", expanded=any(role in before for role in RARE_ROLES)):
            _select(RARE_ROLES, choices, before, key)
        st.form_submit_button("Use these columns", on_click=send)


def _select(titles: dict[str, str], choices: list[str], before: dict[str, str], key: str) -> None:
    options = [NO_COLUMN, *choices]
    for number, (role, title) in enumerate(titles.items()):
        if number % PER_LINE == 0:
            places = st.columns(PER_LINE)
        places[number % PER_LINE].selectbox(
            title,
            options,
            index=options.index(before.get(role, NO_COLUMN)),
            format_func=lambda name: name or "No column",
            key=f"column {role} {key}",
        )
