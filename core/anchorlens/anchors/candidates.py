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
from anchorlens.text.languages import ENGLISH, Language
from anchorlens.text.words import can_be_anchor, words_of

MAX_UNSPLIT_STRINGS = 200_000


@dataclass(frozen=True)
class Vocabulary:
    """The most frequent words, most frequent first, and the corpus's length in words."""

    words: list[str]
    counts: np.ndarray
    corpus_words: int


@dataclass(frozen=True)
class Candidates:
    """Sentences to choose from, with their text in a file.

    Sentence i has the words `ids[bounds[i] : bounds[i + 1]]`. The id one past the vocabulary stands
    for any other word.
    """

    ids: np.ndarray
    bounds: np.ndarray
    text_file: IO[bytes]
    text_bounds: np.ndarray

    def text(self, sentence: int) -> bytes:
        start, end = self.text_bounds[sentence : sentence + 2].tolist()
        self.text_file.seek(start)
        return self.text_file.read(end - start)


def count_words(paragraphs: Iterable[str], limit: int, language: Language = ENGLISH) -> Vocabulary:
    """No word spans a space, so what lies between spaces is counted first, and each distinct string is split once."""
    counts: Counter[str] = Counter()
    strings: Counter[str] = Counter()

    def split_strings() -> None:
        for string, count in strings.items():
            for word in words_of(string, language):
                counts[word] += count
        strings.clear()

    for paragraph in paragraphs:
        strings.update(paragraph.split())
        if len(strings) > MAX_UNSPLIT_STRINGS:
            split_strings()
    split_strings()
    words = heapq.nsmallest(limit, filter(can_be_anchor, counts), key=lambda word: (-counts[word], word))
    if not words:
        raise AnchorlensError("The corpus holds no words.")
    return Vocabulary(words, np.array([counts[word] for word in words]), counts.total())


def sample_candidates(
    sentences: Iterable[str], vocabulary: Vocabulary, contexts: int, text_file: IO[bytes], language: Language = ENGLISH
) -> Candidates:
    """Sample sentences evenly from the whole corpus, about twice as many as each word needs.

    A sentence is kept with the chance that its rarest word asks for. So a rare word keeps all of its
    sentences, and their number is bounded by words times contexts however long the corpus is.
    """
    unknown = len(vocabulary.words)
    id_of_word = {word: index for index, word in enumerate(vocabulary.words)}
    keep_chance = ((2 * contexts + 10) / vocabulary.counts).tolist()
    rng = random.Random(0)
    ids = array("i")
    bounds = array("q", [0])
    text_bounds = array("q", [0])
    for sentence in sentences:
        sentence_ids = list(map(id_of_word.get, words_of(sentence, language), repeat(unknown)))
        known_ids = set(sentence_ids)
        known_ids.discard(unknown)
        if known_ids and rng.random() < keep_chance[max(known_ids)]:  # the highest id is the rarest word's
            ids.extend(sentence_ids)
            bounds.append(len(ids))
            text_bounds.append(text_bounds[-1] + text_file.write(sentence.encode()))
    return Candidates(np.asarray(ids), np.asarray(bounds), text_file, np.asarray(text_bounds))
