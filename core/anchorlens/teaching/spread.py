"""The paper's explanation put to the test: does the transform draw together the usages of one-sense words?"""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np

from anchorlens.datasets.starter import starter_usages
from anchorlens.evaluation.system import System
from anchorlens.evaluation.wording import moves
from anchorlens.statistics import Bootstrap, Resampled
from anchorlens.teaching.usages import encode_starter_usages
from anchorlens.vectors import cosine_matrix

SINGLE_SENSE = "Within the sense of a one-sense word"
WITHIN_SENSE = "Within a sense of a word with several"
BETWEEN_SENSES = "Between that word's senses"
BETWEEN_WORDS = "Between different words"
KINDS = (SINGLE_SENSE, WITHIN_SENSE, BETWEEN_SENSES, BETWEEN_WORDS)


@dataclass(frozen=True, eq=False)
class Spread:
    """Mean cosine distances over words, and their change."""

    before: float
    after: float
    change: Resampled
    words: int


def spreads(system: System) -> dict[str, Spread]:
    """For each kind of pair among the starter usages."""
    before = _distances_by_word(system, "before")
    after = _distances_by_word(system, "after")
    by_kind = {}
    for kind in KINDS:
        changes = after[kind] - before[kind]
        resampled = Bootstrap(range(len(changes)), seed=len(changes)).mean(
            changes
        )  # the same words get the same samples
        by_kind[kind] = Spread(float(before[kind].mean()), float(after[kind].mean()), resampled, len(changes))
    return by_kind


def _distances_by_word(system: System, space: str) -> dict[str, np.ndarray]:
    """For each kind of pair, the mean cosine distance of each word that has such pairs."""
    starter = encode_starter_usages(system)
    words = np.array([labelled.word for labelled in starter_usages()])
    senses = np.array(starter.senses)
    distances = 1 - cosine_matrix(system.into(space, starter.vectors))

    means: dict[str, list[float]] = {kind: [] for kind in KINDS}
    for word in dict.fromkeys(words):
        of_word = words == word
        within_word = distances[np.ix_(of_word, of_word)]
        same_sense = np.equal.outer(senses[of_word], senses[of_word])
        within_sense = within_word[np.triu(same_sense, 1)].mean()
        if same_sense.all():
            means[SINGLE_SENSE].append(within_sense)
        else:
            means[WITHIN_SENSE].append(within_sense)
            means[BETWEEN_SENSES].append(within_word[~same_sense].mean())
        means[BETWEEN_WORDS].append(distances[np.ix_(of_word, ~of_word)].mean())
    return {kind: np.array(values) for kind, values in means.items()}


def spread_findings(by_kind: Mapping[str, Spread]) -> list[str]:
    single = by_kind[SINGLE_SENSE]
    within = by_kind[WITHIN_SENSE]
    between = by_kind[BETWEEN_SENSES]
    single_change = _describe_interval(
        single.change,
        positive="**against** the paper's explanation",
        negative="**as the paper says**",
        unsure="within noise",
    )
    beside_others = _describe_interval(
        single.change - within.change, positive="less", negative="more", unsure="about as much"
    )
    gap = _describe_interval(
        between.change - within.change,
        positive="wider",
        negative="narrower",
        unsure="unchanged within noise",
    )
    return [
        f"The spread of one-sense words {moves(single.before, single.after, digits=3)}: {single_change}.",
        f"Beside the single senses of other words, they are drawn together {beside_others}.",
        f"For words with several senses, the gap between senses, less the spread within them, is {gap}.",
    ]


def _describe_interval(resampled: Resampled, positive: str, negative: str, unsure: str) -> str:
    """The phrase that the interval supports, and the interval."""
    estimate = resampled.estimate()
    low, high = estimate.low, estimate.high
    if low > 0:
        phrase = positive
    elif high < 0:
        phrase = negative
    else:
        phrase = unsure
    bounds = f"{low:+.3f} to {high:+.3f}".replace("-", "−")
    return f"{phrase} (95% interval {bounds})"
