"""A table of figures, with its downloads."""

import re

import streamlit as st

from anchorlens.present.tables import Table


def show_table(table: Table) -> None:
    file_stem = re.sub(r"\W+", "-", table.title.lower())
    with st.container(horizontal=True, vertical_alignment="bottom"):
        st.subheader(table.title, anchor=False)
        with st.container(horizontal=True, width="content", wrap=False):
            _download_button("CSV", table.csv().encode("utf-8-sig"), f"{file_stem}.csv")
            _download_button("LaTeX", table.latex().encode(), f"{file_stem}.tex")
    st.html(table.html())
    st.caption(table.note)


def _download_button(label: str, data: bytes, file_name: str) -> None:
    st.download_button(
        label, data, file_name, key=file_name, on_click="ignore", icon=":material/download:", type="tertiary"
    )
