"""Nearest anchors, always in the full space."""

import difflib
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from functools import lru_cache
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from anchorlens.arguments import as_numbers
from anchorlens.bundle.reading import MAP_NEIGHBOURS, Anchors
from anchorlens.errors import AnchorlensError
from anchorlens.evaluation.system import System
from anchorlens.guides.table import WordTable
from anchorlens.text.languages import ENGLISH, Language
from anchorlens.transform import Preparation
from anchorlens.vectors import top_k, unit


class Neighbour(NamedTuple):
    word: str
    cosine: float


def find_anchor(anchors: Anchors, typed: str, language: Language = ENGLISH) -> str:
    """The anchor that was meant: as typed, or else in another case."""
    word = typed.strip()
    for spelling in (word, language.lower(word), word.capitalize(), word.upper()):
        if spelling in anchors.rows:
            return spelling
    close = difflib.get_close_matches(word[:40], anchors.words, n=4, cutoff=0.75)
    hint = f" Close spellings: {', '.join(close)}." if close else ""
    raise AnchorlensError(f"“{word[:60]}” is not among this bundle's {len(anchors.words):,} anchors.{hint}")


def top_neighbours(words: Sequence[str], cosines: np.ndarray, k: int, skip: Collection[str] = ()) -> list[Neighbour]:
    """The `k` words with the highest cosines, other than those in `skip`."""
    neighbours = []
    for row in top_k(cosines, k + len(skip)):
        if words[row] not in skip:
            neighbours.append(Neighbour(words[row], float(cosines[row])))
    return neighbours[:k]


def nearest_to_vector(system: System, raw: np.ndarray, space: str, k: int) -> list[Neighbour]:
    return top_neighbours(system.bundle.anchors.words, system.anchor_cosines(space, raw), k)


def nearest_to_word(system: System, word: str, space: str, k: int) -> list[Neighbour]:
    if space == "guide":
        if word not in system.bundle.guide_table(system.guide).rows:
            raise AnchorlensError(f"The guide {system.guide} has no vector for “{word}”.")
        return nearest_in_guide(system, word, k)
    anchors = system.bundle.anchors
    cosines = system.anchor_cosines(space, anchors.vectors[anchors.rows[word]])
    return top_neighbours(anchors.words, cosines, k, skip=[word])


def nearest_in_space(system: System, given: ArrayLike, space: str, k: int) -> list[Neighbour]:
    """For a vector that is in the space already."""
    vector = as_numbers(given, "The vector's values")
    if space == "guide":
        table = system.bundle.guide_table(system.guide)
        _check_vector(vector, table.vectors.shape[1], space)
        query = unit(Preparation.paper(table.vectors)(vector))
        return top_neighbours(list(table.rows), _prepared_guide(table) @ query, k)
    anchors = system.bundle.anchors
    _check_vector(vector, len(system.into(space, anchors.vectors[0])), space)
    return top_neighbours(anchors.words, system.anchor_cosines_in(space, vector), k)


def _check_vector(vector: np.ndarray, width: int, space: str) -> None:
    if vector.shape != (width,):
        raise AnchorlensError(f"The vector has shape {vector.shape}; one in the space {space} has shape ({width},).")
    if not vector.any():
        raise AnchorlensError("The vector is all zeros, so it has no direction.")


@lru_cache(maxsize=3)
def _prepared_guide(table: WordTable) -> np.ndarray:
    return unit(Preparation.paper(table.vectors)(table.vectors))


def nearest_in_guide(system: System, word: str, k: int) -> list[Neighbour]:
    """Neighbours among the guide's own vectors; none if it lacks the word."""
    table = system.bundle.guide_table(system.guide)
    if word not in table.rows:
        return []
    vectors = _prepared_guide(table)
    cosines = vectors @ vectors[table.rows[word]]
    return top_neighbours(list(table.rows), cosines, k, skip=[word])


@dataclass(frozen=True)
class Neighbourhood:
    before: list[Neighbour]
    after: list[Neighbour]

    @classmethod
    def of_word(cls, system: System, word: str, k: int = MAP_NEIGHBOURS) -> "Neighbourhood":
        return cls(nearest_to_word(system, word, "before", k), nearest_to_word(system, word, "after", k))

    @classmethod
    def of_vector(cls, system: System, raw: np.ndarray, k: int = MAP_NEIGHBOURS) -> "Neighbourhood":
        return cls(nearest_to_vector(system, raw, "before", k), nearest_to_vector(system, raw, "after", k))

    @property
    def kept(self) -> list[str]:
        old_words = {word for word, _ in self.before}
        return [word for word, _ in self.after if word in old_words]

    @property
    def gained(self) -> list[str]:
        return [word for word, _ in self.after if word not in self.kept]

    @property
    def lost(self) -> list[str]:
        return [word for word, _ in self.before if word not in self.kept]
