"""What the browser keeps for its tab, so that it outlasts a reload or a restart and stays out of the address."""

from pathlib import Path
from typing import Any

import streamlit as st

_SCRIPT = Path(__file__).with_name("browser.js").read_text(encoding="utf-8")
_tab = st.components.v2.component("anchorlens_tab", js=_SCRIPT)
_copy_link = st.components.v2.component(
    "anchorlens_copy_link",
    html='<div class="al-link"><button type="button">Copy link</button><small role="status"></small>'
    '<input readonly hidden aria-label="The link"></div>',
    js=_SCRIPT,
    isolate_styles=False,
)


def connect(typed_id: str | None, guest: dict[str, object]) -> dict[str, Any] | None:
    """Ask for the text that is kept under an id. The answer, `id` and `values`, comes with a later run.

    The tab also sends it when it connects again. That run gives a new session its widgets, before any is used.
    """
    with st.container(key="hidden_connect"):
        return _tab(
            key="tab", data={"connect": {"wanted": typed_id, "guest": guest}}, on_typed_change=lambda: None
        ).typed


def keep_typed(place: str, typed: dict[str, object]) -> None:
    with st.container(key=f"hidden_{place}"):
        _tab(key=f"typed in {place}", data={"typed": typed})


def keep_draft(box: str, name: str, saved: list[str]) -> None:
    """Keep what is typed in the text area whose key is `box`, under a name, until it is among the saved texts."""
    with st.container(key="hidden_draft"):
        _tab(key="draft", data={"draft": {"box": box, "name": name, "saved": saved}})


def copy_link_button() -> None:
    _copy_link(key="copy link", data={"copy": True})
