"""One system's spaces on one set of pairs, perhaps beside another system's predictions."""

from dataclasses import dataclass

import numpy as np

from anchorlens.bundle.reading import Bundle
from anchorlens.bundle.scores import SPACES, Scores
from anchorlens.datasets.pairs import PairSet
from anchorlens.datasets.predictions import Predictions
from anchorlens.encoders.cache import CachedEncoder
from anchorlens.errors import AnchorlensError, warn
from anchorlens.evaluation.given_pairs import GivenPairs
from anchorlens.evaluation.system import System
from anchorlens.evaluation.thresholds import NEEDS_LABELS, can_validate, predicted_scores, with_thresholds
from anchorlens.evaluation.wording import (
    CUT_NOTICE,
    english_pairs_notice,
    language_notice,
    no_threshold_notice,
    threshold_source,
)

PREDICTIONS = "predictions"  # their name among the spaces
HELD_OUT = "the other pairs, by cross-validation"


@dataclass(frozen=True)
class Study:
    """`scores` are by space. `thresholds_from` follows the words "fitted on", and is None for rated pairs."""

    system: System
    given: GivenPairs
    scores: dict[str, Scores]
    subword_counts: np.ndarray
    thresholds_from: str | None


def study_pairs(
    system: System,
    given: GivenPairs,
    predictions: Predictions | None = None,
    fit: bool = False,
    cache: CachedEncoder | None = None,
) -> Study:
    """With `fit`, each pair is judged at a threshold that was fitted on others. Every check comes before the model."""
    pairs = given.pairs
    if fit and not can_validate(pairs):
        raise AnchorlensError(f"Fitting thresholds needs {NEEDS_LABELS}.")
    if pairs.kind != "graded" and not can_validate(pairs) and not system.reference_scores():
        notice = no_threshold_notice(system.bundle, system.alpha)
        raise AnchorlensError(f"{notice} Fitting them on these pairs needs {NEEDS_LABELS}. `score` gives the cosines.")
    scores = {PREDICTIONS: predicted_scores(pairs, predictions)} if predictions else {}
    for notice in _notices(system.bundle, given, predictions):
        warn(notice)

    if cache is None and given.benchmark:
        cache = CachedEncoder(system.bundle.encoder, system.device, "float32")
    scored = system.score(pairs, cache)
    if scored.truncated:
        first_line = pairs.pairs[scored.truncated[0]].line
        warn(f"{CUT_NOTICE} That happened in {len(scored.truncated):,} of the pairs, first on line {first_line:,}.")
    fit = fit or (can_validate(pairs) and not pairs.held_out_split and not system.reference_scores())
    for space in SPACES:
        key = system.key(space)
        scores[space] = with_thresholds(pairs, scored.systems[key], system.bundle, key, fit)
    return Study(system, given, scores, scored.subword_counts, _thresholds_from(system.bundle, pairs, scores["after"]))


def _thresholds_from(bundle: Bundle, pairs: PairSet, scores: Scores) -> str | None:
    if pairs.kind == "graded":
        return None
    if scores.held_out is not None:
        return HELD_OUT
    if pairs.held_out_split:
        return f"the {pairs.fit_split} split"
    return threshold_source(bundle)


def missing_predictions_notice(predicted: np.ndarray) -> str | None:
    missing = int(np.isnan(predicted).sum())
    if not missing:
        return None
    return f"Of the {len(predicted):,} pairs, {missing:,} have no prediction, and are left out on both sides."


def _notices(bundle: Bundle, given: GivenPairs, predictions: Predictions | None) -> list[str]:
    notices: list[str | None] = []
    if given.file:
        notices += given.notices()
        notices.append(language_notice(bundle, [pair.first for pair in given.pairs.pairs]))
    else:
        notices.append(english_pairs_notice(bundle))
    if predictions:
        notices.append(missing_predictions_notice(predictions.values))
    return [notice for notice in notices if notice]
