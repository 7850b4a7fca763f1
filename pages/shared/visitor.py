"""Who is visiting: the machine's owner, or a guest of a shared app."""

from dataclasses import dataclass
from pathlib import Path

import streamlit as st

from anchorlens.io.paths import workspace_folder
from anchorlens.workspace import guests, hosting
from anchorlens.workspace import guests as owner
from anchorlens.workspace.hosting import offered_bundles

COOKIE = "anchorlens_key"
NO_KEY = (
    "You are here as a guest. For your own notes and builds, open the link that Anchorlens printed when it started."
)
NO_COOKIES = (
    "No cookie reached the app, so it may not know you next time. To get your notes and files back then, copy "
    "**Your key** from the Notebook tab of Flips."
)


@dataclass
class Guest:
    """It is changed in place, which a second click cannot cut short as it can a write to the session."""

    key: str
    is_leaving: bool = False


def is_guest() -> bool:
    """A visitor is a guest unless their browser holds the owner's key, and comes straight from this machine.

    That is decided once for a visit, because the headers are gone as soon as the connection drops.
    """
    if hosting.is_shared(st.get_option("server.address")):
        return True
    is_owner = st.session_state.to_dict().get("is_owner")  # the one read that cannot cut a save short
    if is_owner is None:
        headers = st.context.headers.to_dict()
        is_owner = (
            hosting.is_direct_visit(headers) and st.context.ip_address is None and owner.holds_key(st.context.cookies)
        )
        if headers:
            st.session_state.is_owner = is_owner
    return not is_owner


def allowance() -> hosting.VisitorLimits:
    return hosting.GUEST if is_guest() else hosting.OWNER


def bundles() -> dict[str, Path]:
    """What the owner built may come from private text, so guests see it only if it was passed by name."""
    return offered_bundles(built=not is_guest())


def _guest() -> Guest:
    if known := st.session_state.to_dict().get("guest"):
        return known
    cookie = st.context.cookies.get(COOKIE, "")
    st.session_state.guest = Guest(cookie if guests.is_key(cookie) else guests.new_key())
    return st.session_state.guest


def key() -> str:
    return _guest().key


def use_key(typed: str) -> None:
    _guest().key = guests.known_key(typed)


def start_afresh() -> None:
    """Each of the browser's tabs then opens a new visit, so nothing that was typed, noted or uploaded stays."""
    guest = _guest()
    guest.key = guests.new_key()
    guest.is_leaving = True


def for_browser() -> dict[str, object]:
    """A guest's key goes in a cookie, so that the address, which people share, never holds it."""
    if not is_guest() or not st.context.headers:  # if the connection has dropped, a new key must not replace the old
        return {}
    guest = _guest()
    return {"cookie": f"{COOKIE}={guest.key}", "isLeaving": guest.is_leaving}


def notice() -> str | None:
    if not is_guest():
        return None
    if not hosting.is_shared(st.get_option("server.address")):
        return NO_KEY
    if st.context.headers and not st.context.cookies and guests.guest_folder(key()).exists():
        return NO_COOKIES
    return None


def workspace() -> Path:
    """The folder of this visitor's notebooks and uploads."""
    return guests.guest_folder(key()) if is_guest() else workspace_folder()


def check_room(adding: int = 0) -> None:
    if is_guest():
        guests.check_room(workspace(), adding)
