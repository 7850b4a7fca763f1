"""The slow steps, each with its progress. What they find is kept, so that a click does not repeat them."""

import threading
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from functools import lru_cache, partial
from time import monotonic

import streamlit as st
from cachetools import LRUCache, cached

from anchorlens.datasets.collection import Collection, GroupKey
from anchorlens.datasets.dictionary import Dictionary
from anchorlens.datasets.wordnet import WORDNET, has_wordnet
from anchorlens.encoders.cache import characters_in
from anchorlens.evaluation.flips import SIDES
from anchorlens.evaluation.system import System
from anchorlens.text.concordance import Concordance
from anchorlens.text.forms import in_shared_form
from anchorlens.text.languages import Language
from anchorlens.text.usage import Usage
from anchorlens.words import wording as sense_wording
from anchorlens.words.change import MIN_GROUP_USAGES, Group, RankedWord
from anchorlens.words.embedding import NamedUsages, usage_vectors
from anchorlens.words.meanings import Meanings
from anchorlens.words.tagging import Tag, choose_dictionary
from anchorlens.words.word_study import WordStudy
from pages.shared import model, visitor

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


def dictionary(system: System) -> Dictionary | None:
    """Definitions need the model, so the stored examples do without them until it has loaded."""
    return choose_dictionary(None, system.language) if system.model.ready and model.is_allowed(system.bundle) else None


def offer_wordnet(system: System) -> None:
    is_wanted = "en" in system.language.codes and not has_wordnet() and not visitor.is_guest()
    if is_wanted and st.button("Fetch WordNet for definitions (11 MB)", icon=":material/menu_book:", type="tertiary"):
        WORDNET.fetch()
        st.rerun()


@contextmanager
def _meanings(system: System, usages: Sequence[Usage], defined: Dictionary | None) -> Iterator[Meanings]:
    with _progress(f"The model is reading {len(usages):,} usages", characters_in(usages)) as advance:
        yield Meanings(system, partial(usage_vectors, system, advance=advance, on_disk=not visitor.is_guest()), defined)


@cached(LRUCache(32), lock=threading.Lock())
def study(system: System, concordance: Concordance, defined: Dictionary | None) -> WordStudy:
    with _meanings(system, concordance.usages, defined) as meanings:
        return WordStudy(meanings, concordance)


@lru_cache(maxsize=16)
def labels_notice(study: WordStudy, labels: tuple[str, ...]) -> str | None:
    return sense_wording.labels_notice(study.system, study.raw, labels)


class GroupedUsages:
    """Each word's usages in two groups. `measurable` has those of the words that have enough, as they are encoded."""

    def __init__(self, found: dict[str, list[Concordance]], language: Language) -> None:
        self.groups = {word: (Group.found(first), Group.found(second)) for word, (first, second) in found.items()}
        self.both = {word: Concordance(word, a.hits + b.hits, a.forms + b.forms) for word, (a, b) in found.items()}
        self.left_out = next(iter(found.values()))[0].left_out
        self.measurable: list[Usage] = []
        for word, (first, second) in self.groups.items():
            if min(len(first.usages), len(second.usages)) >= MIN_GROUP_USAGES:
                self.measurable += in_shared_form(self.both[word].usages, language)


@cached(LRUCache(16), lock=threading.Lock())
def search_groups(
    collection: Collection, words: tuple[str, ...], grouping: str, groups: tuple[GroupKey, GroupKey], limit: int
) -> GroupedUsages:
    with _progress("Searching the texts", collection.size) as advance:
        return GroupedUsages(collection.search_groups(words, grouping, groups, limit, advance), collection.language)


@cached(LRUCache(32), lock=threading.Lock())
def ranking(system: System, found: GroupedUsages, space: str, defined: Dictionary | None) -> list[RankedWord]:
    with _meanings(system, found.measurable, defined) as meanings:
        return meanings.ranking(found.groups, space)


def tags(system: System, usages: Sequence[Usage], defined: Dictionary | None) -> dict[str, list[Tag]]:
    """Typed sentences are not kept on disk."""
    encode = partial(usage_vectors, system, advance=lambda _: None, on_disk=False)
    with st.spinner("Reading the definitions…"):
        return Meanings(system, encode, defined).tags(NamedUsages(list(usages), []), SIDES)
