"""The tags and notes on one pair."""

from dataclasses import dataclass, field
from itertools import chain

import streamlit as st

from anchorlens.datasets.pairs import Pair
from anchorlens.figures.escape import for_html, for_markdown
from anchorlens.workspace.notebook import MAX_NOTE, Note, Notebook, new_note_id
from pages.flips.widgets import failure_shown
from pages.shared import visitor
from pages.shared.view import widget_value

NOT_SAVED = "Not saved."


@dataclass
class Draft:
    """The note in the box. The browser may send its text with the next click too, which then saves the same note."""

    note_id: str = field(default_factory=new_note_id)


def show(notebook: Notebook, pair: Pair) -> None:
    _show_tags(notebook, pair)
    _show_note_box(notebook, pair)
    for note in notebook.notes().get(pair.key, []):
        _show_note(notebook, note)
    st.caption(f"Kept in the notebook “{for_markdown(notebook.name)}”.")


def note_html(note: Note) -> str:
    return f'<p class="al-note" dir="auto">{for_html(note.text)}</p><small>{for_html(note.written[:10])}</small>'


def _show_tags(notebook: Notebook, pair: Pair) -> None:
    tags_by_pair = notebook.tags()
    shown = tags_by_pair.get(pair.key, [])
    key = f"tags {pair.key}"

    def save() -> None:
        """Only the difference from what this tab showed is saved, so another tab's tags stay."""
        with failure_shown(NOT_SAVED):
            chosen = widget_value(key)
            added = [tag for tag in chosen if tag not in shown]
            removed = [tag for tag in shown if tag not in chosen]
            if added:
                visitor.check_room(sum(len(tag) for tag in added))
            notebook.retag(pair, added, removed)

    if st.session_state.get(key) != shown:
        st.session_state[key] = shown
    known_tags = set(chain.from_iterable(tags_by_pair.values()))
    st.multiselect(
        "Tags",
        sorted(known_tags),
        key=key,
        on_change=save,
        accept_new_options=True,
        select_all=False,
        placeholder="Choose or type a category",
    )


def _show_note_box(notebook: Notebook, pair: Pair) -> None:
    draft = st.session_state.setdefault(f"draft on {pair.key}", Draft())
    note_id = draft.note_id
    key = f"note {note_id}"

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


def _show_note(notebook: Notebook, note: Note) -> None:
    def delete() -> None:
        with failure_shown(NOT_SAVED):
            notebook.delete_note(note)

    with st.container(horizontal=True, wrap=False):
        st.html(note_html(note))
        st.button(
            ":material/delete:", key=f"delete {note.id}", help="Delete this note", type="tertiary", on_click=delete
        )
