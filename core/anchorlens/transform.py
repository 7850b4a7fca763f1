"""The static-anchor transform: rotate the guide onto the anchors, meet in the middle, fit a linear map."""

import warnings
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from numbers import Real
from pathlib import Path
from typing import TYPE_CHECKING, Any

import msgspec
import numpy as np
from numpy.typing import ArrayLike

from anchorlens.arguments import as_numbers, as_path
from anchorlens.errors import AnchorlensError
from anchorlens.io.stored import Arrays, check_output_file, read_arrays, write_arrays
from anchorlens.vectors import unit

if TYPE_CHECKING:
    import torch

BLOCK_ROWS = 2048
# An eigenvalue of S'S this far below the largest is rounding noise in fp32 anchors, not a direction.
NULL_EIGENVALUE = 1e-11


def _blocks(count: int) -> Iterator[slice]:
    return (slice(start, start + BLOCK_ROWS) for start in range(0, count, BLOCK_ROWS))


@dataclass(frozen=True, eq=False)
class Preparation:
    """A recipe made concrete: subtract `shift`, divide by `scale`, scale to length 1, subtract `centre`.

    With `damping`, a vector x then becomes x - x D'D, which shrinks it along each of D's orthogonal rows.
    """

    shift: np.ndarray
    scale: np.ndarray
    centre: np.ndarray
    damping: np.ndarray | None = None

    @property
    def arrays(self) -> dict[str, np.ndarray]:
        """By their stored names."""
        return {name: array for name, array in vars(self).items() if array is not None}

    @classmethod
    def from_arrays(cls, arrays: Mapping[str, np.ndarray]) -> "Preparation":
        return cls(arrays["shift"], arrays["scale"], arrays["centre"], arrays.get("damping"))

    def __call__(self, vectors: np.ndarray) -> np.ndarray:
        dtype = vectors.dtype
        if self.shift.any() or (self.scale != 1).any():
            vectors = (vectors - self.shift.astype(dtype)) / self.scale.astype(dtype)
        prepared = unit(vectors)
        prepared -= self.centre.astype(dtype)
        return self.damped(prepared)

    def damped(self, vectors: np.ndarray) -> np.ndarray:
        if self.damping is None:
            return vectors
        damping = self.damping.astype(vectors.dtype, copy=False)
        return vectors - vectors @ damping.T @ damping

    @classmethod
    def paper(cls, vectors: np.ndarray) -> "Preparation":
        return cls.standardised(vectors, np.zeros(vectors.shape[1]), np.ones(vectors.shape[1]))

    @classmethod
    def standardised(cls, vectors: np.ndarray, mean: np.ndarray, sd: np.ndarray) -> "Preparation":
        scale = np.where(sd > 1e-6 * sd.max(), sd, 1)  # a constant dimension is left as it is
        uncentred = cls(mean, scale, centre=np.zeros_like(mean))
        total = np.zeros(len(mean))
        for block in _blocks(len(vectors)):
            total += uncentred(vectors[block]).sum(0, dtype=np.float64)
        return cls(mean, scale, centre=total / len(vectors))


@dataclass(frozen=True, eq=False)
class Transform:
    """The map M = (1 - alpha) I + alpha P, where P = `left @ right`, and the recipe that it follows.

    `origin` names the model and layers whose vectors it takes, and its guide and recipe, where those are known.
    """

    prepare: Preparation
    left: np.ndarray
    right: np.ndarray
    alpha: float = 0.5
    origin: Mapping[str, object] = field(default_factory=dict)

    def __post_init__(self) -> None:
        if not isinstance(self.alpha, Real) or not 0 <= float(self.alpha) <= 1:
            raise AnchorlensError(f"alpha is {self.alpha!r}; it must be a number from 0 to 1.")

    def before(self, x: ArrayLike) -> np.ndarray:
        """One vector, or rows of vectors, prepared by the recipe."""
        vectors = as_numbers(x, "The vectors")
        if vectors.ndim == 0 or vectors.shape[-1] != len(self.left):
            raise AnchorlensError(
                f"The vectors have shape {vectors.shape}; this transform takes width {len(self.left)}."
            )
        return self.prepare(vectors)

    def after(self, x: ArrayLike) -> np.ndarray:
        """`before(x)` times M. The result is as wide as the wider of anchors and guide."""
        return self.moved(self.before(x))

    __call__ = after

    def moved(self, before: np.ndarray) -> np.ndarray:
        """Prepared vectors times M."""
        after = self.pulled(before)
        after *= self.alpha
        after[..., : before.shape[-1]] += (1 - self.alpha) * before
        return after

    def pulled(self, before: np.ndarray) -> np.ndarray:
        """Prepared vectors times P: where they go at alpha 1."""
        left = self.left.astype(before.dtype, copy=False)
        right = self.right.astype(before.dtype, copy=False)
        return before @ left @ right

    def save(self, path: str | Path) -> None:
        """Write one safetensors file, for `load_transform`."""
        arrays = self.prepare.arrays | {"left": self.left, "right": self.right}
        write_transform_file(path, arrays, float(self.alpha), self.origin)

    def to_torch(self) -> "torch.nn.Module":
        """A module that does what `after` does, in batches, on any device and under autograd."""
        from anchorlens.torch_transform import TorchTransform

        matrix = self.moved(self.prepare.damped(np.eye(len(self.left))))
        return TorchTransform(self.prepare.shift, self.prepare.scale, self.prepare.centre, matrix)


