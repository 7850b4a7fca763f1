"""A file as a header and rows of text, whatever its format was."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from anchorlens.errors import AnchorlensError

MAX_BYTES = 50_000_000
MAX_ROWS = 200_000
MAX_COLUMNS = 100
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
    """`how` says, in phrases, how the file was understood."""

    header: list[str]
    rows: list[Row]
    how: list[str]

    @classmethod
    def of(cls, header: Sequence[str], rows: Iterable[Row], how: list[str]) -> "Grid":
        """Without empty rows and unused columns, and with each row as wide as the header."""
        if len(header) > MAX_COLUMNS:
            raise AnchorlensError(f"It has more than {MAX_COLUMNS} columns, which is the limit.")
        kept = [row._replace(cells=[*row.cells, *[""] * (len(header) - len(row.cells))]) for row in limited(rows)]
        used = [i for i, name in enumerate(header) if name.strip() or any(row.cells[i].strip() for row in kept)]
        names = [header[i].strip() or f"column {i + 1}" for i in used]
        return cls(names, [row._replace(cells=[row.cells[i] for i in used]) for row in kept], how)


def limited(rows: Iterable[Row]) -> Iterator[Row]:
    """The rows that hold anything, up to the limit."""
    for count, row in enumerate((row for row in rows if row.problem or "".join(row.cells).strip()), 1):
        if count > MAX_ROWS:
            raise too_many_rows()
        yield row


def too_many_rows(most: int = MAX_ROWS) -> AnchorlensError:
    return AnchorlensError(f"It has more than {most:,} rows, which is the limit. Split it.")


def as_cell(value: object) -> str:
    """A workbook's, JSON's or a data frame's value as a CSV would hold it."""
    if value is None or str(value) in ("nan", "<NA>") and not isinstance(value, str):  # noqa: RUF021
        return ""
    return str(int(value)) if isinstance(value, float) and value.is_integer() else str(value)


def title_note(skipped: int) -> list[str]:
    return [f"{skipped} title row{'s' * (skipped > 1)} skipped"] if skipped else []


def no_header(first: str) -> AnchorlensError:
    return AnchorlensError(
        f"It has no columns named sentence1 and sentence2; it begins “{first[:80]}”. Add a header row with those names."
    )
