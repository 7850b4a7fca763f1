"""A second file that completes a file of pairs: their labels, or the sentences that DWUG's judgments name."""

import re
from collections.abc import Collection
from dataclasses import replace
from pathlib import Path

from anchorlens.datasets.pairfiles.columns import SIDES, is_header
from anchorlens.datasets.pairfiles.formats import read_grid, records
from anchorlens.datasets.pairfiles.grid import MAX_ROWS, Grid, Row
from anchorlens.datasets.pairfiles.source import Source
from anchorlens.errors import AnchorlensError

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


def with_companion(grid: Grid, name: str, source: Source) -> Grid:
    if _names_uses(grid):
        return _with_uses(grid, name, read_grid(source))
    if "uses" in name.lower() and "gold" not in name.lower():
        return grid  # it has its sentences already
    labels = _labels(grid, name, source)
    rows = [row._replace(cells=[*row.cells, label]) for row, label in zip(grid.rows, labels, strict=True)]
    return Grid([*grid.header, "label"], rows, [*grid.how, f"labels from {name}"])


def missing_companion(grid: Grid) -> str:
    """A sentence to add to a refusal, where a second file is what it lacks."""
    if _names_uses(grid):
        return " If these are DWUG's judgments, put uses.csv beside them, or upload both together."
    if "identifier" in grid.header and "context" in grid.header:
        return " If these are DWUG's uses, give judgments.csv, which pairs them."
    return ""


def _names_uses(grid: Grid) -> bool:
    return "identifier1" in grid.header and "identifier2" in grid.header and not is_header(grid.header)


def _with_uses(judgments: Grid, name: str, uses: Grid) -> Grid:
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
    joined = Grid.of(header, rows, [*judgments.how, f"sentences from {name}"])
    return replace(joined, sources=("identifier1", "identifier2"))


def _joined(row: Row, identifier_columns: list[int], uses: dict[str, list[str]], name: str) -> Row:
    cells = list(row.cells)
    for column in identifier_columns:
        identifier = row.cells[column].strip()
        if identifier not in uses:
            return row._replace(problem=row.problem or f"{name} has no readable use “{identifier[:60]}”.")
        cells += uses[identifier]
    return row._replace(cells=cells)


def _labels(grid: Grid, name: str, source: Source) -> list[str]:
    """MCL-WiC's and TempoWiC's join by id, and WiC's by their order."""
    if records.matches(source):
        return _labels_by_id(grid, name, _json_labels(name, source))
    text = source.text.strip()
    if text.count("\n") > 2 * MAX_ROWS:
        raise AnchorlensError(f"{name} has more than {MAX_ROWS:,} labels, which is the limit.")
    if "id" in grid.header and (by_id := _listed_labels(text)):
        return _labels_by_id(grid, name, by_id)
    return _labels_in_order(grid, name, text)


def _listed_labels(text: str) -> dict[str, str]:
    """From lines that each hold an id and a label. Other lines give nothing."""
    by_id = {}
    for line in filter(str.strip, text.split("\n")):
        cells = re.split(r"[\t,;]", line.strip(), maxsplit=2)
        if len(cells) != 2:
            return {}
        by_id[cells[0].strip(' "')] = cells[1].strip(' "')
    return by_id


def _json_labels(name: str, source: Source) -> dict[str, str]:
    gold = records.read(source)
    if "id" not in gold.header or "tag" not in gold.header or any(row.problem for row in gold.rows):
        raise AnchorlensError(f"{name} is not a list of objects with an id, as in the pairs, and a tag.")
    ids = gold.cells(gold.header.index("id"))
    tags = gold.cells(gold.header.index("tag"))
    return dict(zip(ids, tags, strict=True))


def _labels_by_id(grid: Grid, name: str, by_id: dict[str, str]) -> list[str]:
    if "id" not in grid.header:
        raise AnchorlensError(f"{name} gives labels by id, but the pairs have no column named id.")
    column = grid.header.index("id")
    labels = [by_id.get(row.cells[column], "") for row in grid.rows]
    if not any(labels):
        raise AnchorlensError(f"{name} shares no id with it.")
    return labels


def _labels_in_order(grid: Grid, name: str, text: str) -> list[str]:
    labels = text.split(maxsplit=MAX_ROWS)
    if len(labels) != len(grid.rows):
        raise AnchorlensError(f"It has {len(grid.rows):,} pairs, but {name} has {len(labels):,} labels.")
    return labels
