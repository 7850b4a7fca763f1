"""Versioned JSON files, each checked against a typed record when it is read."""

import json
from dataclasses import dataclass
from pathlib import Path
from typing import Generic, TypeVar

import msgspec

from anchorlens.errors import AnchorlensError
from anchorlens.utils.files import write_file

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

    def write(self, path: Path, record: Record) -> None:
        content = {"format": f"anchorlens-{self.kind}", "version": self.version} | msgspec.to_builtins(record)
        write_file(path, f"{json.dumps(content, indent=self.indent, ensure_ascii=False)}\n".encode())

    def read(self, path: Path) -> Record:
        if not path.is_file():
            raise AnchorlensError(f"{path.parent} is not an Anchorlens {self.kind}: it has no {path.name}.")
        try:
            content = json.loads(path.read_bytes())
            self._check_header(path, msgspec.convert(content, _Header))
            return msgspec.convert(content, self.record_type)
        except AnchorlensError:
            raise
        except (OSError, ValueError, RecursionError, msgspec.ValidationError) as error:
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
