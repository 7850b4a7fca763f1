"""How far a word's usages differ between two groups, and whether chance could explain it."""

from collections.abc import Callable, Hashable, Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from anchorlens.errors import AnchorlensError
from anchorlens.statistics import SIGNIFICANT, permutation_p_values, regroupings
from anchorlens.text.concordance import Concordance
from anchorlens.text.usage import Usage
from anchorlens.vectors import unit

MIN_GROUP_USAGES = 2
MIN_DOCUMENTS = 5  # in each group. With fewer, hardly any regrouping can be rare enough.


@dataclass(frozen=True)
class Change:
    """`score` is the mean cosine distance across the groups, and `difference` is that less the mean within them.

    `p_value` is the share of random regroupings of the documents with a `difference` as large. It is NaN
    where a group has too few documents.
    """

    score: float
    difference: float
    p_value: float
    documents: tuple[int, int]


@dataclass(frozen=True)
class Group:
    """One word's usages on one side. Those of one document are alike, so they are only regrouped together."""

    usages: Sequence[Usage]
    documents: Sequence[Hashable]

    @classmethod
    def found(cls, concordance: Concordance) -> "Group":
        return cls(concordance.usages, [hit.document for hit in concordance.hits])


@dataclass(frozen=True)
class RankedWord:
    """`change` is None for a word with too few usages. `corrected_p` allows for the number of words."""

    word: str
    counts: tuple[int, int]
    change: Change | None = None
    corrected_p: float = np.nan

    @property
    def is_significant(self) -> bool:
        return self.corrected_p < SIGNIFICANT


Embed = Callable[[Sequence[Usage]], np.ndarray]
RANKING_COLUMNS = ("word", "score", "difference", "p_value", "first_count", "second_count", "uncorrected_p")


def measure_change(first: Group, second: Group, embed: Embed) -> Change:
    """`embed` gives usages' vectors in the space that is wanted."""
    return _change_and_differences(first, second, embed)[0]


def _change_and_differences(first: Group, second: Group, embed: Embed) -> tuple[Change, np.ndarray]:
    """Also the difference under each regrouping."""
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

    documents = (len(first_sizes), len(second_sizes))
    scores, differences = distances.measure(regroupings(*documents))
    p_value = permutation_p_values(differences[None])[0] if min(documents) >= MIN_DOCUMENTS else np.nan
    return Change(float(scores[0]), float(differences[0]), float(p_value), documents), differences


def too_few_documents(change: Change) -> str:
    """Why a change has no p-value."""
    first, second = change.documents
    return (
        f"A p-value needs usages from at least {MIN_DOCUMENTS} documents in each group, and these come from {first:,} "
        f"and {second:,}. A file of running text is one document, unless you say that its lines are independent."
    )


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


def rank_words(groups: Mapping[str, tuple[Group, Group]], embed: Embed) -> list[RankedWord]:
    """By `difference`, largest first. Words with too few usages come last, and do not count in the correction."""
    counts = {word: (len(first.usages), len(second.usages)) for word, (first, second) in groups.items()}
    measurable = [word for word in groups if min(counts[word]) >= MIN_GROUP_USAGES]
    changes = {}
    tested = {}
    for word in measurable:
        changes[word], differences = _change_and_differences(*groups[word], embed)
        if not np.isnan(changes[word].p_value):
            tested[word] = differences
    p_values = permutation_p_values(np.array(list(tested.values()))).tolist() if tested else []
    corrected = dict(zip(tested, p_values, strict=True))

    ranking = []
    for word in sorted(changes, key=lambda word: -changes[word].difference):
        ranking.append(RankedWord(word, counts[word], changes[word], corrected.get(word, np.nan)))
    return ranking + [RankedWord(word, counts[word]) for word in groups if word not in changes]


def unmeasured_notice(ranking: Sequence[RankedWord]) -> str:
    """It is empty if every word was measured and tested."""
    notices = []
    if rare := [ranked for ranked in ranking if ranked.change is None]:
        listed = ", ".join(f"{ranked.word} ({ranked.counts[0]} and {ranked.counts[1]})" for ranked in rare[:10])
        more = f", and {len(rare) - 10:,} more" if len(rare) > 10 else ""
        notices.append(
            f"A word needs at least {MIN_GROUP_USAGES} usages in each group. These have too few: {listed}{more}."
        )
    if untested := {ranked.word: ranked.change for ranked in ranking if ranked.change and np.isnan(ranked.corrected_p)}:
        word, change = next(iter(untested.items()))
        subject = f"“{word}” has" if len(untested) == 1 else f"“{word}” and {len(untested) - 1:,} more have"
        notices.append(f"{subject} no p-value. {too_few_documents(change)}")
    return " ".join(notices)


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
