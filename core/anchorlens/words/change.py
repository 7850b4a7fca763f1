"""How far a word's usages differ between two groups, and whether chance could explain it."""

from collections.abc import Callable, Hashable, Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from anchorlens.errors import AnchorlensError
from anchorlens.statistics import SIGNIFICANT, permutation_p_values, regroupings
from anchorlens.text.concordance import Concordance
from anchorlens.text.usage import Usage
from anchorlens.vectors import top_k, unit

MIN_GROUP_USAGES = 2
MIN_DOCUMENTS = 5  # in each group. With fewer, hardly any regrouping can be rare enough.
NEIGHBOURS = 3  # in the smaller group; the larger has more, in proportion
MAX_COMPARED = 1000  # of a group, for novelty, which needs every pair's distance
MAX_RATIO = 3  # of the larger group's sample to the smaller's
UNMATCHED_SHARE = 0.01  # of the usages, that have so large a gap by chance
MAX_UNMATCHED = 10


@dataclass(frozen=True)
class Change:
    """`score` is the mean cosine distance across the groups, and `difference` is that less the mean within them.

    A usage's gap is how much further its nearest usages are in the other group than in its own. `novelty` is the mean
    gap in the group where that is larger, and `direction` is "gained" for the second group and "lost" for the first.
    `unmatched` are its usages with no counterpart, the clearest first, and `sense` is their name.
    `p_value` is the share of random regroupings of the documents with a `novelty` as large, or NaN with too few.
    """

    score: float
    difference: float
    p_value: float
    documents: tuple[int, int]
    novelty: float
    direction: str
    unmatched: tuple[str, ...]
    sense: str = ""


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
    """`change` is None for a word that was not measured. `corrected_p` allows for the number of words."""

    word: str
    counts: tuple[int, int]
    change: Change | None = None
    corrected_p: float = np.nan

    @property
    def is_significant(self) -> bool:
        return self.corrected_p < SIGNIFICANT


Embed = Callable[[Sequence[Usage]], np.ndarray]
RANKING_COLUMNS = (
    "word", "score", "difference", "p_value", "first_count", "second_count", "uncorrected_p",
    "novelty", "direction", "sense", "example",
)  # fmt: skip


def measure_change(first: Group, second: Group, embed: Embed) -> Change:
    """`embed` gives usages' vectors in the space that is wanted."""
    return change_and_novelties(first, second, embed)[0]


def change_and_novelties(first: Group, second: Group, embed: Embed) -> tuple[Change, np.ndarray]:
    """Also the novelty under each regrouping."""
    for name, group in (("first", first), ("second", second)):
        if len(group.usages) < MIN_GROUP_USAGES:
            raise AnchorlensError(
                f"The {name} group has {count_of_usages(len(group.usages))}. "
                f"Each needs at least {MIN_GROUP_USAGES}, and 30 or more for a steady result."
            )
    vectors = unit(embed([*first.usages, *second.usages]).astype(np.float64))
    sides = np.split(vectors, [len(first.usages)])
    score = 1 - float(sides[0].mean(axis=0) @ sides[1].mean(axis=0))
    difference = score - (_mean_distance(sides[0]) + _mean_distance(sides[1])) / 2

    most = min(MAX_COMPARED, MAX_RATIO * min(map(len, sides)))
    rows = [np.linspace(0, len(side) - 1, min(len(side), most)).astype(int) for side in sides]
    units = [
        _numbered([group.documents[row] for row in kept]) for group, kept in zip((first, second), rows, strict=True)
    ]
    documents = (int(units[0].max()) + 1, int(units[1].max()) + 1)
    can_test = min(documents) >= MIN_DOCUMENTS
    if not can_test:
        units = [np.arange(len(kept)) for kept in rows]
    unit_of_row = np.concatenate([units[0], units[1] + units[0].max() + 1])
    in_first = regroupings(units[0].max() + 1, units[1].max() + 1).astype(bool)[:, unit_of_row]

    gaps = usage_gaps(np.vstack([sides[0][rows[0]], sides[1][rows[1]]]), unit_of_row, in_first)
    means = np.array([gaps.mean(axis=1, where=in_first), gaps.mean(axis=1, where=~in_first)])
    novelties = means.max(axis=0)
    p_value = float(permutation_p_values(novelties[None])[0]) if can_test else np.nan

    side = int(means[1, 0] >= means[0, 0])
    own_gaps = np.split(gaps[0], [len(rows[0])])[side]
    by_chance = np.quantile(gaps[1:], 1 - UNMATCHED_SHARE)
    widest = [place for place in top_k(own_gaps, MAX_UNMATCHED) if own_gaps[place] > by_chance]
    unmatched = tuple(str((first, second)[side].usages[row]) for row in rows[side][widest])
    direction = ("lost", "gained")[side]
    return Change(score, difference, p_value, documents, float(novelties[0]), direction, unmatched), novelties


