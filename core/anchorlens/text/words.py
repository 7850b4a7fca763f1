"""Splitting running text into sentences and words, in any script."""

import re
from collections.abc import Iterator
from typing import Any

import regex
import sentencex

MAX_SENTENCE_CHARACTERS = 400
# sentencex takes quadratic time on a long line of short sentences, so it is given this much at once.
WINDOW_CHARACTERS = 4000

# "can't" is one word; the clitic of "child's" or "we'll" belongs to none.
_CLITIC = r"(?:['’](?:s|d|ll|re|ve|m)\b)?"
_ASCII_WORD = re.compile(rf"([A-Za-z0-9]+(?:'t\b)?){_CLITIC}", re.ASCII)
# Chinese and Japanese have no spaces. A run of up to four Han characters is taken as a word, which
# keeps segmented text whole; in a longer run each character is one.
_LETTER = r"[[\p{L}\p{M}\p{N}]--[\p{Han}\p{Hiragana}\p{Katakana}]]"
_ANY_WORD = regex.compile(
    rf"(?V1)({_LETTER}+(?:[\u200c\u200d]{_LETTER}+)*(?:['’]t\b)?"
    r"|(?<!\p{Han})\p{Han}{1,4}(?!\p{Han})|\p{Han}|\p{Hiragana}+|[\p{Katakana}ー]+)" + _CLITIC
)
_HAS_LETTER_NO_DIGIT = regex.compile(r"[^\p{L}\p{N}]*+\p{L}\P{N}*+")


def _pattern(text: str) -> Any:
    return _ASCII_WORD if text.isascii() else _ANY_WORD


def words_of(text: str) -> list[str]:
    """The words and numbers of a text, case kept."""
    return _pattern(text).findall(text)


def word_spans(text: str) -> list[tuple[int, int]]:
    """Where each of `words_of(text)` stands."""
    return [match.span(1) for match in _pattern(text).finditer(text)]


def can_be_anchor(word: str) -> bool:
    return _HAS_LETTER_NO_DIGIT.fullmatch(word) is not None


def sentences_of(paragraph: str) -> Iterator[str]:
    """The sentences of one line of text. An overlong one comes in pieces."""
    unfinished = ""
    for start in range(0, len(paragraph), WINDOW_CHARACTERS):
        window = unfinished + paragraph[start : start + WINDOW_CHARACTERS]
        pieces = []
        for sentence in sentencex.segment("en", window):
            pieces += _cut(sentence)
        unfinished = pieces.pop() if pieces else ""
        yield from _stripped(pieces)
    yield from _stripped([unfinished])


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
