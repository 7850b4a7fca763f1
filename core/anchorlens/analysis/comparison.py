"""Several usages compared with each other, in every space."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from anchorlens.analysis.system import System
from anchorlens.analysis.thresholds import SideScores
from anchorlens.analysis.wording import guide_title
from anchorlens.bundle.scores import SPACES
from anchorlens.text.usage import Usage
from anchorlens.utils.vectors import cosine_matrix, paired_cosines


@dataclass(frozen=True)
class Verdict:
    """A pair's cosine in one space, beside that space's own threshold."""

    title: str
    space: str
    cosine: float
    threshold: float

    @classmethod
    def of_pair(cls, title: str, space: str, scores: SideScores, row: int) -> "Verdict":
        return cls(title, space, float(scores.cosines[row]), float(scores.thresholds[row]))

    @property
    def same(self) -> bool:
        return self.cosine >= self.threshold


class PairwiseCosines:
    """`thresholds` is empty for a system that gives no verdicts."""

    def __init__(self, system: System, usages: Sequence[Usage]) -> None:
        self.system = system
        self.usages = usages
        self.embeddings = system.encode(usages)
        self.vectors = np.array([embedding.vector for embedding in self.embeddings])
        self.matrices = {space: cosine_matrix(system.into(space, self.vectors)) for space in SPACES}
        self.reference_scores = system.reference_scores()
        self.thresholds = {space: scores.threshold for space, scores in self.reference_scores.items()}

    def cosines(self, first: int, second: int) -> dict[str, float]:
        return {space: float(matrix[first, second]) for space, matrix in self.matrices.items()}

    def under_every_guide(self, first: int, second: int) -> list[Verdict]:
        """The pair raw, before, and after each guide that has the system's recipe."""
        cosines = self.cosines(first, second)
        verdicts = [
            Verdict("Raw", "raw", cosines["raw"], self.thresholds["raw"]),
            Verdict("Before", "before", cosines["before"], self.thresholds["before"]),
        ]
        bundle = self.system.bundle
        for guide in bundle.guides:
            if self.system.recipe not in bundle.recipes(guide):
                continue
            system = System(bundle, guide, self.system.recipe, self.system.alpha)
            if scores := system.reference_scores():
                vectors = system.into("after", self.vectors[[first, second]])
                cosine = float(paired_cosines(vectors[0], vectors[1]))
                verdicts.append(Verdict(f"After, {guide_title(guide)}", "after", cosine, scores["after"].threshold))
        return verdicts
