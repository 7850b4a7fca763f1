"""The sidebar that chooses the system for every page."""

from collections.abc import Mapping
from pathlib import Path

import streamlit as st

from anchorlens.analysis.system import System
from anchorlens.analysis.wording import bundle_summary, guide_title
from anchorlens.bundle.reading import Bundle
from anchorlens.bundle.scores import ALPHAS
from anchorlens.errors import AnchorlensError
from anchorlens.figures.escape import for_markdown
from anchorlens.recipes import RECIPES
from pages.shared import loaders, model, new_model, visitor

HEAD_START_SECONDS = 4  # for the browser to draw the first page, before importing torch takes a core
HELP = {
    "bundle": "One contextual model with its anchors, transforms and maps. An anchor is the mean of a word's "
    "vectors over its usages in a corpus.",
    "guide": "The word vectors that the anchors are pulled towards.",
    "alpha": "How far anchors move towards the guide. The paper meets in the middle, at 0.5.",
}


def current_system() -> System:
    return st.session_state.system


def show() -> None:
    folders = visitor.bundles()
    if not folders:
        raise AnchorlensError("There is no bundle to show. Reinstall Anchorlens, or pass --bundle FOLDER.")
    with st.sidebar:
        folder = _choose_bundle(folders)
        new_model.ask()
    bundle = loaders.bundle(folder)
    with st.sidebar:
        guide = _choose_guide(bundle)
        recipe = st.radio("Recipe", bundle.recipes(guide), key="recipe", help=_recipe_help(), bind="query-params")
        alpha = st.select_slider(
            "Alpha", ALPHAS, value=0.5, format_func="{:g}".format, key="alpha", help=HELP["alpha"], bind="query-params"
        )
        with st.expander("About this bundle"):
            for line in bundle_summary(bundle, guide):
                st.caption(for_markdown(line))
    st.session_state.system = loaders.system(folder, guide, recipe, alpha)


def _choose_bundle(folders: Mapping[str, Path]) -> Path:
    if requested := st.session_state.pop("next_bundle", None):  # by a finished build
        st.session_state[new_model.KEY] = ""
        st.session_state.bundle = next(name for name, folder in folders.items() if folder == requested.resolve())
    name = st.selectbox("Bundle", folders, key="bundle", help=HELP["bundle"], bind="query-params")
    return folders[name]


def _choose_guide(bundle: Bundle) -> str:
    guides = [bundle.default_guide] + [guide for guide in bundle.guides if guide != bundle.default_guide]
    if "guide" not in st.session_state and st.query_params.get("guide") in guides:
        st.session_state.guide = st.query_params["guide"]  # Streamlit itself reads only a title, such as GloVe
    return st.selectbox("Guide", guides, format_func=guide_title, key="guide", help=HELP["guide"], bind="query-params")


def _recipe_help() -> str:
    descriptions = " ".join(f"**{name}** {recipe.description}." for name, recipe in RECIPES.items())
    return f"How vectors are prepared before the fit and every comparison. {descriptions}"


def show_model() -> None:
    """Start the model, and show its state."""
    system = current_system()
    service = system.model
    allowed = model.is_allowed(system.bundle)
    if allowed and model.is_default(system):
        service.start(delay=HEAD_START_SECONDS)
    with st.sidebar:
        if not allowed:
            st.badge("Examples only", icon=":material/lock:", color="gray", help=model.NOT_ALLOWED)
        elif service.ready:
            st.badge("Model ready", icon=":material/check:", color="green")
        elif service.failure:
            st.badge("Model unavailable", icon=":material/cloud_off:", color="gray", help=for_markdown(service.failure))
        elif not service.started:
            st.badge("Model loads when needed", icon=":material/download:", color="gray")
        else:
            model.show_progress(service)
