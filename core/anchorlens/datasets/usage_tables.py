"""Reading a table of usages: a text column, with each word given by brackets, tags, offsets or a word column."""

import os
import re
from collections.abc import Hashable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace
from pathlib import Path
from typing import TYPE_CHECKING

from anchorlens.datasets.pairfiles.columns import best_columns, plain, quoted_names
from anchorlens.datasets.pairfiles.formats import FORMATS, delimited, read_grid
from anchorlens.datasets.pairfiles.formats.quoting import Dialect, RowReader
from anchorlens.datasets.pairfiles.grid import FileLimits, Grid, Row, as_cell, printable
from anchorlens.datasets.pairfiles.reading import Files, file_content
from anchorlens.datasets.pairfiles.rows import SAMPLED_ROWS, Problem
from anchorlens.datasets.pairfiles.source import Source
from anchorlens.datasets.pairfiles.targets import OFFSETS, Target, TargetFinder, _trimmed
from anchorlens.datasets.pairfiles.words import is_form, is_word_boundary, stated_word
from anchorlens.errors import AnchorlensError
from anchorlens.text.forms import lemma_of
from anchorlens.text.languages import ENGLISH, Language
from anchorlens.text.usage import Usage

if TYPE_CHECKING:
    import pandas as pd

# A usage is read as the first side of a pair.
_ROLES = ("sentence1", "word1", "start1", "end1", "range1", "token1")
_LIST = "one usage a line"
_DOCUMENT_COLUMNS = ("document", "documentid", "doc", "docid", "textid", "articleid", "book", "filename", "file")
_MARKED_WORD = re.compile(r"\[[^\W\d][^\[\]]{0,60}\]|</\w+>")


@dataclass(frozen=True, eq=False)
class UsageTable:
    """`rows` gives each usage's position among the input's rows, from 0. Every other row is among the `problems`.

    `columns` holds each column's cells, one for each usage. Usages with `doubts` are kept.
    """

    usages: list[Usage]
    rows: list[int]
    columns: dict[str, list[str]]
    problems: list[Problem]
    doubts: list[Problem]
    is_list: bool = False  # one usage a line, with no header


@dataclass(frozen=True, eq=False)
class TextTable:
    """A table to search. A row is a usage of its entry in `words`, or else a text in which any word may be found."""

    name: str
    rows: Sequence[Usage | str]
    words: Sequence[str]
    columns: Mapping[str, Sequence[str]]
    problems: Sequence[Problem] = ()
    doubts: Sequence[Problem] = ()
    is_list: bool = False


def read_text_table(name: str, content: bytes, language: Language, limits: FileLimits) -> TextTable | None:
    """None if no column is named as the text. `columns` leaves out the text and the offsets."""
    with _naming(name):
        grid = _file_grid(content, limits)
        if len(grid.header) > 1 and not _columns_for("sentence1", grid.header):
            return None
        roles = _find_roles(grid.header)
        table = (
            _marked_table(name, grid, roles, language) if _marks_words(grid, roles) else _plain_table(name, grid, roles)
        )
    used = [grid.header[column] for column in roles.values()]
    return replace(table, columns={column: cells for column, cells in table.columns.items() if column not in used})


def documents_of(
    rows: Sequence[Usage | str], columns: Mapping[str, Sequence[str]], file: str | None, independent: bool
) -> list[Hashable]:
    """Each row's document: the `file` that only lists them, or that which a column names, or else its own text."""
    texts: list[Hashable] = [row if isinstance(row, str) else row.text for row in rows]
    if independent:
        return texts
    if file:
        return [file] * len(rows)
    by_name = {plain(name): cells for name, cells in columns.items()}
    for name in _DOCUMENT_COLUMNS:
        if name in by_name:
            return [cell.strip() or text for cell, text in zip(by_name[name], texts, strict=True)]
    return texts


def marks_a_word(text: str) -> bool:
    """With brackets or a tag, and not as a footnote's number is."""
    return _MARKED_WORD.search(text) is not None


def _marks_words(grid: Grid, roles: dict[str, int]) -> bool:
    texts = [row.cells[roles["sentence1"]] for row in grid.sample(SAMPLED_ROWS)]
    return len(roles) > 1 or sum(map(marks_a_word, texts)) > len(texts) / 2


def _marked_table(name: str, grid: Grid, roles: dict[str, int], language: Language) -> TextTable:
    table = _read_usages(grid, language)
    words = []
    for usage, place in zip(table.usages, table.rows, strict=True):
        stated = printable(stated_word(_cells(grid.rows[place], roles), "1"))
        words.append(stated or lemma_of(usage.word, language))
    return TextTable(name, table.usages, words, table.columns, table.problems, table.doubts, table.is_list)


def _plain_table(name: str, grid: Grid, roles: dict[str, int]) -> TextTable:
    cells = [list(map(printable, grid.cells(column))) for column in range(len(grid.header))]
    texts = cells[roles["sentence1"]]
    problems = [Problem(row.line, row.problem) for row in grid.rows if row.problem]
    return TextTable(name, texts, [""] * len(texts), dict(zip(grid.header, cells, strict=True)), problems)


def read_usage_table(
    source: "pd.DataFrame | str | os.PathLike[str] | Files", language: Language = ENGLISH
) -> UsageTable:
    """From a data frame, a path, or one file's name and content. A data frame's lines count its rows from 1."""
    if isinstance(source, str | os.PathLike):
        path = Path(source).expanduser()
        return _read_file(path.name, file_content(path), language)
    if isinstance(source, Mapping):
        if len(source) != 1 or not all(isinstance(content, bytes) for content in source.values()):
            raise AnchorlensError("Give one file of usages, as its name and its bytes.")
        [(name, content)] = source.items()
        return _read_file(name, content, language)
    return _read_usages(_frame_grid(source), language)


