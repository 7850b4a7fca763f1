"""Layouts that have no header row, told by the look of a row."""

import re
from typing import NamedTuple

from anchorlens.datasets.pairfiles.labels import could_be_label


class Layout(NamedTuple):
    """A published tab-separated layout. Quotation marks in it are text."""

    title: str
    header: list[str]
    row: re.Pattern[str]


def _layout(title: str, names: str, *cells: str) -> Layout:
    return Layout(f"{title}'s format", names.split(), re.compile("\t".join(cells) + r"\s*"))


_TEXT = r"[^\t]++"

LAYOUTS = [
    _layout("WiC", "word pos tokens sentence1 sentence2", _TEXT, _TEXT, r"\d+-\d+", _TEXT, _TEXT),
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
    return "]" in after_bracket[1:]
