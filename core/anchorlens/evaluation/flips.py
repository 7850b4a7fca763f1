"""What changed for each pair between two systems, called before and after, and filters over the pairs."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from anchorlens.bundle.scores import Scores
from anchorlens.datasets.pairs import PairSet
from anchorlens.evaluation.metrics import measure
from anchorlens.evaluation.wording import label
from anchorlens.statistics import Resampled, ranks

SIDES = ("before", "after")
OUTCOMES = ("stayed right", "stayed wrong", "fixed", "broken", "not flipped", "flipped", "unchanged", "gained", "lost")

PAIR_MOVED = "the pair moved"
THRESHOLD_MOVED = "the threshold moved"
BOTH_MOVED = "both moved"
CAUSES = (PAIR_MOVED, THRESHOLD_MOVED, BOTH_MOVED)
NO_CAUSE = -1

ROUNDING_ERROR = 1e-9


class PairOutcomes:
    """Arrays over all the pairs of a set. Pairs with ratings are judged by rank, and all others by verdict.

    A pair that another system left without a prediction is not `scored`, and counts for neither side.
    """

    def __init__(self, pairs: PairSet, scores: Mapping[str, Scores]) -> None:
        self.pairs = pairs
        self.scores = scores
        self.scored = ~np.isnan(scores["before"].cosines)
        self.has_label = ~np.isnan(pairs.labels) & self.scored
        self.before_is_predicted = self.scores["before"].measure != "cosine"
        self.graded = pairs.kind == "graded"
        self.margins = {side: scores[side].cosines - self.scores[side].thresholds for side in SIDES}
        self.verdicts = {side: self.margins[side] >= 0 for side in SIDES}
        self.flipped = (self.verdicts["before"] != self.verdicts["after"]) & self.scored

    @cached_property
    def percentiles(self) -> dict[str, np.ndarray]:
        """Each rated pair's rank among the rated pairs, from 0 to 100: by its rating, and on each side."""
        return {
            "rating": self._percentiles_of(self.pairs.labels),
            "before": self._percentiles_of(self.scores["before"].cosines),
            "after": self._percentiles_of(self.scores["after"].cosines),
        }

    def _percentiles_of(self, values: np.ndarray) -> np.ndarray:
        rated = values[self.has_label]
        percentiles = np.full(len(values), np.nan)
        percentiles[self.has_label] = 100 * (ranks(rated) - 0.5) / len(rated)
        return percentiles

    @cached_property
    def errors(self) -> dict[str, np.ndarray]:
        """In points: 100 for a wrong verdict, or the distance from the rating's percentile. NaN without a label."""
        if self.graded:
            return {side: np.abs(self.percentiles[side] - self.percentiles["rating"]) for side in SIDES}
        labels = np.where(self.has_label, self.pairs.labels, np.nan)
        return {side: 100 * np.abs(self.verdicts[side] - labels) for side in SIDES}

    @cached_property
    def gains(self) -> np.ndarray:
        """Their mean is the gain in accuracy, or the fall in rank error, in points."""
        return self.errors["before"] - self.errors["after"]

    @cached_property
    def outcomes(self) -> np.ndarray:
        """Indices into OUTCOMES."""
        if self.graded:
            gained = self.gains > ROUNDING_ERROR
            lost = self.gains < -ROUNDING_ERROR
            masks = {"gained": gained, "lost": lost, "unchanged": ~gained & ~lost}
        else:
            ends_right = self.errors["after"] == 0
            ends_wrong = self.errors["after"] > 0
            masks = {
                "stayed right": ends_right & ~self.flipped,
                "stayed wrong": ends_wrong & ~self.flipped,
                "fixed": ends_right & self.flipped,
                "broken": ends_wrong & self.flipped,
                "not flipped": ~self.has_label & ~self.flipped,
                "flipped": ~self.has_label & self.flipped,
            }
        return np.select(list(masks.values()), [OUTCOMES.index(outcome) for outcome in masks])

    @cached_property
    def causes(self) -> np.ndarray:
        """Indices into CAUSES, or NO_CAUSE where the verdict stays, or the side before has no cosines.

        The pair moved if it would flip at the old threshold too. If not, the threshold alone did it when the old
        cosine would flip at the new one. Otherwise it took both.
        """
        if self.before_is_predicted:
            return np.full(len(self.flipped), NO_CAUSE)
        before = self.scores["before"]
        after = self.scores["after"]
        flips_at_old_threshold = (after.cosines >= before.thresholds) != self.verdicts["before"]
        flips_with_old_cosine = (before.cosines >= after.thresholds) != self.verdicts["before"]
        return np.select(
            [~self.flipped, flips_at_old_threshold, flips_with_old_cosine],
            [NO_CAUSE, CAUSES.index(PAIR_MOVED), CAUSES.index(THRESHOLD_MOVED)],
            default=CAUSES.index(BOTH_MOVED),
        )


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
    def of(cls, pairs: PairSet, scores: Mapping[str, Scores]) -> "Flips":
        changes = PairOutcomes(pairs, scores)
        return cls(changes, np.flatnonzero(changes.scored))

    def __len__(self) -> int:
        return len(self.rows)

    @property
    def pairs(self) -> PairSet:
        return self.changes.pairs

    @property
    def scores(self) -> Mapping[str, Scores]:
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
