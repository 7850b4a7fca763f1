"""Layouts that have no header row, told by the look of a row."""

import re
from collections import Counter
from typing import NamedTuple

from anchorlens.datasets.pairfiles.grid import Row, title_note
from anchorlens.datasets.pairfiles.labels import could_be_label
from anchorlens.datasets.pairfiles.tags import has_tag
from anchorlens.utils.spreadsheet import as_number


class Layout(NamedTuple):
    """A published tab-separated layout. Quotation marks in it are text."""

    title: str
    header: list[str]
    row: re.Pattern[str]


def _layout(title: str, names: str, *cells: str) -> Layout:
    return Layout(f"{title}'s format", names.split(), re.compile("\t".join(cells) + r"\s*"))


_TEXT = r"[^\t]++"
_WHOLE = r"\d+"
_RATING = r"\d+(?:[.,]\d+)?"
_XL_WIC_NAMES = "word pos start1 end1 start2 end2 sentence1 sentence2"
_XL_WIC_CELLS = (_TEXT, _TEXT, _WHOLE, _WHOLE, _WHOLE, _WHOLE, _TEXT, _TEXT)
_SCWS_NAMES = "id word1 pos word2 pos2 sentence1 sentence2 rating " + " ".join(f"rater{n}" for n in range(1, 11))
_SCWS_CELLS = (_WHOLE, *[_TEXT] * 6, *[_RATING] * 11)

LAYOUTS = [
    _layout("WiC", "word pos tokens sentence1 sentence2", _TEXT, _TEXT, r"\d+-\d+", _TEXT, _TEXT),
    _layout("XL-WiC", f"{_XL_WIC_NAMES} label", *_XL_WIC_CELLS, _TEXT),
    _layout("XL-WiC", _XL_WIC_NAMES, *_XL_WIC_CELLS),
    _layout("SCWS", _SCWS_NAMES, *_SCWS_CELLS),
]


def published_layout(lines: list[str]) -> Layout | None:
    for layout in LAYOUTS:
        if any(layout.row.fullmatch(line) for line in lines):
            return layout
    return None


def marked_sentences_header(cells: list[str]) -> list[str] | None:
    """Two sentences with their words marked, and perhaps a label, can be nothing else."""
    if len(cells) not in (2, 3) or not all(map(_is_marked, cells[:2])):
        return None
    if len(cells) == 2:
        return ["sentence1", "sentence2"]
    if could_be_label(cells[2]):
        return ["sentence1", "sentence2", "label"]
    return None


def _is_marked(cell: str) -> bool:
    _, _, after_bracket = cell.partition("[")
    return "]" in after_bracket[1:] or has_tag(cell)


class GuessedHeader(NamedTuple):
    names: list[str]
    first_line: int
    notes: list[str]


def guess_header(head: list[Row]) -> GuessedHeader:
    """For a table whose columns are not known, so that the user can say what they are. Title rows are narrower."""
    width, _ = usual_width(head)
    skipped = next(index for index, row in enumerate(head) if len(row.cells) >= width)
    first = head[skipped]
    if all(map(_could_be_name, first.cells)):
        return GuessedHeader(list(first.cells), first.line + 1, title_note(skipped))
    widest = max(len(row.cells) for row in head)
    return GuessedHeader([""] * widest, first.line, ["no header", *title_note(skipped)])


def usual_width(rows: list[Row]) -> tuple[int, int]:
    """The commonest number of cells, and how many rows have it. A tie goes to the wider."""
    counts = Counter(len(row.cells) for row in rows)
    width = max(counts, key=lambda width: (counts[width], width))
    return width, counts[width]


def _could_be_name(cell: str) -> bool:
    is_sentence = len(cell.split()) > 4 or cell.rstrip().endswith((".", "!", "。")) or _is_marked(cell)
    return len(cell) <= 60 and not is_sentence and as_number(cell) is None
