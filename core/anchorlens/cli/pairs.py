"""The commands for pairs of usages. Each imports what it needs, so that --help is quick."""

import math
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import msgspec
from typer import Argument, Option

from anchorlens.cli import options as o
from anchorlens.errors import AnchorlensError
from anchorlens.io.progress import note

if TYPE_CHECKING:
    import pandas as pd

    from anchorlens.datasets.pair_files import PairFile
    from anchorlens.encoders.cache import CachedEncoder
    from anchorlens.evaluation.benchmarks import BenchmarkResult
    from anchorlens.evaluation.given_pairs import GivenPairs
    from anchorlens.evaluation.system import System


def compare(
    first: Annotated[str, Argument(help="A sentence, such as 'The [play] opens tonight.'")],
    second: str,
    bundle: o.Bundle = "roberta-base",
    guide: o.Guide = None,
    recipe: o.Recipe = None,
    alpha: o.Alpha = 0.5,
    json: o.Json = False,
) -> None:
    """Print the cosine of two usages: raw, before and after the transform."""
    from anchorlens.evaluation.wording import label, no_threshold_notice, threshold_source
    from anchorlens.lens import Lens

    system = o.open_system(bundle, guide, recipe, alpha)
    comparison = Lens(system).compare(first, second)
    cosines = {"raw": comparison.raw, "before": comparison.before, "after": comparison.after}
    judged = comparison.thresholds["after"] is not None
    lines = [" / ".join(comparison.words)]
    for space, cosine in cosines.items():
        line = f"{space:6} {cosine:6.3f}"
        if judged:
            line += f"  {label(bool(comparison.same[space])):9}  (threshold {comparison.thresholds[space]:.2f})"
        lines.append(line)
    if judged:
        lines.append(f"Thresholds are fitted on {threshold_source(system.bundle)}.")
    else:
        lines.append(no_threshold_notice(system.bundle, system.alpha))
    result = {
        **cosines,
        "words": comparison.words,
        "thresholds": comparison.thresholds if judged else None,
        "thresholds_from": system.bundle.reference if judged else None,
    }
    o.emit(json, result | o.system_settings(system), "\n".join(lines))


def report(
    out: Annotated[Path, Option(help="The HTML file to write.")],
    sentence: Annotated[list[str], Option(help="Two or more, for their gauges.")] = [],
    word: Annotated[str | None, Option(help="For the map around it.")] = None,
    pairs: Annotated[str | None, Option(help="A benchmark or a file, for the pairs that flip.")] = None,
    notebook: Annotated[str | None, Option(help="The app's notebook whose tags and notes they get.")] = None,
    usages: Annotated[Path | None, Option(help="A file of one word's usages, for its senses.")] = None,
    bundle: o.Bundle = "roberta-base",
    guide: o.Guide = None,
    recipe: o.Recipe = None,
    alpha: o.Alpha = 0.5,
) -> None:
    """Write a page that opens with no server or network. With nothing chosen, it has an example and its map."""
    from anchorlens.lens import Lens
    from anchorlens.teaching.examples import FIXED_EXAMPLE, examples
    from anchorlens.words.maps import opening_word

    system = o.open_system(bundle, guide, recipe, alpha)
    if not (sentence or word or pairs or usages):
        sentence = examples()[FIXED_EXAMPLE].typed
        word = opening_word(system.bundle.anchors) if system.bundle.manifest.maps else None
    Lens(system).report(out, sentence or None, word, pairs, usages=usages, notebook=notebook)
    o.emit(False, None, f"Wrote {out}.")


