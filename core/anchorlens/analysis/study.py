"""One system's spaces on one set of pairs, perhaps beside another system's predictions."""

from collections import defaultdict
from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from anchorlens.analysis.evaluation import check_can_save, reopened
from anchorlens.analysis.given_pairs import GivenPairs
from anchorlens.analysis.system import System
from anchorlens.analysis.thresholds import (
    NEEDS_LABELS,
    SideScores,
    can_validate,
    predicted_scores,
    threshold_pairs,
    with_thresholds,
)
from anchorlens.analysis.wording import (
    CUT_NOTICE,
    english_pairs_notice,
    language_notice,
    no_threshold_notice,
    threshold_source,
)
from anchorlens.benchmarks.scoring import (
    Encode,
    encode_in_chunks,
    fit_threshold,
    looked_up,
    pair_vectors,
    score_bundle,
)
from anchorlens.building.saved_scores import keep_threshold_pairs
from anchorlens.bundle.reading import OWN_PAIRS, Bundle
from anchorlens.bundle.scores import SPACES, SpaceScores
from anchorlens.datasets.pairs import PairSet
from anchorlens.datasets.predictions import Predictions
from anchorlens.encoders.cache import CachedEncoder
from anchorlens.errors import AnchorlensError
from anchorlens.io.source import Problem
from anchorlens.utils.files import locked
from anchorlens.utils.progress import progress_bar
from anchorlens.utils.vectors import paired_cosines

PREDICTIONS = "predictions"  # their name among the spaces
HELD_OUT = "the other pairs, by cross-validation"
LISTED_PROBLEMS = 5

Tell = Callable[[str], None]


@dataclass(frozen=True)
class Study:
    """`scores` are by space. `thresholds_from` follows the words "fitted on", and is None for rated pairs."""

    system: System
    given: GivenPairs
    scores: dict[str, SideScores]
    subword_counts: np.ndarray
    thresholds_from: str | None


def study_pairs(
    system: System,
    given: GivenPairs,
    predictions: Predictions | None = None,
    fit: bool = False,
    encode: Encode | None = None,
    tell: Tell = lambda message: None,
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
        tell(notice)

    by_space, subword_counts = _scores_by_space(system, given, encode, tell)
    fit = fit or (can_validate(pairs) and not pairs.held_out_split and not system.reference_scores())
    for space in SPACES:
        scores[space] = with_thresholds(pairs, by_space[space], system.bundle, system.key(space), fit)
    return Study(system, given, scores, subword_counts, _thresholds_from(system.bundle, pairs, scores["after"]))


def _thresholds_from(bundle: Bundle, pairs: PairSet, scores: SideScores) -> str | None:
    if pairs.kind == "graded":
        return None
    if scores.held_out is not None:
        return HELD_OUT
    if pairs.held_out_split:
        return f"the {pairs.fit_split} split"
    return threshold_source(bundle)


def missing_predictions_notice(pairs: PairSet, predictions: Predictions) -> str | None:
    missing = int(np.isnan(predictions.values).sum())
    if not missing:
        return None
    return f"Of the {len(pairs.pairs):,} pairs, {missing:,} have no prediction, and are left out on both sides."


def _notices(bundle: Bundle, given: GivenPairs, predictions: Predictions | None) -> list[str]:
    notices = []
    if given.file:
        notices.append(_listed("Rows that cannot be read, and are left out", given.file.problems))
        notices.append(_listed("Rows that are scored, but look wrong", given.file.doubts))
        notices.append(language_notice(bundle, [pair.first for pair in given.pairs.pairs]))
    else:
        notices.append(english_pairs_notice(bundle))
    if predictions:
        notices.append(missing_predictions_notice(given.pairs, predictions))
    return [notice for notice in notices if notice]


def _listed(title: str, problems: list[Problem]) -> str | None:
    if not problems:
        return None
    first = " ".join(f"Line {line}: {cause}" for line, cause in problems[:LISTED_PROBLEMS])
    return f"{title}: {len(problems):,}. {first}"


def _scores_by_space(
    system: System, given: GivenPairs, encode: Encode | None, tell: Tell
) -> tuple[dict[str, SpaceScores], np.ndarray]:
    """Also the number of subwords in each pair's more divided target. A benchmark's vectors are cached on disk."""
    pairs = given.pairs
    if given.file:
        return _computed(system, pairs, encode, tell)
    stored = system.bundle.scores(pairs.name)
    if stored and (scores := system.stored_scores(pairs)):
        return scores, stored.subword_counts
    if encode is None and system.needs_model(pairs.usages):
        encode = looked_up(CachedEncoder(system.bundle.encoder, system.device).encode(pairs.usages, pairs.name))
    return _computed(system, pairs, encode, tell)


def _computed(
    system: System, pairs: PairSet, encode: Encode | None, tell: Tell
) -> tuple[dict[str, SpaceScores], np.ndarray]:
    """An `encode` that is given shows its own progress."""
    chunks = defaultdict(list)
    subword_counts = []
    cut = []
    is_slow = encode is None and len(pairs.pairs) > 100 and system.needs_model(pairs.usages)
    with progress_bar("Scoring", len(pairs.pairs), " pairs", show=is_slow) as bar:
        for chunk, embeddings in encode_in_chunks(pairs.pairs, encode or system.encode):
            vectors = pair_vectors(chunk, embeddings)
            for space in SPACES:
                chunks[space].append(paired_cosines(*system.into(space, vectors)))
            for pair in chunk:
                first, second = embeddings[pair.first], embeddings[pair.second]
                subword_counts.append(max(len(first.subwords), len(second.subwords)))
                if first.truncated or second.truncated:
                    cut.append(pair.line)
            bar.update(len(chunk))
    if cut:
        tell(f"{CUT_NOTICE} That happened in {len(cut):,} of the pairs, first on line {cut[0]:,}.")
    return {space: fit_threshold(pairs, np.concatenate(chunks[space])) for space in SPACES}, np.array(subword_counts)


def check_can_save_thresholds(bundle: Bundle, pairs: PairSet) -> None:
    check_can_save(bundle)
    if pairs.kind == "graded":
        raise AnchorlensError("These pairs have ratings, and a threshold needs pairs labelled same or different.")
    if not can_validate(pairs):
        raise AnchorlensError(f"Saving thresholds needs {NEEDS_LABELS}.")


def save_thresholds(bundle: Bundle, pairs: PairSet, encode: Encode) -> None:
    """Fit a threshold on all the labelled pairs for every guide, recipe and stored alpha, and make it the bundle's."""
    check_can_save_thresholds(bundle, pairs)
    with locked(bundle.folder):
        current = reopened(bundle)
        labelled = threshold_pairs(pairs)
        keep_threshold_pairs(labelled)
        current.save_scores(OWN_PAIRS, score_bundle(current, labelled, encode))
