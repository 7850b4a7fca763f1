"""The sidebar that chooses the system for every page."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import TypeVar

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from anchorlens.bundle.scores import ALPHAS
from anchorlens.errors import AnchorlensError
from anchorlens.evaluation.system import System
from anchorlens.evaluation.wording import bundle_summary, guide_title
from anchorlens.present.escape import for_markdown
from anchorlens.recipes import RECIPES
from pages.shared import browser, loaders, model, new_model, visitor
from pages.shared.view import SETTINGS, View

T = TypeVar("T")
HEAD_START_SECONDS = 4  # for the browser to draw the first page, before importing torch takes a core
TRANSFORM_SETTINGS = ("guide", "recipe", "alpha")
DEFAULT_ALPHA = 0.5
HELP = {
    "bundle": "The language model that turns a word in a sentence into a vector. Its transforms come with it.",
    "guide": "What the model's words are pulled towards.",
    "alpha": "How far words are pulled. The paper goes half way.",
}


def current_system() -> System:
    return st.session_state.system


def current_bundle_name() -> str:
    return st.session_state.bundle


def choose(**settings: object) -> None:
    """Set any of `bundle`, `guide`, `recipe` and `alpha` for the next run, as before switching to another page."""
    View.of(SETTINGS).set("", **settings)


def show(offered: str = "bundle guide recipe alpha") -> None:
    """Only the `offered` settings are drawn. The rest keep their values."""
    view = View.open(SETTINGS, "bundle guide recipe alpha")
    folders = visitor.bundles()
    if not folders:
        raise AnchorlensError("There is no bundle to show. Reinstall Anchorlens, or pass --bundle FOLDER.")
    name = _bundle_name(view, folders)
    if offered:
        with st.sidebar:
            st.selectbox("Model", folders, help=HELP["bundle"], **view.bound("bundle", name))
            new_model.ask()
    bundle = loaders.bundle(folders[name])
    guides = sorted(bundle.guides, key=lambda guide: guide != bundle.default_guide)
    guide = _setting(view, "guide", guides, bundle.default_guide)
    recipe = _setting(view, "recipe", bundle.recipes(guide), bundle.default_recipe(guide))
    alpha = _setting(view, "alpha", ALPHAS, DEFAULT_ALPHA)
    st.session_state.system = loaders.system(folders[name], guide, recipe, alpha)
    if "guide" not in offered:
        return

    with st.sidebar.expander("Transform settings", expanded=any(map(view.get, TRANSFORM_SETTINGS))):
        bound = view.bound("guide", guide)
        st.selectbox("Static vectors (guide)", guides, format_func=guide_title, help=HELP["guide"], **bound)
        if "recipe" in offered:
            described = " ".join(f"**{name}** {one.description}." for name, one in RECIPES.items())
            st.radio("Method (recipe)", bundle.recipes(guide), help=described, **view.bound("recipe", recipe))
            bound = view.bound("alpha", alpha)
            st.select_slider("Strength (alpha)", ALPHAS, format_func="{:g}".format, help=HELP["alpha"], **bound)
    with st.sidebar.expander("About this model"):
        st.caption("\n\n".join(for_markdown(line) for line in bundle_summary(bundle, guide)))


def _bundle_name(view: View, folders: Mapping[str, Path]) -> str:
    if requested := st.session_state.pop("next_bundle", None) or new_model.built_bundle():
        st.session_state[new_model.KEY] = ""
        view.set(bundle=next(name for name, folder in folders.items() if folder == requested.resolve()))
    if view.get("bundle") and view.get("bundle") not in folders:
        missing = for_markdown(view.get("bundle")[:60])
        st.toast(f"The model “{missing}” is not here, so another is shown.", duration="infinite")
        view.set("bundle")
    st.session_state.bundle = view.choice("bundle", folders, next(iter(folders)))
    return st.session_state.bundle


def _setting(view: View, name: str, options: Sequence[T], default: T) -> T:
    """A link's value, in any case. One that the model lacks is named, and never silently changed."""
    view.set("", **{name: view.get(name).lower()})
    if view.get(name) and view.choice(name, options, None) is None:
        offered = ", ".join(map(str, options))
        message = f"This model has no {name} “{view.get(name)[:40]}”, so its default is shown. It has {offered}."
        st.toast(for_markdown(message), duration="long")
        view.set(name)
    return view.choice(name, options, default)


def show_visitor(place: DeltaGenerator) -> None:
    with place:
        browser.copy_link_button()
        if notice := visitor.notice():
            st.warning(notice, icon=":material/key:")


def show_model() -> None:
    """Start the model, and show its state."""
    system = current_system()
    service = system.model
    allowed = model.is_allowed(system.bundle)
    if allowed and not service.started and model.is_default(system):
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
