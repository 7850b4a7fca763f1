"""The table of benchmarks. `evaluate`, `sweep`, `data` and the Flips page offer whatever is listed here."""

from dataclasses import dataclass
from typing import Literal

from anchorlens.datasets.pairs import PairDataset
from anchorlens.datasets.rated import COSIMLEX, SCWS, USIM
from anchorlens.datasets.wic import WIC

# "pearson" is uncentred, between the changes in cosine and in rating from each first context to its second.
Metric = Literal["accuracy", "spearman", "pearson", "auc"]


@dataclass(frozen=True)
class Benchmark:
    """With no `split`, all pairs count."""

    title: str
    dataset: PairDataset
    metric: Metric
    split: str | None = None


BENCHMARKS = {
    "usim": Benchmark("Usim", USIM, "spearman"),
    "wic": Benchmark("WiC", WIC, "accuracy", split="test"),
    "cosimlex1": Benchmark("CoSimLex-I", COSIMLEX, "pearson"),
    "cosimlex2": Benchmark("CoSimLex-II", COSIMLEX, "spearman"),
    "scws": Benchmark("SCWS", SCWS, "spearman"),
}

# The benchmarks' datasets by name. WiC comes first, as it is the one that thresholds are fitted on.
PAIR_DATASETS = {WIC.name: WIC} | {benchmark.dataset.name: benchmark.dataset for benchmark in BENCHMARKS.values()}
