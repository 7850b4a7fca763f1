"""Tags and notes: on one pair, and for a whole notebook."""

from collections.abc import Callable

import streamlit as st

from anchorlens.datasets.pairs import Pair
from anchorlens.errors import AnchorlensError
from anchorlens.figures.escape import for_html, for_markdown
from anchorlens.workspace import guests
from anchorlens.workspace.exports import tag_counts
from anchorlens.workspace.notebook import FIRST_NAME, MAX_NAME, MAX_NOTE, Notebook, notebook_names
from pages.flips.state import PICKED, Workbench
from pages.shared import text, visitor
from pages.shared.view import View


def current(view: View) -> Notebook:
    return Notebook(visitor.desk(), view.get("notebook").strip()[:MAX_NAME] or FIRST_NAME)


def _saving(save: Callable[[], None]) -> Callable[[], None]:
    """`save` must read the session through `to_dict`: any other read can end the run, if a click has followed."""

    def callback() -> None:
        try:
            save()
        except AnchorlensError as error:
            st.toast(f"Not saved. {for_markdown(str(error))}", icon=":material/error:", duration="infinite")

    return callback


def for_pair(notebook: Notebook, pair: Pair) -> None:
    tags = notebook.tags()
    shown, tags_key, note_key = tags.get(pair.key, []), f"tags {pair.key}", f"note {pair.key}"

    def retag() -> None:
        """Only the difference from what this tab showed is saved, so another tab's tags stay."""
        chosen = st.session_state.to_dict()[tags_key]
        if added := [tag for tag in chosen if tag not in shown]:
            visitor.check_room(sum(map(len, added)))
        notebook.retag(pair, added, set(shown) - set(chosen))

    def add_note() -> None:
        if (typed := st.session_state.to_dict()[note_key]).strip():
            visitor.check_room()
            notebook.add_note(pair, typed)
        st.session_state[note_key] = ""

    if st.session_state.get(tags_key) != shown:
        st.session_state[tags_key] = shown
    st.multiselect(
        "Tags",
        sorted({tag for found in tags.values() for tag in found}),
        key=tags_key,
        on_change=_saving(retag),
        accept_new_options=True,
        select_all=False,
        placeholder="Choose or type a category",
    )
    st.text_area(
        "Add a note",
        key=note_key,
        on_change=_saving(add_note),
        max_chars=MAX_NOTE,
        height=80,
        placeholder="It is saved when you leave this box",
    )
    for note in notebook.notes().get(pair.key, []):
        with st.container(horizontal=True, wrap=False):
            st.html(
                f'<p class="al-note" dir="auto">{for_html(note.text)}</p><small>{for_html(note.written[:10])}</small>'
            )
            delete = _saving(lambda note=note: notebook.delete_note(note))  # type: ignore[misc]
            st.button(
                ":material/delete:", key=f"delete {note.id}", help="Delete this note", type="tertiary", on_click=delete
            )
    st.caption(f"Kept in the notebook “{for_markdown(notebook.name)}”.")


def _key() -> None:
    with st.popover("Your key", icon=":material/key:"), text.problems_shown():
        st.caption("It opens your notes and files, so keep it to yourself. This browser remembers it; links omit it.")
        st.code(visitor.key(), language=None)
        typed = st.text_input("A key from another browser", type="password", autocomplete="off")
        with st.container(horizontal=True):
            use = st.button("Use that key", disabled=not typed)
            forget = st.button("Start afresh", help="For a shared computer. Copy your key first, to come back.")
        if use or forget:
            st.session_state.guest_key = guests.known_key(typed) if use else guests.new_key()
            st.rerun()


def overview(bench: Workbench) -> None:
    view, notebook = bench.view, bench.notebook
    with st.container(horizontal=True, vertical_alignment="bottom"):
        st.selectbox(
            "Notebook",
            sorted({FIRST_NAME, notebook.name, *notebook_names(visitor.desk())}),
            accept_new_options=True,
            help="Type a new name to start another notebook.",
            width=260,
            **view.bound("notebook", notebook.name, "tag"),
        )
        st.download_button("Export", notebook.export, "notebook.json", on_click="ignore", icon=":material/download:")
        with st.popover("Import", icon=":material/upload:"), text.problems_shown():
            most = visitor.allowance().import_bytes
            file = st.file_uploader("An exported notebook", "json", max_upload_size=most // 10**6)
            if file and st.button(f"Add it to “{for_markdown(notebook.name)}”"):
                visitor.check_room(file.size)
                st.success(f"{notebook.merge(file.getvalue(), most):,} tags and notes were new.")
        if visitor.is_guest():
            _key()
    counts = tag_counts(bench.flips, notebook)
    if not counts:
        st.caption("None of these pairs has a tag in this notebook. Press Study on a pair to tag it or write a note.")
    for tag, outcomes in counts.items():
        with st.container(horizontal=True, vertical_alignment="center"):
            chosen = (f"tab show why q sample {PICKED}",)
            title = f"{for_markdown(tag)} ({outcomes.total():,})"
            st.button(
                title, key=f"tagged {tag}", icon=":material/sell:", on_click=view.set, args=chosen, kwargs={"tag": tag}
            )
            st.caption(", ".join(f"{count:,} {outcome}" for outcome, count in outcomes.most_common()))
