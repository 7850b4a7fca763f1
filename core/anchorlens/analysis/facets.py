"""Ways to divide a set of pairs into slices, such as by frequency or by part of speech."""

from collections.abc import Sequence
from functools import lru_cache
from itertools import pairwise

import numpy as np
from numpy.typing import ArrayLike

from anchorlens.bundle.reading import Anchors
from anchorlens.datasets.pairs import Pair, PairSet
from anchorlens.datasets.wordnet import sense_count

MAX_VALUES = 12  # of a column that the user wrote

# Each band's name, and the highest value in it.
SENSE_BANDS = {"not listed": 0, "1": 1, "2 or 3": 3, "4 to 9": 9, "10 or more": np.inf}
LENGTH_BANDS = {"up to 6 words": 6, "7 to 12": 12, "13 to 30": 30, "over 30": np.inf}
SUBWORD_BANDS = {"1": 1, "2": 2, "3 or more": np.inf}
RANK_LIMITS = (1000, 3000)

Masks = dict[str, np.ndarray]  # for each slice's name, whether it holds each pair


def slice_masks(pairs: PairSet, anchors: Anchors, subword_counts: np.ndarray) -> Masks:
    """Slices that hold all pairs or none are left out."""
    masks = _text_masks(pairs, anchors) | _by_band("Subwords", subword_counts, SUBWORD_BANDS)
    return {name: mask for name, mask in masks.items() if mask.any() and not mask.all()}


@lru_cache(maxsize=8)
def _text_masks(pair_set: PairSet, anchors: Anchors) -> Masks:
    pairs = pair_set.pairs
    masks = _by_value("Split", [pair.split for pair in pairs])
    masks |= _by_value("Part of speech", [pair.pos or "not given" for pair in pairs])
    masks |= _by_band("Frequency", [_frequency_rank(pair, anchors) for pair in pairs], _rank_bands(len(anchors.words)))
    masks |= _by_band("WordNet senses", _sense_counts(pairs), SENSE_BANDS)
    masks |= _by_value("Word form", [_word_form(pair) for pair in pairs])
    masks |= _by_band("Sentence length", [_mean_length(pair) for pair in pairs], LENGTH_BANDS)
    return masks


def _by_value(facet: str, values: Sequence[str]) -> Masks:
    """A slice for each of the commonest values."""
    names, codes, counts = np.unique(values, return_inverse=True, return_counts=True)
    commonest = np.argsort(-counts, kind="stable")[:MAX_VALUES]
    return {f"{facet}: {names[code]}": codes == code for code in commonest}


def _by_band(facet: str, values: ArrayLike, bands: dict[str, float]) -> Masks:
    codes = np.searchsorted(list(bands.values()), np.asarray(values))
    return {f"{facet}: {name}": codes == code for code, name in enumerate(bands)}


def _rank_bands(anchor_count: int) -> dict[str, float]:
    limits = [limit for limit in RANK_LIMITS if limit < anchor_count]
    bands: dict[str, float] = {}
    for low, high in pairwise([0, *limits, anchor_count]):
        bands[f"rank {low + 1:,} to {high:,}"] = high
    bands["rarer"] = np.inf
    return bands


def _frequency_rank(pair: Pair, anchors: Anchors) -> int:
    """Of the rarer lemma, from 1. A word without an anchor comes after them all."""
    return 1 + max(anchors.rows.get(lemma, len(anchors.words)) for lemma in pair.lemmas)


def _sense_counts(pairs: Sequence[Pair]) -> list[int]:
    entries = [(pair.word, pair.pos) for pair in pairs]
    counts = {(word, pos): sense_count(word, pos) for word, pos in set(entries)}
    return [counts[entry] for entry in entries]


def _word_form(pair: Pair) -> str:
    return "same" if pair.first.word.casefold() == pair.second.word.casefold() else "different"


def _mean_length(pair: Pair) -> float:
    return (len(pair.first.text.split()) + len(pair.second.text.split())) / 2
