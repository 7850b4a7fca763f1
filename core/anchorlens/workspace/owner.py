"""The owner's key. Any account on the machine can reach the app, so only a browser that holds it is the owner's."""

import hashlib
import html
import os
import secrets
from collections.abc import Mapping
from contextlib import suppress
from functools import cache
from pathlib import Path

from anchorlens.utils.paths import workspace_folder
from anchorlens.workspace.guests import is_key, new_key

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
