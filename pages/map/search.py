"""Choosing a word by typing it, or from those that moved most. A click on the map changes it too."""

import streamlit as st

from anchorlens.bundle.reading import Maps
from anchorlens.evaluation.system import System
from anchorlens.present.escape import for_markdown
from anchorlens.words.maps import moved_most, opening_word
from pages.shared.view import View

STARTING_WORDS = 6


def ask(view: View, system: System, maps: Maps) -> str:
    typed = view.text(
        st.text_input,
        "Find a word, or place a usage",
        "word",
        clears="frame",
        type="search",
        placeholder=f"{opening_word(system.bundle.anchors)}, or: a Broadway [play]",
        help="A word shows its anchor. A sentence with a word in brackets is placed among its nearest anchors.",
        width=280,
    )
    words = moved_most(system, maps, STARTING_WORDS)
    st.pills(
        "Or start with a word that moved most",
        words,
        format_func=for_markdown,
        help="The common words that have the most new neighbours after the transform.",
        **view.linked("start", typed if typed in words else None, lambda word: view.set("frame", word=word)),
    )
    return typed
