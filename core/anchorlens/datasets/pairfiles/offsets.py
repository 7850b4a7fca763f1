"""Offsets: how they are written, and what they count."""

import re
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from anchorlens.datasets.pairfiles.columns import SIDES
from anchorlens.datasets.pairfiles.words import is_form, is_word_boundary, stated_word
from anchorlens.errors import AnchorlensError
from anchorlens.text.usage import MAX_CHARACTERS
from anchorlens.text.words import word_spans
from anchorlens.utils.spreadsheet import as_number

FITTING_SHARE = 0.9  # of the spans that must fit, before a file is taken to count something other than characters


class Span(NamedTuple):
    start: int
    end: int


class Unit(NamedTuple):
    """What offsets count: pieces of `size` bytes in a codec."""

    name: str
    codec: str
    size: int

    def to_index(self, text: str, offset: int) -> int:
        """The offset in characters. One that is outside the text stays outside."""
        if self == CHARACTERS or offset < 0:
            return offset
        encoded = text.encode(self.codec, "replace")
        if offset * self.size > len(encoded):
            return offset
        return len(encoded[: offset * self.size].decode(self.codec, "ignore"))


CHARACTERS = Unit("character offsets", "utf-32-le", 4)
OTHER_UNITS = [
    Unit("offsets in UTF-16 units, as JavaScript counts them", "utf-16-le", 2),
    Unit("offsets in UTF-8 bytes", "utf-8", 1),
]


def given_spans(row: Mapping[str, str], side: str, unit: Unit) -> list[Span]:
    """The parts of one sentence's target, in characters. There are none if the row has no offsets."""
    text = row[f"sentence{side}"]
    if match := re.fullmatch(r"(\d{1,6})-(\d{1,6})", row.get("tokens", "").strip()):
        return [_token_span(text, int(match[int(side)]))]
    if written := row.get(f"range{side}", "").strip():
        return [Span(unit.to_index(text, start), unit.to_index(text, end)) for start, end in _ranges(written)]
    start = row.get(f"start{side}", "").strip()
    end = row.get(f"end{side}", "").strip()
    if start and f"end{side}" not in row:
        return [_word_from(text, unit.to_index(text, _whole_number(start)))]
    if start or end:
        return [Span(unit.to_index(text, _whole_number(start)), unit.to_index(text, _whole_number(end)))]
    if token := row.get(f"token{side}", "").strip():
        return [_without_punctuation(text, _token_span(text, _whole_number(token)))]
    return []


def _whole_number(cell: str) -> int:
    number = as_number(cell)
    if number is None or not number.is_integer():
        raise AnchorlensError(f"The offset “{cell[:20]}” is not a whole number.")
    return int(number)


def _ranges(written: str) -> list[Span]:
    """Such as 12-17, 12:17, [12, 17] or, for a target in two parts, 1-2,6-7."""
    numbers = re.findall(r"\d+", written[:200])
    if not numbers or len(numbers) % 2:
        raise AnchorlensError(f"The range “{written[:40]}” is not a stretch of the text, such as 12-17.")
    return sorted(Span(int(start), int(end)) for start, end in zip(numbers[::2], numbers[1::2], strict=True))


def _token_span(text: str, index: int) -> Span:
    tokens = list(re.finditer(r"\S+", text))
    if not 0 <= index < len(tokens):
        raise AnchorlensError(f"It has no token {index}; it has {len(tokens)}, counted from 0.")
    return Span(*tokens[index].span())


def _without_punctuation(text: str, token: Span) -> Span:
    words = word_spans(text[token.start : token.end])
    if not words:
        return token
    return Span(token.start + words[0][0], token.start + words[-1][1])


def _word_from(text: str, start: int) -> Span:
    for word_start, word_end in word_spans(text):
        if word_start <= start < word_end:
            return Span(start, word_end)
    raise AnchorlensError(f"It has no word at offset {start}.")


def find_unit(rows: Sequence[Mapping[str, str]]) -> Unit:
    """The unit in which the offsets fit whole words best. Characters win a tie."""
    best = CHARACTERS
    best_gain = 0
    for unit in OTHER_UNITS:
        gain = _gain(rows, unit)
        if gain > best_gain:
            best = unit
            best_gain = gain
    return best


def _gain(rows: Sequence[Mapping[str, str]], unit: Unit) -> int:
    """How many more spans fit in this unit than in characters, if nearly all of those that it moves fit."""
    moved = 0
    fitting = 0
    fitted_before = 0
    for row in rows:
        for side in SIDES:
            usual = _first_span(row, side, CHARACTERS)
            other = _first_span(row, side, unit)
            if usual != other:
                moved += 1
                fitting += _fits(row, side, other)
                fitted_before += _fits(row, side, usual)
    if fitting < FITTING_SHARE * moved:
        return 0
    return fitting - fitted_before


def _first_span(row: Mapping[str, str], side: str, unit: Unit) -> Span | None:
    text = row[f"sentence{side}"]
    if text.isascii() or len(text) > MAX_CHARACTERS:
        return None
    try:
        spans = given_spans(row, side, unit)
    except AnchorlensError:
        return None  # named when its row is read
    return spans[0] if spans else None


def _fits(row: Mapping[str, str], side: str, span: Span | None) -> bool:
    text = row[f"sentence{side}"]
    if span is None or not 0 <= span.start < span.end <= len(text):
        return False
    found = text[span.start : span.end]
    if not found[0].isalnum() or found[-1].isspace():
        return False
    word = stated_word(row, side)
    if word and word in text and not is_form(found, word):
        return False
    return is_word_boundary(text, span.start) and is_word_boundary(text, span.end)