def score(
    pairs: Annotated[Path, Argument(help="A table of pairs, or a published dataset's file.")],
    column: o.Columns = [],
    preview: Annotated[bool, Option("--preview", help="Show how the file is understood, and score nothing.")] = False,
    bundle: o.Bundle = "roberta-base",
    guide: o.Guide = None,
    recipe: o.Recipe = None,
    alpha: o.Alpha = 0.5,
    encoding: o.Encoding = None,
    json: o.Json = False,
) -> None:
    """Print a file of pairs as CSV, with the cosines raw, before and after added."""
    from anchorlens.datasets.pair_files import ColumnsError, files_at, read_files
    from anchorlens.evaluation.tables import cross_validated, score_table
    from anchorlens.present.preview import preview_text

    system = o.open_system(bundle, guide, recipe, alpha)
    try:
        file = read_files(files_at(pairs), columns=o.parse_columns(column), language=system.language, encoding=encoding)
    except ColumnsError as error:
        raise AnchorlensError(f"{error} Columns are given as in --column sentence1=NAME.") from None
    lines = [preview_text(file)]
    lines += [f"Line {line} is not scored. {cause}" for line, cause in file.problems]
    lines += [f"Line {line}: {cause}" for line, cause in file.doubts]
    if preview:
        return o.emit(json, _preview_result(file), "\n".join(lines))
    note("\n".join(lines))
    table = score_table(system, file)
    for line, cause in sorted(set(table.attrs["doubts"]) - set(file.doubts)):
        note(f"Line {line}: {cause}")
    validated = cross_validated(file, table)
    for space, found in validated.items():
        note(
            f"Cross-validated, {space}: threshold {found['threshold']:.2f}, held-out accuracy {found['accuracy']:.1%}."
        )
    if not json:
        return o.emit_csv(list(table.columns), table.itertuples(index=False, name=None))
    result = {name: [problem._asdict() for problem in found] for name, found in table.attrs.items()}
    rows = [dict(zip(table.columns, row, strict=True)) for row in table.astype(object).to_numpy().tolist()]
    o.emit(json, result | {"rows": rows, "validated": validated} | o.system_settings(system), "")


def _preview_result(file: "PairFile") -> dict[str, object]:
    from anchorlens.present.preview import PREVIEWED, unused_names

    return {
        "format": file.table.how,
        "columns": {role: file.table.header[column] for role, column in file.roles.items()},
        "unused": unused_names(file),
        "targets": file.found_by,
        "notes": file.notes,
        "pairs": len(file.places),
        "first_pairs": [
            {"line": pair.line, "sentence1": pair.first.marked, "sentence2": pair.second.marked, "label": pair.label}
            for pair in file.pairs.pairs[:PREVIEWED]
        ],
        "problems": [problem._asdict() for problem in file.problems],
        "doubts": [problem._asdict() for problem in file.doubts],
    }


def evaluate(
    only: Annotated[list[str], Option(help="Some of: usim wic cosimlex1 cosimlex2 scws.")] = [],
    pairs: Annotated[Path | None, Option(help="Your own labelled pairs, in place of the benchmarks.")] = None,
    column: o.Columns = [],
    predictions: Annotated[str | None, Option(help="A column or file of another system's verdicts or scores.")] = None,
    fit: Annotated[bool, Option("--fit", help="Fit thresholds on those pairs, and score held-out ones.")] = False,
    live: Annotated[bool, Option("--live", help="Run the model, ignoring stored cosines and the cache.")] = False,
    save: Annotated[bool, Option("--save", help="Store the cosines and thresholds in the bundle.")] = False,
    bundle: o.Bundle = "roberta-base",
    guide: o.Guide = None,
    recipe: o.Recipe = None,
    alpha: o.Alpha = 0.5,
    device: o.Device = "auto",
    dtype: o.Dtype = "float32",
    encoding: o.Encoding = None,
    json: o.Json = False,
) -> None:
    """Score a bundle on Usim, WiC, CoSimLex and SCWS, or on your own pairs."""
    from anchorlens.building.saved_scores import check_can_save, save_benchmark_scores
    from anchorlens.datasets.benchmarks import BENCHMARKS
    from anchorlens.encoders.cache import CachedEncoder
    from anchorlens.evaluation import benchmarks
    from anchorlens.evaluation.given_pairs import open_pairs

    if pairs and only:
        raise AnchorlensError("Give either --only or --pairs.")
    if not pairs and (column or predictions or fit):
        raise AnchorlensError("--column, --predictions and --fit are for a file of pairs. Give it with --pairs FILE.")
    system = o.open_system(bundle, guide, recipe, alpha)
    if save:
        check_can_save(system.bundle)
    cache = CachedEncoder(system.bundle.encoder, device, dtype, refresh=live)
    if pairs:
        given = open_pairs(pairs, system.language, o.parse_columns(column), encoding)
        return o.emit(json, *_evaluate_own(system, given, predictions, fit, save, cache))
    names = only or list(BENCHMARKS)
    pair_sets = benchmarks.load_benchmarks(names)
    if save:
        save_benchmark_scores(system.bundle, pair_sets, cache)
        system = o.open_system(bundle, guide, recipe, alpha)
        cache.refresh = False
    results = benchmarks.evaluate(system, pair_sets, names, cache)
    lines = _score_lines(results) + (["", *_wic_lines(results["wic"])] if "wic" in results else [])
    o.emit(json, msgspec.to_builtins(results), "\n".join(lines))


