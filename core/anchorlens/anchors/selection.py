"""Choosing sentences greedily, preferring those whose words still lack contexts."""

from array import array
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_array

from anchorlens.anchors.candidates import Candidates

MIN_GOOD_WORDS = 8
MAX_GOOD_WORDS = 40
ODD_LENGTH_WEIGHT = 0.05  # headings and long lists serve only where a word has nothing better
CUTOFF_DECAY = 0.93
CHUNK_SENTENCES = 512


class ChosenSentence(NamedTuple):
    """A candidate sentence, which of its words count (by position), and their ids."""

    sentence: int
    positions: list[int]
    words: list[int]


class _WordGains:
    """What one more context is worth to each word: 1 / (1 + contexts so far), or 0 once it has enough."""

    def __init__(self, words: int, contexts: int) -> None:
        self._contexts = contexts
        self._counts = [0] * words
        self._gains = array("d", [1.0] * words + [0.0])  # quick to index one at a time
        self.as_array = np.asarray(self._gains)  # the same memory

    def total(self, ids: list[int]) -> float:
        return sum(map(self._gains.__getitem__, ids))

    def take(self, sentence: int, ids: list[int]) -> ChosenSentence:
        """Count a sentence's words, where they still lack contexts."""
        gains = self._gains
        chosen = ChosenSentence(sentence, [], [])
        for position, word in enumerate(ids):
            if gains[word]:
                chosen.positions.append(position)
                chosen.words.append(word)
                self._counts[word] += 1
                count = self._counts[word]
                gains[word] = 1 / (1 + count) if count < self._contexts else 0
        return chosen


def choose_sentences(candidates: Candidates, words: int, contexts: int) -> Iterator[ChosenSentence]:
    """Yield sentences, best first, until no word can gain a context.

    A sentence's score is the mean of its words' gains. A cutoff falls step by step, and every sentence that still
    reaches it is taken. Scores only fall, so an old one is an upper bound, and a step looks at few sentences.
    """
    lengths = np.diff(candidates.bounds)
    good_length = (lengths >= MIN_GOOD_WORDS) & (lengths <= MAX_GOOD_WORDS)
    weights = np.where(good_length, 1, ODD_LENGTH_WEIGHT) / lengths
    occurrences = _occurrence_matrix(candidates, words)
    gains = _WordGains(words, contexts)
    scores = weights * lengths

    while scores.max(initial=0) > 0:
        cutoff = scores.max() * CUTOFF_DECAY
        contenders = np.flatnonzero(scores >= cutoff)
        contenders = contenders[np.argsort(-scores[contenders], kind="stable")]
        for start in range(0, len(contenders), CHUNK_SENTENCES):
            chunk = contenders[start : start + CHUNK_SENTENCES]
            scores[chunk] = (occurrences[chunk] @ gains.as_array) * weights[chunk]
            for sentence in chunk[scores[chunk] >= cutoff].tolist():
                ids = candidates.ids[candidates.bounds[sentence] : candidates.bounds[sentence + 1]].tolist()
                score = gains.total(ids) * weights[sentence]
                if score < cutoff:
                    scores[sentence] = score
                else:
                    scores[sentence] = 0
                    yield gains.take(sentence, ids)


def _occurrence_matrix(candidates: Candidates, words: int) -> csr_array:
    """Sentences by words. With 32-bit bounds, scipy shares the ids' memory and does not copy them."""
    bounds = candidates.bounds.astype(np.int32) if len(candidates.ids) < 2**31 else candidates.bounds
    ones = np.ones(len(candidates.ids), np.int8)
    return csr_array((ones, candidates.ids, bounds), shape=(len(bounds) - 1, words + 1))
