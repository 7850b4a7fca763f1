"""Scoring a user's own pairs."""

import re
from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np
import pandas as pd

from anchorlens.analysis.system import System
from anchorlens.analysis.wording import CUT_NOTICE
from anchorlens.benchmarks.scoring import best_threshold, encode_in_chunks, pair_vectors
from anchorlens.bundle.scores import SPACES
from anchorlens.datasets.pairfiles.grid import printable
from anchorlens.datasets.pairfiles.rows import PairFile, Problem
from anchorlens.datasets.pairs import PairSet
from anchorlens.utils.spreadsheet import as_number
from anchorlens.utils.vectors import paired_cosines

FOLDS = 5
MIN_OF_A_LABEL = 5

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
    cosines = np.full((len(file.grid.rows), len(SPACES)), np.nan)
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
    for column in range(len(file.grid.header)):
        cells = [row.cells[column] for row in file.grid.rows]
        number = _RATING if column == file.roles.get("label") else _NUMBER
        if column not in text_columns and _is_numeric(cells, number):
            values[column] = [_parse_number(cell) for cell in cells]
        else:
            values[column] = [printable(cell) for cell in cells]
    names = [printable(name) for name in file.grid.header]
    return pd.DataFrame(values).set_axis(names, axis="columns")


def _is_numeric(cells: Sequence[str], number: re.Pattern[str]) -> bool:
    filled = [cell for cell in cells if cell]
    return bool(filled) and all(number.fullmatch(cell) for cell in filled)


def _parse_number(cell: str) -> int | float | None:
    if cell.lstrip("-").isdigit():
        return int(cell)
    return as_number(cell)


class Validated(NamedTuple):
    """The median of the folds' thresholds, and the accuracy on held-out pairs."""

    threshold: float
    accuracy: float


def can_validate(pairs: PairSet) -> bool:
    same = (pairs.labels == 1).sum()
    different = (pairs.labels == 0).sum()
    return pairs.kind == "binary" and min(same, different) >= MIN_OF_A_LABEL


def cross_validated(pairs: PairSet, cosines: np.ndarray) -> Validated:
    labelled = ~np.isnan(pairs.labels)
    thresholds, folds = _fold_thresholds(pairs, cosines)
    verdicts = cosines[labelled] >= thresholds[folds]
    return Validated(float(np.median(thresholds)), float(np.mean(verdicts == pairs.same[labelled])))


def held_out_verdicts(pairs: PairSet, cosines: np.ndarray) -> np.ndarray:
    """For each labelled pair, whether it is "same" at the threshold that the other folds fitted."""
    thresholds, folds = _fold_thresholds(pairs, cosines)
    return cosines[~np.isnan(pairs.labels)] >= thresholds[folds]


def _fold_thresholds(pairs: PairSet, cosines: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Each fold's threshold, fitted on the other folds, and each labelled pair's fold."""
    labelled = np.flatnonzero(~np.isnan(pairs.labels))
    folds = _assign_folds(pairs, labelled)
    thresholds = np.empty(FOLDS)
    for fold in range(FOLDS):
        training = labelled[folds != fold]
        thresholds[fold] = best_threshold(cosines[training], pairs.same[training])
    return thresholds, folds


def _assign_folds(pairs: PairSet, rows: np.ndarray) -> np.ndarray:
    """Keep a word's pairs together, if there are words enough. The rows' order plays no part."""
    groups = [pairs.pairs[row].word for row in rows]
    if len(set(groups)) < FOLDS:
        groups = [pairs.keys[row] for row in rows]
    names, group_of_row = np.unique(groups, return_inverse=True)
    shuffled = np.random.default_rng(0).permutation(len(names))
    return shuffled[group_of_row] % FOLDS
