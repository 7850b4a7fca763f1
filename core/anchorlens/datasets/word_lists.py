"""A list of words to rank, as people type or save one."""

import re
from collections.abc import Sequence

from anchorlens.datasets.columns import best_columns
from anchorlens.datasets.offsets import stated_word
from anchorlens.errors import AnchorlensError
from anchorlens.io.formats import detect_format, read_table
from anchorlens.io.source import Source, printable
from anchorlens.io.spreadsheet import as_number

MAX_WORDS = 5_000


def read_word_list(source: Source, limit: int = MAX_WORDS) -> list[str]:
    """One word a line or between commas, or a table's word column. A line may be a # remark. plane_nn is plane."""
    words: dict[str, str] = {}
    with source.naming():
        for cell in _cells(source.single()):
            for typed in [] if cell.lstrip().startswith("#") else re.split("[,;，、]", cell):
                if word := stated_word({"word": printable(typed).strip().removeprefix("- ")}, "1"):
                    words.setdefault(word.casefold(), word)
    if not words:
        raise AnchorlensError("The list of words is empty. Give one word a line.")
    if len(words) > limit:
        raise AnchorlensError(f"The list has {len(words):,} words, and the limit is {limit:,}.")
    return list(words.values())


def _cells(source: Source) -> list[str]:
    """In a plain list, a first line that says "word" is a word like any other."""
    if not detect_format(source, _names_words).table:
        return [line.strip().partition("\t")[0] for line in source.lines()]
    stream = read_table(source, _names_words)
    table = stream.whole()
    if _names_words(table.header):
        return table.cells(best_columns("word", [name.removesuffix("s") for name in table.header])[0])
    rows = [table.header] * stream.has_header + [row.cells for row in table.rows]
    has_figures = any(as_number(cell) is not None for cells in rows for cell in cells[1:])
    return [
        cell for cells in rows for cell in (cells[:1] if has_figures or "separated by tabs" in table.how else cells)
    ]


def _names_words(names: Sequence[str]) -> bool:
    return bool(best_columns("word", [name.removesuffix("s") for name in names]))
