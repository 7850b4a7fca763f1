"""Naming the crowded regions of a map by their central words."""

from dataclasses import dataclass

import numpy as np

from anchorlens.utils.vectors import top_k, unit

# Maps have a standard deviation of 1.
RADIUS = 0.16
SEPARATION = 0.36
MAX_CENTRES_TRIED = 500
MAX_REGIONS = 40
MIN_MEMBERS = 4
WORDS_A_NAME = 2
STEM_LETTERS = 4


@dataclass(frozen=True)
class Region:
    words: tuple[str, ...]
    x: float
    y: float


def find_regions(words: list[str], places: np.ndarray, vectors: np.ndarray) -> list[Region]:
    """The most crowded first. `words` come most frequent first, and one whose place is NaN is left out.

    The picture only says which words lie together. Which of them are central is read from the full `vectors`.
    """
    on_map = np.flatnonzero(np.isfinite(places).all(axis=1))
    points = places[on_map].astype(np.float32)
    centres = points[:: len(points) // MAX_CENTRES_TRIED + 1]
    is_member = np.square(centres[:, :1] - points[:, 0]) + np.square(centres[:, 1:] - points[:, 1]) < RADIUS**2
    sizes = is_member.sum(axis=1)

    regions: list[Region] = []
    while len(regions) < MAX_REGIONS and sizes.max(initial=0) >= MIN_MEMBERS:
        fullest = sizes.argmax()
        members = on_map[is_member[fullest]]
        x, y = places[members].astype(float).mean(axis=0).tolist()
        regions.append(Region(_central_words([words[row] for row in members], vectors[members]), x, y))
        sizes[np.linalg.norm(centres - centres[fullest], axis=1) < SEPARATION] = 0
    return regions


def _central_words(words: list[str], vectors: np.ndarray) -> tuple[str, ...]:
    """Those nearest the mean, among the commoner half. Two forms of one word would say no more than one."""
    rows = unit(vectors)
    closeness = rows[: len(rows) // 2] @ rows.mean(axis=0)
    by_stem: dict[str, str] = {}
    for index in top_k(closeness, 4 * WORDS_A_NAME):
        by_stem.setdefault(words[index].lower()[:STEM_LETTERS], words[index])
    return tuple(by_stem.values())[:WORDS_A_NAME]
