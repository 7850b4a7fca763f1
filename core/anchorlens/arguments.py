"""Checking the types of the public interface's arguments, so that a wrong one gets a sentence."""

import os
from numbers import Integral
from pathlib import Path

import numpy as np
from numpy.typing import ArrayLike

from anchorlens.errors import AnchorlensError


def wrong_type(what: str, wanted: str, given: object) -> AnchorlensError:
    return AnchorlensError(f"{what} must be {wanted}, not {type(given).__name__}.")


def check_text(given: object, what: str) -> None:
    if not isinstance(given, str):
        raise wrong_type(what, "text", given)


def check_count(given: object, what: str) -> None:
    if isinstance(given, bool) or not isinstance(given, Integral) or int(given) < 1:
        raise AnchorlensError(f"{what} is {given!r}; it must be a whole number of 1 or more.")


def as_path(given: object, what: str) -> Path:
    """With `~` expanded. A name that the system cannot look up, such as a very long one, is refused."""
    name = os.fspath(given) if isinstance(given, os.PathLike) else given
    if not isinstance(name, str):
        raise wrong_type(what, "a name or a path", given)
    if "\0" in name:
        raise AnchorlensError(f"{what} has a null character in its name.")
    try:
        path = Path(name).expanduser()
        path.exists()
    except (OSError, RuntimeError, ValueError) as error:
        raise AnchorlensError(f"{what} cannot be at {name[:80]!r}: {getattr(error, 'strerror', error)}.") from error
    return path


def as_numbers(given: ArrayLike, what: str) -> np.ndarray:
    try:
        array = np.asarray(given)
        if array.dtype not in (np.float32, np.float64):
            array = array.astype(np.float64)
    except (TypeError, ValueError, RuntimeError, OverflowError) as error:
        raise AnchorlensError(f"{what} must be an array of numbers.") from error
    if not np.isfinite(array).all():
        raise AnchorlensError(f"{what} hold NaN or infinite values.")
    return array
