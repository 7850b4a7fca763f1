"""CSV and TSV: finding the separator and the header, and splitting rows so that a stray quote takes no other row."""

import csv
import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cache
from itertools import chain, islice, tee

from anchorlens.errors import AnchorlensError
from anchorlens.io.source import MAX_RECORD_CHARACTERS, MAX_RECORD_VALUES, MAX_ROWS, Source
from anchorlens.io.spreadsheet import unguarded
from anchorlens.io.table import (
    MAX_COLUMNS,
    Header,
    IsHeader,
    Row,
    TableStream,
    check_size,
    could_be_name,
    guessed_header,
    is_prose,
    known_header,
    usual_width,
)

SEPARATORS = {"\t": "tabs", ",": "commas", ";": "semicolons", "|": "bars"}
NO_SEPARATOR = "\0"
CODE_FENCE = "```"  # stands around data that was pasted from a chat or a README
SAMPLED_ROWS = 50
MAX_CELLS_A_ROW = 10 * MAX_COLUMNS
LINES_A_ROW = 10  # at most on average, counting empty lines
_WELL_QUOTED = re.compile(r'"(?:[^"]++|"")*+"?|(?:[^"]++|"")*+"?')  # a quoted cell, or one line of it
_AFTER_COMMA_IN_PROSE = re.compile(r"[\"'”’]? |\d{3} ")


@dataclass(frozen=True)
class Dialect:
    """With `spaced`, spaces follow the separator. With `literal`, quotation marks are text."""

    separator: str
    spaced: bool = False
    literal: bool = False

    def split(self, line: str) -> list[str]:
        """A cell is quoted only if its closing mark stands before a separator or the end."""
        if self.literal or '"' not in line:
            cells = line.split(self.separator, MAX_CELLS_A_ROW)
            return [cell.lstrip(" ") for cell in cells] if self.spaced else cells
        matches = islice(_cell_pattern(self.separator, self.spaced).finditer(line + self.separator), MAX_CELLS_A_ROW)
        return [match["plain"] if match["quoted"] is None else match["quoted"].replace('""', '"') for match in matches]

    def rows(self, lines: Iterable[str], width: int | None = None) -> Iterator[Row]:
        """Knowing the `width` helps to tell a stray quotation mark from one that opens a cell of several lines."""
        (remaining,) = tee(enumerate(lines, 1), 1)
        while entry := next(remaining, None):
            number, line = entry
            if not line or line.startswith(CODE_FENCE):
                continue
            cells = self.split(line)
            if not self.literal and line.count('"') % 2:
                remaining, ahead = tee(remaining)
                if joined := self._over_lines(line, ahead, width):
                    cells, more_lines = joined
                    for _ in range(more_lines):
                        next(remaining)
                elif len(cells) != width and line.count(self.separator) + 1 == width:
                    cells = line.split(self.separator)
                del ahead  # or it would keep every later line in memory
            yield Row(number, cells)

    def _over_lines(
        self, first: str, ahead: Iterator[tuple[int, str]], width: int | None
    ) -> tuple[list[str], int] | None:
        """A row with line breaks in a quoted cell, unless each of its lines is a row in its own right."""
        taken: list[str] = []

        def within_limits() -> Iterator[str]:
            values = 0
            reopenings = 0
            for line in chain([first], (line for _, line in ahead)):
                values += line.count(self.separator) + 1
                reopenings += '"' in line.replace('""', "")
                if values > MAX_RECORD_VALUES or reopenings > 2 * (width or MAX_COLUMNS):
                    return
                taken.append(line)
                yield line + "\n"

        csv.field_size_limit(max(csv.field_size_limit(), MAX_RECORD_CHARACTERS))
        try:
            cells = next(
                csv.reader(within_limits(), delimiter=self.separator, skipinitialspace=self.spaced, strict=True)
            )
        except csv.Error:
            return None
        are_rows = len(taken) + len(cells) > 4 and all(self._is_row(line, len(cells)) for line in taken if line)
        if are_rows or len(cells) != (width or len(cells)):
            return None
        return cells, len(taken) - 1

    def _is_row(self, line: str, width: int) -> bool:
        """In prose, a space follows a comma."""
        cells = self.split(line)
        if len(cells) != width or width == 1 or not all(cell.strip('" ') for cell in (cells[0], cells[1])):
            return False
        return not any(cell.startswith(" ") for cell in cells)


@cache
def _cell_pattern(separator: str, spaced: bool) -> re.Pattern[str]:
    mark = re.escape(separator)
    indent = " *+" if spaced else ""
    quoted = rf'"(?P<quoted>(?:[^"]++|""|"(?! *+{mark}))*+)" *+'
    plain = rf"(?P<plain>[^{mark}]*+)"
    return re.compile(rf"{indent}(?:{quoted}|{plain}){mark}")


@dataclass(frozen=True)
class Layout:
    """What a file's first rows show. With `is_sure`, they could not be lines of prose."""

    dialect: Dialect
    header: Header
    rows: list[Row]
    is_sure: bool


