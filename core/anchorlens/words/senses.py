"""Finding a word's senses by clustering its usages, and naming them."""

import math
from collections.abc import Hashable, Sequence
from functools import cached_property

import numpy as np

from anchorlens.arguments import check_count
from anchorlens.bundle.scores import ALPHAS, system_key
from anchorlens.errors import AnchorlensError
from anchorlens.evaluation.system import System
from anchorlens.text.concordance import Concordance
from anchorlens.text.usage import Usage
from anchorlens.vectors import top_k, unit
from anchorlens.words.change import count_of_usages
from anchorlens.words.meanings import Meanings, SenseName
from anchorlens.words.tagging import Definitions

MIN_USAGES = 3
MAX_USAGES = 10_000  # the tree needs every pair's distance at once
HANDFUL = 7  # among more usages than this, a lone one is not a sense
# The method's settings, which were chosen on DWUG.
MARGIN = 0.35  # how far below the same-sense threshold senses part, in standard deviations of the pairs' cosines
MIN_SHARE = 0.04  # of the usages; a smaller cluster is stray usages, which join the nearest sense
MAX_SMOOTHED = 8  # a usage is averaged with its nearest: so many, or as many as the smallest sense has
SHARE_OF_MEAN = 0.8  # where a space has no threshold, senses part at this share of the word's own mean cosine


class SenseTree:
    """Average-linkage clustering by cosine. It is cut where clusters are clearly unlike, so it can find one sense."""

    def __init__(
        self,
        system: System,
        raw: np.ndarray,
        space: str = "after",
        margin: float = MARGIN,
        min_share: float = MIN_SHARE,
    ) -> None:
        from scipy.cluster.hierarchy import linkage
        from scipy.spatial.distance import squareform

        check_usage_count(len(raw))
        self.vectors = unit(system.into(space, raw))
        self._min_size = math.ceil(min_share * len(raw))
        nearest = top_k(self.vectors @ self.vectors.T, min(self._min_size, MAX_SMOOTHED))
        smoothed = self.vectors[nearest].mean(axis=1)
        distances = np.maximum(1 - smoothed @ smoothed.T, 0)
        self._merges = linkage(squareform(distances, checks=False), "average")
        if len(raw) > HANDFUL:
            self._min_size = max(self._min_size, 2)
        from_threshold = parting_cosine(system, space, margin)
        mean_cosine = 1 - float(distances.sum() - distances.trace()) / (len(raw) * (len(raw) - 1))
        self.parting_cosine = SHARE_OF_MEAN * mean_cosine if from_threshold is None else from_threshold

    @cached_property
    def chosen_count(self) -> int:
        return int(self.senses().max())

    def senses(self, count: int | None = None) -> np.ndarray:
        """Each usage's sense, from 1 for the commonest."""
        if count is None:
            return self._cut(int((self._merges[:, 2] <= 1 - self.parting_cosine).sum()), self._min_size)
        check_count(count, "The number of senses")
        if count > len(self.vectors):
            raise AnchorlensError(f"{len(self.vectors):,} usages cannot have {count:,} senses.")
        min_size = self._min_size
        while count not in (counts := self._large_clusters(min_size)):
            min_size //= 2
        return self._cut(int(np.flatnonzero(counts == count)[-1]), min_size)

    def _large_clusters(self, min_size: int) -> np.ndarray:
        """How many clusters have so many usages, after no merge, after one, and so on."""
        sizes = np.concatenate([np.ones(len(self.vectors)), self._merges[:, 3]])
        is_large = (sizes >= min_size).astype(int)
        gained = is_large[len(self.vectors) :] - is_large[self._merges[:, :2].astype(int)].sum(axis=1)
        return np.cumsum([is_large[: len(self.vectors)].sum(), *gained])

    def _cut(self, merges: int, min_size: int) -> np.ndarray:
        """The senses after so many merges."""
        count = len(self.vectors)
        cluster_of = np.arange(count + merges)
        for merge in reversed(range(merges)):
            cluster_of[self._merges[merge, :2].astype(int)] = cluster_of[count + merge]
        clusters = cluster_of[:count]

        sizes = np.bincount(clusters)
        large = np.flatnonzero(sizes >= min(min_size, sizes.max()))
        means = np.array([self.vectors[clusters == cluster].mean(axis=0) for cluster in large])
        nearest = large[(self.vectors @ means.T).argmax(axis=1)]
        return _numbered_by_size(np.where(np.isin(clusters, large), clusters, nearest))


def check_occurs(word: str, usages: Sequence[Usage]) -> None:
    if not usages:
        raise AnchorlensError(f"No form of “{word}” is in these texts.")


def check_found(concordance: Concordance) -> None:
    check_occurs(concordance.word, concordance.usages)
    if concordance.forms.total() < MIN_USAGES:
        found = count_of_usages(concordance.forms.total())
        raise AnchorlensError(f"These texts have {found} of “{concordance.word}”. Senses need at least {MIN_USAGES}.")
    check_usage_count(len(concordance.hits))


def check_usage_count(count: int) -> None:
    if count < MIN_USAGES:
        raise AnchorlensError(f"Senses need at least {MIN_USAGES} usages, not {count}.")
    if count > MAX_USAGES:
        raise AnchorlensError(f"Senses are found in up to {MAX_USAGES:,} usages, not {count:,}. Take a sample.")


def parting_cosine(system: System, space: str, margin: float) -> float | None:
    """Clusters whose mean cosine is lower are two senses. It follows the bundle's threshold, so it fits any model."""
    alpha = min((0, *ALPHAS), key=lambda stored: abs(stored - system.alpha))
    if space == "after" and alpha == 0:
        space = "before"
    scores = system.bundle.reference_scores(system_key(space, system.guide, system.recipe, alpha))
    return scores.threshold - margin * float(scores.cosines.std()) if scores else None


def _numbered_by_size(clusters: np.ndarray) -> np.ndarray:
    """Of two that are as large, the one that appears first gets the lower number."""
    _, first_rows, inverse, sizes = np.unique(clusters, return_index=True, return_inverse=True, return_counts=True)
    return np.argsort(np.lexsort((first_rows, -sizes)))[inverse] + 1


def typicality(vectors: np.ndarray, senses: Sequence[Hashable]) -> np.ndarray:
    """Each unit vector's cosine with the mean of its sense."""
    labels = np.array(senses)
    cosines = np.empty(len(vectors))
    for sense in set(senses):
        members = vectors[labels == sense]
        cosines[labels == sense] = members @ unit(members.mean(axis=0))
    return cosines


def sense_names(
    meanings: Meanings,
    definitions: Definitions,
    usages: Sequence[Usage],
    raw: np.ndarray,
    senses: np.ndarray,
    space: str,
) -> dict[int, SenseName]:
    """No two senses get the same name."""
    names: dict[int, SenseName] = {}
    for sense in range(1, senses.max() + 1):
        rows = np.flatnonzero(senses == sense).tolist()
        found = meanings.name([usages[row] for row in rows], raw[rows], space, definitions)
        is_taken = not found.name or found.name in [other.name for other in names.values()]
        names[sense] = found._replace(name=f"{found.name} ({sense})".strip()) if is_taken else found
    return names


def agreement(labels: Sequence[str], senses: Sequence[Hashable]) -> float | None:
    """The adjusted Rand index over the labelled usages: 1 is the same grouping, and 0 is chance."""
    from sklearn.metrics import adjusted_rand_score

    rows = [row for row, label in enumerate(labels) if label]
    if len(rows) < MIN_USAGES:
        return None
    return float(adjusted_rand_score([labels[row] for row in rows], [senses[row] for row in rows]))
