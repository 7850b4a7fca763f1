"""Anchorlens: navigation and the shared sidebar. Run it with `streamlit run app.py`."""

import sys
import threading
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from types import ModuleType

import streamlit as st
from starlette.middleware import Middleware
from starlette.middleware.base import BaseHTTPMiddleware

from anchorlens.io.paths import assets_folder
from pages.shared import entrance

BUNDLE_PAGES = ("Map", "Flips", "Method", "Usages", "Senses", "Change")  # these cannot show a model that has no bundle
# The model's thread needs the interpreter back after each of its hundreds of steps. At Python's own 5 ms, one busy
# page or one file being read would add a second to a typed pair.
SWITCH_SECONDS = 0.0002
_IMPORTING = threading.Lock()


def page_modules() -> dict[str, list[ModuleType]]:
    """The main pages, which are one click away, and a menu of lessons."""
    with _IMPORTING:
        from pages import build, change, compare, flips, layers, map, method, results, senses, sweep, usages

    return {"": [compare, map, senses, change, flips, sweep, results, build], "Learn": [method, usages, layers]}


def settings_for(title: str) -> str:
    """The sidebar's settings that change a page, as it stands."""
    from pages.shared.view import View

    match title:
        case "Results" | "Build":
            return ""
        case "Sweep":
            return "bundle" if View.peek("sweep", "new") else ""  # an upload is read in the bundle's language
        case "Layers" if View.peek("layers", "tab") not in ("", "A pair"):
            return ""
        case "Method":
            return "bundle guide"
    return "bundle guide recipe alpha"


def main() -> None:
    groups = page_modules()
    from pages.shared import new_model, sidebar, styles, text, view

    icon = str(assets_folder() / "icon.svg")
    st.set_page_config(page_icon=icon, layout="wide", initial_sidebar_state=260)
    st.logo(str(assets_folder() / "logo.svg"), icon_image=icon, size="large")
    routes = {title: [module.route() for module in modules] for title, modules in groups.items()}
    page = st.navigation(routes, position="top")
    st.set_page_config(page_title=f"{page.title} · Anchorlens")
    styles.add(is_in_menu=page in routes["Learn"])
    view.begin()
    opened = False
    settings = settings_for(page.title)
    with text.problems_shown():
        sidebar.show(settings)
        opened = True
    body = st.container()
    sidebar.show_visitor(st.sidebar if settings else st.container(width=240))
    if opened or page.title == "Build":  # which may be the way to mend a damaged bundle
        with body, text.problems_shown():
            if new_model.typed_name() and page.title in BUNDLE_PAGES:
                new_model.offer_build()
            page.run()
    view.finish()
    if opened and "recipe" in settings:
        sidebar.show_model()


@asynccontextmanager
async def lifespan(app: st.App) -> AsyncIterator[None]:
    sys.setswitchinterval(SWITCH_SECONDS)
    entrance.announce()
    threading.Thread(target=prepare, daemon=True).start()  # while the browser loads its own part
    yield


def prepare() -> None:
    from anchorlens.workspace import hosting

    if hosting.is_shared(st.get_option("server.address")):
        hosting.share_cores()
    page_modules()


# With a pages/ folder beside it, a plain script would be blank when the first visit is a deep link.
app = st.App(main, lifespan=lifespan, middleware=[Middleware(BaseHTTPMiddleware, dispatch=entrance.lead_on)])
