"""The `evaluate` command."""

import argparse
from typing import TYPE_CHECKING

import msgspec

from anchorlens.benchmarks.table import BENCHMARKS
from anchorlens.cli.options import add_bundle_options, add_hardware_options, add_json_option, open_system
from anchorlens.cli.output import emit, note

if TYPE_CHECKING:
    from anchorlens.analysis.evaluation import BenchmarkResult


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_bundle_options(parser)
    parser.add_argument("--only", nargs="+", metavar="NAME", help=f"some of: {' '.join(BENCHMARKS)}")
    parser.add_argument("--live", action="store_true", help="run the model, ignoring stored cosines and the cache")
    parser.add_argument("--save", action="store_true", help="store the cosines and thresholds in the bundle")
    add_hardware_options(parser)
    add_json_option(parser)


def run(args: argparse.Namespace) -> None:
    """Score a bundle on Usim, WiC, CoSimLex and SCWS: raw, before and after the transform."""
    from anchorlens.analysis.evaluation import evaluate
    from anchorlens.encoders.cache import CachedEncoder

    system = open_system(args)
    encoder = CachedEncoder(system.bundle.encoder, args.device, args.dtype, refresh=args.live)
    names = args.only or list(BENCHMARKS)
    results = evaluate(system, names, encoder, use_stored=not args.live, save=args.save, tell=note)
    lines = _score_lines(results)
    if "wic" in results:
        lines += ["", *_wic_lines(results["wic"])]
    emit(args, msgspec.to_builtins(results), "\n".join(lines))


def _score_lines(results: dict[str, "BenchmarkResult"]) -> list[str]:
    lines = ["                raw  before   after   after - raw (95%)        after - before (95%)"]
    for name, result in results.items():
        line = f"{BENCHMARKS[name].title:11}{result.raw:8.3f}{result.before:8.3f}{result.after:8.3f}"
        for baseline, score in (("raw", result.raw), ("before", result.before)):
            low, high = result.gain_intervals[baseline]
            line += f"   {result.after - score:+.3f} ({low:+.3f}, {high:+.3f})"
        lines.append(line)
    return [*lines, "A gain whose interval holds 0 is within noise."]


def _wic_lines(result: "BenchmarkResult") -> list[str]:
    assert result.detail and result.flips
    lines = ["WiC, %  train    dev   test    AUC  threshold"]
    for space, scores in result.detail.items():
        accuracies = "".join(f"{100 * accuracy:7.1f}" for accuracy in scores.accuracy.values())
        lines.append(f"{space:6}{accuracies}{scores.auc:7.3f}{scores.threshold:11.2f}")
    for split, flips in result.flips.items():
        test = f"McNemar's test, p = {flips.mcnemar_p:.2g}"
        lines.append(f"Flips on {split}: {flips.fixed} fixed, {flips.broken} broken ({test})")
    return lines
