"""Where a change helps: the net gain on each slice of the pairs, and how sure that is."""

from collections.abc import Mapping
from dataclasses import dataclass, replace

import numpy as np

from anchorlens.analysis.flips import Flips

MIN_WORDS = 10  # for an interval
SIGNIFICANCE_LEVEL = 0.05


@dataclass(frozen=True)
class SliceGain:
    """`gain`, `low` and `high` are in points. It is `significant` only after correcting for the number of slices."""

    name: str
    pairs: int
    words: int
    gain: float
    low: float = np.nan
    high: float = np.nan
    p_value: float = 1.0
    significant: bool = False

    @property
    def has_interval(self) -> bool:
        return self.words >= MIN_WORDS


def mean_gain(flips: Flips, name: str = "") -> SliceGain:
    """The mean gain over the labelled pairs, with a 95% t interval whose error is clustered by word."""
    from scipy import stats

    rows = flips.labelled().rows
    if not len(rows):
        return SliceGain(name, pairs=0, words=0, gain=np.nan)
    gains = flips.changes.gains[rows]
    words, word_of_pair = np.unique(flips.pairs.word_ids[rows], return_inverse=True)
    result = SliceGain(name, len(rows), len(words), float(gains.mean()))
    if not result.has_interval:
        return result

    error = _clustered_error(gains, word_of_pair, flips.changes.graded)
    degrees_of_freedom = len(words) - 1
    half_width = stats.t.ppf(0.975, degrees_of_freedom) * error
    p_value = 2 * stats.t.sf(abs(result.gain) / error, degrees_of_freedom)
    return replace(result, low=result.gain - half_width, high=result.gain + half_width, p_value=float(p_value))


def _clustered_error(gains: np.ndarray, word_of_pair: np.ndarray, graded: bool) -> float:
    """The standard error of the mean gain, where the pairs of one word are not independent."""
    residual_by_word = np.bincount(word_of_pair, weights=gains - gains.mean())
    word_count = len(residual_by_word)
    sum_of_squares = np.square(residual_by_word).sum() * word_count / (word_count - 1)
    if not graded:
        sum_of_squares += 100**2  # as of one more flip, so that a slice with few or none does not look certain
    return max(np.sqrt(sum_of_squares) / len(gains), 1e-12)


def ranked_slices(flips: Flips, masks: Mapping[str, np.ndarray]) -> list[SliceGain]:
    """Surest first, so that a large gain on a few pairs does not lead. Holm's method says which are significant."""
    results = []
    for name, mask in masks.items():
        in_slice = flips.where(mask)
        if in_slice.labelled() and len(in_slice) < len(flips):
            results.append(mean_gain(in_slice, name))
    results.sort(key=lambda result: (result.p_value, -result.pairs))

    tested = sum(result.has_interval for result in results)
    for rank in range(tested):
        if results[rank].p_value > SIGNIFICANCE_LEVEL / (tested - rank):
            break
        results[rank] = replace(results[rank], significant=True)
    return results
