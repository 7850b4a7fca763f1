"""The Notebook tab: choosing, exporting and importing a notebook, and counting its tags."""

import streamlit as st

from anchorlens.present.escape import for_html, for_markdown
from anchorlens.workspace.exports import tag_counts
from anchorlens.workspace.notebook import FIRST_NAME, MAX_NAME, Notebook, notebook_names
from pages.flips.notes import note_html
from pages.flips.state import FILTERS, SELECTION, Workbench
from pages.flips.widgets import Slot
from pages.shared import visitor
from pages.shared.view import View, widget_value

MAX_LISTED = 50


def current(view: View) -> Notebook:
    name = view.get("notebook").strip()[:MAX_NAME]
    return Notebook(visitor.workspace(), name or FIRST_NAME)


def show(workbench: Workbench) -> None:
    notebook = workbench.notebook
    with st.container(horizontal=True, vertical_alignment="bottom"):
        st.selectbox(
            "Notebook",
            sorted({FIRST_NAME, notebook.name, *notebook_names(visitor.workspace())}),
            width=260,
            **workbench.view.bound("notebook", notebook.name, clears="tag"),
        )
        _ask_for_new_name(workbench.view)
        st.download_button("Export", notebook.export, "notebook.json", on_click="ignore", icon=":material/download:")
        _show_import(notebook)
        if visitor.is_guest():
            _show_guest_key()
    _show_tag_counts(workbench)
    _show_notes(workbench)


def _ask_for_new_name(view: View) -> None:
    slot = Slot.named("new notebook")
    box = slot.key

    def start() -> None:
        with slot.attempt():
            view.set("tag", notebook=widget_value(box))

    st.text_input("Or start another", key=box, on_change=start, max_chars=MAX_NAME, placeholder="Its name", width=180)


def _show_import(notebook: Notebook) -> None:
    slot = Slot.named("notebook")
    max_bytes = visitor.allowance().import_bytes

    def merge(exported: bytes) -> None:
        added = None
        with slot.attempt():
            visitor.check_room(len(exported))
            added = notebook.merge(exported, max_bytes)
        if added is not None:
            st.toast(f"{added:,} tags and notes were new.", icon=":material/check:")

    with st.popover("Import", icon=":material/upload:"):
        file = st.file_uploader("An exported notebook", "json", key=slot.key, max_upload_size=max_bytes // 10**6)
        if file:
            st.button(f"Add it to “{for_markdown(notebook.name)}”", on_click=merge, args=(file.getvalue(),))
        slot.show_refusal()


def _show_guest_key() -> None:
    slot = Slot.named("guest key")
    box = slot.key

    def use_key() -> None:
        with slot.attempt():
            visitor.use_key(widget_value(box) or "")

    with st.popover("Your key", icon=":material/key:"):
        st.caption("It opens your notes and files, so keep it to yourself. This browser remembers it; links omit it.")
        st.code(visitor.key(), language=None)
        st.text_input("A key from another browser", key=box, type="password", autocomplete="off")
        with st.container(horizontal=True):
            st.button("Use that key", on_click=use_key)
            advice = "For a shared computer. Copy your key first, to come back."
            st.button("Start afresh", help=advice, on_click=visitor.start_afresh)
        slot.show_refusal()


def _show_notes(workbench: Workbench) -> None:
    """All of the notebook's, newest first, so that one is found again without knowing its pair."""
    noted = [marked for marked in workbench.notebook.marked_pairs() if marked.notes]
    if not noted:
        return
    noted.sort(key=lambda marked: max(note.written for note in marked.notes), reverse=True)
    st.subheader(f"Pairs with a note ({len(noted):,})", anchor=False)
    here = set(workbench.flips.pairs.keys)
    for marked in noted[:MAX_LISTED]:
        with st.container(border=True, horizontal=True, vertical_alignment="center"):
            sentences = [f"<small>{for_html(one[:300])}</small><br>" for one in (marked.sentence1, marked.sentence2)]
            st.html("".join(sentences + [note_html(note) for note in marked.notes]))
            if marked.pair not in here:
                st.caption("From other pairs", width="content")
                continue
            choices = {"clears": f"tab split slice {FILTERS} {SELECTION}", "noted": 1, "pair": marked.pair}
            icon = ":material/search:"
            st.button("Study", key=f"noted {marked.pair}", icon=icon, on_click=workbench.view.set, kwargs=choices)
    if len(noted) > MAX_LISTED:
        st.caption(f"These are the newest {MAX_LISTED}. “With a note”, on the Pairs tab, and Export have the rest.")


def _show_tag_counts(workbench: Workbench) -> None:
    counts = tag_counts(workbench.flips, workbench.notebook)
    if not counts:
        st.caption("None of these pairs has a tag in this notebook. Press Study on a pair to tag it or write a note.")
    for tag, outcomes in counts.items():
        with st.container(horizontal=True, vertical_alignment="center"):
            st.button(
                f"{for_markdown(tag)} ({outcomes.total():,})",
                key=f"tagged {tag}",
                icon=":material/sell:",
                on_click=workbench.view.set,
                kwargs={"clears": f"tab {FILTERS} {SELECTION}", "tag": tag},
            )
            st.caption(", ".join(f"{count:,} {outcome}" for outcome, count in outcomes.most_common()))
