"""A table of figures, and buttons for files, which are made only when they are asked for."""

import re
from collections.abc import Callable

import streamlit as st

from anchorlens.present.tables import Table
from anchorlens.workspace.exports import CSV_ENCODING


def show_table(table: Table) -> None:
    file_stem = re.sub(r"\W+", "-", table.title.lower())
    with st.container(horizontal=True, vertical_alignment="bottom"):
        st.subheader(table.title, anchor=False)
        with st.container(horizontal=True, width="content", wrap=False):
            download_csv(table.csv, file_stem)
            download("LaTeX", table.latex, f"{file_stem}.tex")
    st.html(table.html())
    st.caption(table.note)


def download_csv(csv: Callable[[], str], file_stem: str) -> None:
    download("CSV", lambda: csv().encode(CSV_ENCODING), f"{file_stem}.csv")


def download(label: str, data: Callable[[], str | bytes], file_name: str) -> None:
    st.download_button(
        label, data, file_name, key=file_name, on_click="ignore", icon=":material/download:", type="tertiary"
    )


def download_page(page: Callable[[], str], file_stem: str) -> None:
    download("Save as a page", page, f"anchorlens-{file_stem}.html")
