"""A second file that completes a file of pairs with their labels."""

import re
from collections.abc import Collection
from pathlib import Path

from anchorlens.datasets.pairfiles.formats import records
from anchorlens.datasets.pairfiles.grid import Grid
from anchorlens.datasets.pairfiles.source import Source
from anchorlens.errors import AnchorlensError


def companion_beside(path: Path) -> Path | None:
    name = re.sub(r"\.data(\.txt|\.json)?$", r".gold\1", path.name)
    if name != path.name and path.with_name(name).is_file():
        return path.with_name(name)
    return None


def main_file(names: Collection[str]) -> str:
    """Which of the files holds the pairs."""
    if len(names) == 1:
        return next(iter(names))
    others = [name for name in names if "gold" not in name.lower()]
    if len(names) == 2 and len(others) == 1:
        return others[0]
    raise AnchorlensError("Give one file of pairs or, for WiC and MCL-WiC, a data file and its gold file.")


def with_companion(grid: Grid, name: str, source: Source) -> Grid:
    """MCL-WiC's labels join by id, and WiC's by their order."""
    if records.matches(source):
        labels = _labels_by_id(grid, name, _json_labels(name, source))
    else:
        labels = _labels_in_order(grid, name, source.text)
    rows = [row._replace(cells=[*row.cells, label]) for row, label in zip(grid.rows, labels, strict=True)]
    return Grid([*grid.header, "label"], rows, [*grid.how, f"labels from {name}"])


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
    labels = text.split()
    if len(labels) != len(grid.rows):
        raise AnchorlensError(f"It has {len(grid.rows):,} pairs, but {name} has {len(labels):,} labels.")
    return labels
