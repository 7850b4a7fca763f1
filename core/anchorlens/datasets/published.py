"""The layouts of published datasets: rows with no header, a second file of labels or sentences, and CoSimLex's rows."""

import re
from collections.abc import Collection
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from anchorlens.datasets.columns import SIDES, best_columns, names_pairs
from anchorlens.datasets.labels import could_be_label
from anchorlens.datasets.offsets import is_form
from anchorlens.datasets.tags import Tagged, has_tag, remove_tags
from anchorlens.errors import AnchorlensError
from anchorlens.io import delimited
from anchorlens.io.formats import read_table
from anchorlens.io.source import Source
from anchorlens.io.table import Row, Table, TableStream

# How a file's name ends, and how its companion's does.
_ENDINGS = [
    (".data", ".gold"),  # MCL-WiC
    (".data.json", ".gold.json"),
    (".data.txt", ".gold.txt"),  # WiC
    ("_data.txt", "_gold.txt"),  # XL-WiC
    (".data.jl", ".gold.tsv"),  # TempoWiC
    (".data.jl", ".labels.tsv"),
    ("judgments.csv", "uses.csv"),  # DWUG
    ("judgments.tsv", "uses.tsv"),
]
_COMPRESSED = re.compile(r"\.(gz|bz2|xz|zst)$")
_COMPANION_WORDS = ("gold", "uses", "label")
_USE_COLUMNS = ("context", "indexes_target_token", "grouping")
_NEEDED = {"word1", "word2", "context1", "context2"}
_FORMS = ("word1_context1", "word2_context1", "word1_context2", "word2_context2")
_SOURCES = ("context", "context1", "context2", "sim1", "sim2", *_FORMS)
_ADDED = ["context", "sentence1", "start1", "end1", "sentence2", "start2", "end2"]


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

_LAYOUTS = [
    _layout("WiC", "word pos tokens sentence1 sentence2", _TEXT, _TEXT, r"\d+-\d+", _TEXT, _TEXT),
    _layout("XL-WiC", f"{_XL_WIC_NAMES} label", *_XL_WIC_CELLS, _TEXT),
    _layout("XL-WiC", _XL_WIC_NAMES, *_XL_WIC_CELLS),
    _layout("SCWS", _SCWS_NAMES, *_SCWS_CELLS),
]


def pair_table(source: Source, max_rows: int) -> Table:
    """With names for the columns of a published layout, or of two marked sentences and perhaps a label."""
    for layout in _LAYOUTS:
        if not source.archive and any(map(layout.row.fullmatch, source.head_lines[:20])):
            return delimited.with_header(source, layout.header, "\t", layout.title).whole(max_rows)
    stream = read_table(source, names_pairs)
    table = stream.whole(max_rows)
    first = table.rows[0].cells if table.rows and not stream.has_header else []
    if len(first) in (2, 3) and all(map(_is_marked, first[:2])) and all(map(could_be_label, first[2:])):
        return replace(table, header=["sentence1", "sentence2", "label"][: len(first)])
    return table


def _is_marked(cell: str) -> bool:
    return "]" in cell.partition("[")[2][1:] or has_tag(cell)


def companion_beside(path: Path) -> Path | None:
    name = _COMPRESSED.sub("", path.name)
    compression = path.name.removeprefix(name)
    candidates = []
    for ending, companion_ending in _ENDINGS:
        if name.endswith(ending):
            companion = name.removesuffix(ending) + companion_ending
            candidates += [path.with_name(companion + compression), path.with_name(companion)]
    return next(filter(Path.is_file, candidates), None)


def main_file(names: Collection[str]) -> str:
    """Which of the files holds the pairs."""
    if len(names) == 1:
        return next(iter(names))
    for word in _COMPANION_WORDS:
        others = [name for name in names if word not in name.lower()]
        if len(names) == 2 and len(others) == 1:
            return others[0]
    raise AnchorlensError(
        "Give one file of pairs, a data file and its gold or labels file, or DWUG's judgments and its uses."
    )


def with_companion(table: Table, source: Source, max_rows: int) -> Table:
    name = source.name
    if "uses" in name.lower() and "gold" not in name.lower() and not _names_uses(table):
        return table  # it has its sentences already
    with source.naming():
        stream = read_table(source, lambda names: not {"identifier", "id", "label", "tag", "gold"}.isdisjoint(names))
        companion = stream.whole(max_rows)
    if _names_uses(table):
        return _with_uses(table, name, companion)
    if "id" in table.header and len(companion.header) > 1:
        labels = _labels_by_id(table, name, companion)
    else:
        is_a_label = stream.has_header and could_be_label(companion.header[-1])  # as a first line of T may seem a name
        labels = companion.header[-1:] * is_a_label + [row.cells[-1] for row in companion.rows]
    if len(labels) != len(table.rows):
        raise AnchorlensError(f"It has {len(table.rows):,} pairs, but {name} has {len(labels):,} labels.")
    rows = [row._replace(cells=[*row.cells, label]) for row, label in zip(table.rows, labels, strict=True)]
    return Table([*table.header, "label"], rows, [*table.how, f"labels from {name}"])


