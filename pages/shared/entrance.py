"""The link that the app prints when it starts, and trading the key in it for a cookie."""

import socket
import threading
import webbrowser
from contextlib import suppress

import streamlit as st
from starlette.middleware.base import RequestResponseEndpoint
from starlette.requests import Request
from starlette.responses import RedirectResponse, Response

from anchorlens.workspace import guests as owner
from anchorlens.workspace import hosting

KEY = "key"
COOKIE_SECONDS = 365 * 24 * 3600


def announce() -> None:
    """Print the link and, unless the server is headless, open it."""
    link = _address()
    if hosting.is_shared(st.get_option("server.address")):
        print(f"\n  Anchorlens is shared at {link}\n", flush=True)
    else:
        link += f"?{KEY}={owner.owner_key()}"
        print(f"\n  Open Anchorlens at {link}\n  This link opens your files, so keep it to yourself.\n", flush=True)
    if not st.get_option("server.headless"):
        with suppress(OSError):
            threading.Thread(target=webbrowser.open, args=(owner.opening_file(link).as_uri(),), daemon=True).start()


async def lead_on(request: Request, call_next: RequestResponseEndpoint) -> Response:
    """Lead on to the same address without the key, so that no copied link holds it, and from /compare to /."""
    if request.url.path.endswith("/compare"):  # Streamlit gives its first page no path of its own
        return RedirectResponse(request.url.replace(path=request.url.path.removesuffix("compare")))
    if KEY not in request.query_params:
        return await call_next(request)
    response = RedirectResponse(request.url.remove_query_params(KEY))
    key = request.query_params[KEY]
    if owner.is_owner_key(key):
        response.set_cookie(owner.cookie_name(key), key, COOKIE_SECONDS, httponly=True, samesite="lax")
    return response


def _address() -> str:
    host = st.get_option("server.address")
    if host in (None, "0.0.0.0", "::"):
        host = socket.gethostname()
    if ":" in host:
        host = f"[{host}]"
    scheme = "https" if st.get_option("server.sslCertFile") else "http"
    path = st.get_option("server.baseUrlPath").strip("/")
    return f"{scheme}://{host}:{st.get_option('server.port')}/{path}"
