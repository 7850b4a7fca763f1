"""Reading a file or a data frame of pairs."""

from collections.abc import Mapping
from pathlib import Path
from typing import TYPE_CHECKING

from anchorlens.datasets.pairfiles.columns import Corrections
from anchorlens.datasets.pairfiles.companions import companion_beside, main_file, missing_companion, with_companion
from anchorlens.datasets.pairfiles.fields import Record, grid_of_records
from anchorlens.datasets.pairfiles.formats import read_grid
from anchorlens.datasets.pairfiles.grid import (
    MAX_BYTES,
    MAX_ROWS,
    FileLimits,
    Grid,
    Row,
    as_cell,
    printable,
    too_many_rows,
)
from anchorlens.datasets.pairfiles.one_context import has_two_words_a_context, one_row_a_context
from anchorlens.datasets.pairfiles.rows import PairFile, Problem, read_pairs
from anchorlens.datasets.pairfiles.source import Source
from anchorlens.errors import AnchorlensError
from anchorlens.text.languages import ENGLISH, Language

if TYPE_CHECKING:
    import pandas as pd

__all__ = ["ColumnsError", "Files", "PairFile", "Problem", "files_at", "read_files", "read_frame"]

Files = Mapping[str, bytes]
WIDEST = FileLimits()


class ColumnsError(AnchorlensError):
    """The file is a table, but it gives no pairs with its columns as they are understood."""

    def __init__(self, message: str, grid: Grid) -> None:
        super().__init__(printable(message))
        self.grid = grid


def files_at(path: Path) -> Files:
    """A file's content, and that of the file beside it that completes it, if there is one."""
    files = {path.name: file_content(path)}
    if companion := companion_beside(path):
        files[companion.name] = file_content(companion)
    return files


def file_content(path: Path) -> bytes:
    try:
        with path.open("rb") as file:
            return file.read(MAX_BYTES + 1)
    except OSError as error:
        raise AnchorlensError(f"Could not read {path}: {error.strerror}.") from error


def read_files(
    files: Files,
    name: str = "own",
    limits: FileLimits = WIDEST,
    columns: Corrections | None = None,
    language: Language = ENGLISH,
) -> PairFile:
    """One file of pairs, perhaps with a second that holds its labels or its sentences.

    `columns` gives roles their columns, by name or by number from 1, with None for a role that has no column.
    `language` decides how a word is found where it is not marked.
    """
    main = main_file(files)
    try:
        grid = read_grid(Source.of(files[main], limits))
        for other in files.keys() - {main}:
            grid = with_companion(grid, other, Source.of(files[other], limits))
        return _read(grid, name, columns, language)
    except ColumnsError as error:
        raise ColumnsError(f"{main}: {error}", error.grid) from None
    except AnchorlensError as error:
        raise AnchorlensError(printable(f"{main}: {error}")) from None
    except RecursionError:
        raise AnchorlensError(f"{main}: It is nested too deeply to hold pairs.") from None


def read_frame(frame: "pd.DataFrame", columns: Corrections | None = None, language: Language = ENGLISH) -> PairFile:
    """Lines count the frame's rows from 1."""
    if len(frame) > MAX_ROWS:
        raise too_many_rows()
    header = [str(name) for name in frame.columns]
    values = frame.to_numpy(object)
    rows = [Row(line, list(map(as_cell, cells))) for line, cells in enumerate(values, 1)]
    grid = Grid(header, rows, ["a data frame"])
    if any(isinstance(value, dict) for value in values.flat):
        records = [Record(line, dict(zip(header, cells, strict=True))) for line, cells in enumerate(values, 1)]
        grid = grid_of_records(records, grid.how)
    return _read(grid, "own", columns, language)


def _read(grid: Grid, name: str, columns: Corrections | None, language: Language) -> PairFile:
    if has_two_words_a_context(grid):
        grid = one_row_a_context(grid)
    try:
        return read_pairs(grid, name, {} if columns is None else columns, language)
    except AnchorlensError as error:
        raise ColumnsError(f"{error}{missing_companion(grid)}", grid) from None
