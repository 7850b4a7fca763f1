"""Usages: lessons on what context does to a word."""

import streamlit as st
from streamlit.navigation.page import StreamlitPage

from pages import senses
from pages.shared import sidebar
from pages.shared.view import View
from pages.usages import analogies, plant, play, spread


def route() -> StreamlitPage:
    return st.Page(page, title="Usages", url_path="usages")


def page() -> None:
    if "word" in st.query_params:  # as in handouts
        st.switch_page(senses.route(), query_params=st.query_params.to_dict())
    st.title("What does context do to a word?", anchor=False)
    view = View.open("usages", "tab space analogy")
    system = sidebar.current_system()
    match view.tabs("Play", "Plant", "The paper's explanation", "Analogies"):
        case "Play":
            play.show(view, system)
        case "Plant":
            plant.show(system)
        case "The paper's explanation":
            spread.show(system)
        case "Analogies":
            analogies.show(view, system)
