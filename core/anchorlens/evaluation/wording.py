"""Plain sentences about numbers. Each is chosen by the numbers, so it stays true under any setting."""

from collections.abc import Mapping, Sequence

import numpy as np

from anchorlens.bundle.reading import OWN_PAIRS, Bundle
from anchorlens.bundle.scores import ALPHAS
from anchorlens.encoders.spec import without_path
from anchorlens.evaluation.system import System
from anchorlens.text.languages import SAMPLE_SENTENCES
from anchorlens.text.usage import Usage

CUT_NOTICE = "A text is longer than the model's window, so it was cut around the word."
CLOSE_CALL = 0.02
REFERENCES = {
    OWN_PAIRS: "your own pairs",
    "wic": "WiC's training pairs",
    "starter": "the starter pairs (model-labelled)",
}
MEANINGS = {
    "raw": "The model's vectors as they come. They share a large common part, so nearly all raw cosines are high.",
    "before": "With that common part taken out, but not yet transformed.",
    "after": "Then transformed: pulled towards the static vectors.",
}
_GUIDE_TITLES = {
    "sgns": "SGNS",
    "glove": "GloVe",
    "fasttext": "fastText",
    "roberta": "RoBERTa",
    "bert": "BERT",
    "topics": "Topics",
}


def threshold_source(bundle: Bundle) -> str | None:
    """What the bundle's thresholds were fitted on, as a phrase to follow "fitted on"."""
    return REFERENCES[bundle.reference] if bundle.reference else None


def no_threshold_notice(bundle: Bundle, alpha: float) -> str:
    """Why a system gives cosines and no verdict."""
    if bundle.reference and alpha not in ALPHAS:
        return f"Thresholds are stored only for alpha {', '.join(f'{stored:g}' for stored in ALPHAS)}."
    missing = "these static vectors" if bundle.reference else bundle.language.name
    return (
        f"A verdict of same or different needs a threshold for {missing}, and this bundle has none. Labelled pairs "
        "of your own give one: anchorlens evaluate --bundle FOLDER --pairs FILE --save"
    )


def english_pairs_notice(bundle: Bundle) -> str | None:
    """For a benchmark or the starter pairs under a bundle that is not for English."""
    if "en" in bundle.language.codes:
        return None
    name = bundle.language.name
    return f"These pairs are in English, and this bundle is for {name}. They say little about how it does on {name}."


