"""The frozen vectors that a head is given. A span's vector is the mean over its words or subwords."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from anchorlens.encoders.cache import CachedEncoder
from anchorlens.errors import AnchorlensError
from anchorlens.evaluation.system import System
from anchorlens.guides.table import WordTable
from anchorlens.teaching.tasks import Splits
from anchorlens.text.usage import Usage

FEATURES = ("static", "mix", "before", "after")  # what joins the static vectors


@dataclass(frozen=True, eq=False)
class SpanVectors:
    """For each distinct span, a static vector and a vector at each layer. There may be no layers."""

    rows: dict[Usage, int]
    static: np.ndarray
    layers: np.ndarray


class TaskEncoder:
    """Encodes a task's spans once, through the cache, and gives each kind of features from that."""

    def __init__(self, splits: Splits, system: System, static: WordTable | None = None, dtype: str = "auto") -> None:
        self._system = system
        self._dtype = dtype
        self._table = static or system.bundle.guide_table(system.guide)
        self._spans = list(dict.fromkeys(span for split in splits for example in split for span in example.spans))

    def vectors(self, features: str) -> SpanVectors:
        rows = {span: row for row, span in enumerate(self._spans)}
        if features == "static":
            layers = np.zeros((len(rows), 1, 0), np.float32)
        elif features == "mix":
            layers = self._layers
        elif features in ("before", "after"):
            raw = self._layers[:, list(self._system.bundle.encoder.layers)].mean(1)
            layers = self._system.into(features, raw)[:, None]
        else:
            raise AnchorlensError(f"There are no features {features!r}. Choose from: {', '.join(FEATURES)}.")
        return SpanVectors(rows, static_vectors(self._spans, self._table), layers)

    def coverage(self) -> float:
        """The share of the spans' words that have a static vector."""
        words = [word for span in self._spans for word in _words(span)]
        return float(np.mean([_row_of(word, self._table) is not None for word in words]))

    @cached_property
    def _layers(self) -> np.ndarray:
        spec = self._system.bundle.encoder
        every_layer = spec.with_layers(range(max(spec.layers) + 1))
        encoder = CachedEncoder(every_layer, self._system.device, self._dtype, per_layer=True)
        embeddings = encoder.encode(self._spans, "the task")
        vectors = np.array([embeddings[span].vector for span in self._spans])
        return vectors.reshape(len(vectors), len(every_layer.layers), -1)


def static_vectors(spans: Sequence[Usage], table: WordTable) -> np.ndarray:
    """The mean over each span's known words, or zeros if it has none."""
    vectors = np.zeros((len(spans), table.vectors.shape[1]), np.float32)
    for n, span in enumerate(spans):
        rows = [_row_of(word, table) for word in _words(span)]
        if known := [row for row in rows if row is not None]:
            vectors[n] = table.vectors[known].mean(0)
    return vectors


def _words(span: Usage) -> list[str]:
    return re.findall(r"\w+", span.word)


def _row_of(word: str, table: WordTable) -> int | None:
    return table.rows.get(word, table.rows.get(word.lower()))
