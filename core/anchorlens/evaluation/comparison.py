"""A few usages compared with each other: in every space of a system, or raw under a model with no bundle."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from anchorlens.bundle.scores import SPACES, Scores
from anchorlens.datasets.starter import unrelated_usages
from anchorlens.encoders.service import ModelService, model_service
from anchorlens.encoders.spec import Embedding, EncoderSpec
from anchorlens.evaluation.system import System
from anchorlens.evaluation.wording import guide_title
from anchorlens.text.usage import Usage
from anchorlens.vectors import cosine_matrix, paired_cosines

MAX_SENTENCES = 8


@dataclass(frozen=True)
class Verdict:
    """A pair's cosine in one space, beside that space's own threshold."""

    title: str
    space: str
    cosine: float
    threshold: float

    @classmethod
    def of_pair(cls, title: str, space: str, scores: Scores, row: int) -> "Verdict":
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


@dataclass(frozen=True, eq=False)
class RawCosines:
    """The cosines between some usages, and the mean cosine between unrelated words to judge them by."""

    embeddings: list[Embedding]
    matrix: np.ndarray
    unrelated: float


def service_for(model: str) -> ModelService:
    """The model at its newest revision, with the layers and the echo that a new bundle would get."""
    return model_service(EncoderSpec(model, revision=None, layers=()))


def raw_cosines(service: ModelService, usages: Sequence[Usage]) -> RawCosines:
    embeddings = service.encode(usages)
    unrelated = _cosines(service.encode(unrelated_usages()))
    mean = unrelated[np.triu_indices(len(unrelated), 1)].mean()
    return RawCosines(embeddings, _cosines(embeddings), float(mean))


def raw_answer(cosine: float, unrelated: float) -> tuple[str, str]:
    """There is no threshold to give a verdict, so the pair is set against unrelated words."""
    headline = "More alike than unrelated words." if cosine > unrelated else "No more alike than unrelated words."
    return headline, (
        f"The pair has a similarity (cosine) of {cosine:.3f}, and unrelated words have {unrelated:.3f}. "
        "A verdict of same or different needs a threshold, which comes with the model's transform."
    )


def _cosines(embeddings: Sequence[Embedding]) -> np.ndarray:
    return cosine_matrix(np.array([embedding.vector for embedding in embeddings]))
