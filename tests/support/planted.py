"""Pairs whose labels and cosines a test chooses. Their text is awkward to show and to export."""

import numpy as np

from anchorlens.analysis.flips import Flips
from anchorlens.bundle.scores import SpaceScores
from anchorlens.datasets.pairs import Pair, PairSet
from anchorlens.text.usage import as_usage


def planted_pairs(labels, words=None):
    words = range(len(labels)) if words is None else words
    made = (
        Pair(str(word), as_usage(f"=[a] **{n}** <b>$"), as_usage('-[b], "c"'), label, "all", n)
        for n, (label, word) in enumerate(zip(labels, words, strict=True))
    )
    return PairSet("planted", tuple(made))


def planted_flips(labels, before, after, thresholds=(0.5, 0.5), words=None):
    sides = zip(("before", "after"), (before, after), thresholds, strict=True)
    scores = {side: SpaceScores(np.array(cosines, float), t, None, None) for side, cosines, t in sides}
    return Flips.of(planted_pairs(labels, words), scores)
