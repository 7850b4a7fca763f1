"""Stored formats: versioned JSON manifests, and safetensors arrays with notes and a checksum. Nothing unpickles."""

import json
import zlib
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Generic, TypeVar

import msgspec
import numpy as np
from safetensors import SafetensorError, safe_open
from safetensors.numpy import save_file

from anchorlens.errors import AnchorlensError
from anchorlens.io.files import atomic_file, check_writable, write_file

Record = TypeVar("Record")


class _Header(msgspec.Struct):
    format: str
    version: int


@dataclass(frozen=True)
class ManifestFormat(Generic[Record]):
    """A stored format, at the newest version that this release knows. The record's field names are its keys."""

    kind: str
    version: int
    record_type: type[Record]
    indent: int | None = 2
    upgrade: Callable[[dict[str, Any]], dict[str, Any]] = dict  # from any version's content to the newest's

    def write(self, path: Path, record: Record) -> None:
        content = {"format": f"anchorlens-{self.kind}", "version": self.version} | msgspec.to_builtins(record)
        write_file(path, f"{json.dumps(content, indent=self.indent, ensure_ascii=False)}\n".encode())

    def read(self, path: Path) -> Record:
        if not path.is_file():
            raise AnchorlensError(f"{path.parent} is not an Anchorlens {self.kind}: it has no {path.name}.")
        try:
            content = json.loads(path.read_bytes())
            self._check_header(path, msgspec.convert(content, _Header))
            return msgspec.convert(self.upgrade(content), self.record_type)
        except AnchorlensError:
            raise
        except (OSError, ValueError, LookupError, TypeError, RecursionError, msgspec.ValidationError) as error:
            raise AnchorlensError(f"{path} is damaged ({error}). Copy it again, or rebuild it.") from error

    def _check_header(self, path: Path, header: _Header) -> None:
        if header.format != f"anchorlens-{self.kind}":
            raise AnchorlensError(f"{path} does not describe an Anchorlens {self.kind}.")
        if header.version > self.version:
            raise AnchorlensError(
                f"{path.parent} is in a newer format than this release reads (version {self.version}). "
                "Upgrade Anchorlens to open it."
            )


def stored_kind(path: Path) -> str | None:
    """The kind of manifest that a file is, in any version, or None if it is not one of ours."""
    try:
        header = msgspec.convert(json.loads(path.read_bytes()), _Header)
    except (OSError, ValueError, RecursionError, msgspec.ValidationError):
        return None
    if header.format.startswith("anchorlens-"):
        return header.format.removeprefix("anchorlens-")
    return None


Arrays = dict[str, np.ndarray]


def write_arrays(path: Path, arrays: Mapping[str, np.ndarray], notes: Any = None) -> None:
    contiguous = {name: np.ascontiguousarray(array) for name, array in arrays.items()}
    notes_json = json.dumps(notes)
    header = {"notes": notes_json, "crc32": _checksum(contiguous, notes_json)}
    with atomic_file(path) as scratch:
        save_file(contiguous, scratch, metadata=header)


def read_arrays(path: Path) -> tuple[Arrays, Any]:
    """A file's arrays, and its notes."""
    try:
        with safe_open(path, framework="numpy") as file:
            names = file.keys()
            arrays = {name: file.get_tensor(name) for name in names}
            header = file.metadata()
        if "crc32" in header and header["crc32"] != _checksum(arrays, header["notes"]):
            raise ValueError("its checksum does not match")
        return arrays, json.loads(header["notes"])
    except (OSError, SafetensorError, KeyError, TypeError, ValueError, RecursionError) as error:
        raise AnchorlensError(f"{path} is missing or damaged ({error}). Copy it again, or rebuild it.") from error


def _checksum(arrays: Arrays, notes_json: str) -> str:
    crc = zlib.crc32(notes_json.encode())
    for name in sorted(arrays):
        crc = zlib.crc32(name.encode(), crc)
        crc = zlib.crc32(arrays[name].ravel().data, crc)
    return f"{crc:08x}"


# The folders whose files belong together, by the name of their manifest.
STORED_FOLDERS = {"run.json": "an anchor run", "bundle.json": "a bundle"}


def check_outside_stored_folders(path: Path) -> None:
    for folder in path.resolve().parents:
        for manifest, title in STORED_FOLDERS.items():
            if stored_kind(folder / manifest):
                raise AnchorlensError(f"{path} is inside {title}, {folder}. Choose a place outside it.")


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
