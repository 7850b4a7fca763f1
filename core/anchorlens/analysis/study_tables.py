"""A study as data frames: a score with its interval for each space, or an outcome for each pair."""

from dataclasses import asdict

import numpy as np
import pandas as pd

from anchorlens.analysis.facets import built_in_facets, slice_masks, wordnet_notice
from anchorlens.analysis.flips import Flips
from anchorlens.analysis.given_pairs import GivenPairs, PairSource, PredictionSource, open_pairs, open_predictions
from anchorlens.analysis.metrics import measure, score_estimate, too_few_words
from anchorlens.analysis.slices import ranked_slices
from anchorlens.analysis.study import PREDICTIONS, Study, Tell, study_pairs
from anchorlens.analysis.system import System
from anchorlens.benchmarks.benchmark import Metric
from anchorlens.bundle.scores import SPACES
from anchorlens.datasets.columns import Corrections
from anchorlens.datasets.predictions import Predictions
from anchorlens.errors import AnchorlensError
from anchorlens.io.source import printable
from anchorlens.utils.statistics import Estimate

MIN_RATED = 3


def evaluate_pairs(
    system: System,
    pairs: PairSource,
    *,
    predictions: PredictionSource | None = None,
    fit: bool = False,
    columns: Corrections | None = None,
    tell: Tell = lambda message: None,
) -> pd.DataFrame:
    """Accuracy or Spearman in each space, with 95% intervals."""
    given = open_pairs(pairs, system.language, columns)
    predicted = None if predictions is None else open_predictions(predictions, given)
    evaluated_rows(given, predicted)  # it refuses before the model runs
    return scores_table(study_pairs(system, given, predicted, fit, tell=tell), predicted, tell)


def pair_flips(
    system: System,
    pairs: PairSource,
    *,
    predictions: PredictionSource | None = None,
    space: str = "after",
    fit: bool = False,
    columns: Corrections | None = None,
    tell: Tell = lambda message: None,
) -> pd.DataFrame:
    """Each pair's outcome from before to after or, with predictions, from those to `space`."""
    if space not in SPACES:
        raise AnchorlensError(f"There is no space {space!r}. Use raw, before or after.")
    if predictions is None and space != "after":
        raise AnchorlensError("A space is chosen only to set predictions against it. Give the predictions too.")
    given = open_pairs(pairs, system.language, columns)
    predicted = None if predictions is None else open_predictions(predictions, given)
    study = study_pairs(system, given, predicted, fit, tell=tell)
    return flips_table(study, PREDICTIONS if predicted else "before", space)


def evaluated_rows(given: GivenPairs, predictions: Predictions | None) -> np.ndarray:
    """The labelled pairs that every side has a value for. WiC counts its test split, unless predictions lack it."""
    pairs = given.pairs
    counted = ~np.isnan(pairs.labels)
    if not counted.any():
        raise AnchorlensError("The pairs have no labels, so there is nothing to evaluate. Add a column named label.")
    if predictions:
        counted &= ~np.isnan(predictions.values)
    if given.benchmark and given.benchmark.split and counted[pairs.rows_in(given.benchmark.split)].any():
        counted &= pairs.split == given.benchmark.split
    if not counted.any():
        raise AnchorlensError("No pair has both a label and a prediction.")
    if pairs.kind == "graded" and counted.sum() < MIN_RATED:
        raise AnchorlensError(f"A correlation needs at least {MIN_RATED} rated pairs, and there are {counted.sum()}.")
    if _metric(given) == "pearson" and not counted.all():
        raise AnchorlensError("This benchmark scores the change between two pairs, so every pair needs a prediction.")
    return np.flatnonzero(counted)


def _metric(given: GivenPairs) -> Metric:
    if given.benchmark:
        return given.benchmark.metric
    return "spearman" if given.pairs.kind == "graded" else "accuracy"


def scores_table(study: Study, predictions: Predictions | None, tell: Tell) -> pd.DataFrame:
    """`gain` is a row's score less that of before. All rows share their samples, so its interval is paired."""
    pairs = study.given.pairs
    metric = _metric(study.given)
    rows = evaluated_rows(study.given, predictions)
    names = [name for name in (*SPACES, PREDICTIONS) if name in study.scores]
    scores = {name: measure(pairs, study.scores[name], metric, rows) for name in names}
    if not scores["before"].has_interval:
        tell(too_few_words(pairs, rows))
    records = []
    for name in names:
        score = score_estimate(scores[name], metric)
        gain = scores[name] - scores["before"]
        gain_estimate = Estimate(0.0, 0.0, 0.0) if name == "before" else gain.estimate()
        side = study.scores[name]
        records.append(
            {
                "metric": metric,
                "score": score.value,
                "low": score.low,
                "high": score.high,
                "gain": gain.value,
                "gain_low": gain_estimate.low,
                "gain_high": gain_estimate.high,
                "threshold": np.nan if side.measure == "verdict" else side.threshold,
                "pairs": len(rows),
                "p_value": np.nan if name == "before" else gain.p_value,
            }
        )
    table = pd.DataFrame(records, index=pd.Index(names, name="space"))
    table.attrs = _provenance(study) | {"splits": list(dict.fromkeys(study.given.pairs.split[rows].tolist()))}
    return table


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
