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

BUNDLE_PAGES = ("Map", "Flips", "Method", "Usages")  # these cannot show a model that has no bundle
# The model's thread needs the interpreter back after each of its hundreds of steps. At Python's own 5 ms, one busy
# page or one file being read would add a second to a typed pair.
SWITCH_SECONDS = 0.0002
_IMPORTING = threading.Lock()


def page_modules() -> dict[str, list[ModuleType]]:
    """The pages, grouped by what one comes to do."""
    with _IMPORTING:
        from pages import build, compare, flips, layers, map, method, results, sweep, usages

    return {
        "Explore": [compare, map, usages],
        "Analyse": [flips, sweep, results],
        "Learn": [method, layers],
        "Build": [build],
    }


def main() -> None:
    groups = page_modules()
    from pages.shared import new_model, sidebar, styles, text, view

    icon = str(assets_folder() / "icon.svg")
    st.set_page_config(page_icon=icon, layout="wide", initial_sidebar_state=260)
    st.logo(str(assets_folder() / "logo.svg"), icon_image=icon, size="large")
    routes = {title: [module.route() for module in modules] for title, modules in groups.items()}
    page = st.navigation(routes, position="top")
    st.set_page_config(page_title=f"{page.title} · Anchorlens")
    styles.add()
    view.begin()
    opened = False
    with text.problems_shown():
        sidebar.show()
        opened = True
    sidebar.show_visitor()
    if opened or page.title == "Build":  # which may be the way to mend a damaged bundle
        with text.problems_shown():
            if new_model.typed_name() and page.title in BUNDLE_PAGES:
                new_model.offer_build()
            page.run()
    view.finish()
    if opened:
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
app = st.App(main, lifespan=lifespan, middleware=[Middleware(BaseHTTPMiddleware, dispatch=entrance.take_key)])
