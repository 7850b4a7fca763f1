"""The formats that a file of pairs may have. Each is a module with `matches` and `read`, and a line in `FORMATS`."""

from typing import Protocol

from anchorlens.datasets.pairfiles.formats import delimited, parquet, records, workbook
from anchorlens.datasets.pairfiles.grid import Grid, too_many_rows
from anchorlens.datasets.pairfiles.source import Source


class Format(Protocol):
    def matches(self, source: Source) -> bool: ...

    def read(self, source: Source) -> Grid: ...


# The first that matches reads the file. Binary formats come before those that decode it, and the last takes any text.
FORMATS: list[Format] = [
    workbook,
    parquet,
    records,
    delimited,
]


def read_grid(source: Source) -> Grid:
    reader = next(reader for reader in FORMATS if reader.matches(source))
    grid = reader.read(source)
    if len(grid.rows) > source.limits.rows:
        raise too_many_rows(source.limits.rows)
    return grid
