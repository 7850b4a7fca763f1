"""Another system's verdicts or scores for a set of pairs, and lining them up with those pairs."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from anchorlens.datasets.pairfiles.grid import MAX_ROWS, FileLimits, printable
from anchorlens.datasets.pairfiles.labels import LabelScheme, could_be_label, is_verdict_word
from anchorlens.datasets.pairfiles.rows import PairFile
from anchorlens.datasets.pairfiles.source import Source
from anchorlens.datasets.pairs import PairSet
from anchorlens.errors import AnchorlensError
from anchorlens.utils.spreadsheet import as_number

_NUMBERED_LINE = re.compile(r'\s*"?(\d{1,9})"?\s*[\t,;](.*)')
_MAX_CELL = 60  # no verdict or number is longer


@dataclass(frozen=True, eq=False)
class Predictions:
    """A value for each pair, or NaN. A verdict is 1 for same and 0 for different. A higher score means more alike."""

    name: str
    values: np.ndarray
    are_verdicts: bool


def from_column(pairs: PairSet, name: str) -> Predictions:
    """One of the other columns of the pairs' own file."""
    lines = [pair.line for pair in pairs.pairs]
    return _parse(f"The column “{name}”", name, pairs.columns[name], lines)


def prediction_columns(pairs: PairSet) -> list[str]:
    """The columns that hold verdicts or numbers, judging by their first cells. Row numbers are no predictions."""
    names = []
    for name, cells in pairs.columns.items():
        first_cells = [cell for cell in cells[:200] if cell.strip()]
        readable = sum(map(_could_be_prediction, first_cells))
        if readable > len(first_cells) / 2 and not counts_rows(first_cells):
            names.append(name)
    return names


def counts_rows(cells: Sequence[str]) -> bool:
    """Whether the cells are whole numbers that only ever rise, as ids do."""
    if len(cells) < 3 or not all(cell.isdecimal() and len(cell) < _MAX_CELL for cell in cells):
        return False
    numbers = [int(cell) for cell in cells]
    return numbers == sorted(set(numbers))


def lines_of(name: str, data: bytes, limits: FileLimits) -> list[str]:
    """A file's lines. An empty one counts, since it stands for a pair without a prediction."""
    try:
        text = Source.of(data, limits).text
    except AnchorlensError as error:
        cause = str(error).partition(" Give ")[0]
        raise AnchorlensError(f"{name}: {cause} Give a text file with one line a pair.") from None
    if text.count("\n") > 2 * MAX_ROWS:
        raise AnchorlensError(f"{name} has more than {MAX_ROWS:,} lines, which is the limit.")
    return printable(text).removesuffix("\n").split("\n")


def from_lines(name: str, lines: Sequence[str], pairs: PairSet, file: PairFile | None = None) -> Predictions:
    """One line for each pair, in order, or for each pair of one split. A header and row numbers are skipped.

    Where the pairs come from a `file`, its rows that could not be read have a line too.
    """
    has_header = bool(lines) and _is_header(lines[0])
    cells = _without_row_numbers(name, lines[1:] if has_header else lines)
    if has_header:
        return _from_cells(f"{name}, below its header “{lines[0][:40]}”,", name, cells, 2, pairs, file)
    return _from_cells(name, name, cells, 1, pairs, file)


def from_values(cells: Sequence[str], pairs: PairSet, file: PairFile | None = None) -> Predictions:
    """As `from_lines`, for a list that has no header and nothing to spare at its end."""
    filled = [cell or "none" for cell in cells]
    return _from_cells("The list", "predictions", filled, 1, pairs, file)


def _from_cells(
    source: str, name: str, cells: Sequence[str], first_line: int, pairs: PairSet, file: PairFile | None
) -> Predictions:
    indices = _line_up(source, cells, pairs, file)
    cell_of_pair = [cells[index] if index >= 0 else "" for index in indices]
    return _parse(source, name, cell_of_pair, [first_line + index for index in indices])


def _could_be_prediction(cell: str) -> bool:
    return len(cell) <= _MAX_CELL and could_be_label(cell)


def _is_header(line: str) -> bool:
    """Such as `prediction`, or pandas' `,0`."""
    if line.startswith((",", ";", "\t")):
        return True
    return not any(_could_be_prediction(cell.strip(' "')) for cell in re.split(r"[\t,;]", line))


def _without_row_numbers(name: str, lines: Sequence[str]) -> list[str]:
    """Lines such as `0,1` and `1,0` would otherwise pass for scores with a decimal comma."""
    matches = [match for line in lines if (match := _NUMBERED_LINE.fullmatch(line))]
    numbers = [int(match[1]) for match in matches]
    filled = sum(bool(line.strip()) for line in lines)
    if len(set(numbers)) == filled > 1 and len(numbers) == filled:
        if numbers != sorted(numbers):
            raise AnchorlensError(
                f"The lines of {name} seem to begin with ids, which are out of order. Give only the predictions, "
                "in the pairs' order, and write any scores with a decimal point."
            )
        lines = [match[2] for match in matches]
    return [line.strip().strip("\"'") for line in lines]


def _line_up(source: str, cells: Sequence[str], pairs: PairSet, file: PairFile | None) -> list[int]:
    """For each pair, the index of its cell, or -1. Empty lines at the end may count or not."""
    count = max((index + 1 for index, cell in enumerate(cells) if cell), default=0)
    rows = len(file.grid.rows) if file else len(pairs.pairs)
    if count <= rows <= len(cells):
        return file.places if file else list(range(rows))

    sizes = {split: len(pairs.rows_in(split)) for split in pairs.splits[:10]}
    fitting = [split for split, size in sizes.items() if count <= size <= len(cells)]
    every_row_was_read = rows == len(pairs.pairs)
    if len(fitting) == 1 and every_row_was_read:
        indices = np.full(rows, -1)
        indices[pairs.rows_in(fitting[0])] = np.arange(sizes[fitting[0]])
        return indices.tolist()

    cause = f"{source} has {count:,} predictions, but there are {rows:,} pairs"
    if not every_row_was_read:
        cause += f", counting the {rows - len(pairs.pairs):,} that cannot be read"
    elif len(fitting) > 1:
        cause += ", and several splits have that many"
    elif len(sizes) > 1:
        cause += " (" + ", ".join(f"{size:,} in {split}" for split, size in sizes.items()) + ")"
    raise AnchorlensError(f"{cause}. Give one for each pair, in order, and leave it empty where there is none.")


def _parse(source: str, name: str, cells: Sequence[str], lines: Sequence[int]) -> Predictions:
    for line, cell in zip(lines, cells, strict=True):
        if not _could_be_prediction(cell):
            raise AnchorlensError(
                f"{source} has “{printable(cell[:40])}” on line {line:,}. A prediction is same or different "
                "(or T/F, yes/no, 1/0), a number, or empty."
            )
    numbers = {as_number(cell) for cell in cells} - {None}
    are_verdicts = numbers <= {0, 1} or numbers <= {-1, 1}
    if not are_verdicts:
        for line, cell in zip(lines, cells, strict=True):
            if is_verdict_word(cell):
                raise AnchorlensError(f"{source} mixes scores with verdicts, such as “{cell}” on line {line:,}.")
    scheme = LabelScheme(ratings=not are_verdicts)
    values = np.array([scheme.read(cell) for cell in cells], dtype=float)
    if np.isnan(values).all():
        raise AnchorlensError(f"{source} holds no prediction.")
    return Predictions(name, values, are_verdicts)
