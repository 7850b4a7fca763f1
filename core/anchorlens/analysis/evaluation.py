"""A system's benchmark scores, from stored cosines where they fit and from embeddings where not."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import partial

from msgspec import Struct

from anchorlens.analysis.flips import Flips
from anchorlens.analysis.metrics import benchmark_score
from anchorlens.analysis.system import System
from anchorlens.analysis.wording import english_pairs_notice
from anchorlens.benchmarks.benchmark import Benchmark
from anchorlens.benchmarks.scoring import looked_up, score_bundle, score_space
from anchorlens.benchmarks.table import BENCHMARKS
from anchorlens.bundle.reading import Bundle
from anchorlens.bundle.scores import SPACES, SpaceScores
from anchorlens.datasets.pairs import PairSet
from anchorlens.encoders.cache import CachedEncoder
from anchorlens.errors import AnchorlensError, DownloadError
from anchorlens.utils.files import locked
from anchorlens.utils.outputs import check_writable
from anchorlens.utils.statistics import auc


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
    system: System,
    names: Sequence[str],
    encoder: CachedEncoder,
    *,
    use_stored: bool = True,
    save: bool = False,
    tell: Callable[[str], None] = lambda message: None,
) -> dict[str, BenchmarkResult]:
    """With `save`, the bundle keeps the cosines of all its guides and recipes."""
    if unknown := [name for name in names if name not in BENCHMARKS]:
        raise AnchorlensError(f"There is no benchmark {unknown[0]!r}. Choose from: {', '.join(BENCHMARKS)}.")
    if save:
        check_can_save(system.bundle)
    if notice := english_pairs_notice(system.bundle):
        tell(notice)
    chosen = {name: benchmark for name, benchmark in BENCHMARKS.items() if name in names}
    results = {}
    for pairs in _load_datasets(chosen.values(), tell):
        scores = system.stored_scores(pairs) if use_stored and not save else None
        source = "stored" if scores else "computed"
        scores = scores or compute_scores(system, pairs, encoder, save)
        for name, benchmark in chosen.items():
            if benchmark.dataset.name == pairs.name:
                results[name] = _result(benchmark, pairs, scores, source)
    return results


def check_can_save(bundle: Bundle) -> None:
    if bundle.is_shipped:
        raise AnchorlensError(f"A shipped bundle is never changed. Copy {bundle.folder}, and save to the copy.")
    check_writable(bundle.folder)


def reopened(bundle: Bundle) -> Bundle:
    """The bundle as it is now, for it may have been fitted again while pairs were encoded."""
    current = Bundle(bundle.folder)
    if current.encoder != bundle.encoder:
        raise AnchorlensError(f"{bundle.folder} was built again with another model, so nothing was saved.")
    return current


def compute_scores(system: System, pairs: PairSet, encoder: CachedEncoder, save: bool) -> dict[str, SpaceScores]:
    embeddings = encoder.encode(pairs.usages, pairs.name)
    if save:
        with locked(system.bundle.folder):
            bundle = reopened(system.bundle)
            bundle.save_scores(pairs.name, score_bundle(bundle, pairs, looked_up(embeddings)))
    return {space: score_space(pairs, embeddings, partial(system.into, space)) for space in SPACES}


def _load_datasets(benchmarks: Iterable[Benchmark], tell: Callable[[str], None]) -> list[PairSet]:
    """All datasets are read before any is encoded, so that a damaged one stops the run at once."""
    loaded = []
    for dataset in dict.fromkeys(benchmark.dataset for benchmark in benchmarks):
        try:
            loaded.append(dataset.load())
        except DownloadError as error:
            tell(f"The dataset {dataset.name} is missing, and is skipped. {error}")
    if not loaded:
        raise AnchorlensError("No dataset is here. Fetch them with `anchorlens data`, or set ANCHORLENS_DATA.")
    for pairs in loaded:
        for pair in pairs.pairs:
            if pair.doubt:
                tell(pair.doubt)
    return loaded


def _result(benchmark: Benchmark, pairs: PairSet, scores: Mapping[str, SpaceScores], source: str) -> BenchmarkResult:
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


def _verdict_scores(pairs: PairSet, scores: SpaceScores) -> VerdictScores:
    right = (scores.cosines >= scores.threshold) == pairs.same
    accuracy = {split: float(right[pairs.rows_in(split)].mean()) for split in pairs.splits}
    return VerdictScores(scores.threshold, accuracy, auc(scores.cosines, pairs.same))


def _flip_counts(flips: Flips) -> FlipCounts:
    fixed = len(flips.with_outcome("fixed"))
    broken = len(flips.with_outcome("broken"))
    return FlipCounts(fixed, broken, flips.gain().p_value)
