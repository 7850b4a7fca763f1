"""Vectors as text: word2vec, GloVe and fastText's .vec. gensim's reader fails on words that hold spaces."""

import codecs
import io
import re
from array import array
from collections import Counter
from collections.abc import Iterable, Iterator
from itertools import chain, islice
from typing import IO, NamedTuple

import numpy as np

from anchorlens.guides.table import WordTable, check_count, check_header, decoded
from anchorlens.io.source import detect_encoding

MAX_LINE = 1 << 20
HEAD_LINES = 20
SEPARATORS = (None, b";", b",")  # None is white space
MAX_NUMBERS_IN_A_WORD = 3


class Line(NamedTuple):
    number: int
    data: bytes


def read_text(file: IO[bytes], most_bytes: int) -> WordTable:
    lines = _lines(file)
    head = list(islice(lines, HEAD_LINES))
    if not head:
        raise ValueError("it is empty")
    separator = max(SEPARATORS, key=lambda separator: sum(_widths(head, separator)))
    width = _usual_width(head, separator)
    count = None
    while head and count is None:
        count = _claimed_count(head[0].data, width, most_bytes)
        if count is None and not _is_heading(head[0].data, width):
            break
        del head[0]
    table = _table(chain(head, lines), width, separator)
    if count is not None:
        check_count(len(table.vectors), count)
    return table


def _lines(file: IO[bytes]) -> Iterator[Line]:
    """The lines that hold anything. They stay bytes, since one file's words may be in several encodings."""
    encoding = detect_encoding(file.read(4096))
    file.seek(0)
    is_wide = encoding.startswith(("utf-16", "utf-32"))
    text = io.TextIOWrapper(file, encoding if is_wide else "latin-1")
    number = 0
    while line := text.readline(MAX_LINE):
        number += 1
        if len(line) == MAX_LINE:
            raise ValueError(f"line {number:,} is far too long to be a word and its numbers")
        data = line.encode("utf-8" if is_wide else "latin-1").removeprefix(codecs.BOM_UTF8)
        if data.strip(b" \t\n,;"):
            yield Line(number, data)


def _widths(lines: list[Line], separator: bytes | None) -> list[int]:
    return [_trailing_numbers(line.data, separator) for line in lines]


def _usual_width(head: list[Line], separator: bytes | None) -> int:
    """A word may hold spaces, even before a number, so one line does not give the width."""
    counts = Counter(_widths(head[1:] or head, separator))
    width = max(counts, key=lambda width: (counts[width], width))
    if not width:
        raise ValueError("it is not a word2vec, GloVe or fastText file, whose lines are a word and its numbers")
    return width


def _claimed_count(line: bytes, width: int, most_bytes: int) -> int | None:
    """The number of words, if the line is word2vec's header."""
    header = re.fullmatch(rb"\s*(\d+)[\s,;]+(\d+)[\s,;]*", line)
    if not header:
        return None
    count, claimed_width = map(int, header.groups())
    check_header(count, claimed_width, 2, most_bytes)
    if claimed_width != width:
        raise ValueError(f"its header claims {claimed_width:,} numbers a word, and its lines have {width:,}")
    return count


def _is_heading(line: bytes, width: int) -> bool:
    """Whether the line is a title or names the columns, which may be numbered from 0 or 1."""
    fields = re.split(rb"[\s,;]+", line.strip())[-width:]
    numbers = [b"%d" % number for number in range(width + 1)]
    if width > 2 and fields in (numbers[:-1], numbers[1:]):
        return True
    return all(_trailing_numbers(line, separator) < min(2, width) for separator in SEPARATORS)


def _parse_decimal(field: bytes) -> float:
    return float(field.replace(b",", b"."))


def _trailing_numbers(line: bytes, separator: bytes | None) -> int:
    fields = line.rstrip().split(separator)[1:]
    for count, field in enumerate(reversed(fields)):
        try:
            _parse_decimal(field)
        except ValueError:
            return count
    return len(fields)


def _table(lines: Iterable[Line], width: int, separator: bytes | None) -> WordTable:
    words = []
    numbers = array("f")
    for line in lines:
        try:
            word, vector = _parse_line(line.data, width, separator)
        except ValueError:
            raise ValueError(f"line {line.number:,} is truncated, or is not a word and {width} numbers") from None
        words.append(word)
        numbers.fromlist(vector)
    return WordTable.of(words, np.asarray(numbers).reshape(-1, width))


def _parse_line(line: bytes, width: int, separator: bytes | None) -> tuple[str, list[float]]:
    word, *fields = line.rsplit(separator, width)
    if len(fields) == width - 1 and line[:1].isspace():  # the word itself is white space
        fields.insert(0, word)
        word = line[:1]
    if len(fields) != width or _trailing_numbers(word, separator) > MAX_NUMBERS_IN_A_WORD:
        raise ValueError
    if separator and re.fullmatch(rb'".+"', word):
        word = word[1:-1].replace(b'""', b'"')
    has_decimal_commas = separator != b"," and b"," in line
    parse = _parse_decimal if has_decimal_commas else float
    return decoded(word), list(map(parse, fields))
