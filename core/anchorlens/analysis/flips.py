"""A selection of pairs under two systems, and the filters that narrow it."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace

import numpy as np

from anchorlens.analysis.outcomes import CAUSES, OUTCOMES, SIDES, PairOutcomes
from anchorlens.analysis.wording import label
from anchorlens.bundle.scores import SpaceScores
from anchorlens.datasets.pairs import PairSet


@dataclass(frozen=True)
class FlipTableCell:
    """Is the pair "same" by its label, by the verdict before, and by the one after?"""

    gold: bool
    before: bool
    after: bool

    @property
    def name(self) -> str:
        return f"{label(self.gold)}_{label(self.before)}_{label(self.after)}"

    @property
    def outcome(self) -> str:
        ends_right = self.after == self.gold
        if self.before == self.after:
            return "stayed right" if ends_right else "stayed wrong"
        return "fixed" if ends_right else "broken"


@dataclass(frozen=True, eq=False)
class Flips:
    """Some `rows` of a set of pairs, in order. Each filter returns fewer."""

    changes: PairOutcomes
    rows: np.ndarray

    @classmethod
    def of(cls, pairs: PairSet, scores: Mapping[str, SpaceScores]) -> "Flips":
        return cls(PairOutcomes(pairs, scores), np.arange(len(pairs.pairs)))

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
        labelled = self.labelled()
        if not labelled:
            return np.nan
        return float(np.mean(labelled.verdicts(space) == self.pairs.same[labelled.rows]))

    def outcome(self, row: int) -> str:
        return OUTCOMES[self.changes.outcomes[row]]

    def cause(self, row: int) -> str | None:
        if not self.changes.flipped[row]:
            return None
        return CAUSES[self.changes.causes[row]]

    def coordinates(self) -> dict[str, np.ndarray]:
        """Where the chart puts each pair of the set, by side: at its cosines or, if rated, at its rank errors."""
        if self.changes.graded:
            return self.changes.errors
        return {side: self.scores[side].cosines for side in SIDES}

    def where(self, keep: np.ndarray) -> "Flips":
        """`keep` has an entry for every pair of the set."""
        return replace(self, rows=self.rows[keep[self.rows]])

    def labelled(self) -> "Flips":
        return self.where(self.changes.has_label)

    def flipped(self) -> "Flips":
        return self.where(self.changes.flipped)

    def in_split(self, split: str) -> "Flips":
        return self.where(self.pairs.split == split)

    def in_cell(self, cell: FlipTableCell) -> "Flips":
        keep = self.pairs.labels == cell.gold
        keep &= self.changes.verdicts["before"] == cell.before
        keep &= self.changes.verdicts["after"] == cell.after
        return self.where(keep)

    def in_box(self, left: float, right: float, low: float, high: float) -> "Flips":
        coordinates = self.coordinates()
        x = coordinates["before"]
        y = coordinates["after"]
        return self.where((left <= x) & (x <= right) & (low <= y) & (y <= high))

    def with_outcome(self, outcome: str) -> "Flips":
        return self.where(self.changes.outcomes == OUTCOMES.index(outcome))

    def with_cause(self, cause: str) -> "Flips":
        return self.where(self.changes.causes == CAUSES.index(cause))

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
        order = np.argsort(-np.abs(moves[self.rows]), kind="stable")
        return replace(self, rows=self.rows[order])

    def sample(self, size: int, seed: int) -> "Flips":
        """A random sample, which depends on the pairs and the seed but not on the rows' order."""
        by_key = sorted(self.rows.tolist(), key=lambda row: self.pairs.keys[row])
        shuffled = np.random.default_rng(seed).permutation(np.array(by_key, dtype=int))
        return replace(self, rows=shuffled[:size])
