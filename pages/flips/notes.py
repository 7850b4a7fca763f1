"""The tags and notes on one pair."""

from dataclasses import dataclass, field
from itertools import chain
from typing import Any

import streamlit as st

from anchorlens.datasets.pairs import Pair
from anchorlens.present.escape import for_html, for_markdown
from anchorlens.text.words import spelled_alike
from anchorlens.workspace.notebook import MAX_NAME, MAX_NOTE, Note, Notebook, new_note_id
from pages.flips.widgets import Slot, failure_shown, remove_button
from pages.shared import browser, visitor
from pages.shared.view import widget_value

NOT_SAVED = "Not saved."


@dataclass
class Draft:
    """The note in the box. The browser may send its text with the next click too, which then saves the same note."""

    note_id: str = field(default_factory=new_note_id)


def show(notebook: Notebook, pair: Pair) -> None:
    _show_tags(notebook, pair)
    notes = notebook.notes().get(pair.key, [])
    _show_note_box(notebook, pair, notes)
    for note in notes:
        _show_note(notebook, note)
    st.caption(f"Kept in the notebook “{for_markdown(notebook.name)}”.")


def note_html(note: Note) -> str:
    return f'<p class="al-note" dir="auto">{for_html(note.text)}</p><small>{for_html(note.written[:10])}</small>'


def _show_tags(notebook: Notebook, pair: Pair) -> None:
    """A new tag has a box of its own, since in a list Enter would take the first tag that is like it."""
    tags_by_pair = notebook.tags()
    shown = tags_by_pair.get(pair.key, [])
    known = sorted(set(chain.from_iterable(tags_by_pair.values())))
    key = f"tags {pair.key}"
    slot = Slot.named(f"new tag on {pair.key}")
    box = slot.key

    def add_typed() -> None:
        with slot.attempt():
            if typed := (widget_value(box) or "").strip():
                visitor.check_room(len(typed))
                notebook.retag(pair, add=spelled_alike([*known, typed])[-1:])

    def save_chosen() -> None:
        """Only the difference from what this tab showed is saved, so another tab's tags stay."""
        with failure_shown(NOT_SAVED):
            chosen = widget_value(key)
            added = [tag for tag in chosen if tag not in shown]
            if added:
                visitor.check_room(sum(map(len, added)))
            notebook.retag(pair, added, [tag for tag in shown if tag not in chosen])

    st.text_input("Tags", key=box, on_change=add_typed, max_chars=MAX_NAME, placeholder="Type a category")
    slot.show_refusal()
    if known:
        st.session_state[key] = shown
        options: dict[str, Any] = {"format_func": for_markdown, "label_visibility": "collapsed", "wrap": True}
        st.pills("Tags in this notebook", known, selection_mode="multi", key=key, on_change=save_chosen, **options)


def _show_note_box(notebook: Notebook, pair: Pair, notes: list[Note]) -> None:
    draft = st.session_state.setdefault(f"draft on {pair.key}", Draft())
    note_id = draft.note_id
    key = f"note_{note_id}"

    def save() -> None:
        with failure_shown(NOT_SAVED):
            typed = widget_value(key)
            if typed.strip():
                visitor.check_room()
                notebook.add_note(pair, typed, note_id)
                draft.note_id = new_note_id()

    st.text_area(
        "Add a note",
        key=key,
        on_change=save,
        max_chars=MAX_NOTE,
        height=80,
        placeholder="It is saved when you leave this box",
    )
    browser.keep_draft(key, pair.key, [note.text for note in notes])


def _show_note(notebook: Notebook, note: Note) -> None:
    def delete() -> None:
        with failure_shown(NOT_SAVED):
            notebook.delete_note(note)

    with st.container(horizontal=True, wrap=False):
        st.html(note_html(note))
        remove_button("Delete", "This note cannot be brought back.", delete, key=f"delete {note.id}")
