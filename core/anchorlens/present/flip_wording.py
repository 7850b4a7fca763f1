"""Plain sentences about what changed between two systems. Each is chosen by the numbers."""

from collections.abc import Sequence

import numpy as np

from anchorlens.evaluation.comparison import Verdict
from anchorlens.evaluation.flips import BOTH_MOVED, PAIR_MOVED, SIDES, THRESHOLD_MOVED, Flips
from anchorlens.evaluation.metrics import too_few_words
from anchorlens.evaluation.slices import SliceGain
from anchorlens.evaluation.wording import label, margin_text, moves, p_text, verdict
from anchorlens.statistics import MIN_UNITS, spearman

_CAUSE_EXPLANATIONS = {
    None: "The verdict stays.",
    PAIR_MOVED: "**The pair moved**: it would flip even at the old threshold.",
    THRESHOLD_MOVED: "**Only the threshold's move flips it**: at the old threshold, the verdict would stay.",
    BOTH_MOVED: "**It takes both moves**: neither the pair's nor the threshold's would flip it alone.",
}


def label_text(given: bool | float | None) -> str:
    if given is None:
        return "no label"
    if isinstance(given, bool):
        return f"labelled {label(given)}"
    return f"rated {given:g}"


def gain_unit(flips: Flips) -> str:
    unit = "Fall in rank error, percentile points" if flips.changes.graded else "Gain in accuracy, points"
    return f"{unit}, from the predictions to the model" if flips.changes.before_is_predicted else unit


def side_name(flips: Flips, side: str) -> str:
    """To follow a noun, as in "Accuracy before"."""
    if not flips.changes.before_is_predicted:
        return side
    return "of the predictions" if side == "before" else "of the model"


def headline_metrics(flips: Flips) -> dict[str, str]:
    """Each metric's title and its value as shown."""
    labelled = flips.labelled()
    kind = flips.pairs.kind
    metrics = {}
    for space in flips.scores:
        name = side_name(flips, space)
        if kind == "graded" and len(labelled) > 2:
            ratings = flips.pairs.labels[labelled.rows]
            metrics[f"Spearman {name}"] = f"{spearman(labelled.cosines(space), ratings):.3f}"
        elif kind == "binary" and labelled:
            metrics[f"Accuracy {name}"] = f"{flips.accuracy(space):.1%}"
        elif kind == "unlabelled" and flips and space in SIDES:
            metrics[f"“Same” verdicts {name}"] = f"{np.mean(flips.verdicts(space)):.1%}"
    return metrics


def change_summary(flips: Flips) -> str:
    """The result, in a sentence that can be repeated."""
    if flips.changes.graded:
        gained = len(flips.with_outcome("gained"))
        lost = len(flips.with_outcome("lost"))
        if flips.changes.before_is_predicted:
            return f"The model ranks {gained:,} pairs closer to people's ratings, and the predictions {lost:,}."
        return f"{gained:,} pairs move closer to people's ratings, and {lost:,} move away."
    flipped = len(flips.flipped())
    fixed = len(flips.with_outcome("fixed"))
    broken = len(flips.with_outcome("broken"))
    if flips.changes.before_is_predicted:
        counts = f"The model and the predictions disagree on {flipped:,} of {len(flips):,} pairs"
        who_is_right = f"the model is right on {fixed:,}, and the predictions on {broken:,}"
    else:
        counts = f"{flipped:,} of {len(flips):,} verdicts flip"
        who_is_right = f"{fixed:,} from wrong to right (fixed), and {broken:,} from right to wrong (broken)"
    return f"{counts}: {who_is_right}." if fixed or broken else f"{counts}."


def change_details(flips: Flips) -> str:
    """How far to trust the summary."""
    if flips.changes.graded:
        return _rank_details(flips.labelled())
    if not flips.flipped():
        return ""
    trust = _gain_sentence(flips.labelled()) if flips.labelled() else "Without labels, nothing says which are right."
    if flips.changes.before_is_predicted:
        return f"{trust} “Fixed” means that only the model is right, and “broken” that only the predictions are."
    return f"{trust} The threshold's move alone accounts for {len(flips.with_cause(THRESHOLD_MOVED)):,} of the flips."


def _rank_details(rated: Flips) -> str:
    if not rated:
        return "No rated pair is chosen."
    error_before = float(rated.changes.errors["before"][rated.rows].mean())
    error_after = float(rated.changes.errors["after"][rated.rows].mean())
    return (
        "Rated pairs have no verdict. A pair's **rank error** is how far its place among all the pairs, from 0 to 100, "
        f"lies from its place by people's ratings. The mean error {moves(error_before, error_after, digits=1)} points. "
        f"{_gain_sentence(rated)}"
    )


