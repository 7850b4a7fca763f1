"""Build: make a bundle without the terminal."""

import streamlit as st
from streamlit.navigation.page import StreamlitPage

from pages.build import builds, form
from pages.shared import text, visitor
from pages.shared.view import View


def route() -> StreamlitPage:
    return st.Page(page, title="Build", url_path="build")


def page() -> None:
    st.title("Build a bundle of your own", anchor=False)
    if visitor.is_guest():
        st.info(
            "This app is shared, so it starts no builds. To build a bundle, run Anchorlens on your own machine.",
            icon=":material/lock:",
        )
        return
    st.caption(
        "A bundle is what the other pages need to show a model: an average vector, or anchor, for each word of a "
        "corpus, and a transform that pulls these towards a guide. A build goes on when the app is closed."
    )
    view = View.open("build", form.NAMES)
    left, right = st.columns(2, gap="large")
    with left, text.problems_shown():
        form.show(view)
    with right:
        builds.show(view)
