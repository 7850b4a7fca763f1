"""Each guest of a shared app has a workspace of their own, which only its key finds."""

import hashlib
import re
import secrets
from contextlib import suppress
from pathlib import Path

from anchorlens.errors import AnchorlensError
from anchorlens.utils.paths import workspace_folder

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
