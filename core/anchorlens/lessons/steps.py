"""The Method page's steps: a formula and a few sentences each, with this bundle's figures in them."""

from typing import NamedTuple

import numpy as np

from anchorlens.analysis.wording import guide_title, moves
from anchorlens.lessons.walkthrough import Walkthrough
from anchorlens.utils.vectors import paired_cosines

# Each step's name, and whether alpha plays a part in it.
STEPS = {
    "usages": False,
    "anchors": False,
    "guide": False,
    "rotate": False,
    "meet": True,
    "fit": True,
    "apply": True,
    "stretch": True,
}
THEATRE, SPORT = (0, 1), 4  # among the starter usages of "play"


class Step(NamedTuple):
    title: str
    formula: str
    text: str


def describe(walk: Walkthrough, step: str, alpha: float) -> Step:
    if step in ("apply", "stretch"):
        return (_apply if step == "apply" else _stretch)(walk, alpha)
    found, bundle, guide = walk.figures, walk.system.bundle, guide_title(walk.system.guide)
    return {
        "usages": Step(
            "Usages scatter",
            r"x = \operatorname{mean}_{\text{layers, subwords}} h",
            "A contextual model gives a word a new vector in every sentence. Each dot is one usage, scaled to length "
            f"1 and centred. Two usages of one word here have a mean cosine of {found['within']:.2f}, and usages of "
            f"two different words {found['across']:.2f}.",
        ),
        "anchors": Step(
            "Their mean is the anchor",
            r"s_w = \frac{1}{n_w} \sum_{i=1}^{n_w} x_{w,i}",
            "Averaging over many sentences washes the context out, and leaves one static vector a word. The rings are "
            "the means of the dots. The bundle's own anchors, in blue, come from a corpus instead: "
            f"{bundle.manifest.totals.words:,} words in all. They are the rows of S.",
        ),
        "guide": Step(
            "The guide lives in other axes",
            rf"S \in \mathbb{{R}}^{{n \times {bundle.manifest.width}}}, \quad T \in "
            rf"\mathbb{{R}}^{{n \times {walk.guide.shape[1]}}}",
            f"These are the same words in {guide}, the rows of T. It was trained apart from the model, so its axes "
            "need not mean the same. Taken as they come, a word's anchor and its guide vector have a mean cosine of "
            f"{found['unrotated']:.2f}.",
        ),
        "rotate": Step(
            "Rotate the guide",
            r"W = \underset{W^\top W = I}{\operatorname{arg\,min}} \; \lVert TW - S \rVert",
            "One rotation turns the guide to lie as close to the anchors as it can, and changes no cosine inside the "
            f"guide. The mean cosine between a word's two vectors {moves(found['unrotated'], found['rotated'])}. The "
            "lines are what is left: where the two spaces disagree.",
        ),
        "meet": Step(
            "Meet in the middle",
            r"\tilde{S} = (1 - \alpha)\, S + \alpha\, TW",
            f"Each anchor gets a target, {alpha:.0%} of the way to its rotated guide vector. The paper meets in the "
            "middle, at 0.5. Targets exist only for words, not for usages, so one more step is needed.",
        ),
        "fit": Step(
            "Fit M",
            r"M = \operatorname{arg\,min} \; \lVert SM - \tilde{S} \rVert",
            f"Least squares finds the one matrix that takes all {bundle.guides[walk.system.guide].shared:,} shared "
            "anchors nearest to their targets. It cannot hit each one. For these words it closes "
            f"{found['reached']:.0%} of the squared distance, whatever alpha above 0 you choose.",
        ),
    }[step]


def _apply(walk: Walkthrough, alpha: float) -> Step:
    both = (walk.usages["play"], walk.mapped(walk.usages["play"], alpha))
    within, between = (
        [float(paired_cosines(*rows[list(pair)])) for rows in both] for pair in (THEATRE, (THEATRE[0], SPORT))
    )
    gap = np.subtract(within, between)
    surprise = " So here it does not tell the senses apart any better." if round(gap[1], 2) <= round(gap[0], 2) else ""
    return Step(
        "Apply it to a new usage",
        r"x_{\text{after}} = x_{\text{before}}\, M",
        f"M is only a matrix, so it applies to usages that it never saw. For two theatre *plays* the cosine "
        f"{moves(*within)}, and for a theatre and a sports *play* it {moves(*between)}. The gap "
        f"{moves(*gap)}.{surprise}",
    )


def _stretch(walk: Walkthrough, alpha: float) -> Step:
    directions = walk.directions(alpha)
    least, most = (pick(directions, key=lambda d: d.stretch) for pick in (min, max))
    shrunk = sum(round(d.stretch, 3) < 1 for d in directions)
    return Step(
        "What M stretches and shrinks",
        r"\text{stretch}(v) = \lVert vM \rVert, \quad \lVert v \rVert = 1",
        f"Of the anchors' {len(directions)} strongest directions, M shrinks {shrunk}. Only their relative sizes matter "
        f"to a cosine. Direction {most.rank} ends longest ({most.stretch:.2f}), and direction {least.rank} shortest "
        f"({least.stretch:.2f}). Hover to see the words at each direction's ends.",
    )
