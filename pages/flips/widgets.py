"""Help for widgets whose clicks must be neither lost nor doubled.

A second click can end the run that the first began, so a click's work is done in its callback. There, the session
is read only through `widget_value`, and what must be remembered is changed in place.
"""

from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass

import streamlit as st

from anchorlens.errors import AnchorlensError
from anchorlens.present.escape import for_markdown


@dataclass
class Slot:
    """One place where something is handed in. Its widget gets a new key, and so is empty, after each attempt."""

    name: str
    attempts: int = 0
    refusal: AnchorlensError | None = None

    @classmethod
    def named(cls, name: str) -> "Slot":
        return st.session_state.setdefault(f"slot for {name}", cls(name))

    @property
    def key(self) -> str:
        return f"{self.name} {self.attempts}"

    @contextmanager
    def attempt(self) -> Iterator[None]:
        try:
            yield
            self.refusal = None
        except AnchorlensError as error:
            self.refusal = error
        self.attempts += 1

    def show_refusal(self) -> None:
        if self.refusal:
            st.warning(for_markdown(str(self.refusal)), icon=":material/error:")


@contextmanager
def failure_shown(lead: str = "") -> Iterator[None]:
    """For a callback, which has no place on the page."""
    try:
        yield
    except AnchorlensError as error:
        st.toast(f"{lead} {for_markdown(str(error))}".strip(), icon=":material/error:", duration="infinite")


def remove_button(label: str, consequence: str, remove: Callable[[], None], key: str | None = None) -> None:
    """Nothing that a visitor made goes with one click."""
    with st.popover(label, icon=":material/delete:", key=key):
        st.caption(consequence)
        st.button("Remove for good", key=f"confirm {key or label}", on_click=remove)


def distinct_titles(titles: Mapping[str, str]) -> dict[str, str]:
    """Streamlit tells a list's options apart by their titles, so a title that comes again gets a number."""
    distinct: dict[str, str] = {}
    taken = set()
    for option, title in titles.items():
        numbered = title
        number = 1
        while numbered in taken:
            number += 1
            numbered = f"{title} ({number})"
        distinct[option] = numbered
        taken.add(numbered)
    return distinct
