"""Systems' scores with their bootstrap samples, from which any difference gets an interval.

An array of `samples` here holds the observed value first, and then its value on each bootstrap sample.
"""

from collections.abc import Iterable, Mapping, Sequence
from typing import NamedTuple

import numpy as np

from anchorlens.analysis.flips import Flips
from anchorlens.benchmarks.benchmark import Benchmark
from anchorlens.benchmarks.table import BENCHMARKS
from anchorlens.bundle.scores import SpaceScores
from anchorlens.datasets.pairs import PairSet
from anchorlens.datasets.wic import WIC
from anchorlens.results.published import PAPER_BENCHMARKS
from anchorlens.results.records import Estimate, Evidence, SystemResult
from anchorlens.utils.statistics import auc, interval, mcnemar

STUDY_BENCHMARKS = {name: BENCHMARKS[name] for name in PAPER_BENCHMARKS}
STUDY_BENCHMARKS["auc"] = Benchmark("WiC AUC", WIC, correlation=auc)


class Predictions(NamedTuple):
    """A system's cosines for one dataset, with the pairs that they belong to."""

    pairs: PairSet
    space: SpaceScores


def estimate(samples: np.ndarray) -> Estimate:
    return Estimate(float(samples[0]), *interval(samples[1:]))


def summarise(differences: Sequence[np.ndarray]) -> Evidence:
    cases = [estimate(samples) for samples in differences]
    return Evidence(
        mean=estimate(np.mean(differences, axis=0)),
        cases=len(cases),
        in_favour=sum(case.value > 0 for case in cases),
        clearly_for=sum(case.low > 0 for case in cases),
        clearly_against=sum(case.high < 0 for case in cases),
    )


class Scoreboard:
    def __init__(self) -> None:
        self.systems: dict[str, SystemResult] = {}
        self._predictions: dict[str, Mapping[str, Predictions]] = {}
        self._samples: dict[str, dict[str, np.ndarray]] = {}

    def add(
        self,
        system: str,
        predictions: Mapping[str, Predictions],
        benchmarks: Iterable[str],
        baselines: Mapping[str, str],
    ) -> None:
        """Score a system from its predictions by dataset. `baselines` names systems that were added before it."""
        samples = {name: _score_samples(STUDY_BENCHMARKS[name], predictions) for name in benchmarks}
        self._predictions[system] = predictions
        self._samples[system] = samples

        scores = {name: float(values[0]) for name, values in samples.items()}
        gains = {}
        p_values = {}
        for role, baseline in baselines.items():
            gains[role] = {name: estimate(self.gain(system, baseline, name)) for name in samples}
            if "wic" in samples:
                p_values[role] = self._mcnemar(system, baseline)
        self.systems[system] = SystemResult(scores, gains, p_values)

    def gain(self, system: str, baseline: str, benchmark: str) -> np.ndarray:
        return self._samples[system][benchmark] - self._samples[baseline][benchmark]

    def wic_flips(self, system: str, baseline: str) -> Flips:
        old = self._predictions[baseline]["wic"]
        new = self._predictions[system]["wic"]
        return Flips.of(new.pairs, {"before": old.space, "after": new.space})

    def _mcnemar(self, system: str, baseline: str) -> float:
        test = self.wic_flips(system, baseline).in_split("test")
        return mcnemar(len(test.with_outcome("fixed")), len(test.with_outcome("broken")))


def _score_samples(benchmark: Benchmark, predictions: Mapping[str, Predictions]) -> np.ndarray:
    pairs, space = predictions[benchmark.dataset.name]
    return np.append(benchmark.score(pairs, space), benchmark.resampled(pairs, space))
