"""One word in many contexts: gathering its usages, and how they lie before and after."""

import time
from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from anchorlens.analysis.flips import SIDES
from anchorlens.analysis.system import System
from anchorlens.bundle.maps import aligned
from anchorlens.datasets.corpora import corpus_sources
from anchorlens.datasets.starter import starter_usages
from anchorlens.errors import AnchorlensError
from anchorlens.text.corpus import find_corpus
from anchorlens.text.targets import occurrences
from anchorlens.text.usage import Usage, read_marks
from anchorlens.text.words import sentences_of, word_spans
from anchorlens.utils.vectors import principal_axes, top_k, unit

MOST_USAGES, FEWEST_USAGES = 100, 3
SEARCH_SECONDS = 10
UNLABELLED = "no label"


@dataclass(frozen=True, eq=False)
class WordUsages:
    usages: Sequence[Usage]
    senses: Sequence[str]
    vectors: np.ndarray

    @classmethod
    def read(cls, system: System, usages: Sequence[Usage], senses: Sequence[str]) -> "WordUsages":
        return cls(usages, senses, np.array([embedding.vector for embedding in system.encode(usages)]))

    def places(self, system: System) -> dict[str, np.ndarray]:
        """Each space's own principal plane, the second turned to match the first."""
        rows = {side: unit(system.into(side, self.vectors)) for side in SIDES}
        flat = {side: (r - r.mean(0)) @ principal_axes(r, 2) for side, r in rows.items()}
        return flat | {"after": aligned(flat["after"], flat["before"])}

    def clusters(self, system: System, side: str, count: int) -> list[str]:
        """Ward's clusters in the full space, numbered in order of appearance."""
        from scipy.cluster.hierarchy import fcluster, linkage

        found = fcluster(linkage(unit(system.into(side, self.vectors)), "ward"), count, "maxclust").tolist()
        order = list(dict.fromkeys(found))
        return [f"cluster {order.index(cluster) + 1}" for cluster in found]

    def sense_mean(self, sense: str) -> np.ndarray:
        return self.vectors[np.array(self.senses) == sense].mean(0)


def starter_word(system: System, word: str | None = None) -> WordUsages:
    """One word's starter usages, or every word's."""
    chosen = [labelled for labelled in starter_usages() if word in (None, labelled.word)]
    return WordUsages.read(system, [x.usage for x in chosen], [x.sense for x in chosen])


class NearUsage(NamedTuple):
    usage: Usage
    sense: str
    cosine: float


def nearest_usages(system: System, usage: Usage, space: str, k: int) -> list[NearUsage]:
    """Among all the starter usages, of any word."""
    every = starter_word(system)
    rows, own = unit(system.into(space, every.vectors)), every.usages.index(usage)
    cosines = rows @ rows[own]
    return [NearUsage(every.usages[i], every.senses[i], float(cosines[i])) for i in top_k(cosines, k + 1) if i != own]


def pasted_usages(pasted: str, word: str) -> tuple[list[Usage], list[str]]:
    """One sentence a line, perhaps after `sense |`. Without brackets, each form of `word` in it is a usage."""
    usages: list[Usage] = []
    senses: list[str] = []
    for number, line in enumerate(pasted.split("\n"), 1):
        if not line.strip():
            continue
        sense, bar, rest = line.partition("|")
        sense, text = (sense.strip(), rest) if bar and "[" not in sense else ("", line)
        try:
            marked = read_marks(text.strip())
            found = [marked] if isinstance(marked, Usage) else list(occurrences(word, marked) if word else ())
            if not found:
                raise AnchorlensError(f"It has no brackets{f', and no form of “{word}”' if word else ''}.")
        except AnchorlensError as error:
            raise AnchorlensError(f"Line {number}: {error}") from None
        usages += found
        senses += [sense[:40] or UNLABELLED] * len(found)
        if len(usages) > MOST_USAGES:
            raise AnchorlensError(f"There are more than {MOST_USAGES} usages, which is the limit.")
    if len(usages) < FEWEST_USAGES:
        raise AnchorlensError(f"A map needs at least {FEWEST_USAGES} usages.")
    return usages, senses


def corpus_usages(source: str, word: str) -> list[Usage]:
    """The first usages of the word, in any case but not inflected, that a short search finds. One a paragraph."""
    usages: dict[Usage, None] = {}
    wanted, deadline = word.casefold(), time.monotonic() + SEARCH_SECONDS
    for paragraph in find_corpus(corpus_sources(source)).paragraphs():
        if wanted in paragraph.casefold():
            found = (
                Usage(s, a, b) for s in sentences_of(paragraph) for a, b in word_spans(s) if s[a:b].casefold() == wanted
            )
            usages |= dict.fromkeys(filter(None, [next(found, None)]))
        if len(usages) == MOST_USAGES or time.monotonic() > deadline:
            break
    if len(usages) < FEWEST_USAGES:
        raise AnchorlensError(
            f"A search of up to {SEARCH_SECONDS} s found “{word[:40]}” {len(usages)} times. A map needs "
            f"{FEWEST_USAGES}."
        )
    return list(usages)
