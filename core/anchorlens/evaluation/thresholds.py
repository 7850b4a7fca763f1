"""Where each pair's threshold comes from: the bundle, or the other pairs of its set, by cross-validation."""

from dataclasses import replace
from functools import lru_cache

import numpy as np

from anchorlens.bundle.reading import OWN_PAIRS, Bundle
from anchorlens.bundle.scores import BIN_EDGES, Scores
from anchorlens.datasets.pairs import PairSet
from anchorlens.datasets.predictions import Predictions
from anchorlens.errors import AnchorlensError
from anchorlens.statistics import Bootstrap

FOLDS = 5
MIN_OF_A_LABEL = 5
NEEDS_LABELS = f"at least {MIN_OF_A_LABEL} pairs labelled same and {MIN_OF_A_LABEL} labelled different"


def with_thresholds(pairs: PairSet, scores: Scores, bundle: Bundle, key: str, fit: bool = False) -> Scores:
    """The cosines of the bundle's space `key`, with the thresholds that judge them wherever they are shown.

    No pair that counts in a headline is judged at a threshold which it helped to fit.
    """
    if fit:
        return with_held_out_thresholds(pairs, scores)
    if pairs.kind == "graded" or pairs.held_out_split:
        return scores
    reference = bundle.reference_scores(key)
    if can_validate(pairs) and (pairs.fit_split or reference is None or _fitted_the_bundle(pairs, bundle)):
        return with_held_out_thresholds(pairs, scores)
    return scores.at(np.nan if reference is None else reference.threshold)


def fitting_rows(pairs: PairSet, scores: Scores) -> np.ndarray:
    return np.flatnonzero(~np.isnan(pairs.labels) & ~np.isnan(scores.cosines))


def candidate_thresholds(scores: Scores, rows: np.ndarray) -> np.ndarray:
    """Those that a fit on these rows tries. For another scale than cosines, they lie halfway between two quantiles."""
    if scores.measure == "cosine":
        return BIN_EDGES
    shares = np.linspace(0, 1, len(BIN_EDGES))
    values = np.unique(np.quantile(scores.cosines[rows], shares, method="lower"))
    return np.concatenate([values[:1], (values[:-1] + values[1:]) / 2, np.nextafter(values[-1:], np.inf)])


def can_validate(pairs: PairSet, values: np.ndarray | None = None) -> bool:
    """Given `values`, only the pairs that have one count."""
    labels = pairs.labels if values is None else pairs.labels[~np.isnan(values)]
    return pairs.kind == "binary" and min((labels == 1).sum(), (labels == 0).sum()) >= MIN_OF_A_LABEL


def with_held_out_thresholds(pairs: PairSet, side: Scores) -> Scores:
    """Each labelled pair gets the threshold that the other folds fitted. Any other pair gets their median."""
    if not can_validate(pairs, side.cosines):
        raise AnchorlensError(f"Fitting a threshold needs {NEEDS_LABELS}.")
    rows = fitting_rows(pairs, side)
    folds = assign_folds(pairs, rows)
    by_fold = np.empty(FOLDS)
    for fold in range(FOLDS):
        training = rows[folds != fold]
        cuts = candidate_thresholds(side, training)
        by_fold[fold] = best_threshold(side.cosines[training], pairs.same[training], cuts)
    median = float(np.median(by_fold))
    by_pair = np.full(len(pairs.pairs), median)
    by_pair[rows] = by_fold[folds]
    return replace(side, threshold=median, held_out=by_pair)


def assign_folds(pairs: PairSet, rows: np.ndarray) -> np.ndarray:
    """Keep a word's pairs together, if there are words enough. The rows' order plays no part."""
    units = pairs.bootstrap.unit_of_row[rows]
    if len(np.unique(units)) < FOLDS or np.ptp(units % FOLDS) == 0:
        units = Bootstrap([pairs.keys[row] for row in rows]).unit_of_row
    if not np.ptp(units):
        raise AnchorlensError("Every row is the same pair, so no threshold can be fitted.")
    return units % FOLDS


def predicted_scores(pairs: PairSet, predictions: Predictions) -> Scores:
    """Another system's scores have no threshold, so one is fitted by cross-validation."""
    if predictions.are_verdicts:
        return Scores(predictions.values, 0.5, measure="verdict")
    side = Scores(predictions.values, measure="score")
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


def best_threshold(cosines: np.ndarray, same: np.ndarray, cuts: np.ndarray = BIN_EDGES) -> float:
    """The lowest of the most accurate thresholds among `cuts`. A cosine that reaches it means "same"."""
    same_below = np.searchsorted(np.sort(cosines[same]), cuts)
    different_below = np.searchsorted(np.sort(cosines[~same]), cuts)
    return float(cuts[np.argmax(different_below - same_below)])


def fit_threshold(pairs: PairSet, cosines: np.ndarray) -> Scores:
    """Cosines as they are stored, with a threshold where the pairs have a split to fit one on."""
    cosines = cosines.astype(np.float32).astype(np.float64)
    if pairs.fit_split is None:
        return Scores(cosines)
    rows = pairs.rows_in(pairs.fit_split)
    fitted = cosines[rows]
    same = pairs.same[rows]
    same_counts, _ = np.histogram(fitted[same], BIN_EDGES)
    different_counts, _ = np.histogram(fitted[~same], BIN_EDGES)
    return Scores(cosines, best_threshold(fitted, same), same_counts, different_counts)