def _frame_grid(frame: "pd.DataFrame") -> Grid:
    import pandas as pd

    if not isinstance(frame, pd.DataFrame):
        raise AnchorlensError(f"A table of usages is a data frame or a file, not {type(frame).__name__}.")
    rows = [Row(line, list(map(as_cell, cells))) for line, cells in enumerate(frame.to_numpy(object), 1)]
    return Grid([str(name) for name in frame.columns], rows, ["a data frame"])


def _read_file(name: str, content: bytes, language: Language) -> UsageTable:
    with _naming(name):
        return _read_usages(_file_grid(content, FileLimits()), language)


def _file_grid(content: bytes, limits: FileLimits) -> Grid:
    source = Source.of(content, limits)
    return _single_column(source) or read_grid(source)


@contextmanager
def _naming(name: str) -> Iterator[None]:
    """Put the file's name before any error."""
    try:
        yield
    except AnchorlensError as error:
        raise AnchorlensError(printable(f"{name}: {error}")) from None
    except RecursionError:
        raise AnchorlensError(f"{name}: It is nested too deeply to hold usages.") from None


def _single_column(source: Source) -> Grid | None:
    """A text file with one usage a line, in which commas are text. It has a header, or marks its first word."""
    if next(reader for reader in FORMATS if reader.matches(source)) is not delimited:
        return None
    first_line = source.text.lstrip().partition("\n")[0]
    has_header = bool(_columns_for("sentence1", [first_line]))
    is_marked = "[" in first_line or "</" in first_line
    if not has_header and (not is_marked or "\t" in first_line):
        return None
    lines = source.text.split("\n")
    if has_header:
        start = next(index for index, line in enumerate(lines) if line.strip()) + 1
        return Grid.of(["text"], RowReader(Dialect("\t"), 1).rows(lines, start), [])
    return Grid.of(["text"], (Row(number, [line]) for number, line in enumerate(lines, 1)), [_LIST])


def _columns_for(role: str, header: Sequence[str]) -> list[int]:
    return best_columns(role, [f"{name} 1" for name in header])


def _find_roles(header: Sequence[str]) -> dict[str, int]:
    roles = {}
    for role in _ROLES:
        columns = _columns_for(role, header)
        if len(columns) > 1:
            names = quoted_names([header[column] for column in columns])
            raise AnchorlensError(f"The columns {names} could mean the same. Rename all but one.")
        if columns:
            roles[role] = columns[0]
    if len(header) == 1:
        return {"sentence1": 0}
    if "sentence1" not in roles:
        raise AnchorlensError(f"It has no column named text, sentence or context, only {quoted_names(header)}.")
    return roles


def _cells(row: Row, roles: dict[str, int]) -> dict[str, str]:
    return {"sentence2": "", **{role: row.cells[column] for role, column in roles.items()}}


def _read_usages(grid: Grid, language: Language) -> UsageTable:
    roles = _find_roles(grid.header)
    finder = TargetFinder.for_rows([_cells(row, roles) for row in grid.sample(SAMPLED_ROWS)], language)
    usages = []
    places = []
    problems = []
    doubts = []
    for place, row in enumerate(grid.rows):
        try:
            usage, doubt = _read_row(row, roles, finder, language)
        except AnchorlensError as error:
            problems.append(Problem(row.line, printable(str(error))))
            continue
        usages.append(usage)
        places.append(place)
        if doubt:
            doubts.append(Problem(row.line, doubt))
    columns = {}
    for column, name in enumerate(grid.header):
        columns[name] = [printable(grid.rows[place].cells[column]) for place in places]
    return UsageTable(usages, places, columns, problems, doubts, is_list=_LIST in grid.how)


def _read_row(row: Row, roles: dict[str, int], finder: TargetFinder, language: Language) -> tuple[Usage, str | None]:
    """The usage, and any doubt about it."""
    if row.problem:
        raise AnchorlensError(row.problem)
    cells = _cells(row, roles)
    target = finder._in_sentence(cells, "1")
    if not isinstance(target, Target):
        raise AnchorlensError("No word is marked. Put brackets around one, or give offsets or a word column.")
    word = printable(stated_word(cells, "1"))
    if target.found_by == OFFSETS and (moved := _moved_by_one(target.usage, word, language)):
        return _trimmed(moved), f"Its offsets are off by one. The whole word, “{moved.word[:40]}”, is used."
    target = target._replace(usage=_trimmed(target.usage))
    return target.usage, target.doubt(word, language)


def _moved_by_one(usage: Usage, word: str, language: Language) -> Usage | None:
    """The stated word, if the span misses it by one character at either end or both."""
    if not word or usage.word.casefold() == word.casefold() or _is_whole_word(usage.text, usage.start, usage.end):
        return None
    for start in range(usage.start - 1, usage.start + 2):
        for end in range(usage.end - 1, usage.end + 2):
            if _is_whole_word(usage.text, start, end) and is_form(usage.text[start:end], word, language):
                return Usage(usage.text, start, end)
    return None


def _is_whole_word(text: str, start: int, end: int) -> bool:
    if not 0 <= start < end <= len(text) or not text[start].isalnum():
        return False
    if text[end - 1].isascii() and not text[end - 1].isalnum():
        return False
    return is_word_boundary(text, start) and is_word_boundary(text, end)
