"""A benchmark's score on all its bootstrap samples at once.

The study needs 1,000 samples of each of about 150 systems. A call to scipy or scikit-learn for each takes over half an
hour in all, so rank statistics sort once, and weight each row by how often a sample drew it.
"""

from functools import lru_cache

import numpy as np

from anchorlens.benchmarks.benchmark import Benchmark, word_samples
from anchorlens.bundle.scores import SpaceScores
from anchorlens.datasets.pairs import PairSet
from anchorlens.utils.statistics import auc, spearman


def resampled_scores(benchmark: Benchmark, pairs: PairSet, space: SpaceScores) -> np.ndarray:
    """The same numbers as `Benchmark.resampled`."""
    if benchmark.correlation is auc:
        return _auc(space.cosines, pairs.same, _draw_counts(pairs, benchmark.split))
    if benchmark.correlation is spearman:
        return _spearman(space.cosines, pairs.labels, _draw_counts(pairs, benchmark.split))
    return benchmark.resampled(pairs, space)


@lru_cache(maxsize=8)
def _draw_counts(pairs: PairSet, split: str | None) -> np.ndarray:
    """Samples by rows: how often each sample drew each row."""
    counts = [np.bincount(rows, minlength=len(pairs.pairs)) for rows in word_samples(pairs, split)]
    return np.array(counts, dtype=np.int32)


def _centred_ranks(values: np.ndarray, counts: np.ndarray) -> np.ndarray:
    """Samples by rows: each row's rank in each sample, less the sample's mean rank. Ties share their mean."""
    ordered = np.sort(values)
    drawn_so_far = np.pad(counts[:, np.argsort(values)].cumsum(1, dtype=np.int32), ((0, 0), (1, 0)))
    below = drawn_so_far[:, np.searchsorted(ordered, values, side="left")]
    above = drawn_so_far[:, -1:] - drawn_so_far[:, np.searchsorted(ordered, values, side="right")]
    return (below - above) / 2


def _auc(scores: np.ndarray, positive: np.ndarray, counts: np.ndarray) -> np.ndarray:
    """From the positive rows' rank sum, as in the Mann-Whitney test."""
    positive_counts = counts * positive
    positives = positive_counts.sum(1)
    negatives = counts.sum(1) - positives
    rank_sums = (positive_counts * _centred_ranks(scores, counts)).sum(1)
    return 0.5 + rank_sums / (positives * negatives)


def _spearman(first: np.ndarray, second: np.ndarray, counts: np.ndarray) -> np.ndarray:
    x = _centred_ranks(first, counts)
    y = _centred_ranks(second, counts)
    spreads = np.sqrt((counts * x * x).sum(1) * (counts * y * y).sum(1))
    return (counts * x * y).sum(1) / np.where(spreads > 0, spreads, 1)
