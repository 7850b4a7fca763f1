"""Usages: one word in many contexts, its senses, and analogies."""

import streamlit as st
from streamlit.navigation.page import StreamlitPage

from pages.shared import sidebar
from pages.shared.view import View
from pages.usages import analogies, one_word, plant, play, spread


def route() -> StreamlitPage:
    return st.Page(page, title="Usages", icon=":material/workspaces:", url_path="usages")


def page() -> None:
    st.title("What does context do to a word?", anchor=False)
    view = View.open("usages", "tab from word colour clusters space analogy")
    system = sidebar.current_system()
    match view.tabs("One word", "Play", "Plant", "The paper's explanation", "Analogies"):
        case "One word":
            one_word.show(view, system)
        case "Play":
            play.show(view, system)
        case "Plant":
            plant.show(system)
        case "The paper's explanation":
            spread.show(system)
        case "Analogies":
            analogies.show(view, system)
