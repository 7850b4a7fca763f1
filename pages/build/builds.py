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


def _card(job: BuildJob) -> None:
    status = process.status_of(job)
    shown = "stopped" if status.state == "killed" else status.state
    st.markdown(f"**{for_markdown(job.name)}** :{BADGES[status.state]}-badge[{shown}]")
    st.caption(for_markdown(_summary(job)))
    if status.state == "running":
        _progress(job)
        return
    if status.state == "failed":
        st.warning(f"{for_markdown(status.message)} When that is mended, press Resume.", icon=":material/error:")
    elif status.state == "killed":
        log = for_markdown(str(job.folder / process.LOG))
        st.warning(f"The build stopped, perhaps for lack of memory. {KEPT} Its log is {log}.", icon=":material/error:")
    elif status.state == "cancelled":
        st.caption(KEPT)
    with st.container(horizontal=True):
        _actions(job, status)


def _summary(job: BuildJob) -> str:
    guides = ", ".join(map(guide_title, job.guides))
    if isinstance(job.anchors, Extraction):
        return f"{job.anchors.model} on {job.anchors.corpus}, with {guides}."
    return f"The run {job.run.name}, with {guides}."


def _actions(job: BuildJob, status: process.JobStatus) -> None:
    name = job.name
    if status.state != "done" and st.button("Resume", key=f"resume {name}", icon=":material/play_arrow:"):
        process.start(job)
        st.rerun()
    if is_bundle(job.bundle) and st.button("Open", key=f"open {name}", icon=":material/compare_arrows:"):
        st.session_state.next_bundle = job.bundle
        st.switch_page(compare.route())
    if job.has_anchors:
        with st.popover("Add a guide", icon=":material/add:"), text.problems_shown():
            typed = ask_guides("Guides to add", f"more {name}", [])
            st.caption("The kept anchors are fitted again. The bundle stays as it is until the new one is whole.")
            if st.button("Add", key=f"add {name}", disabled=not typed):
                process.start(job.with_guides(sources.guide_sources(typed)))
                st.rerun()
    with st.popover("Delete", icon=":material/delete:"):
        st.caption("The bundle and its anchors are deleted. Your corpus and guide files stay.")
        if st.button("Delete for good", key=f"delete {name}"):
            process.remove(job)
            st.rerun()


@st.fragment(run_every=1)
def _progress(job: BuildJob) -> None:
    status = process.status_of(job)
    if status.state != "running":
        st.rerun()
    with st.container(horizontal=True, vertical_alignment="center"):
        st.progress(status.share, for_markdown(status.message))
        st.button("Cancel", key=f"cancel {job.name}", on_click=process.cancel, args=(job,))
