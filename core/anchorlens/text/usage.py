"""A usage: a text and the span of one word in it, typed as `a Broadway [play]`."""

import hashlib
import re
from collections.abc import Callable
from dataclasses import dataclass
from itertools import accumulate, pairwise
from typing import NamedTuple

from anchorlens.errors import AnchorlensError

MAX_CHARACTERS = 200_000
ALSO = "+"  # opens the brackets of a target's later parts

# Backslashes are special only directly before a bracket, where each pair stands for one.
_BRACKET = re.compile(r"(?<!\\)(\\*+)([\[\]])")


@dataclass(frozen=True)
class Usage:
    """A text, and the characters `start` to `end` of the word whose vector is wanted.

    A target in several parts has the spans of the others in `more`, and is typed as `She [gave] it [+up]`.
    """

    text: str
    start: int
    end: int
    more: tuple[tuple[int, int], ...] = ()

    def __post_init__(self) -> None:
        if not 0 <= self.start < self.end <= len(self.text):
            raise AnchorlensError(
                f"The span {self.start} to {self.end} is not inside a text of {len(self.text)} characters."
            )
        if not self.word.strip():
            raise AnchorlensError("The marked span holds no word.")
        for start, end in self.more:
            Usage(self.text, start, end)

    def __str__(self) -> str:
        return self.marked

    @property
    def word(self) -> str:
        return self.text[self.start : self.end]

    @property
    def spans(self) -> list[tuple[int, int]]:
        return [(self.start, self.end), *self.more]

    @property
    def parts(self) -> tuple[str, str, str]:
        """The text before the word, the word, and the text after it."""
        return self.text[: self.start], self.word, self.text[self.end :]

    @property
    def marked(self) -> str:
        """The usage as a person would type it."""
        typed = ""
        position = 0
        for start, end in self.spans:
            opening = f"[{ALSO}" if position else "["
            typed += _escaped_before_mark(self.text[position:start]) + opening
            typed += _escaped_before_mark(self.text[start:end]) + "]"
            position = end
        return typed + _escaped(self.text[position:])

    @property
    def key(self) -> str:
        """A digest that names this usage without holding its text."""
        more = "".join(f"+{start}-{end}" for start, end in self.more)
        return hashlib.sha256(f"{self.start} {self.end}{more} {self.text}".encode()).hexdigest()[:20]

    def each_part(self) -> "list[Usage]":
        return [Usage(self.text, *span) for span in self.spans] if self.more else [self]

    def with_word(self, word: str) -> "Usage":
        """Another word in the target's place."""
        shift = len(word) - len(self.word)
        more = tuple((start + shift, end + shift) for start, end in self.more)
        return Usage(self.text[: self.start] + word + self.text[self.end :], self.start, self.end + shift, more)

    def rewritten(self, text: str, new_place: Callable[[int], int]) -> "Usage":
        """The same target in an edited text. `new_place` says where each character has gone."""
        first, *more = [(new_place(start), new_place(end - 1) + 1) for start, end in self.spans]
        return Usage(text, *first, tuple(more))


def _escaped(text: str) -> str:
    return _BRACKET.sub(r"\1\1\\\2", text)


def _escaped_before_mark(text: str) -> str:
    """Backslashes at the end are doubled, so that they do not escape the bracket which follows."""
    slashes = text[len(text.rstrip("\\")) :]
    return _escaped(text) + slashes


def read_marks(typed: str) -> Usage | str:
    """The usage that `typed` marks, or its plain text if it marks nothing."""
    _check_sentence(typed)
    text, marks = _split_marks(typed)
    if not marks:
        return text
    brackets = "".join(mark.bracket for mark in marks)
    advice = r"Mark one word, as in: a Broadway [play]. Type \[ for a real bracket."
    if brackets != "[]" * (len(marks) // 2):
        raise AnchorlensError(f"The brackets do not pair up. {advice}")
    if any(not text.startswith(ALSO, mark.position) for mark in marks[2::2]):
        raise AnchorlensError(f"More than one word is marked. {advice} One word in two parts is: [gave] it [+up].")
    pieces = [text[start:end] for start, end in pairwise([0, *(mark.position for mark in marks), len(text)])]
    pieces[3::2] = [piece.removeprefix(ALSO) for piece in pieces[3::2]]
    spans = []
    for inside, closing in zip(pieces[1::2], list(accumulate(map(len, pieces)))[1::2], strict=True):
        if not inside.strip():
            raise AnchorlensError("The brackets are empty. Put them around a word, as in: a Broadway [play].")
        start = closing - len(inside.lstrip())
        spans.append((start, start + len(inside.strip())))
    return Usage("".join(pieces), *spans[0], tuple(spans[1:]))


def _check_sentence(typed: object) -> None:
    if not isinstance(typed, str):
        raise AnchorlensError(f"A sentence must be text, not {type(typed).__name__}.")
    if not typed.strip():
        raise AnchorlensError("The sentence is empty.")
    if len(typed) > MAX_CHARACTERS:
        raise AnchorlensError(f"The text has {len(typed):,} characters; the limit is {MAX_CHARACTERS:,}.")
    if re.search("[\ud800-\udfff]", typed):
        raise AnchorlensError("The sentence holds bytes that are not valid Unicode.")


class _Mark(NamedTuple):
    bracket: str
    position: int


def _split_marks(typed: str) -> tuple[str, list[_Mark]]:
    """The text without its marks and escapes, and where in it the marks stood."""
    text = ""
    marks = []
    read = 0
    for match in _BRACKET.finditer(typed):
        slashes, bracket = match.groups()
        text += typed[read : match.start()] + slashes[: len(slashes) // 2]
        read = match.end()
        if len(slashes) % 2:
            text += bracket
        else:
            marks.append(_Mark(bracket, len(text)))
    return text + typed[read:], marks


def as_usage(typed: "str | Usage") -> Usage:
    usage = typed if isinstance(typed, Usage) else read_marks(typed)
    if isinstance(usage, str):
        raise AnchorlensError("No word is marked. Put brackets around one, as in: a Broadway [play].")
    return usage


def pretokenized(usage: Usage) -> Usage:
    """The usage as a list of words split at white space: each, the first too, follows one space."""
    text = " " + " ".join(usage.text.split())
    return usage.rewritten(text, lambda place: len(" ".join(usage.text[: place + 1].split())))
