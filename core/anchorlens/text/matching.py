"""Finding every form of many words in a paragraph, at about the cost of finding one."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import regex

from anchorlens.arguments import check_text
from anchorlens.errors import AnchorlensError
from anchorlens.text.forms import inflections
from anchorlens.text.languages import Language
from anchorlens.text.words import SPACED_LETTER, is_unspaced, segmented_spans

MAX_WORD_CHARACTERS = 80
QUOTES = '"“”'

_LETTERS = re.compile(r"[^\W_]+")
_PART_OF_WORD = regex.compile(rf"(?V1){SPACED_LETTER}|\p{{N}}")
_NEGATION = re.compile(r"['’]t\b")  # "can't" is no form of "can"


letter_runs = _LETTERS.findall


class Match(NamedTuple):
    word: str
    start: int
    end: int


class WordMatcher:
    """Case is ignored. A word in double quotes stands for that form alone, and `colour|color` for both words."""

    def __init__(self, words: Sequence[str], language: Language) -> None:
        self._words = set(words)
        self._language = language
        self._words_by_form: dict[str, list[str]] = defaultdict(list)
        for word, forms in _forms_by_word(words, language).items():
            for form in forms:
                self._words_by_form[form].append(word)

        self._unspaced_forms = []
        self._forms_by_start: dict[str, list[str]] = defaultdict(list)
        for form in sorted(self._words_by_form):
            if language.is_unspaced or is_unspaced(form):
                self._unspaced_forms.append(form)
            else:
                self._forms_by_start[_LETTERS.findall(form)[0]].append(form)
        self._starts = frozenset(self._forms_by_start)

    @property
    def first_runs(self) -> frozenset[str] | None:
        """A text with a match has one of these among its `letter_runs`. None if a form may lie inside a longer run."""
        return None if self._unspaced_forms else self._starts

    def find(self, text: str) -> list[Match]:
        """In the order of the text."""
        folded = self._language.lower(text)
        matches = []
        for start, end in sorted([*self._spaced_spans(folded), *self._unspaced_spans(folded)]):
            matches += [Match(word, start, end) for word in self._words_by_form[folded[start:end]]]
        return matches

    def words_for(self, form: str) -> list[str]:
        """The word that this is, or else those that it is a form of."""
        if form in self._words:
            return [form]
        return self._words_by_form.get(self._language.lower(form), [])

    def _spaced_spans(self, text: str) -> Iterator[tuple[int, int]]:
        for first_letters in self._starts.intersection(_LETTERS.findall(text)):
            for form in self._forms_by_start[first_letters]:
                yield from (span for span in _spans_of(form, text) if _stands_alone(text, *span))

    def _unspaced_spans(self, text: str) -> list[tuple[int, int]]:
        """Those that begin and end where the segmenter's words do."""
        spans = [span for form in self._unspaced_forms for span in _spans_of(form, text)]
        if not spans:
            return []
        edges = {edge for span in segmented_spans(text) for edge in span}
        return [span for span in spans if edges.issuperset(span)]


def _forms_by_word(words: Sequence[str], language: Language) -> dict[str, set[str]]:
    parts = {word: _parts_of(word) for word in words}
    unquoted = [part for word in words for part in parts[word] if part[0] not in QUOTES]
    inflected = inflections(tuple(unquoted), language) if unquoted else {}
    forms: dict[str, set[str]] = {word: set() for word in words}
    for word in words:
        for part in parts[word]:
            for form in inflected.get(part, [part.strip(QUOTES)]):
                forms[word] |= _spellings(form, language)
    return forms


def _parts_of(word: str) -> list[str]:
    check_text(word, "A word")
    if len(word) > MAX_WORD_CHARACTERS:
        raise AnchorlensError(f"A word may have {MAX_WORD_CHARACTERS} characters, and “{word[:30]}…” has more.")
    parts = [" ".join(part.strip().strip("[]").split()) for part in word.split("|")]
    if not all(_LETTERS.search(part) for part in parts):
        raise AnchorlensError(f"“{word}” is not a word to look for. Give one such as plane.")
    return [unicodedata.normalize("NFC", part) for part in parts]


def _spellings(form: str, language: Language) -> set[str]:
    """With accents as one character or two, and either apostrophe."""
    if not _LETTERS.search(form):
        return set()
    spellings = {form, form.replace("'", "’"), form.replace("’", "'")}
    spellings |= {unicodedata.normalize("NFD", spelling) for spelling in spellings}
    return set(map(language.lower, spellings))


def _spans_of(form: str, text: str) -> Iterator[tuple[int, int]]:
    start = text.find(form)
    while start >= 0:
        yield start, start + len(form)
        start = text.find(form, start + len(form))


def _stands_alone(text: str, start: int, end: int) -> bool:
    if start > 0 and _PART_OF_WORD.match(text, start - 1):
        return False
    return not _PART_OF_WORD.match(text, end) and not _NEGATION.match(text, end)
