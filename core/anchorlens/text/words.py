"""Splitting running text into sentences and words, in any script."""

import re
import unicodedata
from collections.abc import Iterable, Iterator
from itertools import accumulate, pairwise
from typing import Any

import regex
import sentencex

from anchorlens.errors import import_extra
from anchorlens.text.languages import ENGLISH, Language

MAX_SENTENCE_CHARACTERS = 400
# sentencex takes quadratic time on a long line of short sentences, so it is given this much at once.
WINDOW_CHARACTERS = 2000

# "can't" is one word; the clitic of "child's" or "we'll" belongs to none.
_CLITIC = r"(?:['’](?:s|d|ll|re|ve|m)\b)?"
_ASCII_WORD = re.compile(rf"([A-Za-z0-9]+(?:'t\b)?){_CLITIC}", re.ASCII)
# Without a segmenter, a run of up to four Han characters is taken as a word, which keeps segmented text
# whole; in a longer run each character is one. Stored plans count on these patterns staying as they are.
_LETTER = r"[[\p{L}\p{M}\p{N}]--[\p{Han}\p{Hiragana}\p{Katakana}]]"
_ANY_WORD = regex.compile(
    rf"(?V1)({_LETTER}+(?:[\u200c\u200d]{_LETTER}+)*(?:['’]t\b)?"
    r"|(?<!\p{Han})\p{Han}{1,4}(?!\p{Han})|\p{Han}|\p{Hiragana}+|[\p{Katakana}ー]+)" + _CLITIC
)
_UNSPACED_SCRIPTS = r"[\p{Han}\p{Hiragana}\p{Katakana}ー\p{Thai}\p{Lao}\p{Khmer}\p{Myanmar}]"
_UNSPACED_RUN = regex.compile(rf"(?V1)[[\p{{L}}\p{{M}}〇]&&{_UNSPACED_SCRIPTS}]+")
SPACED_LETTER = rf"[[\p{{L}}\p{{M}}]--{_UNSPACED_SCRIPTS}]"
_WIDE_SPACE = re.compile(r"[^\S\0-\x7f]")
_HAS_LETTER_NO_DIGIT = regex.compile(r"[^\p{L}\p{N}]*+\p{L}\P{N}*+")


def _pattern(text: str) -> Any:
    return _ASCII_WORD if text.isascii() else _ANY_WORD


def words_of(text: str, language: Language = ENGLISH) -> list[str]:
    """The words and numbers of a text, case kept."""
    if language.is_unspaced:
        return [text[start:end] for start, end in segmented_spans(text)]
    return _pattern(text).findall(text)


def word_spans(text: str, language: Language = ENGLISH) -> list[tuple[int, int]]:
    """Where each of `words_of(text, language)` stands."""
    if language.is_unspaced:
        return segmented_spans(text)
    return [match.span(1) for match in _pattern(text).finditer(text)]


def segmented_spans(text: str) -> list[tuple[int, int]]:
    """ICU splits each run of an unspaced script. What lies between the runs is split as in any language."""
    breakers = import_extra("icu4py.breakers", "unspaced", "Finding words in a script without spaces")
    spans = []
    position = 0
    for run in _UNSPACED_RUN.finditer(text):
        spans += [match.span(1) for match in _ANY_WORD.finditer(text, position, run.start())]
        position = run.start()
        # ICU chooses its dictionary by script, not by locale. Its offsets count UTF-16 units, so they are not used.
        for word in breakers.WordBreaker(run[0], "und"):
            spans.append((position, position + len(word)))
            position += len(word)
    spans += [match.span(1) for match in _ANY_WORD.finditer(text, position)]
    return spans


def is_unspaced(text: str) -> bool:
    """Whether any of the text is in a script that is written without spaces."""
    return _UNSPACED_RUN.search(text) is not None


def can_be_anchor(word: str) -> bool:
    return _HAS_LETTER_NO_DIGIT.fullmatch(word) is not None


def sentences_of(paragraph: str, language: Language = ENGLISH) -> Iterator[str]:
    """The sentences of one line of text. An overlong one comes in pieces."""
    if len(paragraph) <= MAX_SENTENCE_CHARACTERS:
        return _stripped(_segment(paragraph, language))
    pieces: list[str] = []
    for start in range(0, len(paragraph), WINDOW_CHARACTERS):
        unfinished = pieces.pop() if pieces else ""
        window = unfinished + paragraph[start : start + WINDOW_CHARACTERS]
        sentences = _segment(window, language)
        if max(map(len, sentences), default=0) > MAX_SENTENCE_CHARACTERS:
            sentences = [piece for sentence in sentences for piece in _cut(sentence)]
        pieces += sentences
    return _stripped(pieces)


def _segment(text: str, language: Language) -> list[str]:
    """sentencex panics where it cuts inside a space of several bytes, so it is given plain ones."""
    plain = text if text.isascii() or text.isprintable() else _WIDE_SPACE.sub(" ", text)
    sentences = sentencex.segment(language.sentence_code, plain)
    if plain == text:
        return sentences
    return [text[start:end] for start, end in pairwise([0, *accumulate(map(len, sentences))])]


def pieces_of(sentence: str) -> Iterator[str]:
    """A text that is known to be one sentence: whole, or in pieces if it is overlong."""
    return _stripped(_cut(sentence))


def _cut(sentence: str) -> list[str]:
    """The sentence in pieces of at most `MAX_SENTENCE_CHARACTERS`, cut at a space where there is one."""
    pieces = []
    start = 0
    while len(sentence) - start > MAX_SENTENCE_CHARACTERS:
        limit = start + MAX_SENTENCE_CHARACTERS
        space = sentence.rfind(" ", start + 1, limit)
        end = space if space > 0 else limit
        pieces.append(sentence[start:end])
        start = end
    pieces.append(sentence[start:])
    return pieces


def _stripped(pieces: list[str]) -> Iterator[str]:
    return filter(None, map(str.strip, pieces))


def label_key(label: str) -> str:
    """The same for labels that differ only in case or spacing."""
    return unicodedata.normalize("NFC", " ".join(label.split())).casefold()


def spelled_alike(labels: Iterable[str]) -> list[str]:
    """Each label as it was first spelled, so that "Animal" and "animal" are one."""
    spellings: dict[str, str] = {}
    return [spellings.setdefault(label_key(label), " ".join(label.split())) for label in labels]


def in_natural_order(labels: Iterable[str]) -> list[str]:
    """With "part 2" before "part 10"."""
    return sorted(labels, key=lambda label: re.sub(r"\d+", lambda number: number[0].zfill(20), label_key(label)))
