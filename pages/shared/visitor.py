"""Who is visiting: the machine's owner, or a guest of a shared app."""

from pathlib import Path
from urllib.parse import urlsplit

import streamlit as st

from anchorlens.building.catalogue import offered_bundles
from anchorlens.utils.paths import workspace_folder
from anchorlens.workspace import guests, hosting

COOKIE = "anchorlens_key"
COOKIE_SECONDS = 365 * 24 * 3600


def is_guest() -> bool:
    """Also true of a visit under another host name, which came through a proxy or a tunnel."""
    named = urlsplit(f"//{st.context.headers.get('Host', 'localhost')}").hostname
    direct = "X-Forwarded-For" not in st.context.headers and hosting.is_loopback(named)
    return hosting.is_shared(st.get_option("server.address")) or not direct


def allowance() -> hosting.VisitorLimits:
    return hosting.GUEST if is_guest() else hosting.OWNER


def bundles() -> dict[str, Path]:
    """What the owner built may come from private text, so guests see it only if it was passed by name."""
    return offered_bundles(built=not is_guest())


def key() -> str:
    if known := st.session_state.to_dict().get("guest_key"):  # the one read that cannot cut a save short
        return known
    kept = st.context.cookies.get(COOKIE)
    st.session_state.guest_key = kept if guests.is_key(kept) else guests.new_key()
    return st.session_state.guest_key


def remember_key() -> None:
    """In a cookie, so that the address, which people share, never holds it."""
    if is_guest():
        cookie = f"{COOKIE}={key()}; max-age={COOKIE_SECONDS}; path=/; samesite=strict"
        st.sidebar.html(f'<script>document.cookie = "{cookie}"</script>', unsafe_allow_javascript=True)


def desk() -> Path:
    """The folder of this visitor's notebooks and uploads."""
    return guests.guest_folder(key()) if is_guest() else workspace_folder()


def check_room(adding: int = 0) -> None:
    if is_guest():
        guests.check_room(desk(), adding)
