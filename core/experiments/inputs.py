"""What the study works from: the shipped bundles' runs, their whole guides, and cached vectors."""

from dataclasses import dataclass
from functools import cache
from pathlib import Path

import numpy as np

from anchorlens.anchors.run import AnchorRun, read_run
from anchorlens.benchmarks.scoring import Embeddings, pair_vectors
from anchorlens.benchmarks.table import PAIR_DATASETS
from anchorlens.datasets.pairs import PairSet
from anchorlens.encoders.cache import CachedEncoder
from anchorlens.guides.reading import read_table
from anchorlens.guides.table import WordTable
from experiments.tuning import Trials, combined, tuning_pairs

DATASETS = ("wic", "usim", "cosimlex", "scws")
benchmark_pairs = cache(lambda name: PAIR_DATASETS[name].load())
whole_guide = cache(read_table)


@dataclass(frozen=True, eq=False)
class Materials:
    """One encoder's. `sources` names where each static guide is read from."""

    name: str
    run: AnchorRun
    encoder: CachedEncoder
    sources: dict[str, str]

    @classmethod
    def of(cls, folder: Path, sources: dict[str, str], dtype: str) -> "Materials":
        run = read_run(folder)
        return cls(folder.name, run, CachedEncoder(run.encoder, dtype=dtype), sources)

    def guide(self, name: str) -> WordTable:
        return whole_guide(self.sources[name])

    def embeddings(self, dataset: str) -> Embeddings:
        pairs = tuning_pairs()["wsd"] if dataset == "wsd" else benchmark_pairs(dataset)
        return self.encoder.encode(pairs.usages, dataset)

    def vectors(self, pairs: PairSet) -> np.ndarray:
        """For a dataset's pairs, some of them, or pairs made from them. Only usages that it lacks are encoded."""
        embeddings = dict(self.embeddings(pairs.name))
        embeddings |= self.encoder.encode([usage for usage in pairs.usages if usage not in embeddings], pairs.name)
        return pair_vectors(pairs.pairs, embeddings)

    def trials(self) -> Trials:
        guides = {name: self.guide(name) for name in self.sources}
        guides["combined"] = combined(list(guides.values()), self.run.words)
        return Trials(self.run, guides, tuning_pairs(), {n: self.vectors(p) for n, p in tuning_pairs().items()})
