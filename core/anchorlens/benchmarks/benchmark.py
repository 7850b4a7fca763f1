"""A benchmark: a dataset, a score, and the uncertainty of a difference in that score."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from anchorlens.bundle.scores import SpaceScores
from anchorlens.datasets.downloads import PairDataset
from anchorlens.datasets.pairs import PairSet
from anchorlens.utils.statistics import auc, bootstrap_by_word, interval, resampled_auc, resampled_spearman, spearman
from anchorlens.utils.vectors import paired_cosines


@dataclass(frozen=True)
class Benchmark:
    """With no `correlation`, the score is accuracy at the space's threshold. With no `split`, all pairs count."""

    title: str
    dataset: PairDataset
    split: str | None = None
    correlation: Callable[[np.ndarray, np.ndarray], float] | None = None

    def score(self, pairs: PairSet, space: SpaceScores, rows: np.ndarray | None = None) -> float:
        if rows is None:
            rows = pairs.rows_in(self.split)
        if self.correlation:
            return self.correlation(space.cosines[rows], pairs.labels[rows])
        verdicts = space.cosines[rows] >= space.threshold
        return float(np.mean(verdicts == pairs.same[rows]))

    def resampled(self, pairs: PairSet, space: SpaceScores) -> np.ndarray:
        """The score on each bootstrap sample. All systems get the same samples, and thresholds stay as fitted."""
        if self.correlation is spearman:
            return resampled_spearman(space.cosines, pairs.labels, _draw_counts(pairs, self.split))
        if self.correlation is auc:
            return resampled_auc(space.cosines, pairs.same, _draw_counts(pairs, self.split))
        return np.array([self.score(pairs, space, rows) for rows in word_samples(pairs, self.split)])

    def gain_interval(self, pairs: PairSet, old: SpaceScores, new: SpaceScores) -> tuple[float, float]:
        """A paired 95% bootstrap interval for the new score less the old."""
        return interval(self.resampled(pairs, new) - self.resampled(pairs, old))


@lru_cache(maxsize=8)
def word_samples(pairs: PairSet, split: str | None = None) -> list[np.ndarray]:
    """Bootstrap samples of a split's rows, drawn by word."""
    rows = pairs.rows_in(split).astype(np.int32)
    return [rows[sample] for sample in bootstrap_by_word(pairs.word_ids[rows].tolist())]


@lru_cache(maxsize=8)
def _draw_counts(pairs: PairSet, split: str | None) -> np.ndarray:
    """Samples by rows: how often each sample drew each row."""
    counts = [np.bincount(rows, minlength=len(pairs.pairs)) for rows in word_samples(pairs, split)]
    return np.array(counts, dtype=np.int32)


def change_correlation(cosines: np.ndarray, ratings: np.ndarray) -> float:
    """Uncentred Pearson between the changes in cosine and in rating from each first context to its second."""
    return float(paired_cosines(cosines[1::2] - cosines[::2], ratings[1::2] - ratings[::2]))
