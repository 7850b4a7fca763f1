"""Correlations, the bootstrap and the permutation test. scipy is slow to import, so it waits for use.

Rows that share a *unit*, such as the pairs of one word or the usages of one document, are alike. So both methods draw
whole units, and give no interval or p-value where there are too few.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np
from msgspec import Struct
from numpy.typing import ArrayLike

SIGNIFICANT = 0.05
RESAMPLES = 1000
SHUFFLES = 1999
MIN_UNITS = 10
MAX_UNITS = 2000  # more are dealt into so many groups, which are just as independent and quicker to draw
BATCH_CELLS = 2_000_000  # samples by rows, so that memory does not grow with both


class Estimate(Struct, frozen=True, array_like=True):
    """A value with its 95% interval, whose ends are NaN where there are too few units."""

    value: float
    low: float = np.nan
    high: float = np.nan


@dataclass(frozen=True, eq=False)
class Resampled:
    """A statistic's value, and then its value on each bootstrap sample. The difference of two is paired.

    `units` counts the units as if they were of one size, so one that holds most rows makes it small. `step` is what
    one more wrong verdict would change. It adds to the error, so that a run of equal verdicts does not look certain.
    """

    values: np.ndarray
    units: float
    step: float = 0.0

    def __sub__(self, other: "Resampled") -> "Resampled":
        return Resampled(self.values - other.values, min(self.units, other.units), max(self.step, other.step))

    @classmethod
    def mean_of(cls, parts: Sequence["Resampled"]) -> "Resampled":
        values = np.mean([part.values for part in parts], axis=0)
        return cls(values, min(part.units for part in parts), max(part.step for part in parts) / len(parts))

    @property
    def value(self) -> float:
        return float(self.values[0])

    @property
    def has_interval(self) -> bool:
        return self.units >= MIN_UNITS

    @property
    def p_value(self) -> float:
        """Two-sided, against 0. It is under 0.05 just when the interval leaves out 0."""
        from scipy.special import stdtr

        if not self.has_interval:
            return np.nan
        return float(2 * stdtr(self.units - 1, -abs(self.value) / max(self._error(), 1e-12)))

    def estimate(self) -> Estimate:
        """Student's t times the bootstrap's standard error. Percentiles would be too narrow for a few dozen units."""
        from scipy.special import stdtrit

        if not self.has_interval:
            return Estimate(self.value, np.nan, np.nan)
        reach = float(stdtrit(self.units - 1, 1 - SIGNIFICANT / 2)) * self._error()
        return Estimate(self.value, self.value - reach, self.value + reach)

    def _error(self) -> float:
        variance = np.nanvar(self.values[1:]) * self.units / (self.units - 1)
        return float(np.sqrt(variance + self.step**2))


class Bootstrap:
    """Draws units with replacement, given each row's unit. The order of the rows plays no part.

    `counts` is samples by units: how often each was drawn. Its first sample is the data as it is.
    """

    def __init__(self, units: ArrayLike, seed: int = 0) -> None:
        rng = np.random.default_rng(seed)
        names, numbers = np.unique(units, return_inverse=True)
        self.unit_of_row = rng.permutation(len(names))[numbers] % MAX_UNITS
        self.size = min(len(names), MAX_UNITS)
        self.counts = np.ones((1 + RESAMPLES, self.size))
        for sample in self.counts[1:]:
            sample[:] = np.bincount(rng.integers(self.size, size=self.size), minlength=self.size)

    def effective_units(self, rows: np.ndarray) -> float:
        """Kish's effective number of units among these rows."""
        sizes = np.bincount(self.unit_of_row[rows])
        return len(rows) ** 2 / max(int(sizes @ sizes), 1)

    def totals(self, rows: np.ndarray, values: np.ndarray | None = None) -> np.ndarray:
        """In each sample, the sum of these rows' values, or the number of these rows."""
        return self.counts @ np.bincount(self.unit_of_row[rows], values, self.size)

    def mean(self, values: np.ndarray, rows: np.ndarray | None = None) -> Resampled:
        """`values` has an entry for every row, and `rows` chooses some."""
        rows = np.arange(len(values)) if rows is None else rows
        with np.errstate(invalid="ignore"):  # a sample may draw none of a few rows
            return Resampled(self.totals(rows, values[rows]) / self.totals(rows), self.effective_units(rows))

    def apply(self, statistic: Callable[[np.ndarray], np.ndarray], rows: np.ndarray | None = None) -> Resampled:
        """`statistic` takes samples by rows, of how often each was drawn, and gives a value for each sample."""
        rows = np.arange(len(self.unit_of_row)) if rows is None else rows
        batches = np.array_split(self.counts, min(1 + RESAMPLES * len(rows) // BATCH_CELLS, RESAMPLES))
        with np.errstate(invalid="ignore"):
            values = [statistic(batch[:, self.unit_of_row[rows]]) for batch in batches]
        return Resampled(np.concatenate(values), self.effective_units(rows))


def regroupings(first_units: int, second_units: int) -> np.ndarray:
    """For a permutation test, rows with a 1 for each unit of the first group. The first row is the true grouping."""
    in_first = np.repeat([1.0, 0.0], [first_units, second_units])
    shuffled = np.random.default_rng(0).permuted(np.tile(in_first, (SHUFFLES, 1)), axis=1)
    return np.vstack([in_first, shuffled])


def permutation_p_values(statistics: np.ndarray) -> np.ndarray:
    """From a row for each test, with its statistic under each regrouping. They allow for the number of tests.

    Each is set against the largest of the weaker tests under each regrouping (Westfall and Young's step-down method),
    so a long list needs no more regroupings than one test does.
    """
    spreads = np.maximum(statistics.std(axis=1, keepdims=True), 1e-9)
    standardised = (statistics - statistics.mean(axis=1, keepdims=True)) / spreads
    weakest_first = np.argsort(standardised[:, 0])
    largest = np.maximum.accumulate(standardised[weakest_first])
    shares = (largest >= largest[:, :1] - 1e-6).mean(axis=1)
    p_values = np.empty(len(statistics))
    p_values[weakest_first[::-1]] = np.maximum.accumulate(shares[::-1])
    return p_values


def ranks(values: np.ndarray) -> np.ndarray:
    """Ranks from 1, with ties sharing their mean."""
    from scipy.stats import rankdata

    return rankdata(values)


def spearman(first: np.ndarray, second: np.ndarray) -> float:
    """It is 0 where one side never varies."""
    return float(resampled_spearman(first, second, np.ones((1, len(first))))[0])


def auc(scores: np.ndarray, positive: np.ndarray) -> float:
    """The chance that a positive case scores higher than a negative one. It needs no threshold."""
    return float(resampled_auc(scores, positive, np.ones((1, len(scores))))[0])


def resampled_spearman(first: np.ndarray, second: np.ndarray, counts: np.ndarray) -> np.ndarray:
    """`counts` is samples by rows. This sorts once, where a call to scipy for each sample would take seconds."""
    return resampled_cosine(_centred_ranks(first, counts), _centred_ranks(second, counts), counts)


def resampled_cosine(first: np.ndarray, second: np.ndarray, counts: np.ndarray) -> np.ndarray:
    """Pearson's correlation without centring, likewise."""
    spreads = np.sqrt((counts * first * first).sum(1) * (counts * second * second).sum(1))
    return (counts * first * second).sum(1) / np.where(spreads > 0, spreads, 1)


def resampled_auc(scores: np.ndarray, positive: np.ndarray, counts: np.ndarray) -> np.ndarray:
    """It follows from the positive rows' rank sum (Mann-Whitney)."""
    positive_counts = counts * positive
    positives = positive_counts.sum(1)
    negatives = counts.sum(1) - positives
    rank_sums = (positive_counts * _centred_ranks(scores, counts)).sum(1)
    return 0.5 + rank_sums / (positives * negatives)


def _centred_ranks(values: np.ndarray, counts: np.ndarray) -> np.ndarray:
    """Samples by rows: each row's rank in each sample, less the sample's mean rank. Ties share their mean."""
    ordered = np.sort(values)
    drawn_so_far = np.pad(counts[:, np.argsort(values)].cumsum(1), ((0, 0), (1, 0)))
    below = drawn_so_far[:, np.searchsorted(ordered, values, side="left")]
    above = drawn_so_far[:, -1:] - drawn_so_far[:, np.searchsorted(ordered, values, side="right")]
    return (below - above) / 2


def as_good_as_best(scores: Sequence[Resampled]) -> np.ndarray:
    """For each score, whether no other is clearly higher. It allows for the number of scores, as Tukey's test does.

    Each paired difference is set against the largest of all differences in a sample, in standard errors.
    """
    from scipy.special import ndtr, stdtrit

    units = min(score.units for score in scores)
    if units < MIN_UNITS:
        return np.ones(len(scores), dtype=bool)
    values = np.array([score.values for score in scores])
    step = max(score.step for score in scores)
    behind = np.empty(len(scores))
    largest = np.zeros(RESAMPLES)
    for index, own in enumerate(values):
        leads = values - own
        spreads = np.sqrt(np.nanvar(leads[:, 1:], axis=1, keepdims=True)) + 1e-12
        largest = np.fmax(largest, np.fmax.reduce((leads[:, 1:] - leads[:, :1]) / spreads))
        behind[index] = (leads[:, :1] / np.sqrt(spreads**2 * units / (units - 1) + step**2)).max()
    return behind <= stdtrit(units - 1, ndtr(np.quantile(largest, 1 - SIGNIFICANT))) + 1e-9
