"""Excel workbooks."""

import warnings
import zipfile
from collections.abc import Iterator
from itertools import islice
from typing import Any

from anchorlens.errors import AnchorlensError
from anchorlens.io.source import MAX_BYTES, MAX_ROWS, Source, too_large
from anchorlens.io.table import (
    HEADER_WITHIN,
    MAX_COLUMNS,
    Header,
    IsHeader,
    Row,
    TableStream,
    as_cell,
    check_size,
    guessed_header,
    known_header,
)

SHEET_ROWS = 1 << 20
MAX_EMPTY_ELEMENTS = 300_000
ELEMENTS_A_VALUE = 6  # at most, counting its cell, its formula and its share of a row


def is_workbook(source: Source) -> bool:
    return source.archive is not None and "xl/workbook.xml" in source.archive.namelist()


def read(source: Source, is_header: IsHeader) -> TableStream:
    """The one sheet whose header the caller knows, or else the fullest."""
    try:
        _check_size(source)
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")  # about styles and extensions, which are not read
            title, header, rows = _read_sheet(source, is_header)
    except AnchorlensError:
        raise
    except Exception as error:  # openpyxl passes on whatever its zip and XML readers raise
        raise AnchorlensError(f"It is a damaged workbook ({error}). Save it again.") from error
    return TableStream(header.names, lambda columns: rows, [f"the sheet “{title}” of a workbook", *header.notes])


def _check_size(source: Source) -> None:
    """Before parsing, since the reader builds every element, filled or not, at some hundred thousand a second."""
    assert source.archive
    members = source.archive.infolist()
    most = 4 * min(source.max_size or MAX_BYTES, MAX_BYTES)
    if sum(member.file_size for member in members) > most:
        raise too_large(most)
    empty = 0
    for member in members:
        elements, values, rows = _count_elements(source.archive, member)
        empty += max(0, elements - ELEMENTS_A_VALUE * values)
        if empty > MAX_EMPTY_ELEMENTS:
            raise AnchorlensError(
                "It has too many empty or formatted cells. Copy it to a new workbook, or save as CSV."
            )
        spare = MAX_EMPTY_ELEMENTS // ELEMENTS_A_VALUE
        check_size(min(rows, values) - HEADER_WITHIN, (values - spare) // rows if rows else 1)


def _count_elements(archive: zipfile.ZipFile, member: zipfile.ZipInfo) -> tuple[int, int, int]:
    """Its elements, values and rows, roughly, by tags' ends."""
    elements = values = rows = 0
    if member.filename.endswith((".xml", ".rels")) and "calcChain" not in member.filename:
        with archive.open(member) as file:
            while block := file.read(1 << 20):
                elements += block.count(b"<") - block.count(b"</")
                values += sum(map(block.count, (b"/v>", b"/t>", b"/x:v>", b"/x:t>")))
                rows += block.count(b"/row>") + block.count(b"/x:row>")
    return elements, values, rows


def _read_sheet(source: Source, is_header: IsHeader) -> tuple[str, Header, list[Row]]:
    import openpyxl

    with source.open_seekable() as raw:
        book = openpyxl.load_workbook(raw, read_only=True)
        heads = {sheet.title: list(islice(_rows(sheet, MAX_COLUMNS), HEADER_WITHIN)) for sheet in book.worksheets}
        known = {title: header for title, head in heads.items() if (header := known_header(head, is_header))}
        if len(known) > 1:
            raise AnchorlensError(
                f"Several sheets hold such a table ({', '.join(known)}). Keep one, or save it as CSV."
            )
        title = max(known or heads, key=lambda title: sum(len(row.cells) for row in heads[title]))
        if not heads[title]:
            raise AnchorlensError("It is empty.")
        header = known.get(title) or guessed_header(heads[title])
        width = len(header.names)
        rows = list(islice(_rows(book[title], width), MAX_ROWS + HEADER_WITHIN + 1))
        if any(cell.startswith("=") for row in rows for cell in row.cells):
            computed = openpyxl.load_workbook(raw, read_only=True, data_only=True)[title]
            values = {row.line: row for row in _rows(computed, width)}
            rows = [_with_values(row, values.get(row.line, row)) for row in rows]
    return title, header, [row for row in rows if not header.start or row.line > heads[title][header.start - 1].line]


def _rows(sheet: Any, width: int) -> Iterator[Row]:
    """The rows that hold anything, each as far as its last filled cell."""
    from openpyxl.utils.escape import unescape

    sheet.reset_dimensions()  # some programs write wrong ones
    empty = (None,) * width
    for line, values in enumerate(islice(sheet.iter_rows(max_col=width, values_only=True), SHEET_ROWS), 1):
        cells = [] if tuple(values) == empty else [unescape(as_cell(value)) for value in values]
        while cells and not cells[-1].strip():
            cells.pop()
        if cells:
            yield Row(line, cells)


def _with_values(typed: Row, computed: Row) -> Row:
    """A formula gives its value. Without one, it was a sentence that began with "="."""
    cells = list(typed.cells)
    for column, value in enumerate(computed.cells[: len(cells)]):
        failed = not value or value.startswith("#") or (value == "0" and " " in cells[column])
        if not failed:
            cells[column] = value
    return typed._replace(cells=cells)
