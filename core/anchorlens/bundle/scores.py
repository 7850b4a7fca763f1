"""One set of pairs as a bundle stores it: cosines and figures, never sentences or labels."""

from dataclasses import dataclass
from pathlib import Path

import numpy as np

from anchorlens.encoders.spec import Embedding
from anchorlens.utils.arrays import read_arrays, write_arrays

ALPHAS = (0.25, 0.5, 0.75, 1.0)
SPACES = ("raw", "before", "after")
BIN_EDGES = np.arange(-100, 101) / 100


def system_key(space: str, guide: str, recipe: str, alpha: float) -> str:
    """The name under which a space's cosines are stored."""
    if space == "raw":
        return "raw"
    if space == "before":
        return f"before/{recipe}"
    return f"after/{guide}/{recipe}/{alpha:g}"


@dataclass(frozen=True, eq=False)
class SpaceScores:
    """One space's cosine for each pair, its threshold, and histograms over the pairs that fitted it.

    For rated pairs the threshold is NaN, and the histograms are empty.
    """

    cosines: np.ndarray
    threshold: float
    same: np.ndarray
    different: np.ndarray


@dataclass(frozen=True, eq=False)
class StoredScores:
    """Every space's scores on one set of pairs, by `system_key`.

    `digest` names the pairs that the rows belong to. `embeddings` are those of the set's examples, by the usage's
    key. `subword_counts` is the number of subwords in each pair's more divided target. `pair_keys` are kept
    for a user's own pairs, to know them again in another file.
    """

    digest: str
    systems: dict[str, SpaceScores]
    embeddings: dict[str, Embedding]
    subword_counts: np.ndarray
    pair_keys: frozenset[str] = frozenset()

    def save(self, path: Path) -> None:
        spaces = self.systems.values()
        arrays = {
            "cosines": np.array([space.cosines for space in spaces], dtype=np.float32),
            "histograms": np.array([(space.same, space.different) for space in spaces], dtype=np.int32),
            "vectors": np.array([embedding.vector for embedding in self.embeddings.values()], dtype=np.float16),
            "pieces": np.minimum(self.subword_counts, 255).astype(np.uint8),
        }
        thresholds = {}
        for key, space in self.systems.items():
            thresholds[key] = None if np.isnan(space.threshold) else space.threshold
        subwords = {key: embedding.subwords for key, embedding in self.embeddings.items()}
        notes = {"digest": self.digest, "thresholds": thresholds, "subwords": subwords, "pairs": sorted(self.pair_keys)}
        write_arrays(path, arrays, notes)

    @classmethod
    def load(cls, path: Path) -> "StoredScores":
        arrays, notes = read_arrays(path)
        systems = {}
        for row, (key, threshold) in enumerate(notes["thresholds"].items()):
            cosines = arrays["cosines"][row].astype(np.float64)
            same, different = arrays["histograms"][row]
            systems[key] = SpaceScores(cosines, np.nan if threshold is None else threshold, same, different)
        embeddings = {}
        for row, (key, subwords) in enumerate(notes["subwords"].items()):
            embeddings[key] = Embedding(arrays["vectors"][row].astype(np.float32), tuple(subwords))
        return cls(notes["digest"], systems, embeddings, arrays["pieces"], frozenset(notes.get("pairs", ())))
