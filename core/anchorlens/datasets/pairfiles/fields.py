"""From records with named fields to a grid. A field inside another is a column named `outer.inner`."""

from collections.abc import Mapping
from typing import NamedTuple

from anchorlens.datasets.pairfiles.grid import MAX_COLUMNS, Grid, Row, as_cell

DEEPEST = 3


class Record(NamedTuple):
    line: int
    fields: Mapping[str, object]
    problem: str | None = None


def grid_of_records(records: list[Record], how: list[str]) -> Grid:
    flat = [record._replace(fields=flattened(record.fields)) for record in records]
    if len(_field_names(flat)) <= MAX_COLUMNS:
        records = flat
    header = _field_names(records)
    return Grid.of(header, (_row(record, header) for record in records), how)


def flattened(fields: Mapping[str, object], depth: int = 1) -> Mapping[str, object]:
    if depth == DEEPEST or not any(isinstance(value, dict) for value in fields.values()):
        return fields
    flat: dict[str, object] = {}
    for name, value in fields.items():
        if not isinstance(value, dict) or len(value) > MAX_COLUMNS:
            flat[name] = value
            continue
        for inner, inner_value in flattened(value, depth + 1).items():
            flat[f"{name}.{inner}"] = inner_value
    return flat


def _field_names(records: list[Record]) -> list[str]:
    """In order of appearance, as far as the first record that brings too many."""
    names: dict[str, None] = {}
    for record in records:
        names.update(dict.fromkeys(record.fields))
        if len(names) > MAX_COLUMNS:
            break
    return list(names)


def _row(record: Record, header: list[str]) -> Row:
    return Row(record.line, [as_cell(record.fields.get(name)) for name in header], record.problem)