def missing_companion(table: Table) -> str:
    """A sentence to add to a refusal, where a second file is what it lacks."""
    if _names_uses(table):
        return " If these are DWUG's judgments, put uses.csv beside them, or upload both together."
    if "identifier" in table.header and "context" in table.header:
        return " If these are DWUG's uses, give judgments.csv, which pairs them."
    return ""


def _names_uses(table: Table) -> bool:
    return "identifier1" in table.header and "identifier2" in table.header and not names_pairs(table.header)


def _with_uses(judgments: Table, name: str, uses: Table) -> Table:
    if "identifier" not in uses.header or "context" not in uses.header:
        raise AnchorlensError(f"{name} has no columns named identifier and context.")
    taken = [column for column in _USE_COLUMNS if column in uses.header]
    by_identifier = {}
    for use in uses.rows:
        named = dict(zip(uses.header, use.cells, strict=True))
        if not use.problem:
            by_identifier[named["identifier"].strip()] = [named[column] for column in taken]
    header = list(judgments.header)
    for side in SIDES:
        header += [column + side for column in taken]
    columns = [header.index(f"identifier{side}") for side in SIDES]
    rows = (_joined(row, columns, by_identifier, name) for row in judgments.rows)
    joined = TableStream(header, lambda _: rows, [*judgments.how, f"sentences from {name}"]).whole()
    return replace(joined, sources=("identifier1", "identifier2"))


def _joined(row: Row, identifier_columns: list[int], uses: dict[str, list[str]], name: str) -> Row:
    cells = list(row.cells)
    for column in identifier_columns:
        identifier = row.cells[column].strip()
        if identifier not in uses:
            return row._replace(problem=row.problem or f"{name} has no readable use “{identifier[:60]}”.")
        cells += uses[identifier]
    return row._replace(cells=cells)


def _labels_by_id(table: Table, name: str, gold: Table) -> list[str]:
    """As MCL-WiC and TempoWiC give them. A header that was guessed is the first id and its label."""
    if broken := next((row for row in gold.rows if row.problem), None):
        raise AnchorlensError(f"{name}, line {broken.line:,}: {broken.problem}")
    id_column = gold.header.index("id") if "id" in gold.header else 0
    rows = [gold.header, *(row.cells for row in gold.rows)]
    by_id = {cells[id_column].strip(): cells[-1 if id_column == 0 else 0] for cells in rows}
    labels = [by_id.get(row.cells[table.header.index("id")], "") for row in table.rows]
    if not any(labels):
        raise AnchorlensError(f"{name} shares no id with it.")
    return labels


def has_two_words_a_context(table: Table) -> bool:
    if not set(table.header) >= _NEEDED:
        return False
    column = table.header.index("context1")
    if best_columns("sentence1", table.header) != [column]:
        return False
    rows = table.sample(20)
    with_two = [row for row in rows if len(remove_tags(row.cells[column])[1]) == 2]
    return len(with_two) > len(rows) / 2


def one_row_a_context(table: Table) -> Table:
    """Each row twice, with columns added for the pair that lies inside one of its contexts."""
    rated = "sim1" in table.header and "sim2" in table.header
    rows = []
    for row in table.rows:
        named = dict(zip(table.header, row.cells, strict=True))
        for context in SIDES:
            rows.append(_row(row, named, context, rated))
    header = table.header + _ADDED
    if rated:
        header.append("rating")
    doubled = TableStream(header, lambda _: rows, [*table.how, "a pair inside each context, as in CoSimLex"]).whole()
    return replace(doubled, sources=_SOURCES)


def _row(row: Row, named: dict[str, str], context: str, rated: bool) -> Row:
    text, tags = remove_tags(named[f"context{context}"])
    if row.problem:
        return row
    if len(tags) != 2:
        return row._replace(problem=f"Context {context} must tag two words, and it tags {len(tags)}.")
    words = [named.get(f"word{side}_context{context}") or named[f"word{side}"] for side in SIDES]
    if _likeness(text, tags[::-1], words) > _likeness(text, tags, words):
        tags.reverse()
    cells = [*row.cells, context]
    for tag in tags:
        cells += [text, str(tag.start), str(tag.end)]
    if rated:
        cells.append(named[f"sim{context}"])
    return Row(row.line, cells)


def _likeness(text: str, tags: list[Tagged], words: list[str]) -> int:
    """How well the tagged words match the named ones, in this order."""
    score = 0
    for tag, word in zip(tags, words, strict=True):
        found = text[tag.start : tag.end]
        if found.casefold() == word.casefold():
            score += 2
        elif is_form(found, word):
            score += 1
    return score
