"""Atomic writes and digests."""

import hashlib
import os
import shutil
import uuid
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from safetensors import SafetensorError

from anchorlens.errors import AnchorlensError

PARTIAL = ".partial"


def file_digest(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def _scratch_beside(path: Path) -> Path:
    return path.with_name(f".{path.name}.{uuid.uuid4().hex[:8]}{PARTIAL}")


@contextmanager
def writing(path: Path) -> Iterator[None]:
    """Turn a failed write into a message."""
    try:
        yield
    except (OSError, SafetensorError) as error:
        cause = getattr(error, "strerror", None) or error
        raise AnchorlensError(f"Could not write {path}: {cause}. What was there is unchanged.") from error


@contextmanager
def atomic_file(path: Path) -> Iterator[Path]:
    """Yield a scratch path that replaces `path` only once it is whole and on disk."""
    scratch = _scratch_beside(path)
    try:
        with writing(path):
            path.parent.mkdir(parents=True, exist_ok=True)
            scratch.touch()
            mode = scratch.stat().st_mode
            yield scratch
            scratch.chmod(mode)  # safetensors makes its files private
            with scratch.open("rb+") as file:
                os.fsync(file.fileno())
            scratch.replace(path)
    finally:
        with suppress(OSError):
            scratch.unlink()


@contextmanager
def atomic_folder(path: Path) -> Iterator[Path]:
    """Yield a scratch folder that takes the place of `path` only once it is whole."""
    path = path.resolve()
    scratch, old = _scratch_beside(path), _scratch_beside(path)
    try:
        with writing(path):
            scratch.mkdir(parents=True)
            yield scratch
            if path.exists():
                path.rename(old)
            scratch.rename(path)
    finally:
        if old.exists() and not path.exists():
            old.rename(path)
        shutil.rmtree(scratch, ignore_errors=True)
        shutil.rmtree(old, ignore_errors=True)
