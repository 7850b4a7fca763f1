"""From a file to pairs. A row that cannot be read is listed with its cause, and the rest go on."""

from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from anchorlens.datasets.pairfiles.columns import find_roles, is_header
from anchorlens.datasets.pairfiles.companions import companion_beside, main_file, with_companion
from anchorlens.datasets.pairfiles.formats import read_grid
from anchorlens.datasets.pairfiles.grid import (
    MAX_BYTES,
    MAX_ROWS,
    FileLimits,
    Grid,
    Row,
    as_cell,
    no_header,
    printable,
    too_many_rows,
)
from anchorlens.datasets.pairfiles.labels import are_ratings, read_label
from anchorlens.datasets.pairfiles.source import Source
from anchorlens.datasets.pairfiles.targets import doubt_about, find_usages, stated_word
from anchorlens.datasets.pairs import Pair, PairSet, part_of_speech
from anchorlens.errors import AnchorlensError
from anchorlens.text.forms import lemma_of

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
    """A file's content, and that of the file beside it that completes it, if there is one."""
    files = {path.name: _content(path)}
    if companion := companion_beside(path):
        files[companion.name] = _content(companion)
    return files


def _content(path: Path) -> bytes:
    try:
        with path.open("rb") as file:
            return file.read(MAX_BYTES + 1)
    except OSError as error:
        raise AnchorlensError(f"Could not read {path}: {error.strerror}.") from error


def read_files(files: Files, name: str = "own", limits: FileLimits = WIDEST) -> PairFile:
    """One file of pairs, perhaps with a second that holds its labels."""
    main = main_file(files)
    try:
        grid = read_grid(Source.of(files[main], limits))
        for other in files.keys() - {main}:
            grid = with_companion(grid, other, Source.of(files[other], limits))
        return _read_pairs(grid, name)
    except AnchorlensError as error:
        raise AnchorlensError(f"{main}: {error}") from None


def read_frame(frame: "pd.DataFrame") -> PairFile:
    """Lines count the frame's rows from 1."""
    if len(frame) > MAX_ROWS:
        raise too_many_rows()
    rows = []
    for line, values in enumerate(frame.to_numpy(object), 1):
        rows.append(Row(line, [as_cell(value) for value in values]))
    header = [str(name) for name in frame.columns]
    return _read_pairs(Grid(header, rows, ["a data frame"]), "own")


def _read_pairs(grid: Grid, name: str) -> PairFile:
    if not is_header(grid.header):
        raise no_header(", ".join(grid.header))
    roles = find_roles(grid.header)
    if not grid.rows:
        raise AnchorlensError("It has a header but no rows.")
    ratings = "label" in roles and are_ratings(grid.cells(roles["label"]))
    pairs = []
    places = []
    problems = []
    for place, row in enumerate(grid.rows):
        try:
            pairs.append(_pair(row, roles, ratings))
            places.append(place)
        except AnchorlensError as error:
            problems.append(Problem(row.line, printable(str(error))))
    if not pairs:
        raise AnchorlensError(f"No row can be read. Line {problems[0].line}: {problems[0].cause}")
    return PairFile(grid, roles, PairSet(name, tuple(pairs)), places, problems)


def _pair(row: Row, roles: dict[str, int], ratings: bool) -> Pair:
    if row.problem:
        raise AnchorlensError(row.problem)
    cells = {role: row.cells[column] for role, column in roles.items()}
    first, second = find_usages(cells)
    first_word = printable(stated_word(cells, "1"))
    second_word = printable(stated_word(cells, "2"))
    first_lemma = first_word or lemma_of(first.word)
    second_lemma = second_word or lemma_of(second.word)
    return Pair(
        word=first_lemma,
        first=first,
        second=second,
        label=read_label(cells.get("label", ""), ratings),
        split=printable(cells.get("split", "").strip()) or "all",
        line=row.line,
        doubt=doubt_about(first, first_word) or doubt_about(second, second_word),
        pos=part_of_speech(printable(cells.get("pos", ""))),
        other_word=None if second_lemma == first_lemma else second_lemma,
    )
