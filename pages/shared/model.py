"""The model's progress, and waiting for it."""

from collections.abc import Sequence

import streamlit as st

from anchorlens.bundle.reading import Bundle
from anchorlens.encoders.service import ModelService
from anchorlens.encoders.spec import shipped_model
from anchorlens.evaluation.system import System
from anchorlens.present.escape import for_markdown
from anchorlens.text.usage import Usage
from anchorlens.workspace.hosting import typing_folders
from pages.shared import loaders, visitor

OFFLINE_BUNDLE = "elmo-small"
NOT_ALLOWED = "The host has not opened this model to new text. Choose another in the sidebar."


@st.fragment(run_every=0.7)
def show_progress(model: ModelService) -> None:
    if model.ready or model.failure:
        st.rerun()
    st.progress(model.share, f"{model.stage}…")


def is_default(system: System) -> bool:
    """Only the first bundle's model loads unasked, and one that comes with the app."""
    if shipped_model(system.bundle.encoder.model):
        return True
    first_folder = next(iter(visitor.bundles().values()))
    return system.bundle.folder == first_folder


def is_allowed(bundle: Bundle) -> bool:
    """A guest may use a model that comes with the app, and those that the host chose: by default, the first."""
    if not visitor.is_guest() or shipped_model(bundle.encoder.model):
        return True
    folders = typing_folders() or list(visitor.bundles().values())[:1]
    allowed = loaders.readable_bundles({str(folder): folder for folder in folders})
    return any(other.encoder == bundle.encoder for other in allowed.values())


def can_encode(system: System, usages: Sequence[Usage], button_key: str | None = None) -> bool:
    """Whether the usages can be had at once, from the bundle or the model."""
    return not system.needs_model(usages) or is_ready(system, button_key)


def is_ready(system: System, button_key: str | None = None) -> bool:
    """Whether the model has loaded. If not, say why; the page runs again when it has.

    With `button_key`, a model that nobody has started waits for a button, since it may be a large download.
    """
    model = system.model
    if not is_allowed(system.bundle):
        st.info(NOT_ALLOWED, icon=":material/lock:")
        return False
    if model.ready:
        return True
    if button_key and not model.started and not is_default(system):
        st.button(
            f"Load {for_markdown(model.spec.model)}", key=button_key, on_click=model.start, icon=":material/download:"
        )
        return False
    return has_loaded(model)


def has_loaded(model: ModelService) -> bool:
    """Start a model if need be, and say why where it is not ready."""
    if model.ready:
        return True
    model.start()
    if model.failure:
        st.warning(
            f"This needs the model. {for_markdown(model.failure)}\n\n"
            "Your text is kept. The examples, the map and the flips work without it.",
            icon=":material/cloud_off:",
        )
        with st.container(horizontal=True):
            st.button("Try loading again", on_click=model.start, kwargs={"again": True}, icon=":material/refresh:")
            can_switch = OFFLINE_BUNDLE in visitor.bundles() and not shipped_model(model.spec.model)
            if can_switch and st.button(f"Use {OFFLINE_BUNDLE}, which needs no download"):
                st.session_state.next_bundle = visitor.bundles()[OFFLINE_BUNDLE]
                st.rerun()
    else:
        st.info(
            "This needs the model. The result will appear here when it has loaded.",
            icon=":material/hourglass_top:",
        )
        show_progress(model)
    return False
