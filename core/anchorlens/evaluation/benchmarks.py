"""A system's scores on the public benchmarks, as `anchorlens evaluate` reports them."""

from collections.abc import Iterable, Mapping, Sequence

from msgspec import Struct

from anchorlens.bundle.scores import SPACES, Scores
from anchorlens.datasets.benchmarks import BENCHMARKS, Benchmark
from anchorlens.datasets.pairs import PairSet
from anchorlens.encoders.cache import CachedEncoder
from anchorlens.errors import AnchorlensError, DownloadError, warn
from anchorlens.evaluation.flips import Flips
from anchorlens.evaluation.given_pairs import GivenPairs
from anchorlens.evaluation.metrics import benchmark_score
from anchorlens.evaluation.study import study_pairs
from anchorlens.evaluation.system import System
from anchorlens.statistics import auc


class VerdictScores(Struct, frozen=True):
    """One space on same/different pairs. `accuracy` is by split."""

    threshold: float
    accuracy: dict[str, float]
    auc: float


class FlipCounts(Struct, frozen=True):
    fixed: int
    broken: int
    p_value: float


class BenchmarkResult(Struct, frozen=True, omit_defaults=True):
    """The field names are the keys of `anchorlens evaluate --json`.

    `gain_intervals` are for after less raw, and after less before. `cosines` is "stored" or "computed". Pairs with
    a threshold also have `detail` by space, and `flips` by split.
    """

    raw: float
    before: float
    after: float
    gain_intervals: dict[str, tuple[float, float]]
    cosines: str
    detail: dict[str, VerdictScores] | None = None
    flips: dict[str, FlipCounts] | None = None


def evaluate(
    system: System, pair_sets: Iterable[PairSet], names: Sequence[str], cache: CachedEncoder
) -> dict[str, BenchmarkResult]:
    results = {}
    for pairs in pair_sets:
        scores = study_pairs(system, GivenPairs(pairs), cache=cache).scores
        source = "stored" if system.stored_scores(pairs) and not cache.refresh else "computed"
        for name, benchmark in BENCHMARKS.items():
            if name in names and benchmark.dataset.name == pairs.name:
                results[name] = _result(benchmark, pairs, scores, source)
    return results


def load_benchmarks(names: Sequence[str]) -> list[PairSet]:
    """All are read before any is scored, so that a damaged one stops the run at once."""
    if unknown := [name for name in names if name not in BENCHMARKS]:
        raise AnchorlensError(f"There is no benchmark {unknown[0]!r}. Choose from: {', '.join(BENCHMARKS)}.")
    loaded = []
    for dataset in dict.fromkeys(benchmark.dataset for name, benchmark in BENCHMARKS.items() if name in names):
        try:
            loaded.append(dataset.load())
        except DownloadError as error:
            warn(f"The dataset {dataset.name} is missing, and is skipped. {error}")
    if not loaded:
        raise AnchorlensError("No dataset is here. Fetch them with `anchorlens data`, or set ANCHORLENS_DATA.")
    for doubt in [pair.doubt for pairs in loaded for pair in pairs.pairs if pair.doubt]:
        warn(doubt)
    return loaded


def _result(benchmark: Benchmark, pairs: PairSet, scores: Mapping[str, Scores], source: str) -> BenchmarkResult:
    measured = {space: benchmark_score(benchmark, pairs, scores[space]) for space in SPACES}
    gain_intervals = {}
    for baseline in ("raw", "before"):
        gain = (measured["after"] - measured[baseline]).estimate()
        gain_intervals[baseline] = (gain.low, gain.high)
    detail = None
    flips = None
    if pairs.fit_split:
        detail = {space: _verdict_scores(pairs, scores[space]) for space in SPACES}
        flips = {split: _flip_counts(Flips.of(pairs, scores).in_split(split)) for split in pairs.splits}
    return BenchmarkResult(
        raw=measured["raw"].value,
        before=measured["before"].value,
        after=measured["after"].value,
        gain_intervals=gain_intervals,
        cosines=source,
        detail=detail,
        flips=flips,
    )


def _verdict_scores(pairs: PairSet, scores: Scores) -> VerdictScores:
    right = scores.verdicts == pairs.same
    accuracy = {split: float(right[pairs.rows_in(split)].mean()) for split in pairs.splits}
    return VerdictScores(scores.threshold, accuracy, auc(scores.cosines, pairs.same))


def _flip_counts(flips: Flips) -> FlipCounts:
    fixed = len(flips.with_outcome("fixed"))
    broken = len(flips.with_outcome("broken"))
    return FlipCounts(fixed, broken, flips.gain().p_value)
