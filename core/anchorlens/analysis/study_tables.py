"""A study as data frames: a score with its interval for each space, or an outcome for each pair."""

from collections.abc import Iterator
from dataclasses import asdict

import numpy as np
import pandas as pd

from anchorlens.analysis.facets import built_in_facets, slice_masks, wordnet_notice
from anchorlens.analysis.flips import Flips
from anchorlens.analysis.given_pairs import GivenPairs, PairSource, PredictionSource, open_pairs, open_predictions
from anchorlens.analysis.slices import MIN_WORDS, ranked_slices
from anchorlens.analysis.study import PREDICTIONS, Study, Tell, study_pairs
from anchorlens.analysis.system import System
from anchorlens.benchmarks.benchmark import change_correlation
from anchorlens.bundle.scores import SPACES
from anchorlens.datasets.pairfiles.columns import Corrections
from anchorlens.datasets.pairfiles.grid import printable
from anchorlens.datasets.predictions import Predictions
from anchorlens.errors import AnchorlensError
from anchorlens.utils.statistics import RESAMPLES, interval, resampled_spearman, spearman

MIN_RATED = 3
BATCH_CELLS = 2_000_000  # samples by pairs, so that memory does not grow with a large file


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
    return scores_table(study_pairs(system, given, predicted, fit, tell=tell), predicted)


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


def _metric(given: GivenPairs) -> str:
    if given.benchmark and given.benchmark.correlation is change_correlation:
        return "pearson"
    return "spearman" if given.pairs.kind == "graded" else "accuracy"


def scores_table(study: Study, predictions: Predictions | None = None) -> pd.DataFrame:
    """`gain` is a row's score less that of before. All rows share their samples, so its interval is paired."""
    rows = evaluated_rows(study.given, predictions)
    names = [name for name in (*SPACES, PREDICTIONS) if name in study.scores]
    scores = {name: _score(study, name, rows) for name in names}
    resampled = {name: _resampled(study, name, rows) for name in names}
    records = []
    for name in names:
        low, high = interval(resampled[name])
        gain_low, gain_high = interval(resampled[name] - resampled["before"])
        side = study.scores[name]
        records.append(
            {
                "metric": _metric(study.given),
                "score": scores[name],
                "low": low,
                "high": high,
                "gain": scores[name] - scores["before"],
                "gain_low": gain_low,
                "gain_high": gain_high,
                "threshold": np.nan if side.measure == "verdict" else side.threshold,
                "pairs": len(rows),
            }
        )
    table = pd.DataFrame(records, index=pd.Index(names, name="space"))
    table.attrs = _provenance(study) | {"splits": list(dict.fromkeys(study.given.pairs.split[rows].tolist()))}
    return table


def _score(study: Study, name: str, rows: np.ndarray) -> float:
    pairs = study.given.pairs
    side = study.scores[name]
    if _metric(study.given) == "accuracy":
        return float(np.mean(side.verdicts[rows] == pairs.same[rows]))
    correlation = change_correlation if _metric(study.given) == "pearson" else spearman
    return correlation(side.cosines[rows], pairs.labels[rows])


def _resampled(study: Study, name: str, rows: np.ndarray) -> np.ndarray:
    """The score on each bootstrap sample. Thresholds stay as they were fitted."""
    pairs = study.given.pairs
    side = study.scores[name]
    if study.given.benchmark and _metric(study.given) == "pearson":
        return study.given.benchmark.resampled(pairs, side)
    right = side.verdicts[rows] == pairs.same[rows]
    batches = []
    for counts in _draw_counts(pairs.word_ids[rows]):
        if pairs.kind == "graded":
            batches.append(resampled_spearman(side.cosines[rows], pairs.labels[rows], counts))
        else:
            batches.append(counts @ right / counts.sum(1))
    return np.concatenate(batches)


def _draw_counts(words: np.ndarray) -> Iterator[np.ndarray]:
    """Batches of samples by pairs: how often each pair was drawn. Words are drawn whole, unless there are too few."""
    groups, distinct = pd.factorize(words)
    if len(distinct) < MIN_WORDS:
        groups = np.arange(len(words))
    group_count = groups.max() + 1
    batch_size = max(1, BATCH_CELLS // len(words))
    rng = np.random.default_rng(0)
    for start in range(0, RESAMPLES, batch_size):
        draws = rng.integers(group_count, size=(min(batch_size, RESAMPLES - start), group_count))
        by_group = np.array([np.bincount(drawn, minlength=group_count) for drawn in draws])
        yield by_group[:, groups]


def flips_table(study: Study, old: str = "before", new: str = "after") -> pd.DataFrame:
    """`attrs["slices"]` has each slice's net gain, surest first."""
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
        "slices": [asdict(result) for result in ranked_slices(flips, masks)],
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