def _evaluate_own(
    system: "System", given: "GivenPairs", source: str | None, fit: bool, save: bool, cache: "CachedEncoder"
) -> tuple[dict[str, object], str]:
    from anchorlens.building.saved_scores import check_can_save_thresholds, save_thresholds
    from anchorlens.evaluation.scoring import looked_up
    from anchorlens.evaluation.tables import evaluate_pairs
    from anchorlens.present.preview import preview_text

    assert given.file
    note(preview_text(given.file))
    if save:
        check_can_save_thresholds(system.bundle, given.pairs)
    table = evaluate_pairs(system, given, source, fit or save, cache)
    lines = _own_lines(table)
    if save:
        cache.refresh = False
        save_thresholds(system.bundle, given.pairs, looked_up(cache.encode(given.pairs.usages, None)))
        lines.append(f"{system.bundle.name} now takes its thresholds from all these labelled pairs.")
    result = {
        "spaces": table.to_dict("index"),
        "thresholds_from": table.attrs["thresholds_from"],
        "saved": save,
        "problems": [problem._asdict() for problem in given.file.problems],
    }
    return result | o.system_settings(system), "\n".join(lines)


def sweep(
    pairs: Annotated[str, Argument(help="A benchmark's name, or a file of labelled or rated pairs.")],
    model: Annotated[list[str], Option(help="Hub names, models' folders or bundles.")] = [],
    layers: Annotated[list[str], Option(help="Such as 7-12 12, or each. The default is the upper half.")] = [],
    method: Annotated[list[str], Option(help="Names, or NAME=FILE for a saved transform. The default is all.")] = [],
    vectors: Annotated[list[str], Option(metavar="NAME=FILE", help="A .npy file, shaped (pairs, 2, width).")] = [],
    predictions: Annotated[
        list[str], Option(metavar="NAME=FILE", help="Verdicts or scores, as a file or column.")
    ] = [],
    baseline: Annotated[int, Option(help="The row that gains are measured from, counting from 0.")] = 0,
    latex: Annotated[bool, Option("--latex", help="Print a LaTeX table in place of CSV.")] = False,
    column: o.Columns = [],
    language: o.Language = "en",
    encoding: o.Encoding = None,
    device: o.Device = "auto",
    dtype: o.Dtype = "float32",
    json: o.Json = False,
) -> None:
    """Rank models, layers and post-processing on one set of pairs, and print the table as CSV."""
    from anchorlens.evaluation import sweep as sweeps
    from anchorlens.present.sweep import sweep_summary, sweep_table

    table = sweeps.sweep(
        pairs,
        model,
        layers,
        {entry.partition("=")[0]: entry.split("=", 1)[-1] for entry in method} or None,
        vectors=o.parse_named(vectors, "--vectors"),
        predictions=o.parse_named(predictions, "--predictions"),
        baseline=baseline,
        columns=o.parse_columns(column),
        language=language,
        encoding=encoding,
        device=device,
        dtype=dtype,
    )
    note(sweep_summary(table))
    if json or latex:
        o.emit(json, {"rows": table.to_dict("records"), **table.attrs}, sweep_table(table).latex().rstrip())
    else:
        o.emit_csv(list(table.columns), table.itertuples(index=False))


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


def _score_lines(results: dict[str, "BenchmarkResult"]) -> list[str]:
    from anchorlens.datasets.benchmarks import BENCHMARKS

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
