"""Plain sentences about what changed between two systems. Each is chosen by the numbers."""

from collections.abc import Sequence

import numpy as np

from anchorlens.analysis.comparison import Verdict
from anchorlens.analysis.flips import CAUSES, SIDES, Flips
from anchorlens.analysis.slices import FEWEST_WORDS, Slice, measure
from anchorlens.analysis.wording import label, moves, verdict
from anchorlens.utils.statistics import mcnemar, spearman


def label_text(given: bool | float | None) -> str:
    return (
        "no label" if given is None else f"labelled {label(given)}" if isinstance(given, bool) else f"rated {given:g}"
    )


def gain_unit(flips: Flips) -> str:
    return "Fall in rank error, percentile points" if flips.changes.graded else "Gain in accuracy, points"


def headline_figures(flips: Flips) -> dict[str, str]:
    known, kind = flips.labelled(), flips.pairs.kind
    if kind == "graded" and len(known) > 2:
        ratings = flips.pairs.labels[known.rows]
        return {f"Spearman {space}": f"{spearman(known.cosines(space), ratings):.3f}" for space in flips.scores}
    if kind == "binary" and len(known):
        return {f"Accuracy {space}": f"{flips.accuracy(space):.1%}" for space in flips.scores}
    if kind == "unlabelled" and len(flips):
        return {f"Judged same, {side}": f"{np.mean(flips.verdicts(side)):.1%}" for side in SIDES}
    return {}


def change_summary(flips: Flips) -> str:
    if flips.changes.graded:
        return _rank_summary(flips.labelled())
    if not (flipped := len(flips.flipped())):
        return f"None of the {len(flips):,} verdicts flips."
    by_threshold = f"The threshold's move alone accounts for {len(flips.with_cause(CAUSES[2])):,} of the flips."
    fixed, broken = len(flips.with_outcome("fixed")), len(flips.with_outcome("broken"))
    counts = f"{flipped:,} of {len(flips):,} verdicts flip"
    if not fixed + broken:
        return f"{counts}. Without labels, nothing says which are right. {by_threshold}"
    chance = mcnemar(fixed, broken)
    test = f"McNemar's test, {'p < 0.001' if chance < 0.001 else f'p = {chance:.2g}'}"
    judged = (
        f"The difference is within noise ({test})."
        if chance >= 0.05
        else f"Chance alone seldom gives that ({test}), but one split under one setting is not a finding."
    )
    return f"{counts}: {fixed:,} fixed and {broken:,} broken. {judged} {by_threshold}"


def _rank_summary(flips: Flips) -> str:
    if not len(flips):
        return "No rated pair is chosen."
    found, errors = measure("", flips), (float(flips.changes.errors[side][flips.rows].mean()) for side in SIDES)
    sure = "There are too few words for an interval."
    if found.words >= FEWEST_WORDS:
        noise = ", which is within noise" if found.low <= 0 <= found.high else ""
        sure = f"The gain is {found.gain:+.1f} (95% interval {found.low:+.1f} to {found.high:+.1f}){noise}."
    return (
        "Rated pairs have no verdict. A pair's **rank error** is how far its cosine's percentile lies from its "
        f"rating's.\n\n{len(flips.with_outcome('gained')):,} pairs come closer and {len(flips.with_outcome('lost')):,} "
        f"move away. The mean error {moves(*errors, digits=1)} points. {sure}"
    )


def pair_line(flips: Flips, row: int) -> str:
    pair, changes = flips.pairs.pairs[row], flips.changes
    sides = []
    for side in SIDES:
        scored = flips.scores[side]
        if changes.graded:
            place = f" (percentile {changes.percentiles[side][row]:.0f})" if changes.known[row] else ""
        else:
            place = f" ({verdict(scored.cosines[row], scored.threshold)} by {abs(changes.margins[side][row]):.3f})"
        sides.append(f"{side} {scored.cosines[row]:.3f}{place}")
    rated = f" (percentile {changes.percentiles['rating'][row]:.0f})" if changes.graded and changes.known[row] else ""
    where = f"{pair.split}, line {pair.line}" if len(flips.pairs.splits) > 1 else f"line {pair.line}"
    cause = None if changes.graded else flips.cause(row)
    return " · ".join(filter(None, (label_text(pair.label).capitalize() + rated, " → ".join(sides), cause, where)))


def why_it_changed(flips: Flips, row: int) -> str:
    before, after = (flips.scores[side] for side in SIDES)
    cosine = f"The cosine {moves(before.cosines[row], after.cosines[row], digits=3)}"
    if flips.changes.graded:
        if not flips.changes.known[row]:
            return f"{cosine}. The pair has no rating."
        return f"{cosine}, and its rank error {moves(*(flips.changes.errors[s][row] for s in SIDES), digits=1)} points."
    margins = " to ".join(f"{flips.changes.margins[side][row]:+.3f}" for side in SIDES)
    why = {
        None: "The verdict stays.",
        CAUSES[1]: "**The pair moved**: it would flip even at the old threshold.",
        CAUSES[2]: "**Only the threshold's move flips it**: at the old threshold, the verdict would stay.",
        CAUSES[3]: "**It takes both moves**: neither the pair's nor the threshold's would flip it alone.",
    }[flips.cause(row)]
    threshold = f"the threshold {moves(before.threshold, after.threshold)}"
    return f"{cosine} and {threshold}, so the margin goes from {margins}. {why}"


def guides_verdict(before: Verdict, afters: Sequence[Verdict]) -> str:
    was = verdict(before.cosine, before.threshold)
    count = sum(verdict(after.cosine, after.threshold) != was for after in afters)
    return f"It flips under {count or 'none'} of the bundle's {len(afters)} guides, at their stored thresholds."


def slices_summary(slices: Sequence[Slice]) -> str:
    tested, sure = sum(s.words >= FEWEST_WORDS for s in slices), [s for s in slices if s.stands_out]
    if not tested:
        return "Every slice has too few words to be told from noise."
    if not sure:
        return (
            f"None of the {tested} slices stands out from noise. About one interval in twenty misses 0 by chance, "
            "so take the order as a list of things to check on other data."
        )
    return f"{len(sure)} of {tested} slices, in colour, stand out after Holm's correction for testing so many."
