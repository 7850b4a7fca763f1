"""The sidebar that chooses the system for every page."""

from collections.abc import Mapping, Sequence
from pathlib import Path

import streamlit as st

from anchorlens.bundle.reading import Bundle
from anchorlens.bundle.scores import ALPHAS
from anchorlens.errors import AnchorlensError
from anchorlens.evaluation.system import System
from anchorlens.evaluation.wording import bundle_summary, guide_title
from anchorlens.present.escape import for_markdown
from anchorlens.recipes import RECIPES
from pages.shared import browser, loaders, model, new_model, visitor
from pages.shared.view import SETTINGS, View

HEAD_START_SECONDS = 4  # for the browser to draw the first page, before importing torch takes a core
TRANSFORM_SETTINGS = ("guide", "recipe", "alpha")
DEFAULT_ALPHA = 0.5
HELP = {
    "bundle": "The language model that turns a word in a sentence into a vector. Its transforms come with it.",
    "guide": "What the model's words are pulled towards.",
    "recipe": "How the transform is fitted.",
    "alpha": "How far words are pulled. The paper goes half way.",
}


def current_system() -> System:
    return st.session_state.system


def current_bundle_name() -> str:
    return st.session_state.bundle


def choose(**settings: object) -> None:
    """Set any of `bundle`, `guide`, `recipe` and `alpha` for the next run, as before switching to another page."""
    View.of(SETTINGS).set("", **settings)


def show() -> None:
    view = View.open(SETTINGS, "bundle guide recipe alpha")
    folders = visitor.bundles()
    if not folders:
        raise AnchorlensError("There is no bundle to show. Reinstall Anchorlens, or pass --bundle FOLDER.")
    with st.sidebar:
        folder = _choose_bundle(view, folders)
        new_model.ask()
    bundle = loaders.bundle(folder)
    is_changed = any(view.get(name) for name in TRANSFORM_SETTINGS)
    with st.sidebar.expander("Transform settings", expanded=is_changed):
        guide = _choose_guide(view, bundle)
        recipe = _choose_recipe(view, bundle, guide)
        alpha = _choose_alpha(view)
    with st.sidebar.expander("About this model"):
        st.caption("\n\n".join(for_markdown(line) for line in bundle_summary(bundle, guide)))
    st.session_state.system = loaders.system(folder, guide, recipe, alpha)


def _choose_bundle(view: View, folders: Mapping[str, Path]) -> Path:
    if requested := st.session_state.pop("next_bundle", None) or new_model.built_bundle():
        st.session_state[new_model.KEY] = ""
        view.set(bundle=next(name for name, folder in folders.items() if folder == requested.resolve()))
    if view.get("bundle") and view.get("bundle") not in folders:
        missing = for_markdown(view.get("bundle")[:60])
        st.toast(f"The model “{missing}” is not here, so another is shown.", duration="infinite")
        view.set("bundle")
    name = view.select(st.selectbox, "Model", "bundle", folders, help=HELP["bundle"])
    st.session_state.bundle = name
    return folders[name]


def _drop_unless_offered(view: View, name: str, options: Sequence[object]) -> None:
    if view.get(name) and view.choice(name, options, None) is None:
        offered = ", ".join(map(str, options))
        message = f"This model has no {name} “{view.get(name)[:40]}”, so its default is shown. It has {offered}."
        st.toast(for_markdown(message), duration="long")
        view.set(name)


def _choose_guide(view: View, bundle: Bundle) -> str:
    guides = [bundle.default_guide] + [guide for guide in bundle.guides if guide != bundle.default_guide]
    _drop_unless_offered(view, "guide", guides)
    guide = view.select(st.selectbox, "Static vectors (guide)", "guide", guides, format_func=guide_title)
    st.caption(HELP["guide"])
    return guide


def _choose_recipe(view: View, bundle: Bundle, guide: str) -> str:
    recipes = bundle.recipes(guide)
    _drop_unless_offered(view, "recipe", recipes)
    default = bundle.default_recipe(guide)
    recipe = view.select(st.radio, "Method (recipe)", "recipe", recipes, default=default, help=_recipe_help())
    st.caption(HELP["recipe"])
    return recipe


def _choose_alpha(view: View) -> float:
    _drop_unless_offered(view, "alpha", ALPHAS)
    alpha = view.select(
        st.select_slider,
        "Strength (alpha)",
        "alpha",
        ALPHAS,
        default=DEFAULT_ALPHA,
        format_func="{:g}".format,
    )
    st.caption(HELP["alpha"])
    return alpha


def _recipe_help() -> str:
    descriptions = " ".join(f"**{name}** {recipe.description}." for name, recipe in RECIPES.items())
    return descriptions


def show_visitor() -> None:
    with st.sidebar:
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
