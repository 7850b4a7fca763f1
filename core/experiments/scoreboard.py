"""Systems' scores with their bootstrap samples, from which any difference gets an interval."""

from collections.abc import Iterable, Mapping, Sequence
from typing import NamedTuple

from anchorlens.analysis.flips import Flips
from anchorlens.analysis.metrics import benchmark_score
from anchorlens.benchmarks.benchmark import Benchmark
from anchorlens.benchmarks.table import BENCHMARKS
from anchorlens.bundle.scores import SpaceScores
from anchorlens.datasets.pairs import PairSet
from anchorlens.datasets.wic import WIC
from anchorlens.results.published import PAPER_BENCHMARKS
from anchorlens.results.records import Evidence, SystemResult
from anchorlens.utils.statistics import Resampled

STUDY_BENCHMARKS = {name: BENCHMARKS[name] for name in PAPER_BENCHMARKS}
STUDY_BENCHMARKS["auc"] = Benchmark("WiC AUC", WIC, "auc")


class Predictions(NamedTuple):
    """A system's cosines for one dataset, with the pairs that they belong to."""

    pairs: PairSet
    space: SpaceScores


def summarise(differences: Sequence[Resampled]) -> Evidence:
    cases = [difference.estimate() for difference in differences]
    return Evidence(
        mean=Resampled.mean_of(differences).estimate(),
        cases=len(cases),
        in_favour=sum(case.value > 0 for case in cases),
        clearly_for=sum(case.low > 0 for case in cases),
        clearly_against=sum(case.high < 0 for case in cases),
    )


class Scoreboard:
    def __init__(self) -> None:
        self.systems: dict[str, SystemResult] = {}
        self._predictions: dict[str, Mapping[str, Predictions]] = {}
        self._samples: dict[str, dict[str, Resampled]] = {}

    def add(
        self,
        system: str,
        predictions: Mapping[str, Predictions],
        benchmarks: Iterable[str],
        baselines: Mapping[str, str],
    ) -> None:
        """Score a system from its predictions by dataset. `baselines` names systems that were added before it."""
        samples = {}
        for name in benchmarks:
            benchmark = STUDY_BENCHMARKS[name]
            samples[name] = benchmark_score(benchmark, *predictions[benchmark.dataset.name])
        self._predictions[system] = predictions
        self._samples[system] = samples

        scores = {name: score.value for name, score in samples.items()}
        gains = {}
        p_values = {}
        for role, baseline in baselines.items():
            gains[role] = {name: self.gain(system, baseline, name).estimate() for name in samples}
            if "wic" in samples:
                p_values[role] = self.gain(system, baseline, "wic").p_value
        self.systems[system] = SystemResult(scores, gains, p_values)

    def gain(self, system: str, baseline: str, benchmark: str) -> Resampled:
        return self._samples[system][benchmark] - self._samples[baseline][benchmark]

    def wic_flips(self, system: str, baseline: str) -> Flips:
        old = self._predictions[baseline]["wic"]
        new = self._predictions[system]["wic"]
        return Flips.of(new.pairs, {"before": old.space, "after": new.space})
