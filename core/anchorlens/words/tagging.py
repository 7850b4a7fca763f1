"""Giving a usage the nearest of a dictionary's senses. A sense is embedded from its definition and examples."""

from collections.abc import Callable, Iterable, Sequence
from typing import Any, NamedTuple

import numpy as np

from anchorlens.datasets.dictionary import Dictionary, Entry, read_dictionary
from anchorlens.datasets.text_tables import marks_a_word
from anchorlens.datasets.wordnet import has_wordnet, open_wordnet, part_of_speech
from anchorlens.errors import AnchorlensError
from anchorlens.evaluation.system import System
from anchorlens.text.forms import forms_of
from anchorlens.text.languages import ENGLISH, Language
from anchorlens.text.targets import occurrences
from anchorlens.text.usage import Usage, as_usage
from anchorlens.vectors import unit

Encode = Callable[[Sequence[Usage]], np.ndarray]  # raw vectors
MAX_EXAMPLES = 2
PREFERENCE = 0.15  # for common senses, as a share of the distance to the nearest sense; chosen on SemEval-2007


class Tag(NamedTuple):
    """`similarity` is the cosine with the sense. A word that the dictionary lacks has no entry.

    `shortfall` is how much nearer another sense is.
    """

    entry: Entry | None
    similarity: float = np.nan
    shortfall: float = np.nan


def choose_dictionary(given: Any, language: Language, needed: bool = False) -> Dictionary | None:
    """The user's own, or else WordNet for English, if it is here."""
    if given is not None:
        return read_dictionary(given)
    if "en" in language.codes:
        return open_wordnet() if needed or has_wordnet() else None
    if needed:
        raise AnchorlensError(f"WordNet is English, and this bundle is for {language.name}. Give a dictionary.")
    return None


def senses_of(word: str, dictionary: Dictionary, language: Language, lemma: str = "", pos: str = "") -> list[Entry]:
    """Of every headword that the word may be a form of, so "saw" has those of the tool and those of "see".

    A lemma or a part of speech narrows them, where the dictionary has it.
    """
    entries = list(dictionary(lemma)) if lemma else []
    entries = entries or [entry for form in sorted(forms_of(word, language)) for entry in dictionary(form)]
    part = part_of_speech(pos)
    return [entry for entry in entries if entry.pos == part] or entries


def illustrations(entry: Entry, language: Language) -> list[Usage]:
    """The word in its definition, and in the first examples that hold it."""
    meaning = ", ".join([*(word for word in entry.synonyms if word.lower() != entry.word), entry.definition])
    opening, link = ("Here ", " means ") if language == ENGLISH else ("", ": ")
    usages = [Usage(f"{opening}{entry.word}{link}{meaning}", len(opening), len(opening + entry.word))]
    for example in entry.examples:
        if marks_a_word(example):
            usages.append(as_usage(example))
        else:
            usages += occurrences(entry.word, example, language)[:1]
    return usages[: 1 + MAX_EXAMPLES]


class Definitions:
    """Some senses' vectors. Each sense is encoded once, for all spaces."""

    def __init__(self, system: System, entries: Iterable[Entry], encode: Encode) -> None:
        self._system = system
        shown = {entry: illustrations(entry, system.language) for entry in dict.fromkeys(entries)}
        usages = [usage for usages in shown.values() for usage in usages]
        ends = np.cumsum([len(usages) for usages in shown.values()])
        self._raw = dict(zip(shown, np.split(encode(usages), ends[:-1]), strict=True)) if shown else {}

    def cosines(self, entries: Sequence[Entry], raw: np.ndarray, space: str) -> np.ndarray:
        """Of a usage's raw vector, or of a row for each of several, with each sense."""
        senses = [unit(self._system.into(space, self._raw[entry])).mean(axis=0) for entry in entries]
        return unit(self._system.into(space, raw)) @ unit(np.array(senses)).T

    def nearest(self, entries: Sequence[Entry], raw: np.ndarray, space: str) -> Tag:
        """The likeliest sense of one usage, or of several together. Two thirds of those do as well as its figures."""
        if not entries:
            return Tag(None)
        cosines = self.cosines(entries, np.atleast_2d(raw), space)
        preferences = PREFERENCE * (1 - cosines.mean(axis=0).max()) * np.log(_relative_weights(entries))
        best = int(np.argmax(cosines.mean(axis=0) + preferences))
        shortfalls = cosines.max(axis=1) - cosines[:, best]
        return Tag(entries[best], float(np.quantile(cosines[:, best], 1 / 3)), float(np.quantile(shortfalls, 2 / 3)))


def _relative_weights(entries: Sequence[Entry]) -> list[float]:
    """Within a headword. Between two of those the context decides, or "saw" would always be "see"."""
    most = {entry.word: entry.weight for entry in sorted(entries, key=lambda entry: entry.weight)}
    return [entry.weight / most[entry.word] for entry in entries]
