"""How far a word's usages differ between two groups, and whether chance could explain it."""

from collections.abc import Callable, Hashable, Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from anchorlens.errors import AnchorlensError
from anchorlens.text.concordance import Concordance
from anchorlens.text.usage import Usage
from anchorlens.utils.vectors import unit

MIN_GROUP_USAGES = 2
SIGNIFICANT = 0.05
MAX_SHUFFLES = 10_000
SHUFFLES_A_WORD = 400  # so that in a long list, a corrected p-value can still be small
SHUFFLES_AT_ONCE = 500
ENOUGH_AS_LARGE = 200  # after so many, the p-value is known to within about 7% of itself


@dataclass(frozen=True)
class Change:
    """`score` is the mean cosine distance across the groups, and `difference` is that less the mean within them.

    `p_value` is the share of random regroupings with a `difference` as large.
    """

    score: float
    difference: float
    p_value: float


@dataclass(frozen=True)
class Group:
    """One word's usages on one side. Those of one document are alike, so they are only regrouped together."""

    usages: Sequence[Usage]
    documents: Sequence[Hashable]

    @classmethod
    def of(cls, usages: Sequence[Usage]) -> "Group":
        """Where documents are not known, each sentence is one."""
        return cls(usages, [usage.text for usage in usages])

    @classmethod
    def found(cls, concordance: Concordance) -> "Group":
        return cls(concordance.usages, [hit.document for hit in concordance.hits])


@dataclass(frozen=True)
class RankedWord:
    """`change` is None for a word with too few usages. `corrected_p` allows for the number of words, by Holm."""

    word: str
    counts: tuple[int, int]
    change: Change | None = None
    corrected_p: float | None = None

    @property
    def is_significant(self) -> bool:
        return self.corrected_p is not None and self.corrected_p < SIGNIFICANT


Embed = Callable[[Sequence[Usage]], np.ndarray]
RANKING_COLUMNS = ("word", "score", "difference", "p_value", "first_count", "second_count", "uncorrected_p")


def measure_change(first: Group, second: Group, embed: Embed, max_shuffles: int = MAX_SHUFFLES) -> Change:
    """`embed` gives usages' vectors in the space that is wanted."""
    for name, group in (("first", first), ("second", second)):
        if len(group.usages) < MIN_GROUP_USAGES:
            raise AnchorlensError(
                f"The {name} group has {count_of_usages(len(group.usages))}. "
                f"Each needs at least {MIN_GROUP_USAGES}, and 30 or more for a steady result."
            )
    vectors = unit(embed([*first.usages, *second.usages]).astype(np.float64))
    first_sums, first_sizes = _by_document(vectors[: len(first.usages)], first.documents)
    second_sums, second_sizes = _by_document(vectors[len(first.usages) :], second.documents)
    distances = _Distances(np.vstack([first_sums, second_sums]), np.concatenate([first_sizes, second_sizes]))

    in_first = np.repeat([1.0, 0.0], [len(first_sizes), len(second_sizes)])
    score, difference = (float(values[0]) for values in distances.measure(in_first[None]))
    return Change(score, difference, _p_value(distances, in_first, difference, max_shuffles))


def count_of_usages(count: int) -> str:
    if count == 0:
        return "no usage"
    return "only 1 usage" if count == 1 else f"only {count} usages"


def _by_document(vectors: np.ndarray, documents: Sequence[Hashable]) -> tuple[np.ndarray, np.ndarray]:
    """Each document's sum of vectors, and its number of usages."""
    numbers: dict[Hashable, int] = {}
    rows = [numbers.setdefault(document, len(numbers)) for document in documents]
    sums = np.zeros((len(numbers), vectors.shape[1]))
    np.add.at(sums, rows, vectors)
    return sums, np.bincount(rows)


