"""A word's usages in their sentences, sampled evenly from a stream of any length."""

import heapq
import random
from collections import Counter
from collections.abc import Hashable, Mapping, Sequence
from dataclasses import dataclass
from typing import Generic, NamedTuple, TypeVar

from anchorlens.text.languages import Language
from anchorlens.text.matching import Match
from anchorlens.text.usage import Usage
from anchorlens.text.words import MAX_SENTENCE_CHARACTERS, sentences_of, spelled_alike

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
    """A usage, the document that it is from, and its value for each grouping, such as a file or a period."""

    usage: Usage
    document: Hashable
    fields: Mapping[str, str]
    is_whole: bool = False  # a table gave this very text, so it is not cut down to one sentence


class FoundUsage(str):
    """A bracketed usage that remembers its document."""

    document: Hashable

    @classmethod
    def of(cls, hit: Hit) -> "FoundUsage":
        found = cls(hit.usage.marked)
        found.document = hit.document
        return found


@dataclass(frozen=True, eq=False)
class Concordance:
    """A sample of a word's usages in the corpus's order, and how often the whole corpus has each form.

    `left_out` names the rows and files that could not be read, with the causes.
    """

    word: str
    hits: list[Hit]
    forms: Counter[str]
    left_out: Sequence[str] = ()

    @property
    def usages(self) -> list[Usage]:
        return [hit.usage for hit in self.hits]

    def column(self, name: str) -> list[str]:
        """Each usage's value, or "" for none."""
        return spelled_alike(hit.fields.get(name, "") for hit in self.hits)


class Sampler:
    """Takes every hit of a word, and keeps up to `limit` of them."""

    def __init__(self, word: str, limit: int, language: Language) -> None:
        self._word = word
        self._language = language
        self._sample: Reservoir[Hit] = Reservoir(limit)
        self._forms: Counter[str] = Counter()

    def add(self, hit: Hit) -> None:
        self._forms[self._language.lower(hit.usage.word)] += 1
        self._sample.offer(hit)

    def concordance(self, left_out: Sequence[str]) -> Concordance:
        hits = []
        for hit in self._sample.items():
            hits.append(hit if hit.is_whole else hit._replace(usage=in_sentence(hit.usage, self._language)))
        return Concordance(self._word, hits, self._forms, left_out)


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
