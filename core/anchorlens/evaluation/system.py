"""A system: a bundle with one guide, recipe and alpha."""

from collections.abc import Sequence
from functools import cached_property, lru_cache, partial

import numpy as np

from anchorlens.arguments import check_text
from anchorlens.bundle.reading import Bundle
from anchorlens.bundle.scores import SPACES, PairScores, Scores, system_key
from anchorlens.datasets.pairs import PairSet
from anchorlens.encoders.cache import CachedEncoder
from anchorlens.encoders.service import ModelService, model_service
from anchorlens.encoders.spec import Embedding
from anchorlens.errors import AnchorlensError
from anchorlens.evaluation.scoring import bundle_cosines, looked_up, score_pairs
from anchorlens.io.progress import progress_bar
from anchorlens.text.usage import Usage
from anchorlens.vectors import unit


class System:
    """A guide or recipe that is not given is the bundle's default."""

    def __init__(
        self,
        bundle: Bundle,
        guide: str | None = None,
        recipe: str | None = None,
        alpha: float = 0.5,
        device: str = "auto",
    ) -> None:
        self.bundle = bundle
        self.language = bundle.language
        self.guide = guide or bundle.default_guide
        self.recipe = recipe or bundle.default_recipe(self.guide)
        self.alpha = alpha
        self.device = device
        self.transform = bundle.transform(self.guide, self.recipe, self.alpha)
        self._anchor_lengths: dict[str, np.ndarray] = {}

    @property
    def model(self) -> ModelService:
        return model_service(self.bundle.encoder, self.device)

    def on(self, device: str) -> "System":
        """The same system, with its model on another device. A device that is not there is refused at once."""
        check_text(device, "The device")
        if device == self.device:
            return self
        from anchorlens.encoders.devices import choose_device

        choose_device(device)
        return System(self.bundle, self.guide, self.recipe, self.alpha, device)

    def into(self, space: str, vectors: np.ndarray) -> np.ndarray:
        """Raw vectors as they are in a space."""
        if space == "raw":
            return vectors
        if space == "before":
            return self.transform.before(vectors)
        if space == "after":
            return self.transform.after(vectors)
        raise AnchorlensError(f"There is no space {space!r}. Use raw, before or after.")

    def anchors(self, space: str) -> np.ndarray:
        """The kept anchors in a space."""
        if space == "raw":
            return self.bundle.anchors.vectors
        before = _prepared_anchors(self.bundle, self.recipe)
        if space == "before":
            return before
        return self.transform.moved(before)

    def anchor_cosines(self, space: str, raw: np.ndarray) -> np.ndarray:
        """Each anchor's cosine with a raw vector, once both are in a space."""
        return self.anchor_cosines_in(space, self.into(space, raw))

    def anchor_cosines_in(self, space: str, vector: np.ndarray) -> np.ndarray:
        """Each anchor's cosine with a vector of that space. (B M) q is B (M q), so no system keeps its own table."""
        query = unit(vector)
        if space not in self._anchor_lengths:
            self._anchor_lengths[space] = np.maximum(self._lengths_in(space), 1e-30)
        if space == "after":
            pulled = self.transform.left @ (self.transform.right @ query)
            query = (1 - self.alpha) * query[: len(pulled)] + self.alpha * pulled
        table = self.anchors("raw" if space == "raw" else "before")
        return table @ query.astype(table.dtype) / self._anchor_lengths[space]

    def _lengths_in(self, space: str) -> np.ndarray:
        if space != "after":
            return np.linalg.norm(self.anchors(space), axis=1)
        alpha = self.alpha
        weights = np.array([(1 - alpha) ** 2, 2 * alpha * (1 - alpha), alpha**2], np.float32)
        squared_lengths = weights @ _length_terms(self.bundle, self.guide, self.recipe)
        return np.sqrt(np.maximum(squared_lengths, 0))

    def needs_model(self, usages: Sequence[Usage]) -> bool:
        return any(usage.key not in self._stored_embeddings for usage in usages)

    def encode(self, usages: Sequence[Usage]) -> list[Embedding]:
        """The bundle's stored embeddings if it has them all, or else the model's."""
        if self.needs_model(usages):
            return self.model.encode(usages)
        return [self._stored_embeddings[usage.key] for usage in usages]

    def key(self, space: str) -> str:
        return system_key(space, self.guide, self.recipe, self.alpha)

    def reference_scores(self) -> dict[str, Scores]:
        """Each space's scores on the pairs that fitted its threshold. It is empty unless every space has one."""
        found = {space: scores for space in SPACES if (scores := self.bundle.reference_scores(self.key(space)))}
        return found if len(found) == len(SPACES) else {}

    def thresholds(self) -> dict[str, float | None]:
        """Each space's threshold for "same", where it has one."""
        found = {space: self.bundle.reference_scores(self.key(space)) for space in SPACES}
        return {space: float(scores.threshold) if scores else None for space, scores in found.items()}

    def score(self, pairs: PairSet, cache: CachedEncoder | None = None) -> PairScores:
        """The bundle's stored cosines where they fit, and otherwise the model's, through `cache` if it is given."""
        if not (cache and cache.refresh) and (stored := self.stored_scores(pairs)):
            return stored
        cosines_of = partial(bundle_cosines, self.bundle, [(self.guide, self.recipe)], [self.alpha])
        needs_model = self.needs_model(pairs.usages)
        if cache and (needs_model or cache.refresh):
            return score_pairs(pairs, cosines_of, looked_up(cache.encode(pairs.usages, pairs.name)))
        with progress_bar("Scoring", len(pairs.pairs), " pairs", show=needs_model and len(pairs.pairs) > 100) as bar:
            return score_pairs(pairs, cosines_of, self.encode, bar.update)

    def stored_scores(self, pairs: PairSet) -> PairScores | None:
        """If the bundle has them for these very pairs and this alpha."""
        stored = self.bundle.scores(pairs.name)
        return stored if stored and stored.digest == pairs.digest and self.key("after") in stored.systems else None

    @cached_property
    def _stored_embeddings(self) -> dict[str, Embedding]:
        embeddings = {}
        for name in ("starter", "wic"):
            if scores := self.bundle.scores(name):
                embeddings.update(scores.embeddings)
        return embeddings


@lru_cache(maxsize=6)
def _prepared_anchors(bundle: Bundle, recipe: str) -> np.ndarray:
    return bundle.preparation(recipe)(bundle.anchors.vectors)


@lru_cache(maxsize=32)
def _length_terms(bundle: Bundle, guide: str, recipe: str) -> np.ndarray:
    """Each anchor's b·b, b·p and p·p, where p is where its b goes at alpha 1. They give its length at any alpha."""
    before = _prepared_anchors(bundle, recipe)
    pulled = bundle.transform(guide, recipe, 1.0).pulled(before)
    pairs = [(before, before), (before, pulled[:, : before.shape[1]]), (pulled, pulled)]
    return np.array([np.einsum("ij,ij->i", first, second) for first, second in pairs])
