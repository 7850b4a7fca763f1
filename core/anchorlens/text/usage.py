"""A usage: a text and the span of one word in it, typed as `a Broadway [play]`."""

import hashlib
import re
from dataclasses import dataclass
from typing import NamedTuple

from anchorlens.errors import AnchorlensError

MAX_CHARACTERS = 200_000

# Backslashes are special only directly before a bracket, where each pair stands for one.
_BRACKET = re.compile(r"(?<!\\)(\\*+)([\[\]])")


@dataclass(frozen=True)
class Usage:
    """A text, and the characters `start` to `end` of the word whose vector is wanted."""

    text: str
    start: int
    end: int

    def __post_init__(self) -> None:
        if not 0 <= self.start < self.end <= len(self.text):
            raise AnchorlensError(
                f"The span {self.start} to {self.end} is not inside a text of {len(self.text)} characters."
            )
        if not self.word.strip():
            raise AnchorlensError("The marked span holds no word.")

    @property
    def word(self) -> str:
        return self.text[self.start : self.end]

    @property
    def parts(self) -> tuple[str, str, str]:
        """The text before the word, the word, and the text after it."""
        return self.text[: self.start], self.word, self.text[self.end :]

    @property
    def marked(self) -> str:
        """The usage as a person would type it."""
        left, word, right = self.parts
        return f"{_escaped_before_mark(left)}[{_escaped_before_mark(word)}]{_escaped(right)}"

    @property
    def key(self) -> str:
        """A digest that names this usage without holding its text."""
        return hashlib.sha256(f"{self.start} {self.end} {self.text}".encode()).hexdigest()[:20]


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
    if brackets != "[]":
        cause = "More than one word is marked" if brackets.count("[]") > 1 else "The brackets do not pair up"
        raise AnchorlensError(rf"{cause}. Mark one word, as in: a Broadway [play]. Type \[ for a real bracket.")
    opening, closing = marks
    inside = text[opening.position : closing.position]
    if not inside.strip():
        raise AnchorlensError("The brackets are empty. Put them around a word, as in: a Broadway [play].")
    start = closing.position - len(inside.lstrip())
    return Usage(text, start, start + len(inside.strip()))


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
    left, word, right = map(_single_spaced, usage.parts)
    left = " " + left.lstrip()
    return Usage(left + word + right.rstrip(), len(left), len(left) + len(word))


def _single_spaced(text: str) -> str:
    return re.sub(r"\s+", " ", text)
