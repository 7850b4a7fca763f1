"""A system's score on some pairs, with the bootstrap samples that give it an interval and a paired test."""

from functools import partial

import numpy as np

from anchorlens.bundle.scores import Scores
from anchorlens.datasets.benchmarks import Benchmark, Metric
from anchorlens.datasets.pairs import PairSet
from anchorlens.evaluation.thresholds import FOLDS, candidate_thresholds, fitting_rows
from anchorlens.statistics import MIN_UNITS, Estimate, Resampled, resampled_auc, resampled_cosine, resampled_spearman


def measure(pairs: PairSet, scores: Scores, metric: Metric, rows: np.ndarray) -> Resampled:
    """The rows must all have a label and a cosine."""
    cosines = scores.cosines[rows]
    labels = pairs.labels[rows]
    match metric:
        case "accuracy":
            return _accuracy(pairs, scores, rows)
        case "spearman":
            return pairs.bootstrap.apply(partial(resampled_spearman, cosines, labels), rows)
        case "auc":
            return pairs.bootstrap.apply(partial(resampled_auc, cosines, pairs.same[rows]), rows)
        case "pearson":
            changes = partial(resampled_cosine, cosines[1::2] - cosines[::2], labels[1::2] - labels[::2])
            return pairs.bootstrap.apply(changes, rows[::2])


def score_estimate(score: Resampled, metric: Metric) -> Estimate:
    """A score's own interval stays in its range. A correlation is skewed near its ends, so it uses Fisher's z."""
    if metric == "accuracy":
        estimate = score.estimate()
        low, high = np.clip([estimate.low, estimate.high], 0, 1)
        return Estimate(score.value, float(low), float(high))
    lowest = 0 if metric == "auc" else -1
    half = (1 - lowest) / 2
    z = np.arctanh(np.clip((score.values - lowest) / half - 1, -0.9999, 0.9999))
    estimate = Resampled(z, score.units).estimate()
    low, high = lowest + half * (1 + np.tanh([estimate.low, estimate.high]))
    return Estimate(score.value, float(np.minimum(low, score.value)), float(np.maximum(high, score.value)))


def benchmark_score(benchmark: Benchmark, pairs: PairSet, scores: Scores) -> Resampled:
    return measure(pairs, scores, benchmark.metric, pairs.rows_in(benchmark.split))


def too_few_words(pairs: PairSet, rows: np.ndarray) -> str:
    """Why these rows get no interval or p-value."""
    words = len(np.unique(pairs.words[rows]))
    needed = f"An interval or a p-value needs pairs of at least {MIN_UNITS} different words, and these have {words:,}"
    if words < MIN_UNITS:
        return f"{needed}."
    return f"{needed}, so unevenly that they count as {int(pairs.bootstrap.effective_units(rows))}."


def _accuracy(pairs: PairSet, side: Scores, rows: np.ndarray) -> Resampled:
    accuracy = pairs.bootstrap.mean(side.verdicts == pairs.same, rows)
    if side.held_out is not None and accuracy.has_interval:
        with np.errstate(invalid="ignore"):  # a sample may draw none of a few rows
            accuracy.values[1:] = (_right_after_refitting(pairs, side, rows) / pairs.bootstrap.totals(rows))[1:]
    return Resampled(accuracy.values, accuracy.units, step=1 / len(rows))


def _right_after_refitting(pairs: PairSet, side: Scores, rows: np.ndarray) -> np.ndarray:
    """Each sample's right verdicts among the rows, once its own folds have fitted its own thresholds."""
    on_all = _right_by_fold(pairs, side, fitting_rows(pairs, side))
    best_cuts = (on_all.sum(axis=0) - on_all).argmax(axis=2, keepdims=True)
    return np.take_along_axis(_right_by_fold(pairs, side, rows), best_cuts, axis=2).sum(axis=(0, 2))


def _right_by_fold(pairs: PairSet, side: Scores, rows: np.ndarray) -> np.ndarray:
    """Folds by samples by thresholds: how many of the rows' verdicts are right."""
    bootstrap = pairs.bootstrap
    cuts = candidate_thresholds(side, fitting_rows(pairs, side))
    same = pairs.same[rows]
    # Every "same" pair is right at the lowest threshold. A pair changes sides at the first one above its cosine.
    changes = np.zeros((bootstrap.size, len(cuts) + 1))
    units = bootstrap.unit_of_row[rows]
    np.add.at(changes, (units, 0), same)
    np.add.at(changes, (units, np.searchsorted(cuts, side.cosines[rows], side="right")), np.where(same, -1, 1))
    right = changes.cumsum(axis=1)[:, :-1]
    return np.array([bootstrap.counts[:, fold::FOLDS] @ right[fold::FOLDS] for fold in range(FOLDS)])
