"""Excel workbooks."""

import io
import warnings
import zipfile
from collections.abc import Iterator
from itertools import islice
from typing import Any

from anchorlens.datasets.pairfiles.columns import find_roles
from anchorlens.datasets.pairfiles.grid import (
    HEADER_WITHIN,
    MAX_COLUMNS,
    Grid,
    Row,
    as_cell,
    limited,
    no_header,
    title_note,
)
from anchorlens.errors import AnchorlensError

SHEET_ROWS = 1 << 20


def read_workbook(data: bytes, most_unpacked: int) -> Grid:
    try:
        with zipfile.ZipFile(io.BytesIO(data)) as archive:
            if "[Content_Types].xml" not in archive.namelist():
                raise AnchorlensError("It is a zip, but not an xlsx workbook. Unpack it, or save it as xlsx or CSV.")
            if sum(member.file_size for member in archive.infolist()) > most_unpacked:
                raise AnchorlensError(f"It unpacks to over {most_unpacked // 10**6} MB, which is the limit.")
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")  # about styles and extensions, which are not read
            return _grid(data)
    except AnchorlensError:
        raise
    except Exception as error:  # openpyxl passes on whatever its zip and XML readers raise
        raise AnchorlensError(f"It is a damaged workbook ({error}). Save it again.") from error


def _grid(data: bytes) -> Grid:
    import openpyxl

    typed, computed = (openpyxl.load_workbook(io.BytesIO(data), read_only=True, data_only=d) for d in (False, True))
    found, first = {}, ""
    for sheet in typed.worksheets:
        head = list(islice(limited(_rows(sheet, MAX_COLUMNS)), HEADER_WITHIN))
        first = first or (" ".join(head[0].cells).strip() if head else "")
        if header := next((row for row in head if find_roles(row.cells)), None):
            found[sheet.title] = head.index(header), header
    if not found:
        raise no_header(first)
    if len(found) > 1:
        raise AnchorlensError(f"Several sheets hold pairs ({', '.join(found)}). Keep one, or save one as CSV.")
    ((title, (skipped, header)),) = found.items()
    width = max(i for i, name in enumerate(header.cells, 1) if name)
    rows = [row for row in limited(_rows(typed[title], width)) if row.line > header.line]
    if any(cell.startswith("=") for row in rows for cell in row.cells):
        # A formula gives its value. Without one, it was a sentence that began with "=".
        values = {row.line: row.cells for row in limited(_rows(computed[title], width))}
        rows = [row._replace(cells=list(map(_value, row.cells, values.get(row.line, row.cells)))) for row in rows]
    return Grid.of(header.cells[:width], rows, [f"the sheet “{title}” of a workbook", *title_note(skipped)])


def _value(typed: str, computed: str) -> str:
    return typed if computed[:1] in ("", "#") or (computed == "0" and " " in typed) else computed


def _rows(sheet: Any, width: int) -> Iterator[Row]:
    from openpyxl.utils.escape import unescape

    sheet.reset_dimensions()  # some programs write wrong ones
    for line, values in enumerate(islice(sheet.iter_rows(max_col=width, values_only=True), SHEET_ROWS), 1):
        if any(value is not None for value in values):
            yield Row(line, [unescape(as_cell(value)) for value in values])
