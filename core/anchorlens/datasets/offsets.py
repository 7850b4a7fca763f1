"""Offsets: how they are written, what they count, and whether a span holds the word that its row names."""

import re
import unicodedata
from collections.abc import Mapping, Sequence
from typing import NamedTuple

import regex

from anchorlens.datasets.columns import SIDES
from anchorlens.datasets.pairs import Pair
from anchorlens.errors import AnchorlensError
from anchorlens.io.spreadsheet import as_number
from anchorlens.io.table import Row
from anchorlens.text.forms import forms_of
from anchorlens.text.languages import ENGLISH, Language
from anchorlens.text.usage import MAX_CHARACTERS, Usage
from anchorlens.text.words import word_spans, words_of

ENGLISH_SHARE = 0.85  # of a sentence's words that the English dictionary must know

_POS_SUFFIX = re.compile(r"(.+?)(?:_(nn|vb|jj|rb|noun|verb|adj|adv|NOUN|VERB|ADJ|ADV)|\.([nvar]))")
# Other scripts have no spaces, or join small words to the next, so a span may rightly end between two letters.
_INSIDE_A_WORD = regex.compile(r"[\p{Latin}\p{Cyrillic}\p{Greek}][\p{Latin}\p{Cyrillic}\p{Greek}\p{Mn}]")
_MARKS = regex.compile(r"[\p{Mn}\u0640]")  # the last stretches an Arabic word
FITTING_SHARE = 0.9  # of the spans that must fit, before a file is taken to count something other than characters


def stated_word(row: Mapping[str, str], side: str) -> str:
    """The word that a row names for one sentence, without a part of speech such as that of bark_nn."""
    word = _word_cell(row, side)
    if match := _POS_SUFFIX.fullmatch(word):
        word = match[1]
    return word.replace("_", " ")


def stated_pos(row: Mapping[str, str]) -> str:
    if written := row.get("pos", "").strip():
        return written
    if match := _POS_SUFFIX.fullmatch(_word_cell(row, "1")):
        return match[2] or match[3]
    return ""


def _word_cell(row: Mapping[str, str], side: str) -> str:
    return row.get(f"word{side}", "").strip() or row.get("word", "").strip()


def _folded(text: str) -> str:
    """In lower case, without accents and vowel marks."""
    if text.isascii():
        return text.lower()
    return _MARKS.sub("", unicodedata.normalize("NFKD", text)).casefold()


def is_form(found: str, word: str, language: Language = ENGLISH) -> bool:
    found_letters = _folded(found)
    word_letters = _folded(word)
    if found_letters[:3] == word_letters[:3]:
        return True
    if not word_letters.isascii() and word_letters in found_letters:  # with a clitic in front, say
        return True
    return bool(forms_of(found, language) & forms_of(word, language))


def is_word_boundary(text: str, index: int) -> bool:
    return index == 0 or not _INSIDE_A_WORD.match(text, index - 1)


def doubt_about(usage: Usage, word: str, by_offsets: bool, language: Language = ENGLISH) -> str | None:
    """Offsets are often off by one, so a span that does not look like the stated word is named."""
    found = usage.word[:40]
    is_the_word = usage.word.casefold() == word.casefold()
    cut_before = not is_word_boundary(usage.text, usage.start)
    cut_after = not is_word_boundary(usage.text, usage.end) and not is_the_word
    if (by_offsets or (word and not is_the_word)) and (cut_before or cut_after):
        return f"It marks “{found}”, which cuts a word in two. It is scored as marked."
    if not word or is_the_word or is_form(usage.word, word, language):
        return None
    # Only in English are the irregular forms all known, and a pair in two languages names the word of only one.
    if _is_beside(usage, word) or (language == ENGLISH and word.isascii() and _is_english(usage.text)):
        return f"It marks “{found}”, which may not be a form of “{word[:40]}”. It is scored as marked."
    return None


def _is_beside(usage: Usage, word: str) -> bool:
    """Whether the word overlaps the span, or stands right next to it."""
    reach = len(word) + 1
    nearby = usage.text[max(0, usage.start - reach) : usage.end + reach]
    return _folded(word) in _folded(nearby)


def _is_english(text: str) -> bool:
    import simplemma

    words = [word for word in words_of(text[:1000]) if word.isalpha() and not word[0].isupper()]
    known = sum(word.isascii() and simplemma.is_known(word, lang="en") for word in words)
    return known >= ENGLISH_SHARE * len(words)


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
    text = row.get(f"sentence{side}", "")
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


POINTING_SHARE = 0.7  # of a column's cells, for it to count as offsets

_TELLING_NAME = re.compile(
    r"start|begin|(?<![a-z])(end|from|to|loc|beg|off|tok)(?![a-z])|offset|span|range|location|position|char|token"
    r"|(index|idx|indices|pos)[\W_]*[12ab]$|[12][\W_]*(index|idx|pos)"
)
_NUMBERS = re.compile(r"[\[( ]*+\d{1,6}(?:[-:,; ()\[\]]++\d{1,6}){0,7}[\]) ]*+")


def looks_like_offsets(name: str, column: int, rows: Sequence[Row], pairs: Sequence[Pair]) -> bool:
    """By its name, or because its numbers point at the pairs' words. Each row is that of one pair."""
    filled = 0
    numeric = 0
    pointing = 0
    for row, pair in zip(rows, pairs, strict=True):
        cell = row.cells[column].strip()
        filled += bool(cell)
        if _NUMBERS.fullmatch(cell):
            numbers = [int(number) for number in re.findall(r"\d+", cell)]
            numeric += 1
            pointing += _points_at(pair.first, numbers[0]) or _points_at(pair.second, numbers[0])
    if not filled:
        return False
    if _TELLING_NAME.search(name.lower()):
        return numeric >= POINTING_SHARE * filled
    return name.lower() not in ("id", "idx", "index") and pointing >= max(2, POINTING_SHARE * filled)


def _points_at(usage: Usage, number: int) -> bool:
    """Whether some use of the word starts or ends there, or is the token of that number."""
    text = usage.text.lower()
    word = usage.word.lower()
    tokens = text.split()
    if number < len(tokens) and tokens[number].startswith(word):
        return True
    return text.startswith(word, number) or (number <= len(text) and text.endswith(word, 0, number))
