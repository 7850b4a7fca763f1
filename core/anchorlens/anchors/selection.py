"""Choosing sentences greedily, preferring those whose words still lack contexts."""

from array import array
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_array

from anchorlens.anchors.candidates import Pool

GOOD_LENGTHS = (8, 40)  # in words
ODD_LENGTH_WEIGHT = 0.05  # headings and long lists serve only where a word has nothing better
BAR_DECAY = 0.93
CHUNK = 512


class Choice(NamedTuple):
    """A sentence of the pool, which of its words count (by position), and their ids."""

    sentence: int
    positions: list[int]
    words: list[int]


def choose(pool: Pool, words: int, contexts: int) -> Iterator[Choice]:
    """Yield sentences, best first, until no word can gain a context.

    A sentence's worth is the mean over its words of 1 / (1 + contexts so far), or 0 for a word that
    is full. A bar falls step by step, and every sentence that still clears it is taken. Worth only
    falls, so an old value is an upper bound and most sentences are never looked at in a step.
    """
    lengths = np.diff(pool.bounds)
    weight = np.where((lengths >= GOOD_LENGTHS[0]) & (lengths <= GOOD_LENGTHS[1]), 1, ODD_LENGTH_WEIGHT) / lengths
    bounds = pool.bounds.astype(np.int32) if len(pool.ids) < 2**31 else pool.bounds
    occurs = csr_array((np.ones(len(pool.ids), np.int8), pool.ids, bounds), shape=(len(lengths), words + 1))
    had = [0] * words
    gain = array("d", [1.0] * words + [0.0])  # quick to index one at a time, and numpy shares its memory
    gains = np.asarray(gain)
    worth = weight * lengths

    while (best := worth.max(initial=0)) > 0:
        bar = best * BAR_DECAY
        hopeful = np.flatnonzero(worth >= bar)
        hopeful = hopeful[np.argsort(-worth[hopeful], kind="stable")]
        for start in range(0, len(hopeful), CHUNK):
            chunk = hopeful[start : start + CHUNK]
            worth[chunk] = (occurs[chunk] @ gains) * weight[chunk]
            for sentence in chunk[worth[chunk] >= bar].tolist():
                ids = pool.ids[bounds[sentence] : bounds[sentence + 1]].tolist()
                worth[sentence] = now = sum(map(gain.__getitem__, ids)) * weight[sentence]
                if now < bar:
                    continue
                worth[sentence] = 0
                choice = Choice(sentence, [], [])
                for position, word in enumerate(ids):
                    if gain[word]:
                        choice.positions.append(position)
                        choice.words.append(word)
                        had[word] = so_far = had[word] + 1
                        gain[word] = 1 / (1 + so_far) if so_far < contexts else 0
                yield choice
