"""A study as data frames: each pair's cosines, each space's score, or each pair's outcome."""

import re
from collections.abc import Sequence
from dataclasses import asdict

import numpy as np
import pandas as pd

from anchorlens.bundle.scores import SPACES, Scores
from anchorlens.datasets.benchmarks import Metric
from anchorlens.datasets.pair_files import PairFile
from anchorlens.encoders.cache import CachedEncoder
from anchorlens.errors import AnchorlensError, warn
from anchorlens.evaluation.flips import Flips
from anchorlens.evaluation.given_pairs import GivenPairs, PredictionSource, open_predictions
from anchorlens.evaluation.metrics import measure, score_estimate, too_few_words
from anchorlens.evaluation.slices import built_in_facets, ranked_slices, slice_masks, wordnet_notice
from anchorlens.evaluation.study import PREDICTIONS, Study, study_pairs
from anchorlens.evaluation.system import System
from anchorlens.evaluation.thresholds import can_validate, with_held_out_thresholds
from anchorlens.evaluation.wording import CUT_NOTICE
from anchorlens.io.source import Problem, printable
from anchorlens.io.spreadsheet import as_number
from anchorlens.statistics import Estimate, Resampled

MIN_RATED = 3


def evaluate_pairs(
    system: System,
    given: GivenPairs,
    predictions: PredictionSource | None,
    fit: bool,
    cache: CachedEncoder | None = None,
) -> pd.DataFrame:
    """Accuracy or Spearman in each space, with 95% intervals."""
    predicted = None if predictions is None else open_predictions(predictions, given)
    evaluated_rows(given, predicted.values if predicted else None)  # it refuses before the model runs
    return scores_table(study_pairs(system, given, predicted, fit, cache))


def pair_flips(
    system: System, given: GivenPairs, predictions: PredictionSource | None, space: str, fit: bool
) -> pd.DataFrame:
    """Each pair's outcome from before to after or, with predictions, from those to `space`."""
    if space not in SPACES:
        raise AnchorlensError(f"There is no space {space!r}. Use raw, before or after.")
    if predictions is None and space != "after":
        raise AnchorlensError("A space is chosen only to set predictions against it. Give the predictions too.")
    predicted = None if predictions is None else open_predictions(predictions, given)
    return flips_table(study_pairs(system, given, predicted, fit), PREDICTIONS if predicted else "before", space)


def evaluated_rows(given: GivenPairs, predicted: np.ndarray | None) -> np.ndarray:
    """The labelled pairs that every side has a value for. WiC counts its test split, unless predictions lack it."""
    pairs = given.pairs
    counted = ~np.isnan(pairs.labels)
    if not counted.any():
        raise AnchorlensError("The pairs have no labels, so there is nothing to evaluate. Add a column named label.")
    if predicted is not None:
        counted &= ~np.isnan(predicted)
    if given.benchmark and given.benchmark.split and counted[pairs.rows_in(given.benchmark.split)].any():
        counted &= pairs.split == given.benchmark.split
    if not counted.any():
        raise AnchorlensError("No pair has both a label and a prediction.")
    if pairs.kind == "graded" and counted.sum() < MIN_RATED:
        raise AnchorlensError(f"A correlation needs at least {MIN_RATED} rated pairs, and there are {counted.sum()}.")
    if metric_of(given) == "pearson" and not counted.all():
        raise AnchorlensError("This benchmark scores the change between two pairs, so every pair needs a prediction.")
    return np.flatnonzero(counted)


def metric_of(given: GivenPairs) -> Metric:
    if given.benchmark:
        return given.benchmark.metric
    return "spearman" if given.pairs.kind == "graded" else "accuracy"


def scores_table(study: Study) -> pd.DataFrame:
    """`gain` is a row's score less that of before. All rows share their samples, so its interval is paired."""
    pairs = study.given.pairs
    metric = metric_of(study.given)
    rows = evaluated_rows(study.given, study.scores[PREDICTIONS].cosines if PREDICTIONS in study.scores else None)
    names = [name for name in (*SPACES, PREDICTIONS) if name in study.scores]
    scores = {name: measure(pairs, study.scores[name], metric, rows) for name in names}
    if not scores["before"].has_interval:
        warn(too_few_words(pairs, rows))
    records = []
    for name in names:
        side = study.scores[name]
        threshold = np.nan if side.measure == "verdict" else side.threshold
        records.append(
            score_columns(scores[name], scores["before"], metric) | {"threshold": threshold, "pairs": len(rows)}
        )
    table = pd.DataFrame(records, index=pd.Index(names, name="space"))
    table.attrs = _provenance(study) | {"splits": list(dict.fromkeys(pairs.split[rows].tolist()))}
    return table


def score_columns(score: Resampled, baseline: Resampled, metric: Metric) -> dict[str, object]:
    own = score_estimate(score, metric)
    gain = Estimate(0.0, 0.0, 0.0) if score is baseline else (score - baseline).estimate()
    return {
        "metric": metric,
        "score": own.value,
        "low": own.low,
        "high": own.high,
        "gain": gain.value,
        "gain_low": gain.low,
        "gain_high": gain.high,
        "p_value": np.nan if score is baseline else (score - baseline).p_value,
    }


