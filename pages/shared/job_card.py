"""A background job's progress or outcome, with Cancel or Resume beside it."""

from collections.abc import Callable
from pathlib import Path

import streamlit as st

from anchorlens.present.escape import for_markdown
from anchorlens.workspace import jobs

KEPT = "Its work so far is kept: press Resume to go on."


def show_state(folder: Path, status: jobs.JobStatus, is_usable: Callable[[], bool] = lambda: False) -> None:
    """The page runs again when the job ends, or when its result becomes usable."""
    if status.state == "running":
        _progress(folder, is_usable)
        return
    if status.state == "failed":
        st.error(f"{for_markdown(status.message)}\n\nMend the cause, and press Resume.", icon=":material/error:")
    elif status.state == "killed":
        st.error(f"It stopped, perhaps for lack of memory. {KEPT}", icon=":material/error:")
    elif status.state == "cancelled":
        st.caption(KEPT)
    _show_warnings(status)


def resume_button(folder: Path, status: jobs.JobStatus) -> None:
    is_stopped = status.state not in ("running", "done")
    if is_stopped and st.button("Resume", key=f"resume {folder.name}", icon=":material/play_arrow:"):
        jobs.start(folder)
        st.rerun()


def _show_warnings(status: jobs.JobStatus) -> None:
    for warning in status.warnings:
        st.warning(for_markdown(warning), icon=":material/warning:")


@st.fragment(run_every=1)
def _progress(folder: Path, is_usable: Callable[[], bool]) -> None:
    status = jobs.status_of(folder)
    if status.state != "running" or is_usable():
        st.rerun()
    with st.container(horizontal=True, vertical_alignment="center"):
        st.progress(status.share, for_markdown(status.message))
        st.button("Cancel", key=f"cancel {folder.name}", on_click=jobs.cancel, args=(folder,))
    _show_warnings(status)
