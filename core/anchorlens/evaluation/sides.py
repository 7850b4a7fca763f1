"""The two sides of a comparison. Each is one space of one system, in any bundle."""

from dataclasses import dataclass, replace
from functools import lru_cache
from itertools import product

import numpy as np

from anchorlens.bundle.reading import Bundle
from anchorlens.bundle.scores import ALPHAS, SPACES, PairScores, Scores, system_key
from anchorlens.datasets.pairs import PairSet
from anchorlens.evaluation.thresholds import can_validate, with_thresholds
from anchorlens.evaluation.wording import guide_title


@dataclass(frozen=True)
class Side:
    """`bundle_name` is the name that the app offers the bundle under."""

    bundle_name: str
    space: str
    guide: str
    recipe: str
    alpha: float

    @property
    def key(self) -> str:
        return system_key(self.space, self.guide, self.recipe, self.alpha)

    def __str__(self) -> str:
        return f"{self.bundle_name}/{self.key}"

    @property
    def title(self) -> str:
        if self.space == "raw":
            return f"{self.bundle_name}: raw"
        if self.space == "before":
            return f"{self.bundle_name}: {self.recipe}, before"
        return f"{self.bundle_name}: {self.recipe}, {guide_title(self.guide)}, alpha {self.alpha:g}"

    @property
    def description(self) -> str:
        """In everyday words, to stand in a sentence."""
        if self.space == "raw":
            return f"{self.bundle_name}'s raw vectors"
        method = "" if self.recipe == "paper" else f" ({self.recipe})"
        if self.space == "before":
            return f"{self.bundle_name} before the transform{method}"
        return f"{self.bundle_name} pulled towards {guide_title(self.guide)} at strength {self.alpha:g}{method}"

    def system_with(self, other: "Side") -> "Side | None":
        """The side whose settings give both spaces, if one system has them both."""
        for first, second in ((self, other), (other, self)):
            if replace(first, space=second.space).key == second.key and first.bundle_name == second.bundle_name:
                return first
        return None


def sides_of(bundle_name: str, bundle: Bundle) -> list[Side]:
    """Every space that the bundle stores cosines for, once."""
    by_key = {}
    for space, guide in product(SPACES, bundle.guides):
        for recipe, alpha in product(bundle.recipes(guide), ALPHAS):
            side = Side(bundle_name, space, guide, recipe, alpha)
            by_key[side.key] = side
    return list(by_key.values())


@dataclass(frozen=True)
class LoadedSide:
    """A side with its bundle, and that bundle's stored cosines for one set of pairs."""

    side: Side
    bundle: Bundle
    stored: PairScores

    @lru_cache(maxsize=16)  # noqa: B019 (a page asks again at every click)
    def scores(self, pairs: PairSet, fit: bool, key: str | None = None) -> Scores:
        """Of the side itself, or of another space of its bundle."""
        key = key or self.side.key
        return with_thresholds(pairs, self.stored.systems[key], self.bundle, key, fit)

    def scores_by_guide(self, pairs: PairSet, fit: bool) -> dict[str, Scores]:
        """After each of the bundle's guides that has thresholds, with the side's recipe and alpha."""
        by_guide = {}
        for guide in self.bundle.guides:
            if self.side.recipe in self.bundle.recipes(guide):
                by_guide[guide] = self.scores(pairs, fit, system_key("after", guide, self.side.recipe, self.side.alpha))
        return {guide: scores for guide, scores in by_guide.items() if not np.isnan(scores.threshold)}


@dataclass(frozen=True)
class Compared:
    """Before and after. Each is among the `sides` or else is `given`: predictions or a sweep's row, with a title."""

    sides: dict[str, LoadedSide]
    given: dict[str, tuple[str, Scores]]
    subword_counts: np.ndarray

    @property
    def description(self) -> str:
        titles = {name: loaded.side.description for name, loaded in self.sides.items()}
        titles |= {name: title for name, (title, _) in self.given.items()}
        return f"This compares {titles['before']} with {titles['after']}."

    def scores(self, pairs: PairSet, fit: bool) -> dict[str, Scores]:
        """Each side's, after the raw ones if both sides share a model."""
        scores = {name: given for name, (_, given) in self.given.items()}
        if not self.given:
            before, after = self.sides["before"], self.sides["after"]
            if before.bundle is after.bundle and "raw" not in (before.side.space, after.side.space):
                scores["raw"] = after.scores(pairs, fit, "raw")
        return scores | {name: loaded.scores(pairs, fit) for name, loaded in self.sides.items()}

    def can_fit_instead(self, pairs: PairSet) -> bool:
        """Whether the thresholds are a bundle's, and these pairs could give their own."""
        if "after" not in self.sides or pairs.fit_split or not can_validate(pairs):
            return False
        return self.sides["after"].scores(pairs, False).held_out is None
