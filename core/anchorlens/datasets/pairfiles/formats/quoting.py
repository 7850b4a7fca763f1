"""Splitting lines into cells, so that a stray quotation mark never takes the rows after it."""

import csv
import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache
from itertools import islice

from anchorlens.datasets.pairfiles.grid import MAX_COLUMNS, Row
from anchorlens.datasets.pairfiles.labels import could_be_label

MAX_LINES_A_ROW = 30
LONGEST_LINE = 1_000_000
_MAX_CELLS_A_ROW = 10 * MAX_COLUMNS  # a wider row is wrong anyway

# A quoted cell, or the first or last line of one.
_WELL_QUOTED = re.compile(r'"(?:[^"]++|"")*+"?|(?:[^"]++|"")*+"')


@dataclass(frozen=True)
class Dialect:
    """With `spaced`, spaces follow the separator. With `literal`, quotation marks are text."""

    separator: str
    spaced: bool = False
    literal: bool = False

    def split(self, line: str) -> list[str]:
        """A cell is quoted only if its closing mark stands before a separator or the end."""
        if self.literal:
            return line.split(self.separator, _MAX_CELLS_A_ROW)
        if '"' not in line:
            cells = line.split(self.separator, _MAX_CELLS_A_ROW)
            return [cell.lstrip(" ") for cell in cells] if self.spaced else cells
        matches = _cell_pattern(self.separator, self.spaced).finditer(line + self.separator)
        return [_cell_text(match) for match in islice(matches, _MAX_CELLS_A_ROW)]


@cache
def _cell_pattern(separator: str, spaced: bool) -> re.Pattern[str]:
    mark = re.escape(separator)
    indent = " *+" if spaced else ""
    quoted = rf'"(?P<quoted>(?:[^"]++|""|"(?! *+{mark}))*+)" *+'
    plain = rf"(?P<plain>[^{mark}]*+)"
    return re.compile(rf"{indent}(?:{quoted}|{plain}){mark}")


def _cell_text(match: re.Match[str]) -> str:
    if match["quoted"] is None:
        return match["plain"]
    return match["quoted"].replace('""', '"')


def quotes_are_text(lines: list[str], width: int) -> bool:
    """Programs that quote tab-separated cells quote every cell that holds a quotation mark, and double it."""
    for line in lines:
        if '"' not in line or len(line) > LONGEST_LINE or line.count("\t") != width - 1:
            continue
        if any('"' in cell and not _WELL_QUOTED.fullmatch(cell) for cell in line.split("\t")):
            return True
    return False


@dataclass(frozen=True)
class RowReader:
    """Reads rows of `width` cells. The label's column, if known, helps to tell where a row ends."""

    dialect: Dialect
    width: int
    label_column: int | None = None

    def rows(self, lines: list[str], start: int) -> Iterator[Row]:
        index = start
        while index < len(lines):
            if not lines[index]:
                index += 1
                continue
            row, line_count = self._row_at(lines, index)
            yield row
            index += line_count

    def _row_at(self, lines: list[str], index: int) -> tuple[Row, int]:
        """The row that begins at a line, and how many lines it takes."""
        line = lines[index]
        if len(line) > LONGEST_LINE:
            return Row(index + 1, [], f"It has {len(line):,} characters; the limit is {LONGEST_LINE:,}."), 1
        cells = self.dialect.split(line)
        if line.count('"') % 2:
            if joined := self._over_lines(lines[index : index + MAX_LINES_A_ROW]):
                cells, line_count = joined
                return Row(index + 1, cells), line_count
            if len(cells) != self.width and line.count(self.dialect.separator) == self.width - 1:
                cells = line.split(self.dialect.separator)
        cells = self._with_decimal_comma(cells)
        problem = None
        if "".join(cells[self.width :]).strip(f" \t{self.dialect.separator}"):
            problem = (
                f"It has {len(cells)} cells, and the header {self.width}. Quote a sentence that holds the separator."
            )
        return Row(index + 1, cells[: self.width], problem), 1

    def _with_decimal_comma(self, cells: list[str]) -> list[str]:
        """Join a rating such as 3,5 that ends a row with no quotes around it."""
        if self.dialect.separator != "," or self.label_column != self.width - 1 or len(cells) != self.width + 1:
            return cells
        rating = ",".join(cells[-2:])
        if re.fullmatch(r"-?\d+,\d+", rating):
            return [*cells[:-2], rating]
        return cells

    def _over_lines(self, lines: list[str]) -> tuple[list[str], int] | None:
        """A row with line breaks in a quoted cell, unless each of its lines is a row in its own right."""
        reader = csv.reader(
            (line + "\n" for line in lines),
            delimiter=self.dialect.separator,
            skipinitialspace=self.dialect.spaced,
            strict=True,
        )
        try:
            cells = next(reader)
        except csv.Error:
            return None
        taken = [line for line in lines[: reader.line_num] if line.strip()]
        if len(cells) != self.width or all(map(self._is_whole_row, taken)):
            return None
        return cells, reader.line_num

    def _is_whole_row(self, line: str) -> bool:
        cells = self.dialect.split(line)
        if len(cells) != self.width:
            return False
        if self.label_column is not None:
            return could_be_label(cells[self.label_column])
        return self.width > 2 or all("[" in cell for cell in cells)
