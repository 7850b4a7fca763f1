"""Embedding many usages, given as a list or a table. An error names its row."""

import os
import re
import warnings
from collections.abc import Callable, Hashable, Iterable, Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from anchorlens.arguments import as_path, wrong_type
from anchorlens.datasets.text_tables import Passage, usages_in_file, usages_in_table
from anchorlens.encoders.cache import CachedEncoder, characters_in
from anchorlens.encoders.spec import Embedding
from anchorlens.errors import AnchorlensError, ModelUnavailableError
from anchorlens.evaluation.system import System
from anchorlens.evaluation.wording import CUT_NOTICE, language_notice
from anchorlens.io.progress import progress_bar
from anchorlens.io.records import frame_table
from anchorlens.io.source import Problem, Source
from anchorlens.text.concordance import FoundUsage
from anchorlens.text.languages import Language
from anchorlens.text.usage import Usage, as_usage

CHUNK_USAGES = 1024
MIN_USAGES_FOR_A_BAR = 200
_FILE_NAME = re.compile(r"[^\[\]]*\.(csv|tsv|txt|jsonl?|xlsx|parquet|gz)", re.IGNORECASE)


@dataclass(frozen=True)
class NamedUsages:
    """Usages, what a message calls each one, such as "Row 3", each one's document, and the rows of any table."""

    usages: list[Usage]
    names: list[str]
    documents: list[Hashable] = field(default_factory=list)
    passages: Sequence[Passage] = ()


def names_a_file(given: object) -> bool:
    if isinstance(given, str):
        return bool(_FILE_NAME.fullmatch(given)) or os.path.isfile(given)  # noqa: PTH113 (a long text is no error here)
    return isinstance(given, os.PathLike)


def read_usages(given: Any, language: Language, independent: bool = False, encoding: str | None = None) -> NamedUsages:
    """From bracketed texts, a DataFrame or a file. Results follow the input row by row, so no row may fail."""
    if names_a_file(given):
        return _from_passages(
            *usages_in_file(Source.at(as_path(given, "A file of usages"), encoding), language), "Line", independent
        )
    if hasattr(given, "columns"):
        return _from_passages(*usages_in_table(frame_table(given), language), "Row", independent)
    if isinstance(given, str):
        return NamedUsages([as_usage(given)], ["The usage"], [given])
    if not isinstance(given, Iterable) or isinstance(given, bytes):
        raise wrong_type("Usages", "a list of texts, a DataFrame or a file", given)
    named = NamedUsages([], [])
    for number, typed in enumerate(given, 1):
        try:
            named.usages.append(as_usage(typed))
        except AnchorlensError as error:
            raise AnchorlensError(f"Row {number}: {error}") from None
        named.names.append(f"Row {number}")
        named.documents.append(
            typed.document if isinstance(typed, FoundUsage) and not independent else named.usages[-1].text
        )
    return named


def _from_passages(passages: list[Passage], problems: list[Problem], unit: str, independent: bool) -> NamedUsages:
    if problems:
        listed = " ".join(f"{unit} {line}: {cause}" for line, cause in problems[:3])
        if len(problems) > 3:
            listed += f" In all, {len(problems):,} rows cannot be read."
        raise AnchorlensError(listed)
    if doubts := [f"{unit} {passage.line}: {passage.doubt}" for passage in passages if passage.doubt]:
        warnings.warn(f"Rows read with a doubt: {len(doubts):,}. {' '.join(doubts[:3])}", stacklevel=5)
    usages = [as_usage(passage.text) for passage in passages]
    documents = [passage.text if independent else passage.document for passage in passages]
    return NamedUsages(usages, [f"Row {row}" for row in range(1, len(usages) + 1)], documents, passages)


def embed_usages(system: System, named: NamedUsages, space: str) -> np.ndarray:
    """One row for each usage. A long list gets a progress bar."""
    no_rows = system.into(space, np.empty((0, system.bundle.manifest.width), np.float32))
    count = len(named.usages)
    vectors = np.empty((count, no_rows.shape[1]), np.float32)
    if notice := language_notice(system.bundle, named.usages):
        warnings.warn(notice, stacklevel=4)

    any_cut = False
    with progress_bar("Embedding", count, " usages", show=count >= MIN_USAGES_FOR_A_BAR) as bar:
        for start in range(0, count, CHUNK_USAGES):
            rows = slice(start, start + CHUNK_USAGES)
            embeddings = _encode(system, named.usages[rows], named.names[rows])
            raw = np.array([embedding.vector for embedding in embeddings], np.float32)
            vectors[rows] = system.into(space, raw)
            any_cut = any_cut or any(embedding.truncated for embedding in embeddings)
            bar.update(len(embeddings))
    if any_cut:
        warnings.warn(CUT_NOTICE, stacklevel=4)
    return vectors


def _encode(system: System, usages: list[Usage], names: list[str]) -> list[Embedding]:
    """If the model refuses one of the usages, halving the list finds which."""
    try:
        return system.encode(usages)
    except ModelUnavailableError:
        raise
    except AnchorlensError as error:
        if len(usages) == 1:
            raise AnchorlensError(f"{names[0]}: {error}") from None
    half = len(usages) // 2
    return _encode(system, usages[:half], names[:half]) + _encode(system, usages[half:], names[half:])


USAGES_A_STEP = 32


def usage_vectors(
    system: System, usages: Sequence[Usage], advance: Callable[[int], object], on_disk: bool
) -> np.ndarray:
    """`advance` is told the characters read. It may raise to stop the work, and what was done is remembered."""
    if not system.needs_model(usages):
        return np.array([embedding.vector for embedding in system.encode(usages)])

    def encode(wanted: Sequence[Usage]) -> list[Embedding]:
        embeddings = []
        for start in range(0, len(wanted), USAGES_A_STEP):
            step = wanted[start : start + USAGES_A_STEP]
            embeddings += system.model.encode(step, background=True)
            advance(characters_in(step))
        return embeddings

    if on_disk:
        return CachedEncoder(system.bundle.encoder, dtype="float32", encode=encode).vectors(usages, None)
    by_length = sorted(usages, key=lambda usage: len(usage.text))
    found = dict(zip(by_length, encode(by_length), strict=True))
    return np.array([found[usage].vector for usage in usages])
