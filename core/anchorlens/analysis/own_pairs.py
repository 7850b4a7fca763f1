"""Scoring a user's own pairs."""

import re
from collections.abc import Callable, Sequence

import numpy as np
import pandas as pd

from anchorlens.analysis.system import System
from anchorlens.analysis.wording import CUT_NOTICE
from anchorlens.benchmarks.scoring import encode_in_chunks, pair_vectors
from anchorlens.bundle.scores import SPACES
from anchorlens.datasets.pair_files import PairFile
from anchorlens.io.source import Problem, printable
from anchorlens.utils.spreadsheet import as_number
from anchorlens.utils.vectors import paired_cosines

_NUMBER = re.compile(r"-?(0|[1-9]\d{0,14})(\.\d+)?")
_RATING = re.compile(r"-?(0|[1-9]\d{0,14})([.,]\d+)?")


def score_table(
    system: System, file: PairFile, given: pd.DataFrame | None = None, advance: Callable[[int], object] = lambda _: None
) -> pd.DataFrame:
    """The input's columns, then raw, before and after. A row that cannot be read stays, with NaN.

    `attrs` has the `problems` of those rows, and `doubts` about rows that were scored.
    """
    chunks = []
    doubts = file.doubts
    for pairs, embeddings in encode_in_chunks(file.pairs.pairs, system.encode):
        vectors = pair_vectors(pairs, embeddings)
        by_space = [paired_cosines(*system.into(space, vectors)) for space in SPACES]
        chunks.append(np.transpose(by_space))
        for pair in pairs:
            if embeddings[pair.first].truncated or embeddings[pair.second].truncated:
                doubts.append(Problem(pair.line, CUT_NOTICE))
        advance(len(pairs))
    cosines = np.full((len(file.table.rows), len(SPACES)), np.nan)
    cosines[file.places] = np.concatenate(chunks)

    if given is None or len(given) != len(cosines):  # a row with two contexts has become two rows
        given = _as_frame(file)
    table = given.rename(columns={space: f"input_{space}" for space in SPACES})
    table[list(SPACES)] = cosines
    table.attrs = {"problems": file.problems, "doubts": sorted(doubts)}
    return table


def _as_frame(file: PairFile) -> pd.DataFrame:
    """A column of plain numbers becomes numbers. Anything else stays as it was typed, such as 007 or null."""
    text_columns = {column for role, column in file.roles.items() if role.startswith(("sentence", "word"))}
    values: dict[int, Sequence[object]] = {}
    for column in range(len(file.table.header)):
        cells = [row.cells[column] for row in file.table.rows]
        number = _RATING if column == file.roles.get("label") else _NUMBER
        if column not in text_columns and _is_numeric(cells, number):
            values[column] = [_parse_number(cell) for cell in cells]
        else:
            values[column] = [printable(cell) for cell in cells]
    names = [printable(name) for name in file.table.header]
    return pd.DataFrame(values).set_axis(names, axis="columns")


def _is_numeric(cells: Sequence[str], number: re.Pattern[str]) -> bool:
    filled = [cell for cell in cells if cell]
    return bool(filled) and all(number.fullmatch(cell) for cell in filled)


def _parse_number(cell: str) -> int | float | None:
    if cell.lstrip("-").isdigit():
        return int(cell)
    return as_number(cell)
