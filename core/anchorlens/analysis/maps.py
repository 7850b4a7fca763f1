"""Reading a bundle's maps: which words to draw, where a typed usage goes, and tables of words."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd

from anchorlens.analysis.neighbours import Neighbour, Neighbourhood
from anchorlens.analysis.system import System
from anchorlens.bundle.reading import Anchors, Maps
from anchorlens.errors import AnchorlensError
from anchorlens.text.usage import Usage

PLACING_NEIGHBOURS = 5
CLUSTER_WIDTH = 0.15  # maps have a standard deviation of 1


def maps_of(system: System) -> Maps:
    if maps := system.bundle.maps(system.guide, system.recipe):
        return maps
    raise AnchorlensError("This bundle has no maps. Build it again with maps, or fit it again without --no-maps.")


def opening_word(anchors: Anchors) -> str:
    return "play" if "play" in anchors.rows else anchors.words[len(anchors.words) // 10]


@dataclass(frozen=True, eq=False)
class Focus:
    """The chosen word or typed usage: its place in each view, and its neighbours."""

    label: str
    places: dict[str, np.ndarray]
    near: Neighbourhood
    usage: Usage | None = None


def word_focus(system: System, maps: Maps, word: str) -> Focus:
    row = system.bundle.anchors.rows[word]
    return Focus(word, {view: places[row] for view, places in maps.places.items()}, Neighbourhood.of_word(system, word))


def usage_focus(system: System, maps: Maps, usage: Usage, raw: np.ndarray) -> Focus:
    """Place a usage among its nearest anchors. A guide has no usages, so there it follows those of "after"."""
    near = Neighbourhood.of_vector(system, raw)
    nearest = {"before": near.before, "after": near.after, "guide": near.after}
    places = {view: _among(system.bundle.anchors, maps.places[view], nearest[view]) for view in maps.places}
    return Focus(f"[{usage.word}]", places, near, usage)


def _among(anchors: Anchors, places: np.ndarray, nearest: Sequence[Neighbour]) -> np.ndarray:
    """The middle of the strongest cluster of neighbours. Their plain mean would often fall between two clusters."""
    drawn = [n for n in nearest if np.isfinite(places[anchors.rows[n.word]]).all()][:PLACING_NEIGHBOURS]
    if not drawn:
        return np.full(2, np.nan)
    points = places[[anchors.rows[n.word] for n in drawn]]
    weights = np.exp(10 * np.array([n.cosine for n in drawn]))
    support = weights * np.exp(-(((points[:, None] - points) / CLUSTER_WIDTH) ** 2).sum(2))
    return np.average(points, 0, support[support.sum(1).argmax()])


def word_table(anchors: Anchors, maps: Maps, rows: Iterable[int]) -> pd.DataFrame:
    """Words with their counts, those whose neighbourhood changed most first."""
    chosen = sorted(set(rows))
    table = {
        "Word": [anchors.words[row] for row in chosen],
        "New neighbours": maps.change[chosen].round(2),
        "Corpus count": anchors.counts[chosen],
        "Contexts averaged": anchors.contexts[chosen],
    }
    return pd.DataFrame(table).sort_values("New neighbours", ascending=False, kind="stable")
