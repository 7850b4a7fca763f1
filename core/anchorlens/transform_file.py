"""The stored form of one transform: a safetensors file that needs no bundle."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

import msgspec
import numpy as np

from anchorlens.errors import AnchorlensError
from anchorlens.utils.arguments import as_path
from anchorlens.utils.arrays import Arrays, read_arrays, write_arrays
from anchorlens.utils.outputs import check_output_file

FORMAT = "anchorlens-transform"
VERSION = 1


class TransformHeader(msgspec.Struct):
    format: str
    version: int
    alpha: float
    origin: dict[str, Any] = {}


def write_transform_file(path: str | Path, arrays: Arrays, alpha: float, origin: Mapping[str, object]) -> None:
    file = as_path(path, "A transform's file")
    check_output_file(file)
    header = TransformHeader(FORMAT, VERSION, alpha, dict(origin))
    write_arrays(file, arrays, msgspec.to_builtins(header))


def read_transform_file(path: str | Path) -> tuple[Arrays, TransformHeader]:
    file = as_path(path, "A transform's file")
    if not file.is_file():
        raise AnchorlensError(f"There is no file {file}. A transform is one file, as `lens.transform.save` writes it.")
    not_ours = f"{file} is not a saved transform, or is damaged. Write it again with `lens.transform.save`."
    try:
        arrays, notes = read_arrays(file)
    except AnchorlensError as error:
        raise AnchorlensError(not_ours) from error
    if not isinstance(notes, dict) or notes.get("format") != FORMAT:
        raise AnchorlensError(not_ours)
    if isinstance(notes.get("version"), int) and notes["version"] > VERSION:
        raise AnchorlensError(f"{file} is of format version {notes['version']}. Upgrade Anchorlens to open it.")
    try:
        header = msgspec.convert(notes, TransformHeader)
    except msgspec.ValidationError as error:
        raise AnchorlensError(not_ours) from error
    if not _fit_together(arrays):
        raise AnchorlensError(not_ours)
    return arrays, header


def _fit_together(arrays: Arrays) -> bool:
    if set(arrays) - {"damping"} != {"shift", "scale", "centre", "left", "right"}:
        return False
    if arrays["left"].ndim != 2 or arrays["right"].ndim != 2:
        return False
    width, rank = arrays["left"].shape
    if arrays["right"].shape[0] != rank or arrays["right"].shape[1] < width:
        return False
    if any(arrays[name].shape != (width,) for name in ("shift", "scale", "centre")):
        return False
    if "damping" in arrays and arrays["damping"].shape[1:] != (width,):
        return False
    return all(np.isfinite(array).all() for array in arrays.values())
