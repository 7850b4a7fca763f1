"""Where each pair's threshold comes from: the bundle, or the other pairs of its set, by cross-validation."""

from dataclasses import dataclass, replace
from functools import lru_cache
from typing import Literal, NamedTuple

import numpy as np

from anchorlens.benchmarks.scoring import best_threshold
from anchorlens.bundle.reading import OWN_PAIRS, Bundle
from anchorlens.bundle.scores import BIN_EDGES, SpaceScores
from anchorlens.datasets.pairs import PairSet
from anchorlens.datasets.predictions import Predictions
from anchorlens.errors import AnchorlensError
from anchorlens.utils.statistics import Bootstrap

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

    def fitting_rows(self, pairs: PairSet) -> np.ndarray:
        return np.flatnonzero(~np.isnan(pairs.labels) & ~np.isnan(self.cosines))

    def cuts(self, rows: np.ndarray) -> np.ndarray:
        """The thresholds that a fit on these rows tries. For another scale, they lie halfway between two quantiles."""
        if self.measure == "cosine":
            return BIN_EDGES
        shares = np.linspace(0, 1, len(BIN_EDGES))
        values = np.unique(np.quantile(self.cosines[rows], shares, method="lower"))
        return np.concatenate([values[:1], (values[:-1] + values[1:]) / 2, np.nextafter(values[-1:], np.inf)])

    def at(self, threshold: float) -> "SideScores":
        return replace(self, threshold=threshold, held_out=None)


def with_thresholds(pairs: PairSet, scores: SpaceScores, bundle: Bundle, key: str, fit: bool = False) -> SideScores:
    """The cosines of the bundle's space `key`, with the thresholds that judge them wherever they are shown.

    No pair that counts in a headline is judged at a threshold which it helped to fit.
    """
    side = SideScores.of(scores)
    if fit:
        return with_held_out_thresholds(pairs, side)
    if pairs.kind == "graded" or pairs.held_out_split:
        return side
    reference = bundle.reference_scores(key)
    if can_validate(pairs) and (pairs.fit_split or reference is None or _fitted_the_bundle(pairs, bundle)):
        return with_held_out_thresholds(pairs, side)
    return side.at(np.nan if reference is None else reference.threshold)


def can_validate(pairs: PairSet, values: np.ndarray | None = None) -> bool:
    """Given `values`, only the pairs that have one count."""
    labels = pairs.labels if values is None else pairs.labels[~np.isnan(values)]
    return pairs.kind == "binary" and min((labels == 1).sum(), (labels == 0).sum()) >= MIN_OF_A_LABEL


def with_held_out_thresholds(pairs: PairSet, scores: SpaceScores) -> SideScores:
    """Each labelled pair gets the threshold that the other folds fitted. Any other pair gets their median."""
    side = SideScores.of(scores)
    if not can_validate(pairs, side.cosines):
        raise AnchorlensError(f"Fitting a threshold needs {NEEDS_LABELS}.")
    rows = side.fitting_rows(pairs)
    folds = _assign_folds(pairs, rows)
    by_fold = np.empty(FOLDS)
    for fold in range(FOLDS):
        training = rows[folds != fold]
        by_fold[fold] = best_threshold(side.cosines[training], pairs.same[training], side.cuts(training))
    median = float(np.median(by_fold))
    by_pair = np.full(len(pairs.pairs), median)
    by_pair[rows] = by_fold[folds]
    return replace(side, threshold=median, held_out=by_pair)


def _assign_folds(pairs: PairSet, rows: np.ndarray) -> np.ndarray:
    """Keep a word's pairs together, if there are words enough. The rows' order plays no part."""
    units = pairs.bootstrap.unit_of_row[rows]
    if len(np.unique(units)) < FOLDS or np.ptp(units % FOLDS) == 0:
        units = Bootstrap([pairs.keys[row] for row in rows]).unit_of_row
    if not np.ptp(units):
        raise AnchorlensError("Every row is the same pair, so no threshold can be fitted.")
    return units % FOLDS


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


def _fitted_the_bundle(pairs: PairSet, bundle: Bundle) -> bool:
    """Whether any of these pairs helped to fit the bundle's thresholds, which would then flatter them."""
    own = bundle.scores(OWN_PAIRS)
    if own is None:
        return False
    return not own.pair_keys.isdisjoint(pairs.keys) if own.pair_keys else own.digest == _threshold_digest(pairs)


@lru_cache(maxsize=4)
def _threshold_digest(pairs: PairSet) -> str:
    return threshold_pairs(pairs).digest
