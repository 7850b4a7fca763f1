"""A table as named columns of text, whatever its format was, and finding its header."""

import re
from collections import Counter
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass
from statistics import mean
from typing import NamedTuple

from anchorlens.errors import AnchorlensError
from anchorlens.io.source import MAX_ROWS
from anchorlens.io.spreadsheet import as_number

MAX_COLUMNS = 100
# A small file can stand for a huge table, so what it grows to has limits too.
MAX_CELLS = 4_000_000
MAX_TEXT = 200_000_000  # characters in all cells
HEADER_WITHIN = 20  # rows; those above it are a title
SAMPLED_ROWS = 2_000  # from which a table's habits are judged
SAMPLED_CHARACTERS = 2_000_000
MIN_PROSE_WORDS = 4
_WORD = re.compile(r"[\u0e00-\u0eff\u3040-\u9fff]{1,2}|[^\s\d\W]\S*")  # two characters, in a script without spaces

IsHeader = Callable[[Sequence[str]], bool]  # whether these cells name the columns that the caller is looking for


class Row(NamedTuple):
    """`line` is where the row begins in the file, from 1. `problem` says why its cells cannot be trusted."""

    line: int
    cells: Sequence[str]
    problem: str | None = None


@dataclass(frozen=True)
class Table:
    """`how` says, in phrases, how the file was understood. `sources` names the columns that others were made from."""

    header: list[str]
    rows: list[Row]
    how: list[str]
    sources: tuple[str, ...] = ()

    def cells(self, column: int) -> list[str]:
        """One column, without the rows that cannot be trusted."""
        return [row.cells[column] for row in self.rows if not row.problem]

    def sample(self, size: int = SAMPLED_ROWS) -> list[Row]:
        """Up to `size` rows that can be trusted, spread over the file."""
        rows = [row for row in self.rows if not row.problem]
        return rows[:: len(rows) // size + 1]


@dataclass(frozen=True)
class TableStream:
    """A table of any length. `read` starts at the first row, and may leave empty the columns that it is not asked for.

    A column with no name has "" in `header`, which grows if a later record of JSON brings a new field.
    """

    header: list[str]
    read: Callable[[Collection[int] | None], Iterable[Row]]
    how: list[str]

    @property
    def has_header(self) -> bool:
        return any(self.header)

    @property
    def names(self) -> list[str]:
        return [name.strip() or f"column {number}" for number, name in enumerate(self.header, 1)]

    def rows(self, columns: Collection[int] | None = None) -> Iterator[Row]:
        """Those that hold anything, each as wide as the header."""
        for row in self.read(columns):
            if row.problem or any(map(str.strip, row.cells)):
                yield _padded(row, len(self.header))

    def head(self) -> Table:
        rows = []
        size = 0
        for row in self.rows():
            rows.append(row)
            size += sum(map(len, row.cells)) + len(row.cells)
            if len(rows) == SAMPLED_ROWS or size > SAMPLED_CHARACTERS:
                break
        return Table(self.names, [_padded(row, len(self.header)) for row in rows], self.how)

    def whole(self, max_rows: int = MAX_ROWS) -> Table:
        """In memory, without the columns that have no name and no cells."""
        rows = []
        size = 0
        for row in self.rows():
            rows.append(row)
            size += sum(map(len, row.cells))
            check_size(len(rows), len(self.header), max_rows)
            if size > MAX_TEXT:
                raise AnchorlensError(f"Its cells hold more than {MAX_TEXT:,} characters, the limit. Split it.")
        rows = [_padded(row, len(self.header)) for row in rows]
        used = [n for n, name in enumerate(self.header) if name.strip() or any(row.cells[n].strip() for row in rows)]
        if len(used) < len(self.header):
            rows = [row._replace(cells=[row.cells[column] for column in used]) for row in rows]
        return Table([self.names[column] for column in used], rows, self.how)


def check_size(rows: int, columns: int, max_rows: int = MAX_ROWS) -> None:
    if rows > max_rows:
        raise AnchorlensError(f"It has more than {max_rows:,} rows, which is the limit. Split it.")
    if columns > MAX_COLUMNS:
        raise AnchorlensError(f"It has more than {MAX_COLUMNS} columns, which is the limit.")
    if rows * columns > MAX_CELLS:
        raise AnchorlensError(f"It has more than {MAX_CELLS:,} cells, which is the limit. Split it, or remove columns.")


def _padded(row: Row, width: int) -> Row:
    if len(row.cells) >= width:
        return row
    return row._replace(cells=[*row.cells, *[""] * (width - len(row.cells))])


def as_cell(value: object) -> str:
    """A workbook's, JSON's or a data frame's value as a CSV would hold it. A list of texts has one on each line."""
    if isinstance(value, str):
        return value
    if isinstance(value, float) and value.is_integer():
        return str(int(value))
    if isinstance(value, list) and all(isinstance(part, str) for part in value):
        return "\n".join(value)
    text = str(value)
    return "" if text in ("None", "nan", "<NA>") else text


class Header(NamedTuple):
    """`names` are empty if the table has no header. `start` is the index of its first row among those searched."""

    names: list[str]
    start: int
    titles: int

    @property
    def notes(self) -> list[str]:
        notes = [] if any(self.names) else ["no header"]
        if self.titles:
            notes.append("1 title row skipped" if self.titles == 1 else f"{self.titles} title rows skipped")
        return notes


def known_header(rows: Sequence[Row], is_header: IsHeader) -> Header | None:
    """The first row with names that the caller knows, unless a fuller one follows, or no row below has columns."""
    for index, row in enumerate(rows[:HEADER_WITHIN]):
        if len(row.cells) > 10 * MAX_COLUMNS or not is_header(row.cells):
            continue
        below = [len(other.cells) for other in rows[index + 1 :]]
        is_title = any(is_header(other.cells) and _filled(other) > _filled(row) for other in rows[index:HEADER_WITHIN])
        if not is_title and (not below or max(below) > 1 or len(row.cells) == 1):
            return Header(list(row.cells), index + 1, index)
    return None


def guessed_header(rows: Sequence[Row]) -> Header:
    """For a table whose columns are not known. Title rows are narrower than the rest."""
    width, _ = usual_width([_filled(row) for row in rows])
    titles = next(index for index, row in enumerate(rows) if _filled(row) >= min(width, 2) and len(row.cells) >= width)
    if titles + 1 < len(rows) and all(map(could_be_name, rows[titles].cells)):
        return Header(list(rows[titles].cells), titles + 1, titles)
    return Header([""] * max(len(row.cells) for row in rows[titles:]), titles, titles)


def _filled(row: Row) -> int:
    return sum(bool(cell.strip()) for cell in row.cells)


def usual_width(widths: Iterable[int]) -> tuple[int, int]:
    """The commonest width, and how many rows have it. A tie goes to the wider."""
    counts = Counter(widths)
    width = max(counts, key=lambda width: (counts[width], width))
    return width, counts[width]


def could_be_name(cell: str) -> bool:
    is_sentence = _count_words(cell) >= MIN_PROSE_WORDS or cell.rstrip().endswith((".", "!", "。")) or "[" in cell
    return len(cell) <= 60 and not is_sentence and "</" not in cell and as_number(cell) is None


def is_prose(cells: Iterable[str]) -> bool:
    lengths = [_count_words(cell) for cell in cells if cell.strip()]
    return bool(lengths) and mean(lengths) >= MIN_PROSE_WORDS


def _count_words(cell: str) -> int:
    """An address or an id is one word, however many parts it has."""
    return len(_WORD.findall(cell[:200]))
