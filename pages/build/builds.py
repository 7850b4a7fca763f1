"""A card for each build that has been started: its progress or outcome, and what can be done next."""

from pathlib import Path

import streamlit as st

from anchorlens.building import process, sources
from anchorlens.building.checks import check_job
from anchorlens.building.choices import guide_titles
from anchorlens.building.job import BuildJob, job_folders
from anchorlens.bundle.manifest import is_bundle
from anchorlens.figures.escape import for_markdown
from pages import compare
from pages.build import form
from pages.shared import text
from pages.shared.view import View

BADGES = {"running": "violet", "done": "green", "failed": "red", "cancelled": "gray", "killed": "red"}
KEPT = "Its work so far is kept: press Resume to go on."


def show(view: View) -> None:
    st.subheader("Your builds", anchor=False)
    if not (folders := job_folders()):
        st.caption("None yet. A finished one joins the sidebar's list of models.")
    for folder in folders:
        with st.container(border=True, key=f"build_{folder.name}"), text.problems_shown():
            _card(view, BuildJob.load(folder))


def _card(view: View, job: BuildJob) -> None:
    status = process.status_of(job)
    shown = "stopped" if status.state == "killed" else status.state
    st.markdown(f"**{for_markdown(job.name)}** :{BADGES[status.state]}-badge[{shown}]")
    st.caption(for_markdown(_summary(job)))
    if status.state == "running":
        _progress(job)
        return
    if status.state == "failed":
        advice = "Edit its settings, or mend the cause and press Resume."
        st.error(f"{for_markdown(status.message)}\n\n{advice}", icon=":material/error:")
    elif status.state == "killed":
        st.error(f"The build stopped, perhaps for lack of memory. {KEPT}", icon=":material/error:")
    elif status.state == "cancelled":
        st.caption(KEPT)
    _show_warnings(status)
    with st.container(horizontal=True):
        _actions(view, job, status)


def _summary(job: BuildJob) -> str:
    if isinstance(job.anchors, str):
        return f"The anchors of {job.run.name}. Guide: {guide_titles(job)}."
    asked = job.anchors
    corpus = sources.CORPORA.get(asked.corpus, Path(asked.corpus).name)
    return f"{Path(asked.model).name} on {corpus}, up to {asked.words:,} words. Guide: {guide_titles(job)}."


def _show_warnings(status: process.JobStatus) -> None:
    for warning in status.warnings:
        st.warning(for_markdown(warning), icon=":material/warning:")


def _actions(view: View, job: BuildJob, status: process.JobStatus) -> None:
    name = job.name
    if is_bundle(job.bundle) and st.button("Open", key=f"open {name}", icon=":material/compare_arrows:"):
        st.session_state.next_bundle = job.bundle
        st.switch_page(compare.route())
    if status.state != "done" and st.button("Resume", key=f"resume {name}", icon=":material/play_arrow:"):
        process.start(job)
        st.rerun()
    if status.state != "done" or status.warnings:
        st.button("Edit settings", key=f"edit {name}", icon=":material/edit:", on_click=form.edit, args=(view, job))
    if job.has_anchors:
        with st.popover("Add a guide", icon=":material/add:"), text.problems_shown():
            typed = form.ask_guides("Guides to add", [], key=f"more {name}")
            st.caption("The kept anchors are fitted again. The bundle stays as it is until the new one is whole.")
            if st.button("Add", key=f"add {name}", disabled=not typed):
                with_more = job.with_guides(sources.guide_sources(typed))
                check_job(with_more, shape=None)
                process.start(with_more)
                st.rerun()
    if log := process.log_of(job):
        st.popover("Log", icon=":material/article:").text(log)
    with st.popover("Delete", icon=":material/delete:"):
        st.caption("The bundle is deleted, and its anchors unless another build uses them. Your own files stay.")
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
    _show_warnings(status)
