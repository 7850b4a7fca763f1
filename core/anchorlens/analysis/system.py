"""A system: a bundle with one guide, recipe and alpha."""

from collections.abc import Sequence
from functools import cached_property, lru_cache

import numpy as np

from anchorlens.bundle.reading import Bundle
from anchorlens.bundle.scores import SPACES, SpaceScores, system_key
from anchorlens.datasets.pairs import PairSet
from anchorlens.encoders.service import ModelService, model_service
from anchorlens.encoders.spec import Embedding
from anchorlens.errors import AnchorlensError
from anchorlens.text.usage import Usage
from anchorlens.utils.vectors import unit


@lru_cache(maxsize=6)
def _prepared(bundle: Bundle, recipe: str) -> np.ndarray:
    return bundle.preparation(recipe)(bundle.anchors.vectors)


class System:
    def __init__(self, bundle: Bundle, guide: str | None = None, recipe: str = "paper", alpha: float = 0.5) -> None:
        self.bundle, self.guide = bundle, guide or bundle.default_guide
        self.recipe, self.alpha = recipe, alpha
        self.transform = bundle.transform(self.guide, recipe, alpha)
        self._lengths: dict[str, np.ndarray] = {}

    @property
    def model(self) -> ModelService:
        return model_service(self.bundle.encoder)

    def into(self, space: str, vectors: np.ndarray) -> np.ndarray:
        """Raw vectors as they are in a space."""
        if space not in SPACES:
            raise AnchorlensError(f"There is no space {space!r}. Use raw, before or after.")
        return vectors if space == "raw" else getattr(self.transform, space)(vectors)

    def anchors(self, space: str) -> np.ndarray:
        """The kept anchors in a space."""
        if space == "raw":
            return self.bundle.anchors.vectors
        before = _prepared(self.bundle, self.recipe)
        return before if space == "before" else self.transform.moved(before)

    def anchor_cosines(self, space: str, raw: np.ndarray) -> np.ndarray:
        """Each anchor's cosine with a vector. (B M) q is B (M q), so no system keeps a table of its own."""
        query = unit(self.into(space, raw))
        if space not in self._lengths:
            self._lengths[space] = np.maximum(np.linalg.norm(self.anchors(space), axis=1), 1e-30)
        if space == "after":
            left, right = self.transform.left, self.transform.right
            query = (1 - self.alpha) * query[: len(left)] + self.alpha * (left @ (right @ query))
        table = self.anchors("raw" if space == "raw" else "before")
        return table @ query.astype(table.dtype) / self._lengths[space]

    @cached_property
    def _precomputed(self) -> dict[str, Embedding]:
        stored = (self.bundle.scores(name) for name in ("starter", "wic"))
        return {key: embedding for scores in stored if scores for key, embedding in scores.embeddings.items()}

    def needs_model(self, usages: Sequence[Usage]) -> bool:
        return any(usage.key not in self._precomputed for usage in usages)

    def encode(self, usages: Sequence[Usage]) -> list[Embedding]:
        """The bundle's precomputed readings if it has them all, or else the model's."""
        return self.model.encode(usages) if self.needs_model(usages) else [self._precomputed[u.key] for u in usages]

    def scores(self, pairs: str | None = None) -> dict[str, SpaceScores] | None:
        """Each space's stored scores on a set of pairs, if the bundle has them for this alpha."""
        stored = self.bundle.scores(pairs or self.bundle.reference)
        keys = {space: system_key(space, self.guide, self.recipe, self.alpha) for space in SPACES}
        if stored is None or keys["after"] not in stored.systems:
            return None
        return {space: stored.systems[key] for space, key in keys.items()}

    def stored_scores(self, pairs: PairSet) -> dict[str, SpaceScores] | None:
        """As `scores`, but only if the stored rows are these very pairs."""
        stored = self.bundle.scores(pairs.name)
        return self.scores(pairs.name) if stored and stored.digest == pairs.digest else None
