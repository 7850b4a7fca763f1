"""What the experiments work from: the shipped bundles' runs, their whole guides, and cached embeddings."""

from dataclasses import dataclass
from functools import cache, cached_property
from pathlib import Path

import numpy as np

from anchorlens.anchors.run import AnchorRun, read_run
from anchorlens.benchmarks.scoring import Embeddings, pair_vectors
from anchorlens.benchmarks.table import PAIR_DATASETS
from anchorlens.datasets.pairs import PairSet
from anchorlens.encoders.cache import CachedEncoder
from anchorlens.guides.reading import read_table
from anchorlens.guides.table import WordTable
from experiments.tuning import VariantScorer
from experiments.tuning_sets import tuning_pairs
from experiments.variants import combine_guides

DATASETS = ("wic", "usim", "cosimlex", "scws")  # those of the paper's five benchmarks


@cache
def benchmark_pairs(dataset: str) -> PairSet:
    return PAIR_DATASETS[dataset].load()


@cache
def whole_guide(source: str) -> WordTable:
    """All its words, where a bundle keeps only those with an anchor."""
    return read_table(source)


@dataclass(frozen=True, eq=False)
class EncoderInputs:
    run: AnchorRun
    encoder: CachedEncoder
    guide_sources: dict[str, str]

    @classmethod
    def load(cls, run_folder: Path, guide_sources: dict[str, str], dtype: str) -> "EncoderInputs":
        run = read_run(run_folder)
        return cls(run, CachedEncoder(run.encoder, dtype=dtype), guide_sources)

    def guide(self, name: str) -> WordTable:
        if name == "combined":
            return self._combined_guide
        return whole_guide(self.guide_sources[name])

    @cached_property
    def _combined_guide(self) -> WordTable:
        return combine_guides([self.guide(name) for name in self.guide_sources], self.run.words)

    def embeddings(self, dataset: str) -> Embeddings:
        pairs = tuning_pairs()["wsd"] if dataset == "wsd" else benchmark_pairs(dataset)
        return self.encoder.encode(pairs.usages, dataset)

    def vectors(self, pairs: PairSet) -> np.ndarray:
        """For a dataset's pairs, some of them, or pairs made from them. Only usages that it lacks are encoded."""
        embeddings = dict(self.embeddings(pairs.name))
        missing = [usage for usage in pairs.usages if usage not in embeddings]
        embeddings.update(self.encoder.encode(missing, pairs.name))
        return pair_vectors(pairs.pairs, embeddings)

    def variant_scorer(self) -> VariantScorer:
        guides = {name: self.guide(name) for name in (*self.guide_sources, "combined")}
        vectors = {name: self.vectors(pairs) for name, pairs in tuning_pairs().items()}
        return VariantScorer(self.run, guides, tuning_pairs(), vectors)
