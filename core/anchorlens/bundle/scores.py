"""One set of pairs as a bundle stores it: cosines and figures, never sentences or labels."""

from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Literal

import numpy as np

from anchorlens.encoders.spec import Embedding
from anchorlens.io.stored import read_arrays, write_arrays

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
class Scores:
    """A system's number for each pair: a cosine, or another system's score or verdict, with NaN for none.

    `same` and `different` are histograms of the pairs that fitted the threshold. With `held_out`, each pair is judged
    at its own threshold from there, and `threshold` is only their median.
    """

    cosines: np.ndarray
    threshold: float = np.nan
    same: np.ndarray = field(default_factory=lambda: np.zeros(0))
    different: np.ndarray = field(default_factory=lambda: np.zeros(0))
    measure: Literal["cosine", "score", "verdict"] = "cosine"
    held_out: np.ndarray | None = None

    @property
    def thresholds(self) -> np.ndarray:
        """For each pair."""
        if self.held_out is None:
            return np.full(len(self.cosines), self.threshold)
        return self.held_out

    @property
    def verdicts(self) -> np.ndarray:
        return self.cosines >= self.thresholds

    def at(self, threshold: float) -> "Scores":
        return replace(self, threshold=threshold, held_out=None)


@dataclass(frozen=True, eq=False)
class PairScores:
    """Every space's scores on one set of pairs, by `system_key`.

    `digest` names the pairs that the rows belong to. `embeddings` are those of the set's examples, by the usage's
    key. `subword_counts` is the number of subwords in each pair's more divided target. `pair_keys` are kept
    for a user's own pairs, to know them again in another file. `truncated` rows outgrew the model's window.
    """

    digest: str
    systems: dict[str, Scores]
    embeddings: dict[str, Embedding]
    subword_counts: np.ndarray
    pair_keys: frozenset[str] = frozenset()
    truncated: tuple[int, ...] = ()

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
    def load(cls, path: Path) -> "PairScores":
        arrays, notes = read_arrays(path)
        systems = {}
        for row, (key, threshold) in enumerate(notes["thresholds"].items()):
            cosines = arrays["cosines"][row].astype(np.float64)
            same, different = arrays["histograms"][row]
            systems[key] = Scores(cosines, np.nan if threshold is None else threshold, same, different)
        embeddings = {}
        for row, (key, subwords) in enumerate(notes["subwords"].items()):
            embeddings[key] = Embedding(arrays["vectors"][row].astype(np.float32), tuple(subwords))
        return cls(notes["digest"], systems, embeddings, arrays["pieces"], frozenset(notes.get("pairs", ())))