def _numbered(documents: Sequence[Hashable]) -> np.ndarray:
    numbers: dict[Hashable, int] = {}
    return np.array([numbers.setdefault(document, len(numbers)) for document in documents])


def _mean_distance(vectors: np.ndarray) -> float:
    """Within a group of unit vectors. It follows from their sum, so no pair is visited."""
    total = vectors.sum(axis=0)
    return 1 - float(total @ total - len(vectors)) / (len(vectors) * (len(vectors) - 1))


def usage_gaps(vectors: np.ndarray, units: np.ndarray, in_first: np.ndarray) -> np.ndarray:
    """Groupings by usages. A usage's own document holds no neighbour of it, since it would be near in any case."""
    distances = 1 - vectors @ vectors.T
    distances[units[:, None] == units] = np.inf
    nearest_first = np.argsort(distances, axis=1)
    first_sizes = in_first.sum(axis=1, keepdims=True)
    own_sizes = np.where(in_first, first_sizes, len(units) - first_sizes)
    share = min(NEIGHBOURS / own_sizes[0].min(), 1)

    def mean_distance(in_own: bool, candidates: np.ndarray) -> np.ndarray:
        """Go down every usage's neighbours at once, until each has enough from the wanted group."""
        wanted = np.maximum(np.rint(share * candidates), 1)
        totals = np.zeros(wanted.shape)
        groupings, usages = np.indices(wanted.shape).reshape(2, -1)
        missing = wanted.ravel()
        for neighbour_of in nearest_first.T:
            neighbours = neighbour_of[usages]
            counts = (in_first[groupings, neighbours] == in_first[groupings, usages]) == in_own
            totals[groupings[counts], usages[counts]] += distances[usages[counts], neighbours[counts]]
            missing = missing - counts
            groupings, usages, missing = groupings[missing > 0], usages[missing > 0], missing[missing > 0]
            if not len(missing):
                break
        return totals / wanted

    return mean_distance(False, len(units) - own_sizes) - mean_distance(True, own_sizes - np.bincount(units)[units])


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


def rank_words(groups: Mapping[str, tuple[Group, Group]], embed: Embed) -> list[RankedWord]:
    """By `novelty`, largest first. Words with too few usages come last, and do not count in the correction."""
    counts = {word: (len(first.usages), len(second.usages)) for word, (first, second) in groups.items()}
    measurable = [word for word in groups if min(counts[word]) >= MIN_GROUP_USAGES]
    changes = {}
    tested = {}
    for word in measurable:
        changes[word], novelties = change_and_novelties(*groups[word], embed)
        if not np.isnan(changes[word].p_value):
            tested[word] = novelties
    p_values = permutation_p_values(np.array(list(tested.values()))).tolist() if tested else []
    corrected = dict(zip(tested, p_values, strict=True))

    ranking = []
    for word in sorted(changes, key=lambda word: -changes[word].novelty):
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
            rows.append([ranked.word, None, None, None, *ranked.counts, None, None, None, None, None])
        else:
            measures = [round(change.score, 6), round(change.difference, 6), ranked.corrected_p]
            found = [round(change.novelty, 6), change.direction, change.sense, next(iter(change.unmatched), None)]
            rows.append([ranked.word, *measures, *ranked.counts, change.p_value, *found])
    return rows
