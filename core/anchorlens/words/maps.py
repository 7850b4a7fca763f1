"""Reading a bundle's maps: which words to draw, where a typed usage goes, and the names of regions."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import islice
from typing import TYPE_CHECKING

import numpy as np

from anchorlens.bundle.reading import Anchors, Maps
from anchorlens.errors import AnchorlensError
from anchorlens.evaluation.system import System
from anchorlens.text.languages import Language
from anchorlens.text.usage import Usage
from anchorlens.vectors import top_k, unit
from anchorlens.words.neighbours import Neighbour, Neighbourhood

if TYPE_CHECKING:
    import pandas as pd

COMMON_WORDS = 2_000  # a rarer word has few usages, so its anchor is noisy
MIN_LETTERS = 3
PLACING_NEIGHBOURS = 5
CLUSTER_WIDTH = 0.15  # maps have a standard deviation of 1


def maps_of(system: System) -> Maps:
    if maps := system.bundle.maps(system.guide, system.recipe):
        return maps
    raise AnchorlensError(
        "This bundle has no maps yet. A build draws them last: wait for it, resume it, or fit again without --no-maps."
    )


def opening_word(anchors: Anchors) -> str:
    return "play" if "play" in anchors.rows else anchors.words[len(anchors.words) // 10]


def is_content_word(word: str, language: Language) -> bool:
    """Function words and stray letters say little about a place on the map."""
    is_long_enough = len(word) >= MIN_LETTERS or not word.isascii()
    return is_long_enough and language.lower(word) not in language.stop_words


def by_change(change: np.ndarray) -> list[int]:
    """Rows, those with the most new neighbours first, and the more frequent first among equals."""
    return np.argsort(-change, kind="stable").tolist()


def moved_most(system: System, maps: Maps, count: int) -> list[str]:
    """The common content words whose neighbours changed most. Names, or whatever has a capital, come last."""
    words = [system.bundle.anchors.words[row] for row in by_change(maps.change[:COMMON_WORDS])]
    words.sort(key=lambda word: word != system.language.lower(word))
    return list(islice((word for word in words if is_content_word(word, system.language)), count))


@dataclass(frozen=True, eq=False)
class Focus:
    """The chosen word or typed usage: its place in each view, and its neighbours."""

    label: str
    places: dict[str, np.ndarray]
    neighbourhood: Neighbourhood
    usage: Usage | None = None


def word_focus(system: System, maps: Maps, word: str) -> Focus:
    row = system.bundle.anchors.rows[word]
    places = {view: layout[row] for view, layout in maps.places.items()}
    return Focus(word, places, Neighbourhood.of_word(system, word))


def usage_focus(system: System, maps: Maps, usage: Usage, raw: np.ndarray) -> Focus:
    """Place a usage among its nearest anchors. A guide has no usages, so there it follows those of "after"."""
    neighbourhood = Neighbourhood.of_vector(system, raw)
    places = {}
    for view, layout in maps.places.items():
        neighbours = neighbourhood.before if view == "before" else neighbourhood.after
        places[view] = _place_among(system.bundle.anchors, layout, neighbours)
    return Focus(f"[{usage.word}]", places, neighbourhood, usage)


def _place_among(anchors: Anchors, layout: np.ndarray, neighbours: Sequence[Neighbour]) -> np.ndarray:
    """The middle of the strongest cluster of neighbours. Their plain mean would often fall between two clusters."""
    points = layout[[anchors.rows[neighbour.word] for neighbour in neighbours]]
    cosines = np.array([neighbour.cosine for neighbour in neighbours])
    on_map = np.flatnonzero(np.isfinite(points).all(axis=1))[:PLACING_NEIGHBOURS]
    if not len(on_map):
        return np.full(2, np.nan)
    points = points[on_map]
    closeness = np.exp(10 * cosines[on_map])

    # Row i weighs every neighbour for the cluster around neighbour i.
    squared_distances = np.square((points[:, None] - points) / CLUSTER_WIDTH).sum(axis=2)
    weights = closeness * np.exp(-squared_distances)
    strongest = weights.sum(axis=1).argmax()
    return np.average(points, axis=0, weights=weights[strongest])


def change_sentence(focus: Focus) -> str:
    gained = len(focus.neighbourhood.gained)
    nearest = len(focus.neighbourhood.after)
    subject = f"this use of “{focus.usage.word}”" if focus.usage else f"“{focus.label}”"
    if gained == 0:
        return f"The transform changes none of the {nearest} words nearest to {subject}."
    return f"The transform replaces {gained} of the {nearest} words nearest to {subject}."


def rows_inside(places: np.ndarray, corners: np.ndarray) -> list[int]:
    """The points within a polygon: a ray from each of them crosses its sides an odd number of times."""
    x, y = places.T
    inside = np.zeros(len(places), bool)
    for (x1, y1), (x2, y2) in zip(corners, np.roll(corners, 1, axis=0), strict=True):
        if y1 != y2:
            crossing_x = x1 + (y - y1) * (x2 - x1) / (y2 - y1)
            inside ^= ((y1 > y) != (y2 > y)) & (x < crossing_x)
    return np.flatnonzero(inside).tolist()


def word_table(anchors: Anchors, maps: Maps, rows: Iterable[int]) -> "pd.DataFrame":
    """Words with their counts, those whose neighbourhood changed most first."""
    import pandas as pd

    chosen = sorted(set(rows))
    table = {
        "Word": [anchors.words[row] for row in chosen],
        "New neighbours": maps.change[chosen].astype(float).round(2),
        "Corpus count": anchors.counts[chosen],
        "Contexts averaged": anchors.contexts[chosen],
    }
    return pd.DataFrame(table).sort_values("New neighbours", ascending=False, kind="stable")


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
