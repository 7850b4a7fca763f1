"""A model that has no bundle yet. Its raw cosines can be shown at once."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from anchorlens.datasets.starter import unrelated_usages
from anchorlens.encoders.service import ModelService, model_service
from anchorlens.encoders.spec import Embedding, EncoderSpec
from anchorlens.text.usage import Usage
from anchorlens.utils.vectors import cosine_matrix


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
