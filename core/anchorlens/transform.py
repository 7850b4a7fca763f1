"""The static-anchor transform: rotate the guide onto the anchors, meet in the middle, fit a linear map."""

import warnings
from collections.abc import Iterator
from dataclasses import dataclass
from numbers import Real

import numpy as np
from numpy.typing import ArrayLike

from anchorlens.errors import AnchorlensError
from anchorlens.utils.vectors import unit

BLOCK_ROWS = 2048
# An eigenvalue of S'S this far below the largest is rounding noise in fp32 anchors, not a direction.
NULL_EIGENVALUE = 1e-11


def _blocks(count: int) -> Iterator[slice]:
    return (slice(start, start + BLOCK_ROWS) for start in range(0, count, BLOCK_ROWS))


@dataclass(frozen=True, eq=False)
class Preparation:
    """A recipe made concrete: subtract `shift`, divide by `scale`, scale to length 1, subtract `centre`."""

    shift: np.ndarray
    scale: np.ndarray
    centre: np.ndarray

    def __call__(self, vectors: np.ndarray) -> np.ndarray:
        shift, scale, centre = (part.astype(vectors.dtype) for part in (self.shift, self.scale, self.centre))
        prepared = unit((vectors - shift) / scale if shift.any() or (scale != 1).any() else vectors)
        prepared -= centre
        return prepared

    @classmethod
    def paper(cls, vectors: np.ndarray) -> "Preparation":
        return cls.standardised(vectors, np.zeros(vectors.shape[1]), np.ones(vectors.shape[1]))

    @classmethod
    def standardised(cls, vectors: np.ndarray, mean: np.ndarray, sd: np.ndarray) -> "Preparation":
        uncentred = cls(mean, np.where(sd > 1e-6 * sd.max(), sd, 1), np.zeros_like(mean))
        total = sum(uncentred(vectors[block]).sum(0, dtype=np.float64) for block in _blocks(len(vectors)))
        return cls(uncentred.shift, uncentred.scale, np.asarray(total) / len(vectors))


@dataclass(frozen=True, eq=False)
class Transform:
    """The map M = (1 - alpha) I + alpha P, where P = `left @ right`, and the recipe that it follows."""

    prepare: Preparation
    left: np.ndarray
    right: np.ndarray
    alpha: float = 0.5

    def __post_init__(self) -> None:
        if not isinstance(self.alpha, Real) or not 0 <= float(self.alpha) <= 1:
            raise AnchorlensError(f"alpha is {self.alpha!r}; it must be a number from 0 to 1.")

    def before(self, x: ArrayLike) -> np.ndarray:
        """One vector, or rows of vectors, prepared by the recipe."""
        vectors = _numbers(x, "The vectors")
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
        return before @ self.left.astype(before.dtype, copy=False) @ self.right.astype(before.dtype, copy=False)


def fit(anchors: ArrayLike, guide: ArrayLike, alpha: float = 0.5) -> Transform:
    """Fit the paper's transform to two arrays whose rows are the same words.

    >>> import numpy as np
    >>> rng = np.random.default_rng(0)
    >>> t = fit(rng.normal(size=(100, 8)), rng.normal(size=(100, 4)))
    >>> t.after(rng.normal(size=(3, 8))).shape
    (3, 8)
    """
    source, target = _numbers(anchors, "The anchors"), _numbers(guide, "The guide's vectors")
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
    (count, width), guide_width = anchors.shape, guide.shape[1]
    if count <= width:
        raise AnchorlensError(
            f"The fit is underdetermined: {count:,} shared words for {width:,} dimensions. "
            f"It needs more than {width:,}, and several times that to be of use."
        )
    prepare_guide = Preparation.paper(guide)
    gram, cross = np.zeros((width, width)), np.zeros((width, guide_width))
    for block in _blocks(count):
        source, target = prepare(anchors[block].astype(np.float64)), prepare_guide(guide[block])
        if weights is not None:
            source *= np.sqrt(weights[block, None])
            target *= np.sqrt(weights[block, None])
        gram += source.T @ source
        # Only S'S squares the condition number, so this product may stay in the guide's precision.
        cross += source.T.astype(guide.dtype, copy=False) @ target

    # Procrustes: W maximises trace(W' T' S). Padding T with zeros only adds rows to W that meet zeros.
    padded = np.pad(cross, ((0, max(0, guide_width - width)), (0, 0)))
    u, _, vt = np.linalg.svd(padded.T, full_matrices=False)
    # Least squares: P = (S'S)^-1 S'T W.
    values, directions = np.linalg.eigh(gram)
    real = values > NULL_EIGENVALUE * values[-1]
    if real.sum() < width - 2:  # layer normalisation and centring can each flatten one direction
        warnings.warn(
            f"The anchors span only {real.sum()} of {width} dimensions, so the fit is underdetermined. "
            "It is regularised: the solution of least norm is used.",
            stacklevel=3,
        )
    directions = directions[:, real]
    return Transform(prepare, directions / values[real] @ (directions.T @ cross), u @ vt, alpha)


def _numbers(given: ArrayLike, what: str) -> np.ndarray:
    try:
        array = np.asarray(given)
        array = array if array.dtype in (np.float32, np.float64) else array.astype(np.float64)
    except (TypeError, ValueError) as error:
        raise AnchorlensError(f"{what} must be an array of numbers.") from error
    if not np.isfinite(array).all():
        raise AnchorlensError(f"{what} hold NaN or infinite values.")
    return array
