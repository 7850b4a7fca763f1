"""Choosing a word by typing it, or from those that moved most. A click on the map changes it too."""

import streamlit as st

from anchorlens.bundle.reading import Maps
from anchorlens.evaluation.system import System
from anchorlens.present.escape import for_markdown
from anchorlens.words.maps import moved_most, opening_word
from pages.shared.view import View

STARTING_WORDS = 6


def ask(view: View, system: System) -> str:
    return view.text(
        st.text_input,
        "Find a word, or place a usage",
        "word",
        clears="frame",
        type="search",
        placeholder=f"Find a word: {opening_word(system.bundle.anchors)}, or a Broadway [play]",
        label_visibility="collapsed",
    )


def suggest(view: View, system: System, maps: Maps, typed: str) -> None:
    words = moved_most(system, maps, STARTING_WORDS)
    st.pills(
        "Words that moved most",
        words,
        format_func=for_markdown,
        wrap=True,
        help="The common words that have the most new neighbours after the transform.",
        **view.linked("start", typed if typed in words else None, lambda word: view.set("frame", word=word)),
    )
