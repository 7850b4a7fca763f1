"""Visitors' keys: each guest's finds a workspace of their own, and the owner's tells them from guests."""

import hashlib
import html
import os
import re
import secrets
from collections.abc import Mapping
from contextlib import suppress
from functools import cache
from pathlib import Path

from anchorlens.errors import AnchorlensError
from anchorlens.io.paths import workspace_folder

MAX_GUEST_BYTES = 20_000_000
MAX_GUESTS = 500


def new_key() -> str:
    return secrets.token_hex(16)


def is_key(text: object) -> bool:
    return isinstance(text, str) and bool(re.fullmatch(r"[0-9a-f]{32}", text))


def guest_folder(key: str) -> Path:
    """Named by a digest, so that a path in a message or a log gives no key away."""
    return workspace_folder() / "guests" / hashlib.sha256(key.encode()).hexdigest()[:32]


def known_key(typed: str) -> str:
    """Only a key that is in use is taken, so that nobody chooses an easy one."""
    key = typed.strip().lower()
    if not (is_key(key) and guest_folder(key).is_dir()):
        raise AnchorlensError("Nothing is kept under that key. A key has 32 letters and digits.")
    return key


def check_room(folder: Path, adding: int = 0) -> None:
    """Refuse to add so many bytes to a guest's folder, if it or the server is full."""
    if not folder.exists() and len(list(folder.parent.glob("*"))) >= MAX_GUESTS:
        raise AnchorlensError(f"This server keeps notes for {MAX_GUESTS} visitors, and is full. Tell its host.")
    used = 0
    for path in folder.rglob("*"):
        with suppress(OSError):  # a scratch file that has just gone
            used += path.stat().st_size
    if used + adding > MAX_GUEST_BYTES:
        limit = f"{MAX_GUEST_BYTES // 10**6} MB"
        raise AnchorlensError(f"Your notes and files may total {limit} here. Remove a file first.")


KEY_FILE = "owner.key"
OPENING_FILE = "open.html"


def owner_key() -> str:
    return _key_in(workspace_folder())


def cookie_name(key: str) -> str:
    """Cookies ignore the port, so apps with different workspaces need different names."""
    return f"anchorlens_owner_{hashlib.sha256(key.encode()).hexdigest()[:8]}"


def is_owner_key(given: str) -> bool:
    return secrets.compare_digest(given.encode(errors="replace"), owner_key().encode())


def holds_key(cookies: Mapping[str, str]) -> bool:
    return is_owner_key(cookies.get(cookie_name(owner_key()), ""))


def opening_file(link: str) -> Path:
    """A page that leads to the link. Other accounts could read the link itself in a browser's command line."""
    path = workspace_folder().absolute() / OPENING_FILE
    _write_privately(path, f'<meta http-equiv="refresh" content="0;url={html.escape(link)}">')
    return path


@cache
def _key_in(workspace: Path) -> str:
    """It is kept, so that the browser's cookie outlasts a restart. Where it cannot be, each start has a new one."""
    with suppress(OSError, ValueError):
        kept = (workspace / KEY_FILE).read_text(encoding="ascii").strip()
        if is_key(kept):
            return kept
    key = new_key()
    with suppress(OSError):
        _write_privately(workspace / KEY_FILE, key)
    return key


def _write_privately(path: Path, text: str) -> None:
    path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
    path.unlink(missing_ok=True)
    with os.fdopen(os.open(path, os.O_WRONLY | os.O_CREAT | os.O_EXCL, 0o600), "w", encoding="utf-8") as file:
        file.write(text)
