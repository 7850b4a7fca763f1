"""From a file to pairs. A row that cannot be read is listed with its cause, and the rest go on."""

import re
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from anchorlens.datasets.pairfiles.columns import are_ratings, find_roles, read_label
from anchorlens.datasets.pairfiles.decoding import decode
from anchorlens.datasets.pairfiles.delimited import read_delimited
from anchorlens.datasets.pairfiles.grid import (
    MAX_BYTES,
    MAX_ROWS,
    FileLimits,
    Grid,
    Row,
    as_cell,
    no_header,
    too_many_rows,
)
from anchorlens.datasets.pairfiles.records import is_json, read_records
from anchorlens.datasets.pairfiles.targets import doubt_about, find_usages, stated_word
from anchorlens.datasets.pairfiles.workbook import read_workbook
from anchorlens.datasets.pairs import Pair, PairSet, part_of_speech
from anchorlens.errors import AnchorlensError
from anchorlens.text.forms import lemma_of
from anchorlens.utils.spreadsheet import unguarded

if TYPE_CHECKING:
    import pandas as pd

Files = Mapping[str, bytes]
WIDEST = FileLimits()


class Problem(NamedTuple):
    line: int
    cause: str


@dataclass(frozen=True, eq=False)
class PairFile:
    """`places` gives each pair's row in the grid. Every other row is among the `problems`."""

    grid: Grid
    roles: dict[str, int]
    pairs: PairSet
    places: list[int]
    problems: list[Problem]

    @property
    def doubts(self) -> list[Problem]:
        return [Problem(pair.line, pair.doubt) for pair in self.pairs.pairs if pair.doubt]


def files_at(path: Path) -> Files:
    """A file's content and, for WiC's and MCL-WiC's `data` files, that of the `gold` file beside it."""
    gold = path.with_name(re.sub(r"\.data(\.txt|\.json)?$", r".gold\1", path.name)) if path.name else path
    files = {}
    for part in (path, gold) if gold != path and gold.is_file() else (path,):
        try:
            with part.open("rb") as file:
                files[part.name] = file.read(MAX_BYTES + 1)
        except OSError as error:
            raise AnchorlensError(f"Could not read {part}: {error.strerror}.") from error
    return files


def read_files(files: Files, name: str = "own", limits: FileLimits = WIDEST) -> PairFile:
    """One file of pairs, perhaps with a second that holds its labels."""
    gold = [file for file in files if len(files) > 1 and "gold" in file.lower()]
    if len(gold) > 1 or len(files) - len(gold) != 1:
        raise AnchorlensError("Give one file of pairs or, for WiC and MCL-WiC, a data file and its gold file.")
    (main,) = files.keys() - gold
    try:
        if max(map(len, files.values())) > limits.size:
            raise AnchorlensError(f"It is over {limits.size // 10**6} MB, which is the limit. Split it.")
        grid = _grid(files[main], limits)
        if len(grid.rows) > limits.rows:
            raise too_many_rows(limits.rows)
        return _pairs(_with_gold(grid, gold[0], files[gold[0]]) if gold else grid, name)
    except AnchorlensError as error:
        raise AnchorlensError(f"{main}: {error}") from None


def read_frame(frame: "pd.DataFrame") -> PairFile:
    """Lines count the frame's rows from 1."""
    if len(frame) > MAX_ROWS:
        raise too_many_rows()
    rows = [Row(line, list(map(as_cell, cells))) for line, cells in enumerate(frame.to_numpy(object), 1)]
    return _pairs(Grid(list(map(str, frame.columns)), rows, ["a data frame"]), "own")


def _grid(data: bytes, limits: FileLimits) -> Grid:
    if data.startswith(b"PK\x03\x04"):
        return read_workbook(data, most_unpacked=4 * limits.size)
    text, encoding = decode(data)
    if is_json(text):
        grid = read_records(text)
    else:
        if text.count("\n") > 10 * limits.rows:
            raise too_many_rows(limits.rows)
        grid = read_delimited(text)
        if {"before", "after"} <= set(grid.header):  # our own export
            grid.rows[:] = [row._replace(cells=list(map(unguarded, row.cells))) for row in grid.rows]
    return Grid(grid.header, grid.rows, [encoding, *grid.how])


def _with_gold(grid: Grid, name: str, data: bytes) -> Grid:
    """MCL-WiC's labels join by id, and WiC's by their order."""
    text = decode(data)[0]
    if is_json(text):
        gold = read_records(text)
        if "id" not in grid.header or not {"id", "tag"} <= set(gold.header) or any(r.problem for r in gold.rows):
            raise AnchorlensError(f"{name} is not a list of objects with an id, as in the pairs, and a tag.")
        tags = {row.cells[gold.header.index("id")]: row.cells[gold.header.index("tag")] for row in gold.rows}
        labels = [tags.get(row.cells[grid.header.index("id")], "") for row in grid.rows]
        if not any(labels):
            raise AnchorlensError(f"{name} shares no id with it.")
    elif len(labels := text.split()) != len(grid.rows):
        raise AnchorlensError(f"It has {len(grid.rows):,} pairs, but {name} has {len(labels):,} labels.")
    rows = [row._replace(cells=[*row.cells, label]) for row, label in zip(grid.rows, labels, strict=True)]
    return Grid([*grid.header, "label"], rows, [*grid.how, f"labels from {name}"])


def _pairs(grid: Grid, name: str) -> PairFile:
    if not (roles := find_roles(grid.header)):
        raise no_header(", ".join(grid.header))
    if not grid.rows:
        raise AnchorlensError("It has a header but no rows.")
    ratings = "label" in roles and are_ratings([row.cells[roles["label"]] for row in grid.rows if not row.problem])
    pairs, places, problems = [], [], []
    for place, row in enumerate(grid.rows):
        try:
            if row.problem:
                raise AnchorlensError(row.problem)
            pairs.append(_pair({role: row.cells[column] for role, column in roles.items()}, row.line, ratings))
            places.append(place)
        except AnchorlensError as error:
            problems.append(Problem(row.line, printable(str(error))))
    if not pairs:
        raise AnchorlensError(f"No row can be read. Line {problems[0].line}: {problems[0].cause}")
    return PairFile(grid, roles, PairSet(name, tuple(pairs)), places, problems)


def printable(text: str) -> str:
    """With the stray bytes that decoding kept shown as question marks."""
    return text.encode("utf-8", "replace").decode()


def _pair(row: Mapping[str, str], line: int, ratings: bool) -> Pair:
    usages, stated = find_usages(row), [printable(stated_word(row, side)) for side in "12"]
    first, second = (word or lemma_of(usage.word) for word, usage in zip(stated, usages, strict=True))
    return Pair(
        first,
        usages[0],
        usages[1],
        read_label(row.get("label", ""), ratings),
        printable(row.get("split", "").strip()) or "all",
        line,
        next(filter(None, map(doubt_about, usages, stated)), None),
        part_of_speech(printable(row.get("pos", ""))),
        None if second == first else second,
    )
