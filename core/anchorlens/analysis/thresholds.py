"""Where each pair's threshold comes from: the bundle, or the other pairs of its set, by cross-validation."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import lru_cache
from typing import Literal, NamedTuple

import numpy as np

from anchorlens.benchmarks.scoring import best_threshold
from anchorlens.bundle.reading import OWN_PAIRS, Bundle
from anchorlens.bundle.scores import SpaceScores
from anchorlens.datasets.pairs import PairSet
from anchorlens.datasets.predictions import Predictions
from anchorlens.errors import AnchorlensError

FOLDS = 5
MIN_OF_A_LABEL = 5
NEEDS_LABELS = f"at least {MIN_OF_A_LABEL} pairs labelled same and {MIN_OF_A_LABEL} labelled different"

_NO_HISTOGRAM = np.zeros(0)


@dataclass(frozen=True, eq=False)
class SideScores(SpaceScores):
    """One side of a comparison. For another system, `cosines` are its scores or verdicts, with NaN for none.

    With `held_out`, each pair is judged at its own threshold from there, and `threshold` is only their median.
    """

    measure: Literal["cosine", "score", "verdict"] = "cosine"
    held_out: np.ndarray | None = None

    @classmethod
    def of(cls, scores: SpaceScores) -> "SideScores":
        if isinstance(scores, SideScores):
            return scores
        return cls(scores.cosines, scores.threshold, scores.same, scores.different)

    @property
    def thresholds(self) -> np.ndarray:
        """For each pair."""
        if self.held_out is None:
            return np.full(len(self.cosines), self.threshold)
        return self.held_out

    @property
    def verdicts(self) -> np.ndarray:
        return self.cosines >= self.thresholds

    def at(self, threshold: float) -> "SideScores":
        return replace(self, threshold=threshold, held_out=None)


def can_validate(pairs: PairSet, values: np.ndarray | None = None) -> bool:
    """Given `values`, only the pairs that have one count."""
    labels = pairs.labels if values is None else pairs.labels[~np.isnan(values)]
    return pairs.kind == "binary" and min((labels == 1).sum(), (labels == 0).sum()) >= MIN_OF_A_LABEL


def with_held_out_thresholds(pairs: PairSet, scores: SpaceScores) -> SideScores:
    """Each labelled pair gets the threshold that the other folds fitted. Any other pair gets their median."""
    side = SideScores.of(scores)
    if not can_validate(pairs, side.cosines):
        raise AnchorlensError(f"Fitting a threshold needs {NEEDS_LABELS}.")
    fit: Callable[[np.ndarray, np.ndarray], float] = best_threshold if side.measure == "cosine" else _best_cut
    rows = np.flatnonzero(~np.isnan(pairs.labels) & ~np.isnan(side.cosines))
    folds = _assign_folds(pairs, rows)
    by_fold = np.empty(FOLDS)
    for fold in range(FOLDS):
        training = rows[folds != fold]
        by_fold[fold] = fit(side.cosines[training], pairs.same[training])
    median = float(np.median(by_fold))
    by_pair = np.full(len(pairs.pairs), median)
    by_pair[rows] = by_fold[folds]
    return replace(side, threshold=median, held_out=by_pair)


def _best_cut(scores: np.ndarray, same: np.ndarray) -> float:
    """As `best_threshold`, for scores on any scale. It lies halfway between two of them."""
    values = np.unique(scores)
    cuts = np.concatenate([values[:1], (values[:-1] + values[1:]) / 2, np.nextafter(values[-1:], np.inf)])
    same_below = np.searchsorted(np.sort(scores[same]), cuts)
    different_below = np.searchsorted(np.sort(scores[~same]), cuts)
    return float(cuts[np.argmax(different_below - same_below)])


def _assign_folds(pairs: PairSet, rows: np.ndarray) -> np.ndarray:
    """Keep a word's pairs together, if there are words enough. The rows' order plays no part."""
    groups = [pairs.pairs[row].word for row in rows]
    if len(set(groups)) < FOLDS:
        groups = [pairs.keys[row] for row in rows]
    if len(set(groups)) == 1:
        raise AnchorlensError("Every row is the same pair, so no threshold can be fitted.")
    names, group_of_row = np.unique(groups, return_inverse=True)
    shuffled = np.random.default_rng(0).permutation(len(names))
    return shuffled[group_of_row] % FOLDS


class Validated(NamedTuple):
    """The median of the folds' thresholds, and the accuracy on held-out pairs."""

    threshold: float
    accuracy: float


def cross_validated(pairs: PairSet, cosines: np.ndarray) -> Validated:
    side = with_held_out_thresholds(pairs, SpaceScores(cosines, np.nan, _NO_HISTOGRAM, _NO_HISTOGRAM))
    right = side.verdicts == pairs.same
    return Validated(side.threshold, float(right[~np.isnan(pairs.labels)].mean()))


def predicted_scores(pairs: PairSet, predictions: Predictions) -> SideScores:
    """Another system's scores have no threshold, so one is fitted by cross-validation."""
    if predictions.are_verdicts:
        return SideScores(predictions.values, 0.5, _NO_HISTOGRAM, _NO_HISTOGRAM, "verdict")
    side = SideScores(predictions.values, np.nan, _NO_HISTOGRAM, _NO_HISTOGRAM, "score")
    if pairs.kind == "graded":
        return side
    if not can_validate(pairs, predictions.values):
        raise AnchorlensError(
            f"“{predictions.name}” holds scores, and fitting a threshold for them needs {NEEDS_LABELS}. "
            "Label more pairs, or give verdicts."
        )
    return with_held_out_thresholds(pairs, side)


def threshold_pairs(pairs: PairSet) -> PairSet:
    """The labelled pairs, as the set that a bundle's own thresholds are fitted on. Their order plays no part."""
    labelled = [replace(pair, split="all") for pair in pairs.pairs if pair.label is not None]
    labelled.sort(key=lambda pair: (pair.key, pair.same))
    return PairSet(OWN_PAIRS, tuple(labelled), fit_split="all")


def fitted_the_bundle(pairs: PairSet, bundle: Bundle) -> bool:
    """Whether the bundle's thresholds were saved from these very pairs, which they would then flatter."""
    own = bundle.scores(OWN_PAIRS)
    return own is not None and can_validate(pairs) and own.digest == _threshold_digest(pairs)


@lru_cache(maxsize=4)
def _threshold_digest(pairs: PairSet) -> str:
    return threshold_pairs(pairs).digest
