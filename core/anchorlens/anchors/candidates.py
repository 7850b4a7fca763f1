"""Two streaming passes over a corpus: count its words, then keep the sentences worth choosing from."""

import heapq
import random
from array import array
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass
from itertools import repeat
from typing import IO

import numpy as np

from anchorlens.errors import AnchorlensError
from anchorlens.text.words import can_be_anchor, words_of

HELD_STRINGS = 200_000


@dataclass(frozen=True)
class Vocabulary:
    """The most frequent words, most frequent first, and the corpus's length in words."""

    words: list[str]
    counts: np.ndarray
    corpus_words: int


@dataclass(frozen=True)
class Pool:
    """Candidate sentences, with their text on disk.

    Sentence i has the words `ids[bounds[i] : bounds[i + 1]]`. The id one past the vocabulary stands
    for any other word.
    """

    ids: np.ndarray
    bounds: np.ndarray
    spool: IO[bytes]
    spool_bounds: np.ndarray

    def text(self, sentence: int) -> bytes:
        start, end = self.spool_bounds[sentence : sentence + 2].tolist()
        self.spool.seek(start)
        return self.spool.read(end - start)


def count_words(paragraphs: Iterable[str], limit: int) -> Vocabulary:
    """No word spans a space, so what lies between spaces is counted first, and each distinct string is split once."""
    counts: Counter[str] = Counter()
    strings: Counter[str] = Counter()

    def split_strings() -> None:
        for string, count in strings.items():
            for word in words_of(string):
                counts[word] += count
        strings.clear()

    for paragraph in paragraphs:
        strings.update(paragraph.split())
        if len(strings) > HELD_STRINGS:
            split_strings()
    split_strings()
    top = heapq.nsmallest(limit, ((-n, word) for word, n in counts.items() if can_be_anchor(word)))
    if not top:
        raise AnchorlensError("The corpus holds no words.")
    return Vocabulary([word for _, word in top], np.array([-n for n, _ in top]), counts.total())


def gather(sentences: Iterable[str], vocabulary: Vocabulary, contexts: int, spool: IO[bytes]) -> Pool:
    """Sample sentences evenly from the whole corpus, about twice as many as each word needs.

    A sentence is kept with the chance that its rarest word asks for. So a rare word keeps all of its
    sentences, and the pool is bounded by words times contexts however long the corpus is.
    """
    other = len(vocabulary.words)
    id_of = {word: i for i, word in enumerate(vocabulary.words)}.get
    chance = ((2 * contexts + 10) / vocabulary.counts).tolist()
    draw = random.Random(0).random
    ids, bounds, spool_bounds = array("i"), array("q", [0]), array("q", [0])
    for sentence in sentences:
        found = list(map(id_of, words_of(sentence), repeat(other)))
        rarest = max(found, default=other)
        if rarest == other:
            rarest = max((i for i in found if i != other), default=other)
        if rarest != other and draw() < chance[rarest]:
            ids.extend(found)
            bounds.append(len(ids))
            spool_bounds.append(spool_bounds[-1] + spool.write(sentence.encode()))
    return Pool(np.asarray(ids), np.asarray(bounds), spool, np.asarray(spool_bounds))
