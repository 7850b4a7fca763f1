"""The tags and notes on one pair."""

from collections.abc import Iterator
from contextlib import contextmanager
from itertools import chain

import streamlit as st

from anchorlens.datasets.pairs import Pair
from anchorlens.errors import AnchorlensError
from anchorlens.figures.escape import for_html, for_markdown
from anchorlens.workspace.notebook import MAX_NOTE, Note, Notebook
from pages.shared import visitor


def show(notebook: Notebook, pair: Pair) -> None:
    _show_tags(notebook, pair)
    _show_note_box(notebook, pair)
    for note in notebook.notes().get(pair.key, []):
        _show_note(notebook, note)
    st.caption(f"Kept in the notebook “{for_markdown(notebook.name)}”.")


@contextmanager
def _saving() -> Iterator[None]:
    """Within it, read the session through `to_dict`: any other read can end the run, if a click has followed."""
    try:
        yield
    except AnchorlensError as error:
        st.toast(f"Not saved. {for_markdown(str(error))}", icon=":material/error:", duration="infinite")


def _show_tags(notebook: Notebook, pair: Pair) -> None:
    tags_by_pair = notebook.tags()
    shown = tags_by_pair.get(pair.key, [])
    key = f"tags {pair.key}"

    def save() -> None:
        """Only the difference from what this tab showed is saved, so another tab's tags stay."""
        with _saving():
            chosen = st.session_state.to_dict()[key]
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
    key = f"note {pair.key}"

    def save() -> None:
        with _saving():
            typed = st.session_state.to_dict()[key]
            if typed.strip():
                visitor.check_room()
                notebook.add_note(pair, typed)
            st.session_state[key] = ""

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
        with _saving():
            notebook.delete_note(note)

    date = note.written[:10]
    with st.container(horizontal=True, wrap=False):
        st.html(f'<p class="al-note" dir="auto">{for_html(note.text)}</p><small>{for_html(date)}</small>')
        st.button(
            ":material/delete:", key=f"delete {note.id}", help="Delete this note", type="tertiary", on_click=delete
        )
