"""A dictionary's senses, and reading a user's table of them."""

import re
from collections import defaultdict
from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

from anchorlens.arguments import as_path
from anchorlens.datasets.columns import plain, quoted_names
from anchorlens.errors import AnchorlensError
from anchorlens.io.formats import read_table
from anchorlens.io.records import frame_table
from anchorlens.io.source import Source
from anchorlens.io.table import Table
from anchorlens.text.words import label_key

COLUMN_NAMES = {
    "word": ("word", "lemma", "headword"),
    "sense": ("sense", "senseid", "id"),
    "definition": ("definition", "gloss", "meaning"),
    "examples": ("examples", "example"),
}


class Entry(NamedTuple):
    """One sense of a word. `weight` says how common it is, beside the word's other senses."""

    word: str
    sense: str
    definition: str
    examples: tuple[str, ...]
    weight: float
    synonyms: tuple[str, ...] = ()
    pos: str = ""


Dictionary = Callable[[str], Sequence[Entry]]  # a headword's senses, in any case


def read_dictionary(given: Any, encoding: str | None = None) -> Dictionary:
    """From a file or a DataFrame with a row for each sense. A word's earlier senses are taken to be commoner."""
    if hasattr(given, "columns"):
        return _from_table(frame_table(given))
    source = Source.at(as_path(given, "A dictionary"), encoding)
    with source.naming():
        return _from_table(read_table(source.single(), lambda names: "definition" in _columns(names)).whole())


def _columns(header: Sequence[str]) -> dict[str, int]:
    names = [plain(name[:100]) for name in header]
    return {role: names.index(name) for role, known in COLUMN_NAMES.items() for name in known[::-1] if name in names}


def _from_table(table: Table) -> Dictionary:
    columns = _columns(table.header)
    if not {"word", "definition"} <= columns.keys():
        raise AnchorlensError(
            f"A dictionary needs the columns word and definition, and this one has {quoted_names(table.header)}."
        )
    entries: dict[str, list[Entry]] = defaultdict(list)
    word = ""
    for row in table.rows:
        if row.problem:
            raise AnchorlensError(f"Line {row.line}: {row.problem}")
        cells = {role: row.cells[column].strip() for role, column in columns.items()}
        word = cells["word"] or word  # a headword is often written once, above all its senses
        if not (word and cells["definition"]):
            raise AnchorlensError(f"Line {row.line}: A sense needs a word and a definition.")
        senses = entries[label_key(word)]
        rank = len(senses) + 1
        examples = [example.strip(' "“”') for example in re.split(r"[|;\n]", cells.get("examples", ""))]
        sense = cells.get("sense") or f"{word} {rank}"
        senses.append(Entry(word, sense, cells["definition"], tuple(filter(None, examples)), 1 / rank))
    return lambda word: entries.get(label_key(word), [])
