"""Several usages compared with each other, in every space."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from anchorlens.analysis.system import System
from anchorlens.analysis.wording import guide_title
from anchorlens.bundle.scores import SPACES
from anchorlens.text.usage import Usage
from anchorlens.utils.vectors import cosine_matrix, paired_cosines


class Verdict(NamedTuple):
    """A pair's cosine in one space, beside that space's own threshold."""

    title: str
    space: str
    cosine: float
    threshold: float


class PairwiseCosines:
    """The system's alpha must be one that the bundle has thresholds for."""

    def __init__(self, system: System, usages: Sequence[Usage]) -> None:
        self.system, self.usages = system, usages
        self.embeddings = system.encode(usages)
        self.vectors = np.array([embedding.vector for embedding in self.embeddings])
        self.matrices = {space: cosine_matrix(system.into(space, self.vectors)) for space in SPACES}
        self.scores = system.scores() or {}
        self.thresholds = {space: scored.threshold for space, scored in self.scores.items()}

    def cosines(self, first: int, second: int) -> dict[str, float]:
        return {space: float(matrix[first, second]) for space, matrix in self.matrices.items()}

    def under_every_guide(self, first: int, second: int) -> list[Verdict]:
        """The pair raw, before, and after each guide that has the system's recipe."""
        chosen, cosines = self.system, self.cosines(first, second)
        rows = [Verdict(space.title(), space, cosines[space], self.thresholds[space]) for space in ("raw", "before")]
        for guide in chosen.bundle.guides:
            if chosen.recipe in chosen.bundle.recipes(guide):
                other = System(chosen.bundle, guide, chosen.recipe, chosen.alpha)
                cosine = float(paired_cosines(*other.into("after", self.vectors[[first, second]])))
                if scores := other.scores():
                    rows.append(Verdict(f"After, {guide_title(guide)}", "after", cosine, scores["after"].threshold))
        return rows
