"""A file as a header and rows of text, whatever its format was."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from anchorlens.errors import AnchorlensError

MAX_BYTES = 50_000_000
MAX_ROWS = 200_000
MAX_COLUMNS = 100
# A small file can stand for a huge table, so what it grows to has limits too.
MAX_CELLS = 4_000_000
MAX_TEXT = 200_000_000  # characters in all cells
HEADER_WITHIN = 20  # rows; those above it are a title


class FileLimits(NamedTuple):
    size: int = MAX_BYTES
    rows: int = MAX_ROWS


class Row(NamedTuple):
    """`line` is where the row begins in the file, from 1. `problem` says why its cells cannot be trusted."""

    line: int
    cells: Sequence[str]
    problem: str | None = None


@dataclass(frozen=True)
class Grid:
    """`how` says, in phrases, how the file was understood. `sources` names the columns that others were made from."""

    header: list[str]
    rows: list[Row]
    how: list[str]
    sources: tuple[str, ...] = ()

    @classmethod
    def of(cls, header: Sequence[str], rows: Iterable[Row], how: list[str]) -> "Grid":
        """Without empty rows and empty columns, and with each row as wide as the header."""
        if len(header) > MAX_COLUMNS:
            raise too_many_columns()
        padded = [_padded(row, len(header)) for row in limited(rows, len(header))]
        used = _used_columns(header, padded)
        names = [header[column].strip() or f"column {column + 1}" for column in used]
        if len(used) == len(header):
            return cls(names, padded, how)
        return cls(names, [_narrowed(row, used) for row in padded], how)

    def cells(self, column: int) -> list[str]:
        """One column, without the rows that cannot be trusted."""
        return [row.cells[column] for row in self.rows if not row.problem]

    def sample(self, size: int) -> list[Row]:
        """Up to `size` rows that can be trusted, spread over the file."""
        rows = [row for row in self.rows if not row.problem]
        return rows[:: len(rows) // size + 1]


def _padded(row: Row, width: int) -> Row:
    if len(row.cells) == width:
        return row
    return row._replace(cells=list(row.cells) + [""] * (width - len(row.cells)))


def _narrowed(row: Row, columns: list[int]) -> Row:
    return row._replace(cells=[row.cells[column] for column in columns])


def _used_columns(header: Sequence[str], rows: list[Row]) -> list[int]:
    used = []
    for column, name in enumerate(header):
        if name.strip() or any(row.cells[column].strip() for row in rows):
            used.append(column)
    return used


def limited(rows: Iterable[Row], width: int) -> Iterator[Row]:
    """The rows that hold anything, up to the limits."""
    count = 0
    characters = 0
    for row in rows:
        text = "".join(row.cells)
        if not row.problem and not text.strip():
            continue
        count += 1
        if count > MAX_ROWS:
            raise too_many_rows()
        if count * width > MAX_CELLS:
            raise too_many_cells()
        characters += len(text)
        if characters > MAX_TEXT:
            raise too_much_text()
        yield row


def as_cell(value: object) -> str:
    """A workbook's, JSON's or a data frame's value as a CSV would hold it."""
    if isinstance(value, str):
        return value
    if isinstance(value, float) and value.is_integer():
        return str(int(value))
    text = str(value)
    return "" if text in ("None", "nan", "<NA>") else text


def printable(text: str) -> str:
    """With the stray bytes that decoding kept shown as question marks."""
    return text.encode("utf-8", "replace").decode()


def title_note(skipped: int) -> list[str]:
    if skipped == 0:
        return []
    if skipped == 1:
        return ["1 title row skipped"]
    return [f"{skipped} title rows skipped"]


def too_many_rows(most: int = MAX_ROWS) -> AnchorlensError:
    return AnchorlensError(f"It has more than {most:,} rows, which is the limit. Split it.")


def too_many_cells() -> AnchorlensError:
    return AnchorlensError(f"It has more than {MAX_CELLS:,} cells, which is the limit. Split it, or remove columns.")


def too_much_text() -> AnchorlensError:
    return AnchorlensError(f"Its cells hold more than {MAX_TEXT:,} characters, which is the limit. Split it.")


def too_many_columns() -> AnchorlensError:
    return AnchorlensError(f"It has more than {MAX_COLUMNS} columns, which is the limit.")
