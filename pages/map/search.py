"""Choosing a word by typing it, or from those that moved most. A click on the map changes it too."""

from typing import Any
from uuid import uuid4

import streamlit as st

from anchorlens.analysis.maps import moved_most, opening_word
from anchorlens.analysis.system import System
from anchorlens.bundle.reading import Maps
from anchorlens.figures.escape import for_markdown
from pages.shared.view import View, widget_value

STARTING_WORDS = 6


def ask(view: View, system: System, maps: Maps) -> str:
    typed = view.get("word")
    st.text_input(
        "Find a word, or place a usage",
        typed,
        type="search",
        placeholder=f"{opening_word(system.bundle.anchors)}, or: a Broadway [play]",
        help="A word shows its anchor. A sentence with a word in brackets is placed among its nearest anchors.",
        width=280,
        **_sets_word(view, "map_word", typed),
    )
    words = moved_most(system, maps, STARTING_WORDS)
    chosen = typed if typed in words else None
    st.pills(
        "Or start with a word that moved most",
        words,
        default=chosen,
        format_func=for_markdown,
        help="The common words that have the most new neighbours after the transform.",
        **_sets_word(view, "map_start", chosen),
    )
    return typed


def _sets_word(view: View, name: str, shown: str | None) -> dict[str, Any]:
    """A widget is replaced when the word was changed elsewhere.

    Until the browser has the answer, it sends the widget's old word with every request, which would undo the change.
    """
    key = st.session_state.get(f"key of {name}", name)
    if st.session_state.get(key, shown) != shown:
        key = f"{name}_{uuid4().hex}"
        st.session_state[f"key of {name}"] = key
    return {"key": key, "on_change": lambda: view.set("frame", word=widget_value(key))}
