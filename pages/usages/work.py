"""The slow steps, each with its progress. What they find is kept, so that a click does not repeat them."""

import threading
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from functools import lru_cache
from time import monotonic

import numpy as np
import streamlit as st
from cachetools import LRUCache, cached

from anchorlens.datasets.collection import Collection
from anchorlens.encoders.cache import characters_in
from anchorlens.evaluation.system import System
from anchorlens.text.concordance import Concordance
from anchorlens.text.usage import Usage
from anchorlens.words import wording as sense_wording
from anchorlens.words.change import MIN_GROUP_USAGES, Group, RankedWord, rank_words
from anchorlens.words.embedding import usage_vectors
from anchorlens.words.word_study import WordStudy
from pages.shared import visitor

SECONDS_BETWEEN_UPDATES = 0.4

survey = lru_cache(maxsize=32)(Collection.survey)
change = lru_cache(maxsize=32)(WordStudy.change)


@contextmanager
def _progress(title: str, total: int) -> Iterator[Callable[[int], None]]:
    """The bar appears only if the work is slow. Each update also lets a click stop the work."""
    slot = st.empty()
    done = 0
    shown_at = monotonic()

    def advance(amount: int) -> None:
        nonlocal done, shown_at
        done += amount
        if monotonic() - shown_at > SECONDS_BETWEEN_UPDATES:
            share = min(done / max(total, 1), 1.0)
            slot.progress(share, f"{title}: {share:.0%}")
            shown_at = monotonic()

    yield advance
    slot.empty()


@cached(LRUCache(64), lock=threading.Lock())
def search(collection: Collection, word: str, limit: int) -> Concordance:
    with _progress("Searching the texts", collection.size) as advance:
        return collection.search([word], limit, advance)[word]


@cached(LRUCache(32), lock=threading.Lock())
def study(system: System, concordance: Concordance) -> WordStudy:
    usages = concordance.usages
    with _progress(f"The model is reading {len(usages):,} usages", characters_in(usages)) as advance:
        raw = usage_vectors(system, usages, advance, on_disk=not visitor.is_guest())
    return WordStudy(system, concordance, raw)


@lru_cache(maxsize=16)
def labels_notice(study: WordStudy, labels: tuple[str, ...]) -> str | None:
    return sense_wording.labels_notice(study.system, study.raw, labels)


class GroupedUsages:
    """Each word's usages in two groups. `measurable` has those of the words that have enough."""

    def __init__(self, found: dict[str, list[Concordance]]) -> None:
        self.groups = {word: (Group.found(first), Group.found(second)) for word, (first, second) in found.items()}
        self.left_out = next(iter(found.values()))[0].left_out
        self.measurable: list[Usage] = []
        for first, second in self.groups.values():
            if min(len(first.usages), len(second.usages)) >= MIN_GROUP_USAGES:
                self.measurable += [*first.usages, *second.usages]


@cached(LRUCache(16), lock=threading.Lock())
def search_groups(
    collection: Collection, words: tuple[str, ...], grouping: str, groups: tuple[str, str], limit: int
) -> GroupedUsages:
    with _progress("Searching the texts", collection.size) as advance:
        return GroupedUsages(collection.search_groups(words, grouping, groups, limit, advance))


@cached(LRUCache(32), lock=threading.Lock())
def ranking(system: System, found: GroupedUsages, space: str) -> list[RankedWord]:
    title = f"The model is reading {len(found.measurable):,} usages"
    with _progress(title, characters_in(found.measurable)) as advance:

        def embed(usages: Sequence[Usage]) -> np.ndarray:
            return system.into(space, usage_vectors(system, usages, advance, on_disk=not visitor.is_guest()))

        return rank_words(found.groups, embed)
