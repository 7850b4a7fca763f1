"""Excel workbooks."""

import io
import warnings
import zipfile
from collections.abc import Iterator
from itertools import islice
from typing import Any, NamedTuple

from anchorlens.datasets.pairfiles.columns import is_header
from anchorlens.datasets.pairfiles.formats.headerless import guess_header
from anchorlens.datasets.pairfiles.grid import (
    HEADER_WITHIN,
    MAX_COLUMNS,
    Grid,
    Row,
    as_cell,
    limited,
    title_note,
    too_many_columns,
    too_many_rows,
)
from anchorlens.datasets.pairfiles.source import Source
from anchorlens.errors import AnchorlensError

SHEET_ROWS = 1 << 20
MAX_EMPTY_ELEMENTS = 300_000
ELEMENTS_A_VALUE = 6  # at most, counting its cell, its formula and its share of a row


class Table(NamedTuple):
    sheet: str
    header: list[str]
    first_line: int
    notes: list[str]


class ElementCount(NamedTuple):
    empty: int
    values: int
    rows: int


def matches(source: Source) -> bool:
    return source.data.startswith(b"PK\x03\x04")


def read(source: Source) -> Grid:
    try:
        _check_archive(source)
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")  # about styles and extensions, which are not read
            return _grid(source.data)
    except AnchorlensError:
        raise
    except Exception as error:  # openpyxl passes on whatever its zip and XML readers raise
        raise AnchorlensError(f"It is a damaged workbook ({error}). Save it again.") from error


def _check_archive(source: Source) -> None:
    most_unpacked = 4 * source.limits.size
    with zipfile.ZipFile(io.BytesIO(source.data)) as archive:
        if "[Content_Types].xml" not in archive.namelist():
            raise AnchorlensError("It is a zip, but not an xlsx workbook. Unpack it, or save it as xlsx or CSV.")
        if sum(member.file_size for member in archive.infolist()) > most_unpacked:
            raise AnchorlensError(f"It unpacks to over {most_unpacked // 10**6} MB, which is the limit.")
        counts = [_count_elements(archive, member) for member in archive.infolist()]
    # The reader builds every element, filled or not, at some hundred thousand a second.
    if sum(count.empty for count in counts) > MAX_EMPTY_ELEMENTS:
        raise AnchorlensError(
            "It has too many empty or formatted cells. Copy the pairs to a new workbook, or save as CSV."
        )
    for count in counts:
        if min(count.rows, count.values) > source.limits.rows + HEADER_WITHIN:
            raise too_many_rows(source.limits.rows)
        if count.rows and count.values > MAX_EMPTY_ELEMENTS / ELEMENTS_A_VALUE + count.rows * MAX_COLUMNS:
            raise too_many_columns()


def _count_elements(archive: zipfile.ZipFile, member: zipfile.ZipInfo) -> ElementCount:
    """Roughly, by tags' ends, since parsing is the cost to be avoided."""
    elements = 0
    values = 0
    rows = 0
    if member.filename.endswith((".xml", ".rels")) and "calcChain" not in member.filename:
        with archive.open(member) as file:
            while block := file.read(1 << 20):
                elements += block.count(b"<") - block.count(b"</")
                values += sum(map(block.count, (b"/v>", b"/t>", b"/x:v>", b"/x:t>")))
                rows += block.count(b"/row>") + block.count(b"/x:row>")
    return ElementCount(max(0, elements - ELEMENTS_A_VALUE * values), values, rows)


def _open(data: bytes, computed: bool) -> Any:
    import openpyxl

    return openpyxl.load_workbook(io.BytesIO(data), read_only=True, data_only=computed)


def _grid(data: bytes) -> Grid:
    book = _open(data, computed=False)
    table = _find_table(book)
    width = len(table.header)
    rows = [row for row in limited(_rows(book[table.sheet], width), width) if row.line >= table.first_line]
    if any(map(_has_formula, rows)):
        computed = _open(data, computed=True)[table.sheet]
        values = {row.line: row for row in limited(_rows(computed, width), width)}
        rows = [_with_values(row, values.get(row.line, row)) for row in rows]
    return Grid.of(table.header, rows, [f"the sheet “{table.sheet}” of a workbook", *table.notes])


def _find_table(book: Any) -> Table:
    heads = {sheet.title: _first_rows(sheet) for sheet in book.worksheets}
    tables = []
    for title, head in heads.items():
        if table := _with_known_header(title, head):
            tables.append(table)
    if len(tables) > 1:
        titles = ", ".join(table.sheet for table in tables)
        raise AnchorlensError(f"Several sheets hold pairs ({titles}). Keep one, or save one as CSV.")
    if tables:
        return tables[0]
    filled = [title for title, head in heads.items() if head]
    if filled:
        title = max(filled, key=lambda title: sum(len(row.cells) for row in heads[title]))
        return Table(title, *guess_header(heads[title]))
    raise AnchorlensError("It is empty.")


def _with_known_header(title: str, head: list[Row]) -> Table | None:
    for skipped, row in enumerate(head):
        if is_header(row.cells):
            return Table(title, list(row.cells), row.line + 1, title_note(skipped))
    return None


def _first_rows(sheet: Any) -> list[Row]:
    return list(islice(limited(_rows(sheet, MAX_COLUMNS), MAX_COLUMNS), HEADER_WITHIN))


def _rows(sheet: Any, width: int) -> Iterator[Row]:
    """The rows that hold anything, each as far as its last filled cell."""
    from openpyxl.utils.escape import unescape

    sheet.reset_dimensions()  # some programs write wrong ones
    empty = (None,) * width
    for line, values in enumerate(islice(sheet.iter_rows(max_col=width, values_only=True), SHEET_ROWS), 1):
        if tuple(values) == empty:
            continue
        cells = [unescape(as_cell(value)) for value in values]
        while cells and not cells[-1]:
            cells.pop()
        yield Row(line, cells)


def _has_formula(row: Row) -> bool:
    return any(cell.startswith("=") for cell in row.cells)


def _with_values(typed: Row, computed: Row) -> Row:
    """A formula gives its value. Without one, it was a sentence that began with "="."""
    cells = list(typed.cells)
    for column, value in enumerate(computed.cells[: len(cells)]):
        failed = not value or value.startswith("#") or (value == "0" and " " in cells[column])
        if not failed:
            cells[column] = value
    return typed._replace(cells=cells)
