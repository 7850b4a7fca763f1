"""Searching a corpus for words in one pass, keeping an even sample of each word's usages."""

import heapq
import random
from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Generic, NamedTuple, TypeVar

from anchorlens.text.corpus import Corpus, Passage
from anchorlens.text.languages import Language
from anchorlens.text.matching import Match, WordMatcher
from anchorlens.text.usage import Usage
from anchorlens.text.words import MAX_SENTENCE_CHARACTERS, sentences_of

MAX_USAGES = 2000
REACH = MAX_SENTENCE_CHARACTERS + 100  # the characters kept on each side of a word, in which its sentence is found

T = TypeVar("T")


class Reservoir(Generic[T]):
    """A random sample of a stream, the same each time. A larger sample holds every smaller one."""

    def __init__(self, size: int) -> None:
        self.seen = 0
        self._size = size
        self._random = random.Random(0)
        self._heap: list[tuple[float, int, T]] = []

    def offer(self, item: T) -> None:
        self.seen += 1
        entry = (self._random.random(), self.seen, item)
        if len(self._heap) < self._size:
            heapq.heappush(self._heap, entry)
        else:
            heapq.heappushpop(self._heap, entry)

    def items(self) -> list[T]:
        """In the order in which they came."""
        return [item for _, _, item in sorted(self._heap, key=lambda entry: entry[1])]


class Hit(NamedTuple):
    """`file` and `document` are as in Passage."""

    usage: Usage
    file: int
    document: int


@dataclass(frozen=True)
class Concordance:
    """A sample of a word's usages in the corpus's order, and how often the whole corpus has each form."""

    hits: list[Hit]
    forms: Counter[str]


def search(
    corpus: Corpus, words: Sequence[str], limit: int = MAX_USAGES, advance: Callable[[int], object] = lambda _: None
) -> dict[str, Concordance]:
    """Up to `limit` usages of each word. `advance` is told the bytes read from disk."""
    matcher = WordMatcher(words, corpus.language)
    samples: dict[str, Reservoir[Hit]] = {word: Reservoir(limit) for word in words}
    forms: dict[str, Counter[str]] = {word: Counter() for word in words}
    for passage in corpus.passages(advance):
        for match in matcher.find(passage.text):
            forms[match.word][passage.text[match.start : match.end].lower()] += 1
            samples[match.word].offer(_hit(passage, match))

    found = {}
    for word, sample in samples.items():
        hits = [hit._replace(usage=in_sentence(hit.usage, corpus.language)) for hit in sample.items()]
        found[word] = Concordance(hits, forms[word])
    return found


def _hit(passage: Passage, match: Match) -> Hit:
    return Hit(surroundings(passage.text, match), passage.file, passage.document)


def surroundings(text: str, match: Match) -> Usage:
    """Enough of a paragraph to find the sentence in later. Most are dropped from the sample before that."""
    first = max(0, match.start - REACH)
    return Usage(text[first : match.end + REACH], match.start - first, match.end - first)


def in_sentence(usage: Usage, language: Language) -> Usage:
    """The usage in its own sentence alone. A phrase that spans two sentences keeps its whole text."""
    end = 0
    for sentence in sentences_of(usage.text, language):
        start = usage.text.find(sentence, end)
        end = start + len(sentence)
        if 0 <= start <= usage.start and usage.end <= end:
            return Usage(sentence, usage.start - start, usage.end - start)
    return usage
