"""From records with named fields to a grid."""

from collections.abc import Mapping
from typing import NamedTuple

from anchorlens.datasets.pairfiles.grid import MAX_COLUMNS, Grid, Row, as_cell


class Record(NamedTuple):
    line: int
    fields: Mapping[str, object]
    problem: str | None = None


def grid_of_records(records: list[Record], how: list[str]) -> Grid:
    header = _field_names(records)
    return Grid.of(header, (_row(record, header) for record in records), how)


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