def _gain_sentence(labelled: Flips) -> str:
    gain = labelled.gain()
    if not gain.has_interval:
        return f"The gain is {gain.value:+.1f} points. {too_few_words(labelled.pairs, labelled.rows)}"
    estimate = gain.estimate()
    figures = f"95% interval {estimate.low:+.1f} to {estimate.high:+.1f}, p {p_text(gain.p_value, '= ')}"
    judgment = "could be chance" if estimate.low <= 0 <= estimate.high else "chance alone seldom gives"
    return f"The gain is {gain.value:+.1f} points ({figures}), which {judgment}."


def pair_line(flips: Flips, row: int) -> str:
    """A pair's label, its cosines, the cause of its flip and where it comes from."""
    pair = flips.pairs.pairs[row]
    parts = [
        label_text(pair.label).capitalize() + _percentile_note(flips, "rating", row),
        f"{_cosine_text(flips, 'before', row)} → {_cosine_text(flips, 'after', row)}",
    ]
    if not flips.changes.graded and (cause := flips.cause(row)):
        parts.append(cause)
    if len(flips.pairs.splits) > 1:
        parts.append(f"{pair.split}, line {pair.line}")
    else:
        parts.append(f"line {pair.line}")
    return " · ".join(parts)


def _cosine_text(flips: Flips, side: str, row: int) -> str:
    scores = flips.scores[side]
    value = scores.cosines[row]
    threshold = scores.thresholds[row]
    name = side
    if flips.changes.before_is_predicted:
        name = "predicted" if side == "before" else "model"
    if scores.measure == "verdict":
        return f"{name} {verdict(value, threshold)}"
    shown = f"{name} {value:.3f}" if scores.measure == "cosine" else f"{name} {value:.4g}"
    if flips.changes.graded:
        return shown + _percentile_note(flips, side, row)
    if scores.measure == "score":
        return f"{shown} ({verdict(value, threshold)})"
    return f"{shown} ({verdict(value, threshold)} by {abs(value - threshold):.3f})"


def _percentile_note(flips: Flips, ranked_by: str, row: int) -> str:
    changes = flips.changes
    if not changes.graded or not changes.has_label[row]:
        return ""
    return f" (percentile {changes.percentiles[ranked_by][row]:.0f})"


def why_it_changed(flips: Flips, row: int) -> str:
    changes = flips.changes
    before = flips.scores["before"]
    after = flips.scores["after"]
    if changes.before_is_predicted:
        return _against_the_prediction(flips, row)
    cosine = f"The cosine {moves(before.cosines[row], after.cosines[row], digits=3)}"
    if not changes.graded:
        return (
            f"{cosine} and the threshold {moves(before.thresholds[row], after.thresholds[row])}, so the margin goes "
            f"from {changes.margins['before'][row]:+.3f} to {changes.margins['after'][row]:+.3f}. "
            f"{_CAUSE_EXPLANATIONS[flips.cause(row)]}"
        )
    if not changes.has_label[row]:
        return f"{cosine}. The pair has no rating."
    error = moves(changes.errors["before"][row], changes.errors["after"][row], digits=1)
    return f"{cosine}, and its rank error {error} points."


def _against_the_prediction(flips: Flips, row: int) -> str:
    changes = flips.changes
    after = flips.scores["after"]
    cosine = f"The model's cosine is {after.cosines[row]:.3f}"
    if not changes.graded:
        return (
            f"{cosine}, which is {margin_text(after.cosines[row], after.thresholds[row])}, so it says "
            f"**{label(changes.verdicts['after'][row])}**. "
            f"The prediction is **{label(changes.verdicts['before'][row])}**."
        )
    if not changes.has_label[row]:
        return f"{cosine}. The pair has no rating."
    own_error = changes.errors["after"][row]
    predicted_error = changes.errors["before"][row]
    return f"{cosine}. Its rank error is {own_error:.1f} points, and the prediction's is {predicted_error:.1f}."


def guides_summary(before: Verdict, afters: Sequence[Verdict]) -> str:
    count = sum(after.same != before.same for after in afters)
    if len(afters) == 1:
        return "The transform flips it." if count else "The transform does not flip it."
    return f"It flips with {count or 'none'} of the {len(afters)} kinds of static vectors."


def slices_summary(slices: Sequence[SliceGain]) -> str:
    tested = sum(result.has_interval for result in slices)
    significant = sum(result.significant for result in slices)
    if not tested:
        return f"No slice has the {MIN_UNITS} words that it takes to tell a gain from noise."
    if not significant:
        return (
            f"None of the {tested} slices stands out from noise. About one interval in twenty misses 0 by chance, "
            "so take the order as a list of things to check on other data."
        )
    return f"{significant} of {tested} slices, in colour, change by more than chance would, among so many."
