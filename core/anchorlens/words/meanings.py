"""What usages mean, whatever their form: their vectors, their dictionary senses, and names for groups of them."""

import re
import textwrap
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import chain
from typing import NamedTuple

import numpy as np

from anchorlens.datasets.columns import best_columns
from anchorlens.datasets.dictionary import Dictionary, Entry
from anchorlens.evaluation.system import System
from anchorlens.statistics import SIGNIFICANT
from anchorlens.text.forms import forms_of, in_shared_form, lemma_of
from anchorlens.text.usage import Usage, as_usage
from anchorlens.vectors import paired_cosines, top_k, unit
from anchorlens.words.change import Change, Group, RankedWord, rank_words
from anchorlens.words.embedding import NamedUsages
from anchorlens.words.neighbours import Neighbour, top_neighbours
from anchorlens.words.tagging import Definitions, Encode, Tag, senses_of

NAME_WORDS = 3
MAX_NAME = 60
MAX_NAMED_WORDS = 25  # of a ranking, since a word's definitions cost as much to read as its usages
MIN_FORM_COSINE = 0.75  # between a form and the lemma in its place, centred. Below it, they are two words.
# A definition fits within so many times the distance at which two usages count as one sense, if no other is much
# nearer. In SemEval-2007, three quarters of the right definitions pass each test.
FIT_DISTANCE = 1.4
MAX_SHORTFALL = 0.07
USUAL_THRESHOLD = 0.6  # of centred vectors, for a bundle that has none


class SenseName(NamedTuple):
    """`definition` is empty where none fits."""

    name: str
    definition: str = ""


@dataclass(frozen=True)
class Meanings:
    system: System
    encode: Encode
    dictionary: Dictionary | None = None

    def vectors(self, usages: Sequence[Usage]) -> np.ndarray:
        """Raw, with the lemma in each target's place. "Saw" among forms of "see" stays where it is another word."""
        language = self.system.language
        plain = in_shared_form(usages, language)
        raw = self.encode(plain)
        words = [language.lower(usage.word) for usage in usages]
        is_lemma = [lemma_of(word, language) == word for word in words]
        rows = [row for row, word in enumerate(words) if is_lemma[row] and word != language.lower(plain[row].word)]
        if rows:
            written = self.encode([usages[row] for row in rows])
            cosines = paired_cosines(self.system.into("before", written), self.system.into("before", raw[rows]))
            raw[rows] = np.where(cosines[:, None] < MIN_FORM_COSINE, written, raw[rows])
        return raw

    def entries(self, usages: Sequence[Usage]) -> list[Entry]:
        """The dictionary's senses that all of these usages could have."""
        if self.dictionary is None:
            return []
        language = self.system.language
        forms = dict.fromkeys(usage.word for usage in in_shared_form(usages, language))
        return list(dict.fromkeys(entry for form in forms for entry in senses_of(form, self.dictionary, language)))

    def definitions(self, usages: Sequence[Usage]) -> Definitions:
        """For any group among these usages."""
        alone = {usage.word: usage for usage in usages}.values()
        return Definitions(self.system, [entry for usage in alone for entry in self.entries([usage])], self.encode)

    def tags(self, named: NamedUsages, spaces: Sequence[str]) -> dict[str, list[Tag]]:
        """Each usage's likeliest sense. A table's lemma and part of speech narrow the choice."""
        assert self.dictionary
        known = [(row.lemma, _stated_pos(row.fields)) for row in named.passages] or [("", "")] * len(named.usages)
        candidates = []
        for usage, (lemma, pos) in zip(named.usages, known, strict=True):
            candidates.append(senses_of(usage.word, self.dictionary, self.system.language, lemma, pos))
        rows = list(zip(candidates, self.encode(named.usages), strict=True))
        definitions = Definitions(self.system, chain.from_iterable(candidates), self.encode)
        return {space: [definitions.nearest(*row, space) for row in rows] for space in spaces}

    def most_alike(self, example: Usage, usages: Sequence[Usage], space: str, k: int) -> dict[int, float]:
        """The rows of the nearest usages, with their cosines."""
        vectors = unit(self.system.into(space, self.vectors([example, *usages])))
        cosines = vectors[1:] @ vectors[0]
        return {int(row): float(cosines[row]) for row in top_k(cosines, k)}

    def name(self, usages: Sequence[Usage], raw: np.ndarray, space: str, definitions: Definitions) -> SenseName:
        """The start of their definition where one fits clearly, or else their nearest anchors."""
        centred = "before" if space == "raw" else space
        tag = definitions.nearest(self.entries(usages), raw, centred)
        threshold = self.system.thresholds()[centred] or USUAL_THRESHOLD
        if tag.entry and 1 - tag.similarity <= FIT_DISTANCE * (1 - threshold) and tag.shortfall <= MAX_SHORTFALL:
            start = re.sub(r"\s*\(.*?\)|;.*", "", tag.entry.definition).strip() or tag.entry.definition
            return SenseName(textwrap.shorten(start, MAX_NAME, placeholder="…"), tag.entry.definition)
        return SenseName(", ".join(word for word, _ in nearest_anchors(self.system, usages, raw, space, NAME_WORDS)))

    def named(self, change: Change, space: str) -> Change:
        """With the name of the sense that was gained or lost, unless chance explains the change."""
        if not change.unmatched or change.p_value >= SIGNIFICANT:
            return replace(change, unmatched=())
        usages = [as_usage(typed) for typed in change.unmatched]
        return replace(change, sense=self.name(usages, self.vectors(usages), space, self.definitions(usages)).name)

    def ranking(self, groups: Mapping[str, tuple[Group, Group]], space: str) -> list[RankedWord]:
        ranking = rank_words(groups, lambda usages: self.system.into(space, self.vectors(usages)))
        for place, ranked in enumerate(ranking):
            if ranked.change and place < MAX_NAMED_WORDS and not ranked.corrected_p >= SIGNIFICANT:
                ranking[place] = replace(ranked, change=self.named(ranked.change, space))
            elif ranked.change and not ranked.is_significant:
                ranking[place] = replace(ranked, change=replace(ranked.change, unmatched=()))
        return ranking


def _stated_pos(fields: Mapping[str, str]) -> str:
    return next((list(fields.values())[column] for column in best_columns("pos", list(fields))), "")


def nearest_anchors(system: System, usages: Sequence[Usage], raw: np.ndarray, space: str, k: int) -> list[Neighbour]:
    """The anchors nearest to these usages' mean, one for each word, leaving out the word itself."""
    language = system.language
    seen = {form for word in {usage.word for usage in usages} for form in forms_of(word, language)}
    cosines = system.anchor_cosines(space, raw.mean(axis=0))
    nearest = []
    for neighbour in top_neighbours(system.bundle.anchors.words, cosines, 5 * k + 20):
        forms = forms_of(neighbour.word, language)
        if not forms & seen:
            nearest.append(neighbour)
        seen |= forms
    return nearest[:k]
