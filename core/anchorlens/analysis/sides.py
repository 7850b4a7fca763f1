"""The two sides of a comparison. Each is one space of one system, in any bundle."""

from dataclasses import dataclass, replace

import numpy as np

from anchorlens.analysis.comparison import Verdict
from anchorlens.analysis.wording import guide_title
from anchorlens.bundle.reading import Bundle
from anchorlens.bundle.scores import ALPHAS, SpaceScores, StoredScores, system_key


@dataclass(frozen=True)
class Side:
    """`bundle` is the name that the app offers it under."""

    bundle: str
    space: str
    guide: str
    recipe: str
    alpha: float

    @property
    def key(self) -> str:
        return system_key(self.space, self.guide, self.recipe, self.alpha)

    def __str__(self) -> str:
        return f"{self.bundle}/{self.key}"

    @property
    def title(self) -> str:
        setting = {
            "raw": "raw",
            "before": f"{self.recipe}, before",
            "after": f"{self.recipe}, {guide_title(self.guide)}, alpha {self.alpha:g}",
        }
        return f"{self.bundle}: {setting[self.space]}"


def sides_of(name: str, bundle: Bundle) -> list[Side]:
    """Every space that the bundle stores cosines for, once."""
    every = (
        Side(name, space, guide, recipe, alpha)
        for space in ("raw", "before", "after")
        for guide in bundle.guides
        for recipe in bundle.recipes(guide)
        for alpha in ALPHAS
    )
    return list({side.key: side for side in every}.values())


def with_threshold(bundle: Bundle, scores: StoredScores, key: str) -> SpaceScores:
    """Pairs that fitted no threshold of their own borrow that of the bundle's reference pairs."""
    found, reference = scores.systems[key], bundle.scores(bundle.reference)
    if reference and np.isnan(found.threshold):
        return replace(found, threshold=reference.systems[key].threshold)
    return found


def other_guides(side: Side, bundle: Bundle, scores: StoredScores) -> dict[str, SpaceScores]:
    """The side's setting under each of its bundle's guides, by title."""
    guides = [guide for guide in bundle.guides if side.recipe in bundle.recipes(guide)]
    keys = {guide_title(guide): replace(side, space="after", guide=guide).key for guide in guides}
    return {title: with_threshold(bundle, scores, key) for title, key in keys.items()}


def judged_row(title: str, space: str, scores: SpaceScores, row: int) -> Verdict:
    return Verdict(title, space, float(scores.cosines[row]), scores.threshold)
