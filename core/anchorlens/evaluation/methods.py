"""Post-processing that needs no guide and no labels. Each method takes its statistics from the rows it is given."""

from collections.abc import Callable, Mapping, Sequence
from typing import Any

import numpy as np

from anchorlens.errors import AnchorlensError
from anchorlens.transform import Transform, load_transform

Method = Callable[[np.ndarray], np.ndarray]

VARIANCE_FLOOR = 0.01  # of the mean variance, added to every direction so that whitening does not blow up empty ones


def centred(vectors: np.ndarray) -> np.ndarray:
    return vectors - vectors.mean(axis=0, dtype=np.float64).astype(vectors.dtype)


def standardised(vectors: np.ndarray) -> np.ndarray:
    spread = vectors.std(axis=0)
    return centred(vectors) / np.where(spread > 1e-6 * spread.max(), spread, 1)


def all_but_the_top(vectors: np.ndarray) -> np.ndarray:
    """Without one principal component in a hundred, as in Mu and Viswanath (2018)."""
    rows = centred(vectors)
    _, directions = principal_components(rows)
    top = directions[:, -max(1, round(rows.shape[1] / 100)) :]
    return rows - rows @ top @ top.T


def whitened(vectors: np.ndarray) -> np.ndarray:
    rows = centred(vectors)
    variances, directions = principal_components(rows)
    return rows @ (directions / np.sqrt(variances + VARIANCE_FLOOR * variances.mean() + 1e-30))


def principal_components(rows: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Weakest first."""
    variances, directions = np.linalg.eigh((rows.T @ rows).astype(np.float64))
    return np.maximum(variances, 0).astype(rows.dtype), directions.astype(rows.dtype)


METHODS: dict[str, Method] = {
    "raw": np.asarray,
    "centred": centred,
    "standardised": standardised,
    "all-but-the-top": all_but_the_top,
    "whitened": whitened,
}


def named_methods(given: Any, bundles_have: Sequence[str]) -> tuple[dict[str, Method], list[str]]:
    """The methods for every layer, and the names of those that are bundles' transforms.

    `given` is names, or a dict of names to functions, transforms or saved transforms' files.
    """
    if given is None:
        return METHODS, list(bundles_have)
    entries = given if isinstance(given, Mapping) else {name: name for name in np.atleast_1d(given).tolist()}
    methods = {}
    for name, method in entries.items():
        if callable(method):
            methods[str(name)] = method
        elif method in METHODS:
            methods[str(name)] = METHODS[method]
        elif method != name:
            methods[str(name)] = load_transform(method)
        elif name not in bundles_have:
            raise AnchorlensError(f"There is no method {name!r}. Choose from: {', '.join([*METHODS, *bundles_have])}.")
    if not entries:
        raise AnchorlensError("Give at least one method.")
    return methods, [name for name in entries if name not in methods]


def fits(method: Method, width: int) -> bool:
    return not isinstance(method, Transform) or len(method.left) == width
