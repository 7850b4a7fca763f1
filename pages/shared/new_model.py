"""A model that the owner typed in the sidebar: it has raw vectors at once, and one button builds its bundle."""

import streamlit as st

from anchorlens.analysis.raw_model import service_for
from anchorlens.building import process, sources
from anchorlens.building.job import quick_job
from anchorlens.encoders.service import ModelService
from anchorlens.figures.escape import for_markdown
from pages.shared import model, text, visitor

KEY = "new_model"
JOB_KEY = "new_model_job"
HELP = (
    "Any Hugging Face name, such as `answerdotai/ModernBERT-base`, or a model's folder. Compare and Layers show its "
    "raw vectors at once."
)


def ask() -> None:
    """The name is not in the address, so that no link can make the app download a model."""
    if not visitor.is_guest():
        st.text_input("Or try any model", key=KEY, type="search", placeholder="A name or a folder", help=HELP)


def typed_name() -> str:
    if visitor.is_guest():
        return ""
    return (st.session_state.get(KEY) or "").strip()


def ready_service() -> ModelService | None:
    """The typed model once it has loaded. Until then, say how far it has come."""
    service = service_for(sources.model_source(typed_name()))
    if not model.has_loaded(service):
        return None
    offer_build()
    return service


def offer_build() -> None:
    name = sources.model_source(typed_name())
    job = st.session_state.get(JOB_KEY)
    if job and job.anchors.model == name and job.folder.exists():
        _show_progress()
        return
    with st.container(horizontal=True, vertical_alignment="center"):
        st.info(
            f"**{for_markdown(name)}** has no transform yet, so Compare and Layers show its raw vectors, and the "
            "other pages show the model chosen in the list.",
            icon=":material/science:",
        )
        pressed = st.button("Build its transform", type="primary", icon=":material/construction:")
    if pressed:
        with text.problems_shown():
            job = quick_job(sources.name_for_model(name), name)
            process.start(job)
            st.session_state[JOB_KEY] = job
            st.rerun()


@st.fragment(run_every=1)
def _show_progress() -> None:
    job = st.session_state[JOB_KEY]
    status = process.status_of(job)
    if status.state == "running":
        st.progress(status.share, f"Building in the background. {for_markdown(status.message)}")
    elif status.state == "done":
        del st.session_state[JOB_KEY]
        st.session_state.next_bundle = job.bundle
        st.rerun()
    else:
        cause = for_markdown(status.message) if status.state == "failed" else ""
        st.warning(f"The build stopped. {cause} The Build page can resume it.", icon=":material/error:")
