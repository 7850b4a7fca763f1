"""A table of figures, with its downloads."""

import re

import streamlit as st

from anchorlens.results.formatting import Table


def show_table(table: Table) -> None:
    name = re.sub(r"\W+", "-", table.title.lower())
    with st.container(horizontal=True, vertical_alignment="bottom"):
        st.subheader(table.title, anchor=False)
        buttons = st.container(horizontal=True, width="content", wrap=False)
        for title, ending, data in (("CSV", "csv", table.csv().encode("utf-8-sig")), ("LaTeX", "tex", table.latex())):
            file = f"{name}.{ending}"
            buttons.download_button(
                title, data, file, key=file, on_click="ignore", icon=":material/download:", type="tertiary"
            )
    st.html(table.html())
    st.caption(table.note)
