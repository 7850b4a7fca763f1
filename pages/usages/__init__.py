"""Usages: one word in many contexts, its senses, the words that changed, and analogies."""

import streamlit as st
from streamlit.navigation.page import StreamlitPage

from pages.shared import sidebar
from pages.shared.view import View
from pages.usages import analogies, one_word, plant, play, ranking, spread

NAMES = (
    "tab from corpus files word sample space clusters colour labels group first second mine each rank page analogy "
    "picked words pasted independent"
)


def route() -> StreamlitPage:
    return st.Page(page, title="Usages", icon=":material/workspaces:", url_path="usages")


def page() -> None:
    st.title("What does context do to a word?", anchor=False)
    view = View.open("usages", NAMES)
    system = sidebar.current_system()
    match view.tabs("One word", "Which words changed?", "Play", "Plant", "The paper's explanation", "Analogies"):
        case "One word":
            one_word.show(view, system)
        case "Which words changed?":
            ranking.show(view, system)
        case "Play":
            play.show(view, system)
        case "Plant":
            plant.show(system)
        case "The paper's explanation":
            spread.show(system)
        case "Analogies":
            analogies.show(view, system)
