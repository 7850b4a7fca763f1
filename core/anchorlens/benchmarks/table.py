"""The table of benchmarks. `evaluate`, `data` and the Flips page offer whatever is listed here."""

from anchorlens.benchmarks.benchmark import Benchmark
from anchorlens.datasets.cosimlex import COSIMLEX
from anchorlens.datasets.scws import SCWS
from anchorlens.datasets.usim import USIM
from anchorlens.datasets.wic import WIC

BENCHMARKS = {
    "usim": Benchmark("Usim", USIM, "spearman"),
    "wic": Benchmark("WiC", WIC, "accuracy", split="test"),
    "cosimlex1": Benchmark("CoSimLex-I", COSIMLEX, "pearson"),
    "cosimlex2": Benchmark("CoSimLex-II", COSIMLEX, "spearman"),
    "scws": Benchmark("SCWS", SCWS, "spearman"),
}

# The benchmarks' datasets by name. WiC comes first, as it is the one that thresholds are fitted on.
PAIR_DATASETS = {WIC.name: WIC} | {benchmark.dataset.name: benchmark.dataset for benchmark in BENCHMARKS.values()}