class _Distances:
    """The mean cosine between two sets of unit vectors follows from their two sums, so no pair is visited."""

    def __init__(self, sums: np.ndarray, sizes: np.ndarray) -> None:
        # The same dot products, in no more columns than rows.
        self._sums = np.asarray(np.linalg.qr(sums.T, mode="r")).T
        self._sizes = sizes

    def measure(self, in_first: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """The score and difference of each grouping: a row with 1 for the first group's documents."""
        first = in_first @ self._sums
        second = self._sums.sum(axis=0) - first
        first_count = in_first @ self._sizes
        second_count = self._sizes.sum() - first_count
        across = 1 - (first * second).sum(axis=1) / (first_count * second_count)
        within = (_mean_distance(first, first_count) + _mean_distance(second, second_count)) / 2
        return across, across - within


def _mean_distance(sums: np.ndarray, counts: np.ndarray) -> np.ndarray:
    """Within a group, with no usage paired with itself."""
    pairs = np.maximum(counts * (counts - 1), 1)
    return 1 - ((sums * sums).sum(axis=1) - counts) / pairs


def _p_value(distances: _Distances, in_first: np.ndarray, observed: float, max_shuffles: int) -> float:
    """It stops early once the answer is plain (Besag and Clifford, 1991)."""
    rng = np.random.default_rng(0)
    shuffles = 0
    as_large = 0
    while shuffles < max_shuffles and as_large < ENOUGH_AS_LARGE:
        groupings = rng.permuted(np.tile(in_first, (SHUFFLES_AT_ONCE, 1)), axis=1)
        _, differences = distances.measure(groupings)
        as_large += int((differences >= observed - 1e-9).sum())
        shuffles += SHUFFLES_AT_ONCE
    return (as_large + 1) / (shuffles + 1)


def rank_words(groups: Mapping[str, tuple[Group, Group]], embed: Embed) -> list[RankedWord]:
    """By `difference`, largest first. Words with too few usages come last, and do not count in the correction."""
    counts = {word: (len(first.usages), len(second.usages)) for word, (first, second) in groups.items()}
    measurable = [word for word in groups if min(counts[word]) >= MIN_GROUP_USAGES]
    max_shuffles = max(MAX_SHUFFLES, SHUFFLES_A_WORD * len(measurable))
    changes = {word: measure_change(*groups[word], embed, max_shuffles) for word in measurable}
    corrected = holm({word: change.p_value for word, change in changes.items()})

    ranking = []
    for word in sorted(changes, key=lambda word: -changes[word].difference):
        ranking.append(RankedWord(word, counts[word], changes[word], corrected[word]))
    return ranking + [RankedWord(word, counts[word]) for word in groups if word not in changes]


def unmeasured_notice(ranking: Sequence[RankedWord]) -> str:
    """It is empty if every word was measured."""
    rare = [ranked for ranked in ranking if ranked.change is None]
    if not rare:
        return ""
    listed = ", ".join(f"{ranked.word} ({ranked.counts[0]} and {ranked.counts[1]})" for ranked in rare[:10])
    more = f", and {len(rare) - 10:,} more" if len(rare) > 10 else ""
    return f"A word needs at least {MIN_GROUP_USAGES} usages in each group. These have too few: {listed}{more}."


def holm(p_values: Mapping[str, float]) -> dict[str, float]:
    """Corrected so that, where no word changed, the chance that any is under 0.05 is at most 0.05."""
    corrected = {}
    highest = 0.0
    for rank, word in enumerate(sorted(p_values, key=p_values.__getitem__)):
        highest = max(highest, p_values[word] * (len(p_values) - rank))
        corrected[word] = min(highest, 1.0)
    return corrected


def ranking_rows(ranking: Sequence[RankedWord]) -> list[list[object]]:
    """Under RANKING_COLUMNS."""
    rows: list[list[object]] = []
    for ranked in ranking:
        change = ranked.change
        if change is None:
            rows.append([ranked.word, None, None, None, *ranked.counts, None])
        else:
            measures = [round(change.score, 6), round(change.difference, 6), ranked.corrected_p]
            rows.append([ranked.word, *measures, *ranked.counts, change.p_value])
    return rows
