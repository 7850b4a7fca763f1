"""Ranking a sweep's systems: held-out scores, paired gains, ties with the best, and the score of choosing it."""

from collections.abc import Mapping

import numpy as np
import pandas as pd

from anchorlens.bundle.scores import Scores
from anchorlens.datasets.benchmarks import Metric
from anchorlens.datasets.pairs import PairSet
from anchorlens.errors import AnchorlensError, warn
from anchorlens.evaluation.given_pairs import GivenPairs
from anchorlens.evaluation.methods import METHODS
from anchorlens.evaluation.metrics import measure, score_estimate, too_few_words
from anchorlens.evaluation.tables import evaluated_rows, metric_of, score_columns
from anchorlens.evaluation.thresholds import FOLDS, assign_folds, with_held_out_thresholds
from anchorlens.statistics import as_good_as_best, ranks, resampled_cosine, spearman

SEPARATOR = " | "


def label_of(model: str, layers: str, method: str) -> str:
    """What a system is stored and linked under."""
    return SEPARATOR.join([model, layers, method.replace(SEPARATOR, "|")])


def held_out(pairs: PairSet, scores: Scores) -> Scores:
    """With thresholds that were fitted on the train split or, where there is none, on other pairs."""
    if pairs.kind == "graded" or pairs.held_out_split or scores.measure != "cosine":
        return scores
    return with_held_out_thresholds(pairs, scores)


def rank_systems(given: GivenPairs, systems: Mapping[str, Scores], baseline: int = 0) -> pd.DataFrame:
    """A row for each system. `attrs["choosing"]` has the held-out score of choosing the best, and its interval."""
    if not isinstance(baseline, int) or not 0 <= baseline < len(systems):
        raise AnchorlensError(f"The baseline is {baseline!r}; it must be a row's number, from 0 to {len(systems) - 1}.")
    pairs = given.pairs
    metric = metric_of(given)
    judged = [held_out(pairs, scores) for scores in systems.values()]
    rows = evaluated_rows(given, np.sum([scores.cosines for scores in judged], axis=0))
    measured = [measure(pairs, scores, metric, rows) for scores in judged]
    if not measured[0].has_interval:
        warn(too_few_words(pairs, rows))
    records = []
    for label, score, is_top in zip(systems, measured, as_good_as_best(measured), strict=True):
        model, layers, method = label.rsplit(SEPARATOR, 2)
        record = {"model": model, "layers": layers, "method": method} | score_columns(score, measured[baseline], metric)
        records.append(record | {"ties_best": bool(is_top), "statistics_from": _statistics_source(method)})
    table = pd.DataFrame(records)
    choosing = score_estimate(measure(pairs, _choose_on_other_pairs(pairs, judged, metric, rows), metric, rows), metric)
    table.attrs = {
        "pairs": len(rows),
        "baseline": list(systems)[baseline],
        "choosing": {"score": choosing.value, "low": choosing.low, "high": choosing.high},
    }
    return table


def always_wrong(pairs: PairSet, systems: Mapping[str, Scores]) -> np.ndarray:
    """The rows of the labelled pairs that every system judges wrongly. Their labels are worth a second look."""
    judged = [held_out(pairs, scores) for scores in systems.values()]
    is_wrong = np.all([scores.verdicts != pairs.same for scores in judged], axis=0)
    return np.flatnonzero(is_wrong & ~np.isnan(pairs.labels))


def _statistics_source(method: str) -> str:
    if method in METHODS and method != "raw":
        return "these pairs' usages, without labels"
    return "the bundle's corpus" if "/" in method else ""


def _choose_on_other_pairs(pairs: PairSet, systems: list[Scores], metric: Metric, rows: np.ndarray) -> Scores:
    """Each pair gets the number of the system that did best on the other folds, or outside the held-out split."""
    labelled = np.flatnonzero(~np.isnan(pairs.labels + np.sum([scores.cosines for scores in systems], axis=0)))
    if len(labelled) > len(rows):
        parts = [(np.setdiff1d(labelled, rows), rows)]
    else:
        folds = assign_folds(pairs, rows)
        parts = [(rows[folds != fold], rows[folds == fold]) for fold in range(FOLDS) if (folds == fold).any()]
    chosen = np.full(len(pairs.pairs), np.nan)
    for training, test in parts:
        best = max(systems, key=lambda scores: _score_on(pairs, scores, metric, training, test[0]))
        if metric == "accuracy":
            chosen[test] = best.verdicts[test]
        elif metric == "spearman":  # systems differ in scale, and ranks do not
            chosen[test] = ranks(best.cosines[labelled])[np.searchsorted(labelled, test)]
        else:
            chosen[test] = best.cosines[test]
    return Scores(chosen, 0.5, measure="verdict" if metric == "accuracy" else "score")


def _score_on(pairs: PairSet, scores: Scores, metric: Metric, rows: np.ndarray, test_row: int) -> float:
    """An accuracy is at the test row's threshold, which its fold took no part in fitting."""
    cosines, labels = scores.cosines[rows], pairs.labels[rows]
    if metric == "accuracy":
        return float(np.mean((cosines >= scores.thresholds[test_row]) == labels))
    if metric == "pearson":
        return resampled_cosine(np.diff(cosines)[::2], np.diff(labels)[::2], np.ones((1, len(rows) // 2)))[0]
    return spearman(cosines, labels)
