"""Where a change helps: the net gain on each slice of the pairs, and how sure that is."""

from collections.abc import Mapping
from dataclasses import dataclass, replace

import numpy as np

from anchorlens.analysis.flips import Flips
from anchorlens.utils.statistics import SIGNIFICANT


@dataclass(frozen=True)
class SliceGain:
    """`gain`, `low` and `high` are in points. It is `significant` only after correcting for the number of slices."""

    name: str
    pairs: int
    words: int
    gain: float
    low: float
    high: float
    p_value: float
    significant: bool = False

    @property
    def has_interval(self) -> bool:
        return not np.isnan(self.p_value)


def _slice_gain(name: str, labelled: Flips) -> SliceGain:
    gain = labelled.gain()
    estimate = gain.estimate()
    words = len(np.unique(labelled.pairs.words[labelled.rows]))
    return SliceGain(name, len(labelled), words, gain.value, estimate.low, estimate.high, gain.p_value)


def ranked_slices(flips: Flips, masks: Mapping[str, np.ndarray]) -> list[SliceGain]:
    """Surest first, so that a large gain on a few pairs does not lead. Holm's method says which are significant."""
    results = []
    for name, mask in masks.items():
        in_slice = flips.where(mask)
        if in_slice.labelled() and len(in_slice) < len(flips):
            results.append(_slice_gain(name, in_slice.labelled()))
    results.sort(key=lambda result: (result.p_value if result.has_interval else np.inf, -result.pairs))

    tested = sum(result.has_interval for result in results)
    for rank in range(tested):
        if results[rank].p_value > SIGNIFICANT / (tested - rank):
            break
        results[rank] = replace(results[rank], significant=True)
    return results