def flips_table(study: Study, old: str = "before", new: str = "after") -> pd.DataFrame:
    """`attrs["slices"]` has each slice's net gain on the held-out pairs, surest first."""
    given = study.given
    pairs = given.pairs
    flips = Flips.of(pairs, {"before": study.scores[old], "after": study.scores[new]})
    every_row = range(len(pairs.pairs))
    columns: dict[str, object] = {
        "line": [pair.line for pair in pairs.pairs],
        "word": [pair.title for pair in pairs.pairs],
        "sentence1": [pair.first.marked for pair in pairs.pairs],
        "sentence2": [pair.second.marked for pair in pairs.pairs],
        "label": [pair.label for pair in pairs.pairs],
    }
    for name, side in study.scores.items():
        columns[name] = side.cosines
    if pairs.kind == "graded":
        columns["gain"] = flips.changes.gains
    else:
        columns[f"same_{old}"] = flips.changes.verdicts["before"]
        columns[f"same_{new}"] = flips.changes.verdicts["after"]
    columns["outcome"] = [flips.outcome(row).removeprefix("stayed ") for row in every_row]
    if pairs.kind != "graded" and old != PREDICTIONS:
        columns["cause"] = [flips.cause(row) for row in every_row]
    _add_slice_columns(columns, study)

    table = pd.DataFrame(columns, index=given.index).iloc[flips.rows]
    bundle = study.system.bundle
    masks = slice_masks(pairs, bundle.anchors, study.subword_counts, bundle.language)
    table.attrs = _provenance(study) | {
        "slices": [asdict(result) for result in ranked_slices(flips.held_out(), masks)],
        "slices_note": wordnet_notice(bundle.language),
    }
    return table


def _add_slice_columns(columns: dict[str, object], study: Study) -> None:
    """The built-in slices, then the file's other columns as they were typed."""
    pairs = study.given.pairs
    bundle = study.system.bundle
    for title, facet in built_in_facets(pairs, bundle.anchors, study.subword_counts, bundle.language).items():
        columns[title.lower().replace(" ", "_")] = pd.Categorical.from_codes(facet.codes, facet.names)
    columns["split"] = pairs.split
    for name, cells in pairs.columns.items():
        while name in columns:
            name = f"input_{name}"
        columns[name] = [printable(cell) for cell in cells]


def _provenance(study: Study) -> dict[str, object]:
    file = study.given.file
    return {
        "thresholds_from": study.thresholds_from,
        "problems": file.problems if file else [],
        "doubts": file.doubts if file else [],
    }


_NUMBER = re.compile(r"-?(0|[1-9]\d{0,14})(\.\d+)?")
_RATING = re.compile(r"-?(0|[1-9]\d{0,14})([.,]\d+)?")


def score_table(system: System, file: PairFile, given: pd.DataFrame | None = None) -> pd.DataFrame:
    """The input's columns, then raw, before and after. A row that cannot be read stays, with NaN.

    `attrs` has the `problems` of those rows, and `doubts` about rows that were scored.
    """
    scored = system.score(file.pairs)
    cosines = np.full((len(file.table.rows), len(SPACES)), np.nan)
    cosines[file.places] = np.transpose([scored.systems[system.key(space)].cosines for space in SPACES])
    if given is None or len(given) != len(cosines):  # a row with two contexts has become two rows
        given = _as_frame(file)
    table = given.rename(columns={space: f"input_{space}" for space in SPACES})
    table[list(SPACES)] = cosines
    truncated = [Problem(file.pairs.pairs[row].line, CUT_NOTICE) for row in scored.truncated]
    table.attrs = {"problems": file.problems, "doubts": sorted(file.doubts + truncated)}
    return table


def cross_validated(file: PairFile, table: pd.DataFrame) -> dict[str, dict[str, float]]:
    """For each space of a `score_table`, the median threshold and the held-out accuracy, if there are labels enough."""
    validated = {}
    for space in SPACES if can_validate(file.pairs) else ():
        scores = with_held_out_thresholds(file.pairs, Scores(table[space].to_numpy()[file.places]))
        right = (scores.verdicts == file.pairs.same)[~np.isnan(file.pairs.labels)]
        validated[space] = {"threshold": scores.threshold, "accuracy": float(right.mean())}
    return validated


def _as_frame(file: PairFile) -> pd.DataFrame:
    """A column of plain numbers becomes numbers. Anything else stays as it was typed, such as 007 or null."""
    text_columns = {column for role, column in file.roles.items() if role.startswith(("sentence", "word"))}
    values: dict[int, Sequence[object]] = {}
    for column in range(len(file.table.header)):
        cells = [row.cells[column] for row in file.table.rows]
        number = _RATING if column == file.roles.get("label") else _NUMBER
        if column not in text_columns and _is_numeric(cells, number):
            values[column] = [_parse_number(cell) for cell in cells]
        else:
            values[column] = [printable(cell) for cell in cells]
    names = [printable(name) for name in file.table.header]
    return pd.DataFrame(values).set_axis(names, axis="columns")


def _is_numeric(cells: Sequence[str], number: re.Pattern[str]) -> bool:
    filled = [cell for cell in cells if cell]
    return bool(filled) and all(number.fullmatch(cell) for cell in filled)


def _parse_number(cell: str) -> int | float | None:
    if cell.lstrip("-").isdigit():
        return int(cell)
    return as_number(cell)
