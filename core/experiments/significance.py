"""Systems' scores with their bootstrap samples, from which any difference gets an interval."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any

import numpy as np

from anchorlens.analysis.flips import Flips
from anchorlens.benchmarks.benchmark import Benchmark
from anchorlens.benchmarks.table import BENCHMARKS
from anchorlens.bundle.scores import SpaceScores
from anchorlens.datasets.pairs import PairSet
from anchorlens.datasets.wic import WIC
from anchorlens.utils.statistics import auc, interval, mcnemar

MEASURES = BENCHMARKS | {"auc": Benchmark("WiC AUC", WIC, correlation=auc)}
Scored = Mapping[str, tuple[PairSet, SpaceScores]]


def estimate(sampled: np.ndarray) -> list[float]:
    """From a value followed by its bootstrap samples, the value and its 95% interval."""
    return [float(sampled[0]), *interval(sampled[1:])]


def summary(differences: Sequence[np.ndarray]) -> dict[str, Any]:
    """Several differences' mean with its interval, and how many are above 0, clearly above, and clearly below."""
    each = np.array([estimate(difference) for difference in differences])
    return {
        "mean": estimate(np.mean(differences, 0)),
        "cases": len(each),
        "for": int((each[:, 0] > 0).sum()),
        "clearly_for": int((each[:, 1] > 0).sum()),
        "clearly_against": int((each[:, 2] < 0).sum()),
    }


class Ledger:
    def __init__(self) -> None:
        self.systems: dict[str, dict[str, Any]] = {}
        self.scored: dict[str, Scored] = {}
        self._sampled: dict[str, dict[str, np.ndarray]] = {}

    def add(self, name: str, scored: Scored, measures: Iterable[str] = MEASURES, **against: str) -> None:
        """Record a system from its scores on each dataset, with its gains over systems that are recorded already."""
        self.scored[name] = scored
        self._sampled[name] = sampled = {}
        for key in measures:
            measure = MEASURES[key]
            sampled[key] = np.r_[
                measure.score(*scored[measure.dataset.name]), measure.resampled(*scored[measure.dataset.name])
            ]
        self.systems[name] = {
            "scores": {key: float(values[0]) for key, values in sampled.items()},
            "gains": {
                role: {key: estimate(self.gain(name, old, key)) for key in sampled} for role, old in against.items()
            },
            "mcnemar": {role: self._mcnemar(name, old) for role, old in against.items() if "wic" in sampled},
        }

    def gain(self, new: str, old: str, measure: str) -> np.ndarray:
        return self._sampled[new][measure] - self._sampled[old][measure]

    def flips(self, new: str, old: str) -> Flips:
        (pairs, after), (_, before) = self.scored[new]["wic"], self.scored[old]["wic"]
        return Flips.of(pairs, {"before": before, "after": after})

    def _mcnemar(self, new: str, old: str) -> float:
        test = self.flips(new, old).in_split("test")
        return mcnemar(len(test.with_outcome("fixed")), len(test.with_outcome("broken")))
