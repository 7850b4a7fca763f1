"""Atomic writes, locks, digests and the size of a cache. Nothing here removes a file that it did not make."""

import hashlib
import os
import re
import shutil
import tempfile
import uuid
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from safetensors import SafetensorError

from anchorlens.errors import AnchorlensError

LOCK = ".anchorlens.lock"
_SCRATCH_NAME = re.compile(r"\..+\.[0-9a-f]{8}\.partial")


def file_digest(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


@contextmanager
def writing(path: Path) -> Iterator[None]:
    """Turn a failed write into a message."""
    try:
        yield
    except (OSError, SafetensorError) as error:
        cause = getattr(error, "strerror", None) or error
        raise AnchorlensError(f"Could not write {path}: {cause}. What was there is unchanged.") from error


@contextmanager
def locked(folder: Path) -> Iterator[None]:
    """Make a folder and keep other processes from writing to it. A folder made here is removed if it stays empty."""
    from filelock import FileLock, Timeout

    is_new = not folder.exists()
    lock = FileLock(folder / LOCK, timeout=0)
    with writing(folder):
        folder.mkdir(parents=True, exist_ok=True)
        try:
            lock.acquire()
        except Timeout as error:
            raise AnchorlensError(f"Another process is working on {folder}.") from error
    try:
        remove_abandoned_scratch(folder)
        yield
    finally:
        with suppress(OSError):
            (folder / LOCK).unlink()
        lock.release()
        if is_new:
            remove_if_empty(folder)


@contextmanager
def scratch_folder(parent: Path) -> Iterator[Path]:
    """A hidden folder for work in progress. It is locked while in use, which tells it from one that a kill left."""
    from filelock import FileLock

    parent.mkdir(parents=True, exist_ok=True)
    remove_abandoned_scratch(parent)
    scratch = parent / f".anchorlens.{uuid.uuid4().hex[:8]}.partial"
    try:
        with FileLock(_lock_of(scratch)):
            scratch.mkdir()
            yield scratch
    finally:
        _remove_scratch(scratch)


def remove_abandoned_scratch(parent: Path) -> None:
    """Clear what killed writers left in a folder. The system frees a process's locks however it ends."""
    from filelock import FileLock

    for scratch in parent.glob(".*.partial"):
        if _SCRATCH_NAME.fullmatch(scratch.name):
            with suppress(OSError):  # a timeout, which means that its writer is alive
                with FileLock(_lock_of(scratch), timeout=0):
                    pass
                _remove_scratch(scratch)


def _lock_of(scratch: Path) -> Path:
    return scratch.with_name(f"{scratch.name}.lock")


def _remove_scratch(scratch: Path) -> None:
    shutil.rmtree(scratch, ignore_errors=True)
    for path in (scratch, _lock_of(scratch)):
        with suppress(OSError):
            path.unlink()


@contextmanager
def atomic_file(path: Path) -> Iterator[Path]:
    """Yield a scratch path that replaces `path` only once it is whole and on disk."""
    with writing(path), scratch_folder(path.parent) as folder:
        scratch = folder / "file"
        scratch.touch()
        mode = scratch.stat().st_mode
        yield scratch
        scratch.chmod(mode)  # safetensors makes its files private
        with scratch.open("rb+") as file:
            os.fsync(file.fileno())
        scratch.replace(path)


def write_file(path: Path, content: bytes) -> None:
    with atomic_file(path) as scratch:
        scratch.write_bytes(content)


@contextmanager
def atomic_folder(path: Path) -> Iterator[Path]:
    """Yield a scratch folder that becomes the new folder `path` only once it is whole."""
    with writing(path), scratch_folder(path.parent) as scratch:
        yield scratch
        scratch.rename(path)


def remove_if_empty(*folders: Path) -> None:
    for folder in folders:
        with suppress(OSError):
            folder.rmdir()


def check_writable(folder: Path) -> None:
    """Before long work, try a write in the folder or, if it is yet to be made, in the nearest one above it."""
    existing = next(place for place in (folder.absolute(), *folder.absolute().parents) if place.exists())
    with writing(folder):
        tempfile.TemporaryFile(dir=existing).close()


def visible_entries(folder: Path) -> list[Path]:
    """What a folder holds, without hidden files such as locks. A folder that does not exist holds nothing."""
    if not folder.exists():
        return []
    if not folder.is_dir():
        raise AnchorlensError(f"{folder} is a file. Choose a new or empty folder.")
    return sorted(entry for entry in folder.iterdir() if not entry.name.startswith("."))


MAX_CACHE_BYTES = 5_000_000_000  # past it, the entries that were used longest ago are removed


def make_room(folder: Path) -> None:
    with suppress(OSError):  # another process may be doing the same
        entries = [(path, path.stat()) for path in folder.glob("[!.]*")]
        size = 0
        for path, status in sorted(entries, key=lambda entry: -entry[1].st_mtime_ns):
            size += status.st_size
            if size > MAX_CACHE_BYTES:
                path.unlink()