def find_layout(source: Source, is_header: IsHeader, separators: Iterable[str] = SEPARATORS) -> Layout:
    lines = source.head.split("\n", LINES_A_ROW * 1000)
    samples = {separator: _first_rows(Dialect(separator), lines) for separator in separators}
    if not all(samples.values()):
        raise AnchorlensError("It is empty.")
    is_named_as_table = re.search(r"\.[ct]sv\b", source.name.lower()) is not None

    for separator, rows in samples.items():
        header = known_header(rows, lambda cells: len(cells) > 1 and is_header(cells))
        if header:
            is_spaced = f"{separator} " in lines[rows[header.titles].line - 1]
            is_sure = not is_spaced or _regularity(rows[header.titles :]) > 0.5
            return Layout(Dialect(separator, is_spaced), header, rows, is_sure and all(map(_is_short, header.names)))

    rows = _first_rows(Dialect(NO_SEPARATOR), lines)
    if header := known_header(rows[:3], is_header):
        return Layout(Dialect(NO_SEPARATOR), header, rows, is_named_as_table)
    separator = max(samples, key=lambda separator: _regularity(samples[separator]) * _unspaced(samples[separator]))
    if not _regularity(samples[separator]):
        return Layout(Dialect(NO_SEPARATOR), Header([""], 0, 0), rows, is_sure=False)
    spaced = Dialect(separator, spaced=True)
    rows = _first_rows(spaced, lines)
    header = guessed_header(rows)
    body = samples[separator][header.titles :]
    filled = {column for row in body for column, cell in enumerate(row.cells) if cell.strip()}
    has_table_look = len(body) > 1 and (separator == "\t" or _unspaced(body) >= 0.75)
    is_sure = len(filled) > 1 and header.titles <= 5 and _regularity(body) >= 0.8
    is_spaced = not any(header.names) or f"{separator} " in lines[rows[header.titles].line - 1]
    return Layout(Dialect(separator, is_spaced), header, rows, is_sure and (has_table_look or is_named_as_table))


def _is_short(name: str) -> bool:
    return could_be_name(name) or (len(name) <= 60 and not name.rstrip().endswith("."))


def _first_rows(dialect: Dialect, lines: list[str]) -> list[Row]:
    rows = (row for row in dialect.rows(lines) if "".join(row.cells).strip(" \t,;|") and row.cells[0][:4] != "sep=")
    return list(islice(rows, SAMPLED_ROWS))


def _regularity(rows: Sequence[Row]) -> float:
    """The share of rows that are split into the same number of cells."""
    widths = [len(row.cells) for row in rows if len(row.cells) > 1]
    return usual_width(widths)[1] / len(rows) if widths else 0


def _unspaced(rows: Sequence[Row]) -> float:
    """From 1, where no row has a space after a separator, to a half, where all do, as in prose."""
    spaced = sum(any(map(_AFTER_COMMA_IN_PROSE.match, row.cells[1:])) for row in rows)
    return 1 - spaced / len(rows) / 2


def read(source: Source, is_header: IsHeader, separators: Iterable[str] = SEPARATORS) -> TableStream:
    return stream_of(source, find_layout(source, is_header, separators))


def with_header(source: Source, names: Sequence[str], separator: str, title: str) -> TableStream:
    """For a known layout that has no header row, and in which quotation marks are text."""
    stream = stream_of(source, Layout(Dialect(separator, literal=True), Header(list(names), 0, 0), [], is_sure=True))
    return replace(stream, how=[source.encoding_name, title])


def stream_of(source: Source, layout: Layout) -> TableStream:
    names = [name.strip() for name in layout.header.names]
    dialect = layout.dialect
    if dialect.separator == "\t" and _quotes_are_text(source, len(names)):
        dialect = replace(dialect, literal=True)
    if source.content:
        check_size(max(map(source.content.count, (b"\n", b"\r"))) // LINES_A_ROW, 1, MAX_ROWS)
    above = layout.rows[: layout.header.start]
    last_line_above = above[-1].line if above else 0
    ends_in_text = _ends_in_text(layout.rows[layout.header.start :], len(names))
    is_our_export = "before" in names and "after" in names

    def rows(columns: object) -> Iterator[Row]:
        for row in dialect.rows(source.records(), len(names)):
            is_header_again = len(names) > 1 and row.cells == layout.header.names
            if row.line <= last_line_above or is_header_again:
                continue
            if len(row.cells) > len(names):
                row = _narrowed(row, len(names), dialect, ends_in_text)
            yield row._replace(cells=list(map(unguarded, row.cells))) if is_our_export else row

    columns = f"separated by {SEPARATORS[dialect.separator]}" if dialect.separator in SEPARATORS else "one column"
    return TableStream(names, rows, [source.encoding_name, columns, *layout.header.notes])


def _quotes_are_text(source: Source, width: int) -> bool:
    """Programs that quote tab-separated cells quote every cell that holds a quotation mark, and double it."""
    for line in islice(source.records(), MAX_ROWS) if source.content else source.head_lines:
        cells = line.split("\t") if '"' in line else []
        if len(cells) == width and any('"' in cell and not _WELL_QUOTED.fullmatch(cell) for cell in cells):
            return True
    return False


def _ends_in_text(rows: Sequence[Row], width: int) -> bool:
    """Whether the last column is the only one of sentences, so that a separator in it may go unquoted."""
    full = [row.cells for row in rows if len(row.cells) >= width]
    if any(is_prose(cells[column] for cells in full) for column in range(width - 1)):
        return False
    return any(" " in " ".join(cells[width - 1 :]).strip() for cells in full)


def _narrowed(row: Row, width: int, dialect: Dialect, ends_in_text: bool) -> Row:
    """A row with too many cells. Its last may be a text, or a number such as 3,5, that was saved without quotes."""
    cells = row.cells[:width]
    if not "".join(row.cells[width:]).strip():
        return Row(row.line, cells)
    last = (dialect.separator + " " * dialect.spaced).join(row.cells[width - 1 :])
    if ends_in_text or re.fullmatch(r"-?\d+,\d+", last):
        return Row(row.line, [*cells[:-1], last])
    problem = f"It has {len(row.cells)} cells, and the header {width}. Quote a sentence that holds the separator."
    return Row(row.line, cells, problem)
