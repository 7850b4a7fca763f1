"""The builds that have been started: progress, cancel, resume, and adding a guide."""

import streamlit as st

from anchorlens.analysis.wording import guide_title
from anchorlens.building import process, sources
from anchorlens.building.job import BuildJob, Extraction, job_folders
from anchorlens.bundle.manifest import is_bundle
from anchorlens.figures.escape import for_markdown
from pages import compare
from pages.build.form import ask_guides
from pages.shared import text

BADGES = {"running": "violet", "done": "green", "failed": "red", "cancelled": "gray", "killed": "red"}
KEPT = "Its work so far is kept: press Resume to go on."


def show() -> None:
    st.subheader("Your builds", anchor=False)
    if not (folders := job_folders()):
        st.caption("None yet. A finished one joins the sidebar's list of bundles.")
    for folder in folders:
        with st.container(border=True, key=f"build_{folder.name}"), text.problems_shown():
            _card(BuildJob.load(folder))


def _card(order: BuildJob) -> None:
    status, asked = process.status_of(order), order.anchors
    shown = "stopped" if status.state == "killed" else status.state
    st.markdown(f"**{for_markdown(order.name)}** :{BADGES[status.state]}-badge[{shown}]")
    made = f"{asked.model} on {asked.corpus}" if isinstance(asked, Extraction) else f"The run {order.run.name}"
    st.caption(for_markdown(f"{made}, with {', '.join(map(guide_title, order.guides))}."))
    if status.state == "running":
        _progress(order)
        return
    if status.state == "failed":
        st.warning(f"{for_markdown(status.said)} When that is mended, press Resume.", icon=":material/error:")
    elif status.state == "killed":
        log = for_markdown(str(order.folder / process.LOG))
        st.warning(f"The build stopped, perhaps for lack of memory. {KEPT} Its log is {log}.", icon=":material/error:")
    elif status.state == "cancelled":
        st.caption(KEPT)
    with st.container(horizontal=True):
        _actions(order, status)


def _actions(order: BuildJob, status: process.Status) -> None:
    name = order.name
    if status.state != "done" and st.button("Resume", key=f"resume {name}", icon=":material/play_arrow:"):
        process.start(order)
        st.rerun()
    if is_bundle(order.bundle) and st.button("Open", key=f"open {name}", icon=":material/compare_arrows:"):
        st.session_state.next_bundle = order.bundle
        st.switch_page(compare.route())
    if order.has_anchors:
        with st.popover("Add a guide", icon=":material/add:"), text.problems_shown():
            typed = ask_guides("Guides to add", f"more {name}", [])
            st.caption("The kept anchors are fitted again. The bundle stays as it is until the new one is whole.")
            if st.button("Add", key=f"add {name}", disabled=not typed):
                process.start(order.with_guides(sources.guide_sources(typed)))
                st.rerun()
    with st.popover("Delete", icon=":material/delete:"):
        st.caption("The bundle and its anchors are deleted. Your corpus and guide files stay.")
        if st.button("Delete for good", key=f"delete {name}"):
            process.remove(order)
            st.rerun()


@st.fragment(run_every=1)
def _progress(order: BuildJob) -> None:
    status = process.status_of(order)
    if status.state != "running":
        st.rerun()
    with st.container(horizontal=True, vertical_alignment="center"):
        st.progress(status.share, for_markdown(status.said))
        st.button("Cancel", key=f"cancel {order.name}", on_click=process.cancel, args=(order,))
