"""Two systems' cosines for the same pairs, called before and after, and what changed for each pair."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace
from functools import cached_property
from typing import NamedTuple

import numpy as np

from anchorlens.bundle.scores import SpaceScores
from anchorlens.datasets.pairs import PairSet
from anchorlens.utils.statistics import ranks

SIDES = ("before", "after")
OUTCOMES = ("stayed right", "stayed wrong", "fixed", "broken", "not flipped", "flipped", "unchanged", "gained", "lost")
CAUSES = ("none", "the pair moved", "the threshold moved", "both moved")


class Cell(NamedTuple):
    """A cell of the flip table: is the pair "same" by its label, by the verdict before, and by the one after?"""

    gold: bool
    before: bool
    after: bool

    @property
    def outcome(self) -> str:
        return OUTCOMES[2 * (self.before != self.after) + (self.after != self.gold)]


class Changes:
    """Arrays over all the pairs of a set. Pairs with ratings are judged by rank, and all others by verdict."""

    def __init__(self, pairs: PairSet, scores: Mapping[str, SpaceScores]) -> None:
        self.pairs, self.scores = pairs, scores
        self.known = ~np.isnan(pairs.labels)
        self.graded = pairs.kind == "graded"
        self.margins = {side: scores[side].cosines - scores[side].threshold for side in SIDES}
        self.flipped = (self.margins["before"] >= 0) != (self.margins["after"] >= 0)

    @cached_property
    def percentiles(self) -> dict[str, np.ndarray]:
        """Each rated pair's rank among the rated pairs, from 0 to 100: by its rating, and on each side."""
        found = {}
        for name, values in {"rating": self.pairs.labels, **{s: self.scores[s].cosines for s in SIDES}}.items():
            found[name] = np.full(len(values), np.nan)
            found[name][self.known] = 100 * (ranks(values[self.known]) - 0.5) / self.known.sum()
        return found

    @cached_property
    def errors(self) -> dict[str, np.ndarray]:
        """In points: 100 for a wrong verdict, or the distance from the rating's percentile. NaN without a label."""
        if self.graded:
            return {side: np.abs(self.percentiles[side] - self.percentiles["rating"]) for side in SIDES}
        return {side: 100 * np.abs((self.margins[side] >= 0) - self.pairs.labels) for side in SIDES}

    @cached_property
    def gains(self) -> np.ndarray:
        """Their mean is the gain in accuracy, or the fall in rank error, in points."""
        return self.errors["before"] - self.errors["after"]

    @cached_property
    def outcomes(self) -> np.ndarray:
        """Places in OUTCOMES."""
        if self.graded:
            return OUTCOMES.index("unchanged") + (self.gains > 1e-9) + 2 * (self.gains < -1e-9)
        labelled = 2 * self.flipped + (self.errors["after"] > 0)
        return np.where(self.known, labelled, OUTCOMES.index("not flipped") + self.flipped)

    @cached_property
    def causes(self) -> np.ndarray:
        """Places in CAUSES. The pair moved if it would flip at the old threshold too.

        If not, the threshold alone did it when the old cosine would flip at the new one. Otherwise it took both.
        """
        before, after = (self.scores[side] for side in SIDES)
        was = before.cosines >= before.threshold
        moved, overtaken = (after.cosines >= before.threshold) != was, (before.cosines >= after.threshold) != was
        return np.select([~self.flipped, moved, overtaken], [0, 1, 2], 3)


@dataclass(frozen=True, eq=False)
class Flips:
    """Some `rows` of a set of pairs, in order. Each filter returns fewer."""

    changes: Changes
    rows: np.ndarray

    @classmethod
    def of(cls, pairs: PairSet, scores: Mapping[str, SpaceScores]) -> "Flips":
        return cls(Changes(pairs, scores), np.arange(len(pairs.pairs)))

    def __len__(self) -> int:
        return len(self.rows)

    @property
    def pairs(self) -> PairSet:
        return self.changes.pairs

    @property
    def scores(self) -> Mapping[str, SpaceScores]:
        return self.changes.scores

    def cosines(self, space: str) -> np.ndarray:
        return self.scores[space].cosines[self.rows]

    def verdicts(self, space: str) -> np.ndarray:
        return self.cosines(space) >= self.scores[space].threshold

    def accuracy(self, space: str) -> float:
        """Over the pairs that have a label."""
        known = self.labelled()
        return float(np.mean(known.verdicts(space) == self.pairs.same[known.rows])) if len(known) else np.nan

    def outcome(self, row: int) -> str:
        return OUTCOMES[self.changes.outcomes[row]]

    def cause(self, row: int) -> str | None:
        return CAUSES[self.changes.causes[row]] if self.changes.flipped[row] else None

    def where(self, keep: np.ndarray) -> "Flips":
        """`keep` has an entry for every pair of the set."""
        return replace(self, rows=self.rows[keep[self.rows]])

    def labelled(self) -> "Flips":
        return self.where(self.changes.known)

    def in_split(self, split: str) -> "Flips":
        return self.where(self.pairs.split == split)

    def in_cell(self, cell: Cell) -> "Flips":
        before, after = (self.changes.margins[side] >= 0 for side in SIDES)
        return self.where((self.pairs.labels == cell.gold) & (before == cell.before) & (after == cell.after))

    def with_outcome(self, outcome: str) -> "Flips":
        return self.where(self.changes.outcomes == OUTCOMES.index(outcome))

    def with_cause(self, cause: str) -> "Flips":
        return self.where(self.changes.causes == CAUSES.index(cause))

    def flipped(self) -> "Flips":
        return self.where(self.changes.flipped)

    def plane(self) -> dict[str, np.ndarray]:
        """Where the chart puts each pair of the set: at its cosines or, if rated, at its rank errors."""
        return self.changes.errors if self.changes.graded else {side: self.scores[side].cosines for side in SIDES}

    def in_box(self, left: float, right: float, low: float, high: float) -> "Flips":
        x, y = self.plane().values()
        return self.where((left <= x) & (x <= right) & (low <= y) & (y <= high))

    def with_keys(self, keys: Iterable[str]) -> "Flips":
        wanted = set(keys)
        return self.where(np.array([key in wanted for key in self.pairs.keys], dtype=bool))

    def matching(self, query: str) -> "Flips":
        """Pairs whose word or sentences hold the text, in any case."""
        wanted = query.strip().casefold()
        return self.where(np.array([wanted in text for text in self.pairs.searchable], dtype=bool))

    def most_moved_first(self) -> "Flips":
        """Ordered by how far a pair moved against its threshold, or in rank."""
        changes = self.changes
        moves = changes.gains if changes.graded else changes.margins["after"] - changes.margins["before"]
        return replace(self, rows=self.rows[np.argsort(-np.abs(moves[self.rows]), kind="stable")])

    def sample(self, size: int, seed: int) -> "Flips":
        """A random sample, which depends on the pairs and the seed but not on the rows' order."""
        ordered = sorted(self.rows.tolist(), key=self.pairs.keys.__getitem__)
        return replace(self, rows=np.random.default_rng(seed).permutation(np.array(ordered, dtype=int))[:size])
