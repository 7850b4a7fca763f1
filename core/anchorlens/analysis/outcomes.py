"""What changed for each pair of a set, between two systems that are called before and after."""

from collections.abc import Mapping
from functools import cached_property

import numpy as np

from anchorlens.analysis.thresholds import SideScores
from anchorlens.bundle.scores import SpaceScores
from anchorlens.datasets.pairs import PairSet
from anchorlens.utils.statistics import ranks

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

    def __init__(self, pairs: PairSet, scores: Mapping[str, SpaceScores]) -> None:
        self.pairs = pairs
        self.scores = {name: SideScores.of(side) for name, side in scores.items()}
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
