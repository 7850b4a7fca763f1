"""Pairs whose labels and cosines a test chooses. Their text is awkward to show and to export."""

from collections import namedtuple

import numpy as np

from anchorlens.bundle.scores import Scores
from anchorlens.datasets.pairs import Pair, PairSet
from anchorlens.datasets.starter import starter_pairs
from anchorlens.evaluation.flips import Flips
from anchorlens.evaluation.thresholds import with_held_out_thresholds
from anchorlens.text.usage import as_usage


def planted_pairs(labels, words=None):
    words = range(len(labels)) if words is None else words
    made = (
        Pair(str(word), as_usage(f"=[a] **{n}** <b>$"), as_usage('-[b], "c"'), label, "all", n)
        for n, (label, word) in enumerate(zip(labels, words, strict=True))
    )
    return PairSet("planted", tuple(made))


Validated = namedtuple("Validated", "threshold accuracy")


def planted_flips(labels, before, after, thresholds=(0.5, 0.5), words=None):
    sides = zip(("before", "after"), (before, after), thresholds, strict=True)
    scores = {side: Scores(np.array(cosines, float), t, None, None) for side, cosines, t in sides}
    return Flips.of(planted_pairs(labels, words), scores)


def cross_validated(pairs, cosines):
    scores = with_held_out_thresholds(pairs, Scores(cosines))
    return Validated(scores.threshold, (scores.verdicts == pairs.same).mean())


def starter_scores(system):
    stored = system.stored_scores(starter_pairs()).systems
    return {space: stored[system.key(space)] for space in ("raw", "before", "after")}
