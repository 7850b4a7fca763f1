"""Where a change helps: slices of the pairs, each with its net gain and how sure that is."""

from bisect import bisect_left
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import lru_cache

import numpy as np

from anchorlens.analysis.flips import Flips
from anchorlens.bundle.reading import Anchors
from anchorlens.datasets.pairs import PairSet
from anchorlens.datasets.wordnet import sense_count

FEWEST_WORDS = 10
MOST_VALUES = 12  # of a column that the user wrote


@dataclass(frozen=True)
class Slice:
    """`gain`, `low` and `high` are in points. A slice `stands_out` if it is sure even among so many."""

    name: str
    pairs: int
    words: int
    gain: float
    low: float = np.nan
    high: float = np.nan
    chance: float = 1.0
    stands_out: bool = False


def _bands(facet: str, values: Sequence[float], tops: Sequence[float], names: Sequence[str]) -> dict[str, np.ndarray]:
    bands = np.array([bisect_left(tops, value) for value in values])
    return {f"{facet}: {name}": bands == band for band, name in enumerate(names)}


def _values(facet: str, values: Sequence[str]) -> dict[str, np.ndarray]:
    names, places, counts = np.unique(values, return_inverse=True, return_counts=True)
    return {f"{facet}: {names[i]}": places == i for i in np.argsort(-counts, kind="stable")[:MOST_VALUES]}


@lru_cache(maxsize=8)
def _own_members(pairs: PairSet, anchors: Anchors) -> dict[str, np.ndarray]:
    rows, kept = pairs.pairs, len(anchors.words)
    tops = [top for top in (1000, 3000) if top < kept] + [kept]
    spans = [f"rank {low + 1:,} to {top:,}" for low, top in zip([0, *tops], tops, strict=False)]
    rank = [max(anchors.rows.get(lemma, kept) for lemma in p.lemmas) + 1 for p in rows]
    counts = {key: sense_count(*key) for key in {(p.word, p.pos) for p in rows}}
    senses = [counts[p.word, p.pos] for p in rows]
    length = [(len(p.first.text.split()) + len(p.second.text.split())) / 2 for p in rows]
    forms = ["same" if p.first.word.casefold() == p.second.word.casefold() else "different" for p in rows]
    return (
        _values("Split", [p.split for p in rows])
        | _values("Part of speech", [p.pos or "not given" for p in rows])
        | _bands("Frequency", rank, tops, [*spans, "rarer"])
        | _bands("WordNet senses", senses, (0, 1, 3, 9), ("not listed", "1", "2 or 3", "4 to 9", "10 or more"))
        | _values("Word form", forms)
        | _bands("Sentence length", length, (6, 12, 30), ("up to 6 words", "7 to 12", "13 to 30", "over 30"))
    )


def members(pairs: PairSet, anchors: Anchors, pieces: np.ndarray) -> dict[str, np.ndarray]:
    """Which pairs each slice holds. Slices that hold all or none are left out."""
    subwords = {f"Subwords: {name}": np.minimum(pieces, 3) == n for n, name in enumerate(("1", "2", "3 or more"), 1)}
    return {name: m for name, m in (_own_members(pairs, anchors) | subwords).items() if m.any() and not m.all()}


def measure(name: str, flips: Flips) -> Slice:
    """The mean gain over the labelled pairs, with a 95% interval whose error is clustered by word."""
    from scipy.special import stdtr, stdtrit

    rows = flips.labelled().rows
    gains, words = flips.changes.gains[rows], np.unique(flips.pairs.word_ids[rows], return_inverse=True)[1]
    count = int(words.max(initial=-1)) + 1
    found = Slice(name, len(rows), count, float(gains.mean()) if count else np.nan)
    if count < FEWEST_WORDS:
        return found
    squares = np.square(np.bincount(words, gains - found.gain)).sum() * count / (count - 1)
    if not flips.changes.graded:
        squares += 100**2  # as of one more flip, so that a slice with few or none does not look certain
    error = max(np.sqrt(squares) / len(rows), 1e-12)
    half, chance = stdtrit(count - 1, 0.975) * error, 2 * stdtr(count - 1, -abs(found.gain) / error)
    return replace(found, low=found.gain - half, high=found.gain + half, chance=float(chance))


def ranked_slices(flips: Flips, slices: dict[str, np.ndarray]) -> list[Slice]:
    """Surest first, so that a large gain on a few pairs does not lead. Holm's method says which stand out."""
    parts = {name: flips.where(member) for name, member in slices.items()}
    found = [measure(name, part) for name, part in parts.items() if len(part.labelled()) and len(part) < len(flips)]
    found.sort(key=lambda s: (s.chance, -s.pairs))
    tested = sum(s.words >= FEWEST_WORDS for s in found)
    for place, entry in enumerate(found[:tested]):
        if entry.chance > 0.05 / (tested - place):
            break
        found[place] = replace(entry, stands_out=True)
    return found
