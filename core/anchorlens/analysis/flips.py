"""A selection of pairs under two systems, and the filters that narrow it."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace

import numpy as np

from anchorlens.analysis.metrics import measure
from anchorlens.analysis.outcomes import CAUSES, NO_CAUSE, OUTCOMES, SIDES, PairOutcomes
from anchorlens.analysis.thresholds import SideScores
from anchorlens.analysis.wording import label
from anchorlens.bundle.scores import SpaceScores
from anchorlens.datasets.pairs import PairSet
from anchorlens.utils.statistics import Resampled

VERDICT_SPREAD = 0.3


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
        changes = PairOutcomes(pairs, scores)
        return cls(changes, np.flatnonzero(changes.scored))

    def __len__(self) -> int:
        return len(self.rows)

    @property
    def pairs(self) -> PairSet:
        return self.changes.pairs

    @property
    def scores(self) -> Mapping[str, SideScores]:
        return self.changes.scores

    def cosines(self, space: str) -> np.ndarray:
        return self.scores[space].cosines[self.rows]

    def verdicts(self, space: str) -> np.ndarray:
        return self.scores[space].verdicts[self.rows]

    def accuracy(self, space: str) -> float:
        """Over the pairs that have a label."""
        labelled = self.labelled()
        if not labelled:
            return np.nan
        return float(np.mean(labelled.verdicts(space) == self.pairs.same[labelled.rows]))

    def gain(self) -> Resampled:
        """Over the labelled pairs, in points: the gain in accuracy, or the fall in rank error."""
        rows = self.labelled().rows
        if self.changes.graded:
            return self.pairs.bootstrap.mean(self.changes.gains, rows)
        before, after = (measure(self.pairs, self.scores[side], "accuracy", rows) for side in SIDES)
        gain = after - before
        return Resampled(100 * gain.values, gain.units, 100 * gain.step)

    def outcome(self, row: int) -> str:
        return OUTCOMES[self.changes.outcomes[row]]

    def cause(self, row: int) -> str | None:
        if self.changes.causes[row] == NO_CAUSE:
            return None
        return CAUSES[self.changes.causes[row]]

    def coordinates(self) -> dict[str, np.ndarray]:
        """Where the chart puts each pair of the set, by side: at its cosines or, if rated, at its rank errors.

        Another system's verdicts are spread out around 0 and 1, or they would fall on two lines.
        """
        if self.changes.graded:
            return self.changes.errors
        places = {side: self.scores[side].cosines for side in SIDES}
        if self.scores["before"].measure == "verdict":
            spread = np.random.default_rng(0).uniform(-VERDICT_SPREAD, VERDICT_SPREAD, len(self.pairs.pairs))
            places["before"] = places["before"] + spread
        return places

    def where(self, keep: np.ndarray) -> "Flips":
        """`keep` has an entry for every pair of the set."""
        return replace(self, rows=self.rows[keep[self.rows]])

    def labelled(self) -> "Flips":
        return self.where(self.changes.has_label)

    def flipped(self) -> "Flips":
        return self.where(self.changes.flipped)

    def in_split(self, split: str) -> "Flips":
        return self.where(self.pairs.split == split)

    def held_out(self) -> "Flips":
        """The split that headline figures come from, unless none of these pairs is in it."""
        split = self.pairs.held_out_split
        return (self.in_split(split) or self) if split else self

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

    def matching(self, query: str, notes: Mapping[str, str] | None = None) -> "Flips":
        """Pairs whose word, sentences or notes hold the text, in any case. `notes` are by the pair's key."""
        wanted = query.strip().casefold()
        keep = np.array([wanted in text for text in self.pairs.searchable], dtype=bool)
        if noted := [key for key, text in (notes or {}).items() if wanted in text.casefold()]:
            keep[self.with_keys(noted).rows] = True
        return self.where(keep)

    def most_moved_first(self) -> "Flips":
        """Ordered by how far a pair moved against its threshold, or in rank."""
        changes = self.changes
        if changes.graded:
            moves = changes.gains
        elif changes.before_is_predicted:  # its margins are on another scale
            moves = changes.margins["after"]
        else:
            moves = changes.margins["after"] - changes.margins["before"]
        order = np.argsort(-np.abs(moves[self.rows]), kind="stable")
        return replace(self, rows=self.rows[order])

    def sample(self, size: int, seed: int) -> "Flips":
        """A random sample, which depends on the pairs and the seed but not on the rows' order."""
        by_key = sorted(self.rows.tolist(), key=lambda row: self.pairs.keys[row])
        shuffled = np.random.default_rng(seed).permutation(np.array(by_key, dtype=int))
        return replace(self, rows=shuffled[:size])
