"""The pairs and predictions that a caller names: a benchmark, a file, a data frame, or a column of one."""

import os
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import TypeAlias

import numpy as np
import pandas as pd

from anchorlens.arguments import as_path, wrong_type
from anchorlens.datasets import predictions as predicted
from anchorlens.datasets.benchmarks import BENCHMARKS, Benchmark
from anchorlens.datasets.columns import Corrections, quoted_names
from anchorlens.datasets.pair_files import PairFile, files_at, read_files, read_frame
from anchorlens.datasets.pairs import PairSet
from anchorlens.datasets.predictions import Predictions
from anchorlens.datasets.starter import starter_pairs
from anchorlens.errors import AnchorlensError
from anchorlens.io.source import Problem, Source
from anchorlens.io.table import as_cell
from anchorlens.text.languages import Language

PairSource: TypeAlias = str | Path | pd.DataFrame
PredictionSource: TypeAlias = str | Path | Sequence[object] | np.ndarray | pd.Series


@dataclass(frozen=True)
class GivenPairs:
    """`index` is that of the caller's data frame, for each pair."""

    pairs: PairSet
    benchmark: Benchmark | None = None
    file: PairFile | None = None
    index: pd.Index | None = None

    def notices(self) -> list[str]:
        """About the rows of a file that are left out or look wrong."""
        if not self.file:
            return []
        listed = {
            "cannot be read, and are left out": self.file.problems,
            "are scored, but look wrong": self.file.doubts,
        }
        return [rows_notice(state, rows) for state, rows in listed.items() if rows]


def rows_notice(state: str, rows: Sequence[Problem]) -> str:
    first = " ".join(f"Line {line}: {cause}" for line, cause in rows[:5])
    return f"Rows that {state}: {len(rows):,}. {first}"


def open_pairs(
    source: PairSource, language: Language, columns: Corrections | None = None, encoding: str | None = None
) -> GivenPairs:
    """Text that names a benchmark means that benchmark. A `Path` is always a file."""
    if isinstance(source, pd.DataFrame):
        file = read_frame(source, columns, language)
        index = source.index[file.places] if len(source) == len(file.table.rows) else None
        return GivenPairs(file.pairs, file=file, index=index)
    if not isinstance(source, str | os.PathLike):
        raise wrong_type("The pairs", "a benchmark's name, a file or a DataFrame", source)
    name = source.lower() if isinstance(source, str) else None
    if name == "starter":
        return GivenPairs(starter_pairs())
    if name in BENCHMARKS:
        return GivenPairs(BENCHMARKS[name].dataset.load(), BENCHMARKS[name])
    path = as_path(source, "The pairs")
    if not path.exists():
        names = ", ".join([*BENCHMARKS, "starter"])
        raise AnchorlensError(f"There is no file or benchmark {str(source)!r}. The benchmarks are {names}.")
    file = read_files(files_at(path), columns=columns, language=language, encoding=encoding)
    return GivenPairs(file.pairs, file=file)


def open_predictions(source: PredictionSource, given: GivenPairs) -> Predictions:
    """A column of the pairs' file, a file with one line a pair, or a value for each pair in order."""
    if isinstance(source, str) and source in given.pairs.columns:
        return predicted.from_column(given.pairs, source)
    if isinstance(source, str | os.PathLike):
        return _from_name(source if isinstance(source, str) else Path(source), given)
    if not isinstance(source, Sequence | np.ndarray | pd.Series) or isinstance(source, bytes):
        raise wrong_type("The predictions", "a column's name, a file, or a list with a value for each pair", source)
    return predicted.from_values([as_cell(value) for value in source], given.pairs, given.file)


def _from_name(name: str | Path, given: GivenPairs) -> Predictions:
    if given.file:
        for role, column in given.file.roles.items():
            if given.file.table.header[column] == name:
                raise AnchorlensError(
                    f"The column “{name}” is read as the pairs' {role}, so it cannot hold predictions too. "
                    f"Rename it, or say which column is the {role}."
                )
    path = as_path(name, "The predictions")
    if not path.exists():
        message = f"There is no column or file of predictions called {str(name)!r}."
        if given.pairs.columns:
            message += f" The pairs' other columns are {quoted_names(list(given.pairs.columns))}."
        raise AnchorlensError(message)
    return predicted.from_cells(path.name, predicted.cells_of(Source.at(path)), given.pairs, given.file)
