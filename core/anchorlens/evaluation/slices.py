"""Slices of a set of pairs, such as by frequency or by a column, and the net gain on each."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import lru_cache
from itertools import pairwise
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from anchorlens.bundle.reading import Anchors
from anchorlens.datasets.pairs import Pair, PairSet
from anchorlens.datasets.predictions import counts_rows
from anchorlens.datasets.wordnet import sense_count
from anchorlens.evaluation.flips import Flips
from anchorlens.io.source import printable
from anchorlens.io.spreadsheet import as_number
from anchorlens.statistics import SIGNIFICANT
from anchorlens.text.languages import ENGLISH, Language
from anchorlens.text.words import words_of

MAX_VALUES = 12  # of a column that the user wrote
MAX_VALUE_LENGTH = 200
NOT_GIVEN = "not given"

# Each band's name, and the highest value in it.
SENSE_BANDS = {"not listed": 0, "1": 1, "2 or 3": 3, "4 to 9": 9, "10 or more": np.inf}
LENGTH_BANDS = {"up to 6 words": 6, "7 to 12": 12, "13 to 30": 30, "over 30": np.inf}
SUBWORD_BANDS = {"1": 1, "2": 2, "3 or more": np.inf}
RANK_LIMITS = (1000, 3000)

Masks = dict[str, np.ndarray]  # for each slice's name, whether it holds each pair


class Facet(NamedTuple):
    """The names of its slices, and for each pair an index into them, or -1 if it is in none."""

    names: list[str]
    codes: np.ndarray


def slice_masks(pairs: PairSet, anchors: Anchors, subword_counts: np.ndarray, language: Language = ENGLISH) -> Masks:
    """Slices that hold all pairs or none are left out."""
    facets = built_in_facets(pairs, anchors, subword_counts, language)
    for name, facet in _column_facets(pairs).items():
        facets[f"{name} (your column)" if name in facets else name] = facet
    masks = {}
    for title, facet in facets.items():
        for code, name in enumerate(facet.names):
            masks[f"{title}: {name}"] = facet.codes == code
    return {name: mask for name, mask in masks.items() if mask.any() and not mask.all()}


def built_in_facets(
    pairs: PairSet, anchors: Anchors, subword_counts: np.ndarray, language: Language
) -> dict[str, Facet]:
    return _text_facets(pairs, anchors, language) | {"Subwords": _by_band(subword_counts, SUBWORD_BANDS)}


def wordnet_notice(language: Language) -> str | None:
    if language == ENGLISH:
        return None
    return (
        f"There are no slices by number of senses, because WordNet is English and this bundle is for {language.name}."
    )


@lru_cache(maxsize=8)
def _text_facets(pair_set: PairSet, anchors: Anchors, language: Language) -> dict[str, Facet]:
    pairs = pair_set.pairs
    facets = {
        "Split": _by_value([pair.split for pair in pairs]),
        "Part of speech": _by_value([pair.pos or NOT_GIVEN for pair in pairs]),
        "Frequency": _by_band([_frequency_rank(pair, anchors) for pair in pairs], _rank_bands(len(anchors.words))),
    }
    if language == ENGLISH:
        facets["WordNet senses"] = _by_band(_sense_counts(pairs), SENSE_BANDS)
    facets["Word form"] = _by_value([_word_form(pair, language) for pair in pairs])
    facets["Sentence length"] = _by_band([_mean_length(pair, language) for pair in pairs], LENGTH_BANDS)
    return facets


@lru_cache(maxsize=8)
def _column_facets(pairs: PairSet) -> Mapping[str, Facet]:
    return {name: _by_column(cells) for name, cells in pairs.columns.items()}


def _by_column(cells: Sequence[str]) -> Facet:
    """Many different numbers are cut into quarters. A value that only one pair has, such as an id, is no slice."""
    values = [" ".join(printable(cell[:MAX_VALUE_LENGTH]).split()) for cell in cells]
    distinct = set(values) - {""}
    are_numbers = all(as_number(value) is not None for value in distinct)
    if are_numbers and len(distinct) > MAX_VALUES and not counts_rows(values):
        return _by_quarter(np.array([as_number(value) for value in values], dtype=float))
    spellings = {"": NOT_GIVEN}
    return _by_value([spellings.setdefault(value.casefold(), value) for value in values], min_pairs=2)


def _by_quarter(numbers: np.ndarray) -> Facet:
    given = ~np.isnan(numbers)
    limits = np.unique(np.quantile(numbers[given], [0.25, 0.5, 0.75, 1], method="lower"))
    codes = np.searchsorted(limits, numbers)  # NaN comes after every limit
    names = [f"{numbers[codes == code].min():g} to {limit:g}" for code, limit in enumerate(limits)]
    return Facet([*names, NOT_GIVEN], codes)


def _by_value(values: Sequence[str], min_pairs: int = 1) -> Facet:
    """A slice for each of the commonest values."""
    counts = Counter(values)
    commonest = sorted(counts, key=lambda value: (-counts[value], value))[:MAX_VALUES]
    names = [value for value in commonest if counts[value] >= min_pairs]
    codes = {name: code for code, name in enumerate(names)}
    return Facet(names, np.array([codes.get(value, -1) for value in values], dtype=np.int8))


def _by_band(values: ArrayLike, bands: dict[str, float]) -> Facet:
    return Facet(list(bands), np.searchsorted(list(bands.values()), np.asarray(values)))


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


def _word_form(pair: Pair, language: Language) -> str:
    return "same" if language.lower(pair.first.word) == language.lower(pair.second.word) else "different"


def _mean_length(pair: Pair, language: Language) -> float:
    texts = (pair.first.text, pair.second.text)
    if language.is_unspaced:
        return sum(len(words_of(text, language)) for text in texts) / 2
    return sum(len(text.split()) for text in texts) / 2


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
