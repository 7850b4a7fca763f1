"""Another system's verdicts or scores for a set of pairs, and lining them up with those pairs."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from anchorlens.datasets.columns import plain, quoted_names
from anchorlens.datasets.labels import LabelScheme, could_be_label, is_verdict_word
from anchorlens.datasets.pair_files import WIDEST, PairFile
from anchorlens.datasets.pairs import PairSet
from anchorlens.errors import AnchorlensError
from anchorlens.io.formats import read_table
from anchorlens.io.source import FileLimits, Source, printable
from anchorlens.io.spreadsheet import as_number
from anchorlens.io.table import Row, Table

# Best first. Columns of one rank are as likely as each other.
_NAMES = (
    "prediction predictions pred preds predicted predictedlabel predlabel ypred",
    "answer output response verdict label tag score similarity cosine probability prob",
)
_NOT_PREDICTIONS = re.compile(r"gold.*|true.*|.*truth|ytrue|human.*|id|idx|index|row|line|pairid|unnamed0")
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


def cells_of(source: Source, limits: FileLimits = WIDEST) -> list[Row]:
    """Each pair's line with its one cell. An empty line among them stands for a pair without a prediction."""
    with source.naming():
        stream = read_table(source.single(limits.size), _names_predictions)
        table = stream.whole(limits.rows)
        if stream.has_header and all(map(_could_be_prediction, table.header)) and stream.header[0]:
            table = replace(table, rows=[Row(table.rows[0].line - 1, table.header), *table.rows])
        elif len(table.header) == 1 and table.rows and not stream.has_header:
            table = _below_a_header(table)
        if broken := next((row for row in table.rows if row.problem), None):
            raise AnchorlensError(f"Line {broken.line:,}: {broken.problem}")
        cells = _prediction_cells(table, stream.has_header)
    by_line = {row.line: cell.strip().strip("\"'") or "none" for row, cell in zip(table.rows, cells, strict=True)}
    if "a JSON list" in table.how or len(by_line) < len(cells):
        return [Row(row.line, [cell or "none"]) for row, cell in zip(table.rows, cells, strict=True)]
    first = min(by_line, default=1) if stream.has_header or _has_title(table) else 1
    return [Row(line, [by_line.get(line, "")]) for line in range(first, max(by_line, default=0) + 1)]


def _has_title(table: Table) -> bool:
    return any("skipped" in phrase for phrase in table.how)


def _below_a_header(table: Table) -> Table:
    if _could_be_prediction(table.rows[0].cells[0]):
        return table
    return replace(table, rows=table.rows[1:], how=[*table.how, "a header skipped"])


def _names_predictions(names: Sequence[str]) -> bool:
    return any(plain(name) in " ".join(_NAMES).split() for name in names)


def _prediction_cells(table: Table, has_header: bool) -> list[str]:
    columns = {column: [cell.strip() for cell in table.cells(column)] for column in range(len(table.header))}
    if len(columns) == 1 and counts_rows(columns[0]) and int(columns[0][-1]) <= len(columns[0]):
        raise AnchorlensError("It holds only row numbers.")
    if len(columns) == 1:
        return columns[0]
    ids = columns[0]
    has_ids = all(map(str.isdecimal, ids)) and len(set(ids)) == len(ids) > 2
    if has_ids and (not has_header or _NOT_PREDICTIONS.fullmatch(plain(table.header[0]))) and not counts_rows(ids):
        raise AnchorlensError(
            "Its lines seem to begin with ids, which are out of order. Give only the predictions, in the pairs' order, "
            "and write any scores with a decimal point."
        )
    joined = [",".join(row.cells).rstrip(",") for row in table.rows]
    if not has_header and not has_ids and "separated by commas" in table.how and all(map(_could_be_prediction, joined)):
        if {cell for cells in columns.values() for cell in cells} <= {"0", "1"}:
            raise AnchorlensError(
                "Its lines, such as 1,0, may be two columns or have decimal commas. Add a header: gold,prediction."
            )
        return joined

    names = {column: plain(name) for column, name in enumerate(table.header)}
    candidates = []
    for column, cells in columns.items():
        is_readable = sum(map(_could_be_prediction, cells)) > len(cells) / 2
        if is_readable and not (column == 0 and counts_rows(cells)) and not _NOT_PREDICTIONS.fullmatch(names[column]):
            candidates.append(column)
    for rank in _NAMES:
        candidates = [column for column in candidates if names[column] in rank.split()] or candidates
    if len(candidates) != 1:
        raise AnchorlensError(f"Its columns are {quoted_names(table.header)}. Name the one to use “prediction”.")
    return columns[candidates[0]]


def from_values(values: Sequence[str], pairs: PairSet, file: PairFile | None = None) -> Predictions:
    return from_cells("The list", [Row(line, [value or "none"]) for line, value in enumerate(values, 1)], pairs, file)


def from_cells(name: str, rows: Sequence[Row], pairs: PairSet, file: PairFile | None, spare: int = 0) -> Predictions:
    """One for each pair, in order, or for each pair of one split. So many `spare` empty ones may follow.

    Where the pairs come from a `file`, its rows that could not be read have one too.
    """
    filled = [row for row in rows if row.cells[0]]
    if len(filled) == (len(file.table.rows) if file else len(pairs.pairs)):
        rows = filled  # its empty lines only space it out
    indices = _line_up(name, len(rows), spare, pairs, file)
    chosen = [rows[index] if 0 <= index < len(rows) else Row(0, [""]) for index in indices]
    return _parse(name, name, [row.cells[0] for row in chosen], [row.line for row in chosen])


def _could_be_prediction(cell: str) -> bool:
    return len(cell) <= _MAX_CELL and could_be_label(cell)


def _line_up(source: str, count: int, spare: int, pairs: PairSet, file: PairFile | None) -> list[int]:
    """For each pair, the index of its cell, or -1."""
    rows = len(file.table.rows) if file else len(pairs.pairs)
    if count <= rows <= count + spare:
        return file.places if file else list(range(rows))

    sizes = {split: len(pairs.rows_in(split)) for split in pairs.splits[:10]}
    fitting = [split for split, size in sizes.items() if count <= size <= count + spare]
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
    raise AnchorlensError(f"{cause}. Give one for each pair, in order, and write none where there is none.")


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
