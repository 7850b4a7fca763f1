"""A model that the owner typed in the sidebar: it has raw vectors at once, and one button builds its bundle."""

from pathlib import Path

import streamlit as st

from anchorlens.building.request import BuildRequest, with_choices
from anchorlens.bundle.manifest import is_bundle
from anchorlens.encoders.service import ModelService
from anchorlens.errors import AnchorlensError
from anchorlens.evaluation.comparison import service_for
from anchorlens.present.escape import for_markdown
from anchorlens.workspace import builds
from pages.shared import job_card, model, text, visitor

KEY = "new_model"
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
    service = service_for(builds.model_source(typed_name()))
    if not model.has_loaded(service):
        return None
    offer_build()
    return service


def built_bundle() -> Path | None:
    """The bundle of the typed model, if it has one by now."""
    try:
        return builds.bundle_of_model(builds.model_source(typed_name())) if typed_name() else None
    except AnchorlensError:  # the page says what is wrong with the name
        return None


def offer_build() -> None:
    """A build that was begun for the model is shown, in place of a second one."""
    name = builds.model_source(typed_name())
    build = builds.build_of_model(name)
    with st.container(horizontal=True, vertical_alignment="center"), text.problems_shown():
        st.info(
            f"**{for_markdown(name)}** has no transform yet, so Compare and Layers show its raw vectors, and the "
            "other pages show the model chosen in the list.",
            icon=":material/science:",
        )
        if build:
            job_card.resume_button(build.folder, build.status())
        elif st.button("Build its transform", type="primary", icon=":material/construction:"):
            builds.Build(builds.name_for_model(name), with_choices(BuildRequest("", name))).start()
            st.rerun()
    if build:
        job_card.show_state(build.folder, build.status(), lambda: is_bundle(build.bundle))
