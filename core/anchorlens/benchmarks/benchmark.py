"""A benchmark: a dataset, the part of it that is scored, and the metric."""

from dataclasses import dataclass
from typing import Literal

from anchorlens.datasets.downloads import PairDataset

# "pearson" is uncentred, between the changes in cosine and in rating from each first context to its second.
Metric = Literal["accuracy", "spearman", "pearson", "auc"]


@dataclass(frozen=True)
class Benchmark:
    """With no `split`, all pairs count."""

    title: str
    dataset: PairDataset
    metric: Metric
    split: str | None = None