def language_notice(bundle: Bundle, usages: Sequence[Usage]) -> str | None:
    """For usages in a script that the bundle's language does not use. It judges some from all over the list."""
    sample = usages[:: len(usages) // SAMPLE_SENTENCES + 1]
    mismatch = bundle.language.mismatch(" ".join(usage.text[:200] for usage in sample))
    if mismatch is None:
        return None
    return f"{mismatch} The bundle {bundle.name} is for {bundle.language.name}, so its numbers may mean little."


def guide_title(name: str) -> str:
    return _GUIDE_TITLES.get(name, name)


def static_title(system: System) -> str:
    """The name of the static vectors that the guide holds. A topic guide is made from another's."""
    info = system.bundle.guides[system.guide]
    if not info.topics:
        return guide_title(system.guide)
    return guide_title((info.rows_in or info.source).rpartition(":")[2])


def label(same: bool) -> str:
    return "same" if same else "different"


def verdict(cosine: float, threshold: float) -> str:
    return label(cosine >= threshold)


def margin_text(cosine: float, threshold: float) -> str:
    side = "above" if cosine >= threshold else "below"
    return f"{abs(cosine - threshold):.3f} {side} its threshold"


def p_text(p_value: float, equals: str = "") -> str:
    if np.isnan(p_value):
        return "–"
    return "< 0.001" if p_value < 0.001 else f"{equals}{p_value:.3f}"


def moves(before: float, after: float, *, digits: int = 2) -> str:
    """For example, "rises from 0.45 to 0.70"."""
    old = f"{before:.{digits}f}"
    new = f"{after:.{digits}f}"
    if old == new:
        return f"stays at {new}"
    direction = "rises" if after > before else "falls"
    return f"{direction} from {old} to {new}"


def pair_answer(cosines: Mapping[str, float], thresholds: Mapping[str, float]) -> tuple[str, str]:
    """The verdict on a pair, and what the transform did to it. The figures are on the gauges."""
    is_same = cosines["after"] >= thresholds["after"]
    headline = "Judged the same sense" if is_same else "Judged different senses"
    if abs(cosines["after"] - thresholds["after"]) < CLOSE_CALL:
        headline += ", narrowly"
    if (cosines["before"] >= thresholds["before"]) == is_same:
        return f"{headline}.", "The transform did not change this verdict."
    return f"{headline}.", f"Without the transform, they were judged {label(not is_same)}."


def group_answer(matrices: Mapping[str, np.ndarray], thresholds: Mapping[str, float]) -> tuple[str, str]:
    """As `pair_answer`, for three sentences or more."""
    rows, columns = np.triu_indices(len(matrices["after"]), 1)
    after = matrices["after"][rows, columns]
    same_after = after >= thresholds["after"]
    same_before = matrices["before"][rows, columns] >= thresholds["before"]
    closest = after.argmax()
    furthest = after.argmin()
    ranked = (
        f"With the transform, sentences {rows[closest] + 1} and {columns[closest] + 1} are the most alike, and "
        f"{rows[furthest] + 1} and {columns[furthest] + 1} the least."
    )
    if round(after[closest], 2) == round(after[furthest], 2):
        ranked = "With the transform, all the pairs are equally alike."
    return (
        f"Judged the same sense: {same_after.sum()} of the {len(after)} pairs.",
        f"{ranked} The transform changed {(same_after != same_before).sum() or 'none'} of the verdicts.",
    )


def pair_notice(same: bool, cosines: Mapping[str, float], thresholds: Mapping[str, float]) -> str:
    """What the transform did to a pair whose label is known."""
    margin_before = cosines["before"] - thresholds["before"]
    margin_after = cosines["after"] - thresholds["after"]
    gain = margin_after - margin_before if same else margin_before - margin_after
    was_right = (margin_before >= 0) == same
    is_right = (margin_after >= 0) == same
    return f"Against its threshold the pair {_gain_text(gain)}, and the verdict {_outcome_text(was_right, is_right)}."


def _gain_text(gain: float) -> str:
    if abs(gain) < 0.01:
        return "hardly moves"
    way = "right" if gain > 0 else "wrong"
    return f"moves {abs(gain):.2f} the {way} way"


def _outcome_text(was_right: bool, is_right: bool) -> str:
    old = "right" if was_right else "wrong"
    new = "right" if is_right else "wrong"
    if old == new:
        return f"is {new} both times"
    return f"flips from {old} to {new}"


def group_notice(senses: Sequence[str], matrices: Mapping[str, np.ndarray]) -> str:
    """What the transform did within and between labelled senses."""
    same_sense = np.equal.outer(np.array(senses), np.array(senses))
    within_before = _mean_over_pairs(matrices["before"], same_sense)
    within_after = _mean_over_pairs(matrices["after"], same_sense)
    if same_sense.all():
        return f"There is one sense, and the mean cosine within it {moves(within_before, within_after)}."
    between_before = _mean_over_pairs(matrices["before"], ~same_sense)
    between_after = _mean_over_pairs(matrices["after"], ~same_sense)
    return (
        f"The mean cosine within a sense {moves(within_before, within_after)}, "
        f"and between senses it {moves(between_before, between_after)}. "
        f"The gap, which is what tells senses apart, "
        f"{moves(within_before - between_before, within_after - between_after)}."
    )


def _mean_over_pairs(matrix: np.ndarray, chosen: np.ndarray) -> float:
    """Each pair counts once, and no usage is paired with itself."""
    return float(matrix[np.triu(chosen, 1)].mean())


def bundle_summary(bundle: Bundle, guide: str) -> list[str]:
    totals = bundle.manifest.totals
    guide_info = bundle.guides[guide]
    return [
        f"{without_path(bundle.encoder).model}, {bundle.encoder.layer_names}.",
        f"Fitted on {totals.words:,} anchors, from {totals.contexts:,} usages in {totals.tokens:,} tokens. "
        f"The {bundle.manifest.kept:,} most frequent are kept for maps and neighbours.",
        f"{guide_title(guide)} shares {guide_info.shared:,} of the words. {guide_info.terms or ''}",
        "Method: Liu, McCarthy and Korhonen (2020).",
    ]


def top_layers(values: Sequence[float] | np.ndarray, digits: int) -> str:
    """The layer with the highest value. Those that are equal as printed share the place."""
    rounded = np.round(values, digits)
    places = [str(place) for place in np.flatnonzero(rounded == rounded.max())]
    if len(places) == len(rounded):
        return "every layer alike"
    return f"layer {places[0]}" if len(places) == 1 else f"layers {', '.join(places[:-1])} and {places[-1]}"
