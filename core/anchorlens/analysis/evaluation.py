"""A system's benchmark scores, from stored cosines where they fit and from vectors where not."""

from collections.abc import Callable, Iterable, Mapping
from functools import partial
from typing import Any

from anchorlens.analysis.flips import Flips
from anchorlens.analysis.system import System
from anchorlens.benchmarks.benchmark import Benchmark
from anchorlens.benchmarks.scoring import looked_up, score_bundle, score_space
from anchorlens.benchmarks.table import BENCHMARKS
from anchorlens.bundle.scores import SPACES, SpaceScores
from anchorlens.datasets.pairs import PairSet
from anchorlens.encoders.cache import CachedEncoder
from anchorlens.errors import AnchorlensError, DownloadError
from anchorlens.utils.statistics import auc, mcnemar


def evaluate(
    system: System,
    names: Iterable[str],
    encoder: CachedEncoder,
    *,
    use_stored: bool = True,
    save: bool = False,
    tell: Callable[[str], None] = lambda message: None,
) -> dict[str, dict[str, Any]]:
    """Each benchmark's figures. With `save`, the bundle keeps the cosines of all its guides and recipes."""
    for name in set(names) - BENCHMARKS.keys():
        raise AnchorlensError(f"There is no benchmark {name!r}. Choose from: {', '.join(BENCHMARKS)}.")
    if save and system.bundle.is_shipped:
        raise AnchorlensError(f"A shipped bundle is never changed. Copy {system.bundle.folder}, and save to the copy.")
    chosen = {name: benchmark for name, benchmark in BENCHMARKS.items() if name in names}
    results = {}
    for pairs in _available(chosen.values(), tell):
        scores = system.stored_scores(pairs) if use_stored and not save else None
        source = "stored" if scores else "computed"
        if scores is None:
            embeddings = encoder.encode(pairs.usages, pairs.name)
            scores = {space: score_space(pairs, embeddings, partial(system.into, space)) for space in SPACES}
            if save:
                system.bundle.save_scores(pairs.name, score_bundle(system.bundle, pairs, looked_up(embeddings)))
        for name, benchmark in chosen.items():
            if benchmark.dataset.name == pairs.name:
                results[name] = _figures(benchmark, pairs, scores) | {"cosines": source}
    return results


def _available(benchmarks: Iterable[Benchmark], tell: Callable[[str], None]) -> list[PairSet]:
    """All datasets are read before any is encoded, so that a damaged one stops the run at once."""
    found = []
    for dataset in dict.fromkeys(benchmark.dataset for benchmark in benchmarks):
        try:
            found.append(dataset.load())
        except DownloadError as error:
            tell(f"The dataset {dataset.name} is missing, and is skipped. {error}")
    if not found:
        raise AnchorlensError("No dataset is here. Fetch them with `anchorlens data`, or set ANCHORLENS_DATA.")
    for doubt in filter(None, (pair.doubt for pairs in found for pair in pairs.pairs)):
        tell(doubt)
    return found


def _figures(benchmark: Benchmark, pairs: PairSet, scores: Mapping[str, SpaceScores]) -> dict[str, Any]:
    figures: dict[str, Any] = {space: benchmark.score(pairs, scores[space]) for space in SPACES}
    figures["gain_intervals"] = {
        space: benchmark.gain_interval(pairs, scores[space], scores["after"]) for space in ("raw", "before")
    }
    if pairs.fit_split:
        figures["detail"] = {space: summarise(pairs, scores[space]) for space in SPACES}
        figures["flips"] = {}
        for split in pairs.splits:
            fixed, broken = (len(Flips.of(pairs, scores).in_split(split).with_outcome(o)) for o in ("fixed", "broken"))
            figures["flips"][split] = {"fixed": fixed, "broken": broken, "mcnemar_p": mcnemar(fixed, broken)}
    return figures


def summarise(pairs: PairSet, system: SpaceScores) -> dict[str, Any]:
    right = (system.cosines >= system.threshold) == pairs.same
    return {
        "threshold": system.threshold,
        "accuracy": {split: float(right[pairs.split == split].mean()) for split in pairs.splits},
        "auc": auc(system.cosines, pairs.same),
    }


def as_table(results: Mapping[str, Mapping[str, Any]]) -> str:
    lines = ["                raw  before   after   after - raw (95%)        after - before (95%)"]
    for name, found in results.items():
        gains = (
            f"   {found['after'] - found[space]:+.3f} ({low:+.3f}, {high:+.3f})"
            for space, (low, high) in found["gain_intervals"].items()
        )
        lines.append(f"{BENCHMARKS[name].title:11}{''.join(f'{found[s]:8.3f}' for s in SPACES)}{''.join(gains)}")
    lines.append("A gain whose interval holds 0 is within noise.")
    if wic := results.get("wic"):
        lines += ["", "WiC, %  train    dev   test    AUC  threshold"]
        for space, found in wic["detail"].items():
            accuracies = "".join(f"{100 * share:7.1f}" for share in found["accuracy"].values())
            lines.append(f"{space:6}{accuracies}{found['auc']:7.3f}{found['threshold']:11.2f}")
        flips = "Flips on {0}: {fixed} fixed, {broken} broken (McNemar's test, p = {mcnemar_p:.2g})"
        lines += [flips.format(split, **counts) for split, counts in wic["flips"].items()]
    return "\n".join(lines)
