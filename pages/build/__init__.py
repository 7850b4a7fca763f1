"""Build: make a bundle without the terminal."""

import streamlit as st
from streamlit.navigation.page import StreamlitPage

from pages.build import builds, form
from pages.shared import text, visitor


def route() -> StreamlitPage:
    return st.Page(page, title="Build", icon=":material/construction:", url_path="build")


def page() -> None:
    st.title("Build a bundle of your own", anchor=False)
    if visitor.is_guest():
        st.info(
            "This app is shared, so it starts no builds. To build a bundle, run Anchorlens on your own machine.",
            icon=":material/lock:",
        )
        return
    st.caption(
        "A model reads a corpus to make anchors, and a transform is fitted from them to each guide. "
        "A build goes on when this tab, or the app, is closed."
    )
    left, right = st.columns(2, gap="large")
    with left, text.problems_shown():
        form.show()
    with right:
        builds.show()
