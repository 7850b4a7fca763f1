"""The Method page's steps: a formula and a few sentences each, with this bundle's figures in them."""

from dataclasses import dataclass

import numpy as np

from anchorlens.evaluation.wording import guide_title, moves
from anchorlens.teaching.usages import OTHER_THEATRE_PLAY, SPORTS_PLAY, THEATRE_PLAY
from anchorlens.teaching.walkthrough import Walkthrough
from anchorlens.vectors import paired_cosines

STEPS = ("usages", "anchors", "guide", "rotate", "meet", "fit", "apply", "stretch")
STEPS_WITH_ALPHA = ("meet", "fit", "apply", "stretch")


@dataclass(frozen=True)
class StepText:
    title: str
    formula: str
    body: str


def step_text(walkthrough: Walkthrough, step: str, alpha: float) -> StepText:
    match step:
        case "usages":
            return _usages(walkthrough)
        case "anchors":
            return _anchors(walkthrough)
        case "guide":
            return _guide(walkthrough)
        case "rotate":
            return _rotate(walkthrough)
        case "meet":
            return _meet(alpha)
        case "fit":
            return _fit(walkthrough)
        case "apply":
            return _apply(walkthrough, alpha)
        case "stretch":
            return _stretch(walkthrough, alpha)
    raise ValueError(f"There is no step {step!r}.")


def _usages(walkthrough: Walkthrough) -> StepText:
    measures = walkthrough.measures
    return StepText(
        "Usages scatter",
        r"x = \operatorname{mean}_{\text{layers, subwords}} h",
        "A contextual model gives a word a new vector in every sentence. Each dot is one usage, scaled to length "
        f"1 and centred. Two usages of one word here have a mean cosine of {measures.within_word_cosine:.2f}, and "
        f"usages of two different words {measures.between_words_cosine:.2f}.",
    )


def _anchors(walkthrough: Walkthrough) -> StepText:
    return StepText(
        "Their mean is the anchor",
        r"s_w = \frac{1}{n_w} \sum_{i=1}^{n_w} x_{w,i}",
        "Averaging over many sentences washes the context out, and leaves one static vector a word. The rings are "
        "the means of the dots. The bundle's own anchors, in blue, come from a corpus instead: "
        f"{walkthrough.system.bundle.manifest.totals.words:,} words in all. They are the rows of S.",
    )


def _guide(walkthrough: Walkthrough) -> StepText:
    system = walkthrough.system
    return StepText(
        "The guide lives in other axes",
        rf"S \in \mathbb{{R}}^{{n \times {system.bundle.manifest.width}}}, \quad T \in "
        rf"\mathbb{{R}}^{{n \times {walkthrough.guide.shape[1]}}}",
        f"These are the same words in {guide_title(system.guide)}, the rows of T. It was trained apart from the "
        "model, so its axes need not mean the same. Taken as they come, a word's anchor and its guide vector have a "
        f"mean cosine of {walkthrough.measures.unrotated_cosine:.2f}.",
    )


def _rotate(walkthrough: Walkthrough) -> StepText:
    measures = walkthrough.measures
    change = moves(measures.unrotated_cosine, measures.rotated_cosine)
    return StepText(
        "Rotate the guide",
        r"W = \underset{W^\top W = I}{\operatorname{arg\,min}} \; \lVert TW - S \rVert",
        "One rotation turns the guide to lie as close to the anchors as it can, and changes no cosine inside the "
        f"guide. The mean cosine between a word's two vectors {change}. The lines are what is left: where the two "
        "spaces disagree.",
    )


def _meet(alpha: float) -> StepText:
    return StepText(
        "Meet in the middle",
        r"\tilde{S} = (1 - \alpha)\, S + \alpha\, TW",
        f"Each anchor gets a target, {alpha:.0%} of the way to its rotated guide vector. The paper meets in the "
        "middle, at 0.5. Targets exist only for words, not for usages, so one more step is needed.",
    )


def _fit(walkthrough: Walkthrough) -> StepText:
    system = walkthrough.system
    return StepText(
        "Fit M",
        r"M = \operatorname{arg\,min} \; \lVert SM - \tilde{S} \rVert",
        f"Least squares finds the one matrix that takes all {system.bundle.guides[system.guide].shared:,} shared "
        "anchors nearest to their targets. It cannot hit each one. For these words it closes "
        f"{walkthrough.measures.distance_closed:.0%} of the squared distance, whatever alpha above 0 you choose.",
    )


def _apply(walkthrough: Walkthrough, alpha: float) -> StepText:
    before = walkthrough.usages["play"]
    after = walkthrough.transformed(before, alpha)
    within_before = _cosine_with_theatre(before, OTHER_THEATRE_PLAY)
    within_after = _cosine_with_theatre(after, OTHER_THEATRE_PLAY)
    between_before = _cosine_with_theatre(before, SPORTS_PLAY)
    between_after = _cosine_with_theatre(after, SPORTS_PLAY)
    gap_before = within_before - between_before
    gap_after = within_after - between_after
    body = (
        "M is only a matrix, so it applies to usages that it never saw. For two theatre *plays* the cosine "
        f"{moves(within_before, within_after)}, and for a theatre and a sports *play* it "
        f"{moves(between_before, between_after)}. The gap {moves(gap_before, gap_after)}."
    )
    if round(gap_after, 2) <= round(gap_before, 2):
        body += " So here it does not tell the senses apart any better."
    return StepText("Apply it to a new usage", r"x_{\text{after}} = x_{\text{before}}\, M", body)


def _cosine_with_theatre(plays: np.ndarray, other: int) -> float:
    return float(paired_cosines(plays[THEATRE_PLAY], plays[other]))


def _stretch(walkthrough: Walkthrough, alpha: float) -> StepText:
    directions = walkthrough.directions(alpha)
    shortest = min(directions, key=lambda direction: direction.stretch)
    longest = max(directions, key=lambda direction: direction.stretch)
    shrunk = sum(round(direction.stretch, 3) < 1 for direction in directions)
    ends = f"Direction {longest.rank} ends longest ({longest.stretch:.2f}), and direction {shortest.rank} shortest"
    ends += f" ({shortest.stretch:.2f})."
    if round(longest.stretch, 2) == round(shortest.stretch, 2):
        ends = f"All end at {longest.stretch:.2f}."
    return StepText(
        "What M stretches and shrinks",
        r"\text{stretch}(v) = \lVert vM \rVert, \quad \lVert v \rVert = 1",
        f"Of the anchors' {len(directions)} strongest directions, M shrinks {shrunk}. Only their relative sizes matter "
        f"to a cosine. {ends} Hover to see the words at each direction's ends.",
    )
