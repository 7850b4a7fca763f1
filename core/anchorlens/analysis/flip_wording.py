"""Plain sentences about what changed between two systems. Each is chosen by the numbers."""

from collections.abc import Sequence

import numpy as np

from anchorlens.analysis.comparison import Verdict
from anchorlens.analysis.flips import Flips
from anchorlens.analysis.outcomes import BOTH_MOVED, PAIR_MOVED, SIDES, THRESHOLD_MOVED
from anchorlens.analysis.slices import SIGNIFICANCE_LEVEL, SliceGain, mean_gain
from anchorlens.analysis.wording import label, moves, verdict
from anchorlens.utils.statistics import mcnemar, spearman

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
    return "Fall in rank error, percentile points" if flips.changes.graded else "Gain in accuracy, points"


def headline_metrics(flips: Flips) -> dict[str, str]:
    """Each metric's title and its value as shown."""
    labelled = flips.labelled()
    kind = flips.pairs.kind
    if kind == "graded" and len(labelled) > 2:
        ratings = flips.pairs.labels[labelled.rows]
        return {f"Spearman {space}": f"{spearman(labelled.cosines(space), ratings):.3f}" for space in flips.scores}
    if kind == "binary" and labelled:
        return {f"Accuracy {space}": f"{flips.accuracy(space):.1%}" for space in flips.scores}
    if kind == "unlabelled" and flips:
        return {f"Judged same, {side}": f"{np.mean(flips.verdicts(side)):.1%}" for side in SIDES}
    return {}


def change_summary(flips: Flips) -> str:
    if flips.changes.graded:
        return _rank_summary(flips.labelled())
    flipped = len(flips.flipped())
    if not flipped:
        return f"None of the {len(flips):,} verdicts flips."
    counts = f"{flipped:,} of {len(flips):,} verdicts flip"
    by_threshold = f"The threshold's move alone accounts for {len(flips.with_cause(THRESHOLD_MOVED)):,} of the flips."
    fixed = len(flips.with_outcome("fixed"))
    broken = len(flips.with_outcome("broken"))
    if not fixed and not broken:
        return f"{counts}. Without labels, nothing says which are right. {by_threshold}"
    return f"{counts}: {fixed:,} fixed and {broken:,} broken. {_mcnemar_sentence(fixed, broken)} {by_threshold}"


def _mcnemar_sentence(fixed: int, broken: int) -> str:
    p_value = mcnemar(fixed, broken)
    shown = "p < 0.001" if p_value < 0.001 else f"p = {p_value:.2g}"
    if p_value >= SIGNIFICANCE_LEVEL:
        return f"The difference is within noise (McNemar's test, {shown})."
    return (
        f"Chance alone seldom gives that (McNemar's test, {shown}), but one split under one setting is not a finding."
    )


def _rank_summary(rated: Flips) -> str:
    if not rated:
        return "No rated pair is chosen."
    gained = len(rated.with_outcome("gained"))
    lost = len(rated.with_outcome("lost"))
    error_before = float(rated.changes.errors["before"][rated.rows].mean())
    error_after = float(rated.changes.errors["after"][rated.rows].mean())
    return (
        "Rated pairs have no verdict. A pair's **rank error** is how far its cosine's percentile lies from its "
        f"rating's.\n\n{gained:,} pairs come closer and {lost:,} move away. "
        f"The mean error {moves(error_before, error_after, digits=1)} points. {_gain_sentence(mean_gain(rated))}"
    )


def _gain_sentence(result: SliceGain) -> str:
    if not result.has_interval:
        return "There are too few words for an interval."
    sentence = f"The gain is {result.gain:+.1f} (95% interval {result.low:+.1f} to {result.high:+.1f})"
    if result.low <= 0 <= result.high:
        return f"{sentence}, which is within noise."
    return f"{sentence}."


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
    cosine = flips.scores[side].cosines[row]
    if flips.changes.graded:
        return f"{side} {cosine:.3f}{_percentile_note(flips, side, row)}"
    threshold = flips.scores[side].threshold
    return f"{side} {cosine:.3f} ({verdict(cosine, threshold)} by {abs(cosine - threshold):.3f})"


def _percentile_note(flips: Flips, ranked_by: str, row: int) -> str:
    changes = flips.changes
    if not changes.graded or not changes.has_label[row]:
        return ""
    return f" (percentile {changes.percentiles[ranked_by][row]:.0f})"


def why_it_changed(flips: Flips, row: int) -> str:
    changes = flips.changes
    before = flips.scores["before"]
    after = flips.scores["after"]
    cosine = f"The cosine {moves(before.cosines[row], after.cosines[row], digits=3)}"
    if not changes.graded:
        return (
            f"{cosine} and the threshold {moves(before.threshold, after.threshold)}, so the margin goes from "
            f"{changes.margins['before'][row]:+.3f} to {changes.margins['after'][row]:+.3f}. "
            f"{_CAUSE_EXPLANATIONS[flips.cause(row)]}"
        )
    if not changes.has_label[row]:
        return f"{cosine}. The pair has no rating."
    error = moves(changes.errors["before"][row], changes.errors["after"][row], digits=1)
    return f"{cosine}, and its rank error {error} points."


def guides_summary(before: Verdict, afters: Sequence[Verdict]) -> str:
    count = sum(after.same != before.same for after in afters)
    return f"It flips under {count or 'none'} of the bundle's {len(afters)} guides, at their stored thresholds."


def slices_summary(slices: Sequence[SliceGain]) -> str:
    tested = sum(result.has_interval for result in slices)
    significant = sum(result.significant for result in slices)
    if not tested:
        return "Every slice has too few words to be told from noise."
    if not significant:
        return (
            f"None of the {tested} slices stands out from noise. About one interval in twenty misses 0 by chance, "
            "so take the order as a list of things to check on other data."
        )
    return f"{significant} of {tested} slices, in colour, stand out after Holm's correction for testing so many."
