"""Correlations, tests and intervals. scipy and scikit-learn take a second to import, so each is imported when used."""

from collections import defaultdict
from collections.abc import Hashable, Iterable

import numpy as np

RESAMPLES = 1000


def ranks(values: np.ndarray) -> np.ndarray:
    """Ranks from 1, with ties sharing their mean."""
    from scipy.stats import rankdata

    return rankdata(values)


def spearman(first: np.ndarray, second: np.ndarray) -> float:
    """It is 0 where one side never varies."""
    from scipy.stats import spearmanrho

    if np.ptp(first) == 0 or np.ptp(second) == 0:
        return 0.0
    return float(spearmanrho(first, second).statistic)


def auc(scores: np.ndarray, positive: np.ndarray) -> float:
    """The chance that a positive case scores higher than a negative one. It needs no threshold."""
    from sklearn.metrics import roc_auc_score

    return float(roc_auc_score(positive, scores))


def mcnemar(fixed: int, broken: int) -> float:
    """The exact two-sided p-value of a split this uneven, if each flip were as likely to fix as to break."""
    from scipy.stats import binomtest

    if fixed + broken == 0:
        return 1.0
    return float(binomtest(fixed, fixed + broken).pvalue)


def bootstrap_by_word(words: Iterable[Hashable], seed: int = 0) -> list[np.ndarray]:
    """Bootstrap samples of row numbers, given each row's word.

    Rows of one word are not independent, so words are drawn, each with all its rows.
    """
    rows_by_word = defaultdict(list)
    for row, word in enumerate(words):
        rows_by_word[word].append(row)
    groups = [np.array(rows, dtype=np.int32) for rows in rows_by_word.values()]
    draws = np.random.default_rng(seed).integers(len(groups), size=(RESAMPLES, len(groups)))
    samples = []
    for drawn in draws.tolist():
        samples.append(np.concatenate([groups[group] for group in drawn]))
    return samples


def interval(resampled: np.ndarray) -> tuple[float, float]:
    """The 95% percentile interval of a statistic's bootstrap values."""
    low, high = np.percentile(resampled, [2.5, 97.5])
    return float(low), float(high)


def resampled_spearman(first: np.ndarray, second: np.ndarray, counts: np.ndarray) -> np.ndarray:
    """`spearman` on every bootstrap sample. `counts` is samples by rows: how often each sample drew each row.

    This sorts once, where a call to scipy for each sample would take seconds a system.
    """
    x = _centred_ranks(first, counts)
    y = _centred_ranks(second, counts)
    spreads = np.sqrt((counts * x * x).sum(1) * (counts * y * y).sum(1))
    return (counts * x * y).sum(1) / np.where(spreads > 0, spreads, 1)


def resampled_auc(scores: np.ndarray, positive: np.ndarray, counts: np.ndarray) -> np.ndarray:
    """`auc` on every bootstrap sample, likewise. It follows from the positive rows' rank sum (Mann-Whitney)."""
    positive_counts = counts * positive
    positives = positive_counts.sum(1)
    negatives = counts.sum(1) - positives
    rank_sums = (positive_counts * _centred_ranks(scores, counts)).sum(1)
    return 0.5 + rank_sums / (positives * negatives)


def _centred_ranks(values: np.ndarray, counts: np.ndarray) -> np.ndarray:
    """Samples by rows: each row's rank in each sample, less the sample's mean rank. Ties share their mean."""
    ordered = np.sort(values)
    drawn_so_far = np.pad(counts[:, np.argsort(values)].cumsum(1, dtype=np.int32), ((0, 0), (1, 0)))
    below = drawn_so_far[:, np.searchsorted(ordered, values, side="left")]
    above = drawn_so_far[:, -1:] - drawn_so_far[:, np.searchsorted(ordered, values, side="right")]
    return (below - above) / 2
