"""Refusing an output path that would destroy something, or cannot be written."""

import tempfile
from collections.abc import Iterable
from pathlib import Path

from anchorlens.errors import AnchorlensError
from anchorlens.utils.files import writing
from anchorlens.utils.manifests import stored_kind

# The folders whose files belong together, by the name of their manifest.
STORED_FOLDERS = {"run.json": "an anchor run", "bundle.json": "a bundle"}


def check_outside_stored_folders(path: Path) -> None:
    for folder in path.resolve().parents:
        for manifest, title in STORED_FOLDERS.items():
            if stored_kind(folder / manifest):
                raise AnchorlensError(f"{path} is inside {title}, {folder}. Choose a place outside it.")


def check_writable(folder: Path) -> None:
    """Before long work, try a write in the folder or, if it is yet to be made, in the nearest one above it."""
    existing = next(place for place in (folder.absolute(), *folder.absolute().parents) if place.exists())
    with writing(folder):
        tempfile.TemporaryFile(dir=existing).close()


def check_output_file(path: Path, inputs: Iterable[Path] = ()) -> None:
    """A command may replace an ordinary file that it is told to write, unless that is one of its inputs."""
    check_outside_stored_folders(path)
    check_writable(path.parent)
    if not path.exists():
        return
    if not path.is_file():
        raise AnchorlensError(f"{path} is a folder or a device. Give the name of a file to write.")
    if any(source.exists() and path.samefile(source) for source in inputs):
        raise AnchorlensError(f"{path} is also this command's input. Choose another name.")


def visible_entries(folder: Path) -> list[Path]:
    """What a folder holds, without hidden files such as locks. A folder that does not exist holds nothing."""
    if not folder.exists():
        return []
    if not folder.is_dir():
        raise AnchorlensError(f"{folder} is a file. Choose a new or empty folder.")
    return sorted(entry for entry in folder.iterdir() if not entry.name.startswith("."))
