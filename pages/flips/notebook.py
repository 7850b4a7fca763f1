"""The Notebook tab: choosing, exporting and importing a notebook, and counting its tags."""

import streamlit as st

from anchorlens.figures.escape import for_markdown
from anchorlens.workspace import guests
from anchorlens.workspace.exports import tag_counts
from anchorlens.workspace.notebook import FIRST_NAME, MAX_NAME, Notebook, notebook_names
from pages.flips.state import SELECTION, Workbench
from pages.shared import text, visitor
from pages.shared.view import View


def current(view: View) -> Notebook:
    name = view.get("notebook").strip()[:MAX_NAME]
    return Notebook(visitor.workspace(), name or FIRST_NAME)


def show(workbench: Workbench) -> None:
    notebook = workbench.notebook
    with st.container(horizontal=True, vertical_alignment="bottom"):
        st.selectbox(
            "Notebook",
            sorted({FIRST_NAME, notebook.name, *notebook_names(visitor.workspace())}),
            accept_new_options=True,
            help="Type a new name to start another notebook.",
            width=260,
            **workbench.view.bound("notebook", notebook.name, clears="tag"),
        )
        st.download_button("Export", notebook.export, "notebook.json", on_click="ignore", icon=":material/download:")
        _show_import(notebook)
        if visitor.is_guest():
            _show_guest_key()
    _show_tag_counts(workbench)


def _show_import(notebook: Notebook) -> None:
    with st.popover("Import", icon=":material/upload:"), text.problems_shown():
        max_bytes = visitor.allowance().import_bytes
        file = st.file_uploader("An exported notebook", "json", max_upload_size=max_bytes // 10**6)
        if file and st.button(f"Add it to “{for_markdown(notebook.name)}”"):
            visitor.check_room(file.size)
            added = notebook.merge(file.getvalue(), max_bytes)
            st.success(f"{added:,} tags and notes were new.")


def _show_guest_key() -> None:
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
                kwargs={"clears": f"tab show why q sample {SELECTION}", "tag": tag},
            )
            st.caption(", ".join(f"{count:,} {outcome}" for outcome, count in outcomes.most_common()))
