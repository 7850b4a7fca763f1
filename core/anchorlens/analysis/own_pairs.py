"""Scoring a user's own pairs, and describing how their file was read."""

import re
from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np
import pandas as pd

from anchorlens.analysis.system import System
from anchorlens.analysis.wording import CUT_NOTICE
from anchorlens.benchmarks.scoring import best_threshold, encode_in_chunks, pair_vectors
from anchorlens.bundle.scores import SPACES
from anchorlens.datasets.pairfiles.reading import PairFile, Problem, printable
from anchorlens.datasets.pairs import PairSet
from anchorlens.utils.spreadsheet import as_number
from anchorlens.utils.vectors import paired_cosines

FOLDS = 5
FEWEST_OF_A_LABEL = 5


def score_table(
    system: System, file: PairFile, given: pd.DataFrame | None = None, advance: Callable[[int], object] = lambda _: None
) -> pd.DataFrame:
    """The input's columns, then raw, before and after. A row that cannot be read stays, with NaN.

    `attrs` has the `problems` of those rows, and `doubts` about rows that were scored.
    """
    parts, doubts = [], file.doubts
    for chunk, embeddings in encode_in_chunks(file.pairs.pairs, system.encode):
        vectors = pair_vectors(chunk, embeddings)
        parts.append(np.transpose([paired_cosines(*system.into(space, vectors)) for space in SPACES]))
        doubts += [
            Problem(p.line, CUT_NOTICE)
            for p in chunk
            if embeddings[p.first].truncated or embeddings[p.second].truncated
        ]
        advance(len(chunk))
    cosines = np.full((len(file.grid.rows), len(SPACES)), np.nan)
    cosines[file.places] = np.concatenate(parts)
    table = (_as_frame(file) if given is None else given).rename(columns={s: f"input_{s}" for s in SPACES})
    table[list(SPACES)] = cosines
    table.attrs = {"problems": file.problems, "doubts": sorted(doubts)}
    return table


def _as_frame(file: PairFile) -> pd.DataFrame:
    texts = {column for role, column in file.roles.items() if role.startswith(("sentence", "word"))}
    columns = zip(*(row.cells for row in file.grid.rows), strict=True)
    typed = {i: _typed(cells, i in texts, i == file.roles.get("label")) for i, cells in enumerate(columns)}
    return pd.DataFrame(typed).set_axis(list(map(printable, file.grid.header)), axis="columns")


def _typed(cells: Sequence[str], text: bool, label: bool) -> Sequence[object]:
    """A column of plain numbers as numbers. Anything else stays as it was typed, such as 007 or null."""
    number = re.compile(r"-?(0|[1-9]\d{0,14})" + (r"([.,]\d+)?" if label else r"(\.\d+)?"))
    if text or not any(cells) or not all(number.fullmatch(cell) for cell in cells if cell):
        return list(map(printable, cells))
    return [int(cell) if cell.lstrip("-").isdigit() else as_number(cell) for cell in cells]


def how_it_was_read(file: PairFile) -> list[str]:
    roles, pairs = file.roles, file.pairs
    targets = next(
        (name for role, name in _TARGETS.items() if role in roles), "brackets, or the word that the sentences share"
    )
    known = pairs.labels[~np.isnan(pairs.labels)]
    labels = {
        "binary": lambda: f"{int(known.sum()):,} same and {int((known == 0).sum()):,} different",
        "graded": lambda: f"{len(known):,} ratings, from {known.min():g} to {known.max():g}",
        "unlabelled": lambda: "none",
    }[pairs.kind]()
    columns = (role if (name := file.grid.header[i]) == role else f"“{name}” as {role}" for role, i in roles.items())
    return [
        f"Format: {', '.join(file.grid.how)}.",
        printable(f"Columns: {', '.join(columns)}."),
        f"Targets: {targets}.",
        f"Labels: {labels}.",
    ]


_TARGETS = {
    "tokens": "token numbers",
    "start1": "character offsets",
    "range1": "character offsets",
    "word1": "brackets, or the word columns",
    "word": "brackets, or the word column",
}


class Validated(NamedTuple):
    """The median of the folds' thresholds, and the accuracy on held-out pairs."""

    threshold: float
    accuracy: float


def can_validate(pairs: PairSet) -> bool:
    return pairs.kind == "binary" and min((pairs.labels == label).sum() for label in (0, 1)) >= FEWEST_OF_A_LABEL


def cross_validated(pairs: PairSet, cosines: np.ndarray) -> Validated:
    """Five folds that keep a word's pairs together, if there are words enough. The rows' order plays no part."""
    known = np.flatnonzero(~np.isnan(pairs.labels))
    groups = np.unique([pairs.pairs[row].word for row in known], return_inverse=True)[1]
    if groups.max() < FOLDS - 1:
        groups = np.unique([pairs.keys[row] for row in known], return_inverse=True)[1]
    folds = np.random.default_rng(0).permutation(groups.max() + 1)[groups] % FOLDS
    cosines, same = cosines[known], pairs.same[known]
    thresholds = np.array([best_threshold(cosines[folds != k], same[folds != k]) for k in range(FOLDS)])
    return Validated(float(np.median(thresholds)), float(np.mean((cosines >= thresholds[folds]) == same)))