def load_transform(path: str | Path) -> Transform:
    """Open a file that `Transform.save` wrote. It needs no bundle, model or torch."""
    arrays, header = read_transform_file(path)
    prepare = Preparation.from_arrays(arrays)
    return Transform(prepare, arrays["left"], arrays["right"], header.alpha, header.origin)


def fit(anchors: ArrayLike, guide: ArrayLike, alpha: float = 0.5) -> Transform:
    """Fit the paper's transform to two arrays whose rows are the same words.

    >>> import numpy as np
    >>> rng = np.random.default_rng(0)
    >>> t = fit(rng.normal(size=(100, 8)), rng.normal(size=(100, 4)))
    >>> t.after(rng.normal(size=(3, 8))).shape
    (3, 8)
    """
    source = as_numbers(anchors, "The anchors")
    target = as_numbers(guide, "The guide's vectors")
    if source.ndim != 2 or target.ndim != 2 or len(source) != len(target) or 0 in source.shape + target.shape:
        raise AnchorlensError(
            f"The anchors have shape {source.shape} and the guide {target.shape}. "
            "Both must be tables with one row for each word, in the same order."
        )
    return fit_prepared(Preparation.paper(source), source, target, alpha)


def fit_prepared(
    prepare: Preparation, anchors: np.ndarray, guide: np.ndarray, alpha: float = 0.5, weights: np.ndarray | None = None
) -> Transform:
    """Fit on the anchors that the guide shares. `prepare` was made from all anchors."""
    check_enough_words(*anchors.shape)
    if not guide.any():
        raise AnchorlensError("The guide's vectors are all zero.")
    gram, cross = _moments(prepare, anchors, guide, weights)
    # P = (S'S)^-1 S'T W, kept as two thin factors.
    return Transform(prepare, _least_squares(gram, cross), procrustes(cross), alpha)


def check_enough_words(count: int, width: int) -> None:
    if count <= width:
        raise AnchorlensError(
            f"The fit is underdetermined: {count:,} shared words for {width:,} dimensions. "
            f"It needs more than {width:,}, and several times that to be of use."
        )


def _moments(
    prepare: Preparation, anchors: np.ndarray, guide: np.ndarray, weights: np.ndarray | None
) -> tuple[np.ndarray, np.ndarray]:
    """S'S and S'T for the prepared anchors S and guide T, a block of rows at a time."""
    prepare_guide = Preparation.paper(guide)
    gram = np.zeros((anchors.shape[1], anchors.shape[1]))
    cross = np.zeros((anchors.shape[1], guide.shape[1]))
    for block in _blocks(len(anchors)):
        source = prepare(anchors[block].astype(np.float64))
        target = prepare_guide(guide[block])
        if weights is not None:
            source *= np.sqrt(weights[block, None])
            target *= np.sqrt(weights[block, None])
        gram += source.T @ source
        # Only S'S squares the condition number, so this product may stay in the guide's precision.
        cross += source.T.astype(guide.dtype, copy=False) @ target
    return gram, cross


def procrustes(cross: np.ndarray) -> np.ndarray:
    """The rotation W that maximises trace(W' T' S). Padding T with zeros only adds rows to W that meet zeros."""
    width, guide_width = cross.shape
    padded = np.pad(cross, ((0, max(0, guide_width - width)), (0, 0)))
    u, _, vt = np.linalg.svd(padded.T, full_matrices=False)
    return u @ vt


def _least_squares(gram: np.ndarray, cross: np.ndarray) -> np.ndarray:
    """(S'S)^-1 S'T, or the solution of least norm where the anchors do not span every dimension."""
    eigenvalues, directions = np.linalg.eigh(gram)
    spanned = eigenvalues > NULL_EIGENVALUE * eigenvalues[-1]
    if spanned.sum() < len(gram) - 2:  # layer normalisation and centring can each flatten one direction
        warnings.warn(
            f"The anchors span only {spanned.sum()} of {len(gram)} dimensions, so the fit is underdetermined. "
            "It is regularised: the solution of least norm is used.",
            stacklevel=4,
        )
    directions = directions[:, spanned]
    return directions / eigenvalues[spanned] @ (directions.T @ cross)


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
