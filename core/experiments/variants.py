"""Fitting the recipes that the search tries. They can whiten and weight, which no bundle's recipe does."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from anchorlens.anchors.run import AnchorRun
from anchorlens.guides.table import WordTable
from anchorlens.recipes import recipe_named
from anchorlens.results.records import Variant
from anchorlens.transform import Preparation, Transform, fit_prepared
from anchorlens.utils.vectors import principal_axes

VARIANCE_FLOOR = 0.01  # of the mean variance, added to every direction so that whitening does not blow up empty ones


def whitening(centred: np.ndarray, power: float) -> np.ndarray:
    """The rows' covariance to the power `-power`, scaled to keep their mean square length. 0.5 whitens fully."""
    variances, directions = np.linalg.eigh((centred.T @ centred).astype(np.float64))
    scales = (variances + VARIANCE_FLOOR * variances.mean()) ** -power
    scales *= np.sqrt(variances.sum() / (variances * scales**2).sum())
    matrix = (directions * scales) @ directions.T
    return matrix.astype(centred.dtype)


@dataclass(frozen=True, eq=False, kw_only=True)
class _WhitenedPreparation(Preparation):
    matrix: np.ndarray

    def __call__(self, vectors: np.ndarray) -> np.ndarray:
        return super().__call__(vectors) @ self.matrix.astype(vectors.dtype, copy=False)


def fit_variant(variant: Variant, run: AnchorRun, anchor_rows: np.ndarray, guide: np.ndarray) -> Transform:
    """`guide` has a row for each of the run's `anchor_rows`."""
    if variant.guide_whitening:
        guide = _normalised_and_centred(guide)
        guide = guide @ whitening(guide, variant.guide_whitening)
    weights = np.sqrt(run.contexts[anchor_rows]) if variant.weighted else None
    return fit_prepared(_preparation(variant, run), run.vectors[anchor_rows], guide, variant.alpha, weights)


def _preparation(variant: Variant, run: AnchorRun) -> Preparation:
    plain = recipe_named("standardised" if variant.standardised else "paper").prepare(run)
    if not variant.source_whitening:
        return plain
    matrix = whitening(plain(run.vectors), variant.source_whitening)
    return _WhitenedPreparation(plain.shift, plain.scale, plain.centre, matrix=matrix)


def combine_guides(guides: Sequence[WordTable], words: Sequence[str]) -> WordTable:
    """The guides side by side for the words that all have, reduced to the first guide's width."""
    for guide in guides:
        shared_rows, _ = guide.shared_with(words)
        words = [words[row] for row in shared_rows]
    parts = []
    for guide in guides:
        _, vectors = guide.shared_with(words)
        parts.append(_normalised_and_centred(vectors))
    joined = np.hstack(parts)
    return WordTable.of(words, joined @ principal_axes(joined, parts[0].shape[1]))


def _normalised_and_centred(vectors: np.ndarray) -> np.ndarray:
    prepare = Preparation.paper(vectors)
    return prepare(vectors)
