"""A card for each build that has been started: its progress or outcome, and what can be done next."""

from pathlib import Path

import streamlit as st

from anchorlens.building.preview import guide_titles, preview
from anchorlens.bundle.manifest import is_bundle
from anchorlens.datasets.corpora import CORPORA
from anchorlens.present.escape import for_markdown
from anchorlens.workspace import jobs
from anchorlens.workspace.builds import Build, build_folders, guide_sources
from pages import compare
from pages.build import form
from pages.shared import job_card, text
from pages.shared.view import View

BADGES = {"running": "violet", "done": "green", "failed": "red", "cancelled": "gray", "killed": "red"}


def show(view: View) -> None:
    st.subheader("Your builds", anchor=False)
    if not (folders := build_folders()):
        st.caption("None yet. A finished one joins the sidebar's list of models.")
    for folder in folders:
        with st.container(border=True, key=f"build_{folder.name}"), text.problems_shown():
            _card(view, Build.load(folder))


def _card(view: View, build: Build) -> None:
    status = build.status()
    shown = "stopped" if status.state == "killed" else status.state
    st.markdown(f"**{for_markdown(build.name)}** :{BADGES[status.state]}-badge[{shown}]")
    st.caption(for_markdown(_summary(build)))
    is_usable = is_bundle(build.bundle)
    job_card.show_state(build.folder, status, lambda: is_bundle(build.bundle) and not is_usable)
    with st.container(horizontal=True):
        if is_usable and st.button("Open", key=f"open {build.name}", icon=":material/compare_arrows:"):
            st.session_state.next_bundle = build.bundle
            st.switch_page(compare.route())
        job_card.resume_button(build.folder, status)
        if status.state != "running":
            _actions(view, build, status)


def _summary(build: Build) -> str:
    asked = build.request
    if asked.anchors:
        return f"The anchors of {build.run.name}. Guide: {guide_titles(asked)}."
    corpus = ", ".join(CORPORA.get(name, Path(name).name) for name in asked.corpus)
    return f"{Path(asked.model).name} on {corpus}, up to {asked.words:,} words. Guide: {guide_titles(asked)}."


def _actions(view: View, build: Build, status: jobs.JobStatus) -> None:
    name = build.name
    if status.state != "done" or status.warnings:
        st.button("Edit settings", key=f"edit {name}", icon=":material/edit:", on_click=form.edit, args=(view, build))
    if build.has_anchors:
        with st.popover("Add a guide", icon=":material/add:"), text.problems_shown():
            typed = form.ask_guides("Guides to add", [], key=f"more {name}")
            st.caption("The kept anchors are fitted again. The bundle stays as it is until the new one is whole.")
            if st.button("Add", key=f"add {name}", disabled=not typed):
                with_more = build.with_guides(guide_sources(typed))
                preview(with_more.remaining())  # it refuses what must fail
                with_more.start()
                st.rerun()
    if log := jobs.log_of(build.folder):
        st.popover("Log", icon=":material/article:").text(log)
    with st.popover("Delete", icon=":material/delete:"):
        st.caption("The bundle is deleted, and its anchors unless another build uses them. Your own files stay.")
        if st.button("Delete for good", key=f"delete {name}"):
            build.remove()
            st.rerun()
