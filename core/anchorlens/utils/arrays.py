"""Arrays in safetensors files, with JSON notes and a checksum. Nothing here unpickles."""

import json
import zlib
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import numpy as np
from safetensors import SafetensorError, safe_open
from safetensors.numpy import save_file

from anchorlens.errors import AnchorlensError
from anchorlens.utils.files import atomic_file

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
