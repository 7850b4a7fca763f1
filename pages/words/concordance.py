"""The map and the concordance beside it, which a script draws."""

from typing import Any

import streamlit as st

from anchorlens.present.browser import sources
from anchorlens.present.style import SPACE_COLOURS
from anchorlens.words.word_study import WordStudy
from pages.shared.view import View, widget_value

KEY = "usages_concordance"
SOURCES: dict[str, Any] = sources("concordance")


def picked_rows(view: View, study: WordStudy) -> list[int]:
    """The address has the sample's digest and then the rows, so a selection never lands on other usages."""
    sample, *rows = view.get("picked").split(".")
    if sample != study.digest:
        return []
    wanted = set(rows)
    return [row for row in range(len(study.usages)) if str(row) in wanted]


def show(view: View, study: WordStudy, data: dict[str, Any], space: str) -> None:
    request = st.session_state.get(KEY, {}).get("request") or {}
    state = {
        "space": space,
        "spaceColour": SPACE_COLOURS[space],
        "picked": picked_rows(view, study),
        "answered": request.get("number"),
    }
    component = st.components.v2.component("anchorlens_concordance", **SOURCES)
    component(key=KEY, data=data | state, on_request_change=lambda: _apply_request(view))


def _apply_request(view: View) -> None:
    request = widget_value(KEY)["request"]
    view.set(picked=".".join(map(str, [request["sample"], *request["rows"]])) if request["rows"] else None)
