"""The paper's explanation put to the test: does the transform draw together the usages of one-sense words?"""

from typing import NamedTuple

import numpy as np

from anchorlens.analysis.flips import SIDES
from anchorlens.analysis.system import System
from anchorlens.analysis.wording import moves
from anchorlens.datasets.starter import starter_usages
from anchorlens.lessons.usages import starter_word
from anchorlens.utils.statistics import RESAMPLES, interval
from anchorlens.utils.vectors import cosine_matrix

ONE, WITHIN, BETWEEN, OTHERS = KINDS = (
    "Within the sense of a one-sense word",
    "Within a sense of a word with several",
    "Between that word's senses",
    "Between different words",
)


class Spread(NamedTuple):
    """Mean cosine distances over words, and bootstrap samples of their change."""

    before: float
    after: float
    changes: np.ndarray
    words: int


def spreads(system: System) -> dict[str, Spread]:
    words, every = np.array([labelled.word for labelled in starter_usages()]), starter_word(system)
    distances = 1 - np.array([cosine_matrix(system.into(side, every.vectors)) for side in SIDES])
    same_sense = np.equal.outer(every.senses, every.senses)
    by_kind: dict[str, list[np.ndarray]] = {kind: [] for kind in KINDS}
    for word in dict.fromkeys(words):
        own = words == word
        inside, same = distances[:, own][:, :, own], same_sense[own][:, own]
        by_kind[ONE if same.all() else WITHIN].append(inside[:, np.triu(same, 1)].mean(1))
        by_kind[BETWEEN] += [] if same.all() else [inside[:, ~same].mean(1)]
        by_kind[OTHERS].append(distances[:, own][:, :, ~own].mean((1, 2)))
    found = {}
    for kind, rows in by_kind.items():
        before, after = np.transpose(rows)
        # Seeded by the number of words, so that kinds over the same words get the same samples.
        drawn = np.random.default_rng(len(rows)).integers(len(rows), size=(RESAMPLES, len(rows)))
        found[kind] = Spread(float(before.mean()), float(after.mean()), (after - before)[drawn].mean(1), len(rows))
    return found


def _judged(samples: np.ndarray, above: str, below: str, neither: str) -> str:
    low, high = interval(samples)
    return f"{above if low > 0 else below if high < 0 else neither} (95% interval {low:+.3f} to {high:+.3f})".replace(
        "-0", "−0"
    )


def spread_verdict(found: dict[str, Spread]) -> list[str]:
    one, within, between = (found[kind] for kind in KINDS[:3])
    drawn = _judged(one.changes, "**against** the paper's explanation", "**as the paper says**", "within noise")
    special = _judged(one.changes - within.changes, "less", "more", "about as much")
    gap = _judged(between.changes - within.changes, "wider", "narrower", "unchanged within noise")
    return [
        f"The spread of one-sense words {moves(one.before, one.after, digits=3)}: {drawn}.",
        f"Beside the single senses of other words, they are drawn together {special}.",
        f"For words with several senses, the gap between senses, less the spread within them, is {gap}.",
    ]
