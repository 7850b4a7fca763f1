"""Noticing columns that look like offsets but have no role, since the wrong word may then be scored."""

import re
from collections.abc import Sequence

from anchorlens.datasets.pairs import Pair
from anchorlens.io.table import Row
from anchorlens.text.usage import Usage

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
