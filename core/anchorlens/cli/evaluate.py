"""The `evaluate` command."""

import argparse
import math
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING

import msgspec

from anchorlens.benchmarks.table import BENCHMARKS
from anchorlens.cli.options import (
    add_bundle_options,
    add_encoding_option,
    add_hardware_options,
    add_json_option,
    open_system,
    system_settings,
)
from anchorlens.cli.output import emit, note
from anchorlens.errors import AnchorlensError

if TYPE_CHECKING:
    import pandas as pd

    from anchorlens.analysis.evaluation import BenchmarkResult
    from anchorlens.benchmarks.scoring import Encode


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_bundle_options(parser)
    source = parser.add_mutually_exclusive_group()
    source.add_argument("--only", nargs="+", metavar="NAME", help=f"some of: {' '.join(BENCHMARKS)}")
    source.add_argument(
        "--pairs", type=Path, metavar="FILE", help="your own labelled pairs, in place of the benchmarks"
    )
    parser.add_argument(
        "--column", action="append", default=[], metavar="ROLE=NAME", help="give a role a column, as in `score`"
    )
    parser.add_argument(
        "--predictions", metavar="COLUMN|FILE", help="another system's verdicts or scores for those pairs, to score too"
    )
    parser.add_argument("--fit", action="store_true", help="fit thresholds on those pairs, and score held-out ones")
    parser.add_argument("--live", action="store_true", help="run the model, ignoring stored cosines and the cache")
    parser.add_argument("--save", action="store_true", help="store the cosines and thresholds in the bundle")
    add_hardware_options(parser)
    add_encoding_option(parser)
    add_json_option(parser)


def run(args: argparse.Namespace) -> None:
    """Score a bundle on Usim, WiC, CoSimLex and SCWS, or on your own pairs: raw, before and after the transform."""
    if args.pairs:
        _evaluate_own_pairs(args)
    elif args.column or args.predictions or args.fit:
        raise AnchorlensError("--column, --predictions and --fit are for a file of pairs. Give it with --pairs FILE.")
    else:
        _evaluate_benchmarks(args)


def _evaluate_own_pairs(args: argparse.Namespace) -> None:
    from anchorlens.analysis.given_pairs import open_pairs, open_predictions
    from anchorlens.analysis.pair_preview import preview_text
    from anchorlens.analysis.study import check_can_save_thresholds, save_thresholds, study_pairs
    from anchorlens.analysis.study_tables import evaluated_rows, scores_table
    from anchorlens.benchmarks.scoring import looked_up
    from anchorlens.encoders.cache import CachedEncoder

    system = open_system(args)
    given = open_pairs(args.pairs, system.language, _corrections(args.column), args.encoding)
    assert given.file
    note(preview_text(given.file))
    predictions = open_predictions(args.predictions, given) if args.predictions else None
    evaluated_rows(given, predictions)  # it refuses before the model runs
    if args.save:
        check_can_save_thresholds(system.bundle, given.pairs)

    @cache
    def encoded() -> "Encode":
        encoder = CachedEncoder(system.bundle.encoder, args.device, args.dtype, refresh=args.live)
        return looked_up(encoder.encode(given.pairs.usages, args.pairs.name))

    fit = args.fit or args.save
    study = study_pairs(system, given, predictions, fit, lambda usages: encoded()(usages), note)
    table = scores_table(study, predictions, note)
    lines = _own_lines(table)
    if args.save:
        save_thresholds(system.bundle, given.pairs, encoded())
        lines.append(f"{system.bundle.name} now takes its thresholds from all the labelled pairs of {args.pairs.name}.")
    result = {
        "spaces": table.astype(object).where(table.notna(), None).to_dict("index"),
        "thresholds_from": study.thresholds_from,
        "saved": args.save,
        "problems": [problem._asdict() for problem in given.file.problems],
        **system_settings(system),
    }
    emit(args, result, "\n".join(lines))


def _corrections(entries: list[str]) -> dict[str, str]:
    corrections = {}
    for entry in entries:
        role, equals, name = entry.partition("=")
        if not equals:
            raise AnchorlensError(f"--column takes ROLE=NAME, such as sentence1=premise; it was given {entry!r}.")
        corrections[role.strip().lower()] = name
    return corrections


def _own_lines(table: "pd.DataFrame") -> list[str]:
    metric = table["metric"].iloc[0].capitalize()
    source = table.attrs["thresholds_from"]
    heading = f"{'':12}{metric + ' (95%)':25}{'Less before (95%)':26}"
    lines = [heading + "Threshold" if source else heading.rstrip()]
    for space, row in table.to_dict("index").items():
        score = _with_interval(row["score"], row["low"], row["high"], ".3f")
        gain = "" if space == "before" else _with_interval(row["gain"], row["gain_low"], row["gain_high"], "+.3f")
        threshold = "" if math.isnan(row["threshold"]) else f"{row['threshold']:.2f}"
        lines.append(f"{space:12}{score:25}{gain:26}{threshold}".rstrip())
    lines.append(f"On {table['pairs'].iloc[0]:,} pairs. A gain whose interval holds 0 is within noise.")
    if source:
        lines.append(f"Each pair is judged at a threshold that was fitted on {source}.")
    return lines


def _with_interval(value: float, low: float, high: float, style: str) -> str:
    return f"{value:{style}}" if math.isnan(low) else f"{value:{style}} ({low:{style}}, {high:{style}})"


def _evaluate_benchmarks(args: argparse.Namespace) -> None:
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
            line += "   " + _with_interval(result.after - score, low, high, "+.3f")
        lines.append(line)
    return [*lines, "A gain whose interval holds 0 is within noise."]


def _wic_lines(result: "BenchmarkResult") -> list[str]:
    assert result.detail and result.flips
    lines = ["WiC, %  train    dev   test    AUC  threshold"]
    for space, scores in result.detail.items():
        accuracies = "".join(f"{100 * accuracy:7.1f}" for accuracy in scores.accuracy.values())
        lines.append(f"{space:6}{accuracies}{scores.auc:7.3f}{scores.threshold:11.2f}")
    for split, flips in result.flips.items():
        test = f"p = {flips.p_value:.2g}"
        lines.append(f"Flips on {split}: {flips.fixed} fixed, {flips.broken} broken ({test})")
    return lines
