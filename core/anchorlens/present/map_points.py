"""What the app's map draws, as plain data for the browser: the points, which seldom change, and the chosen word."""

from typing import Any

import numpy as np
from plotly.colors import sample_colorscale

from anchorlens.bundle.reading import VIEWS
from anchorlens.evaluation.system import System
from anchorlens.present.style import BROKEN, CATEGORIES, NEUTRAL, SPACE_COLOURS, packed_floats
from anchorlens.words.maps import Focus, find_regions, is_content_word, maps_of

MAX_POINTS = 10_000
USUAL_POINTS = 5_000
REGION_POINTS = 5_000
MAX_LABEL = 30
COLOUR_SCALE = ((0.0, "#99A1AD"), (1 / 3, "#6FA5A0"), (2 / 3, "#5F7FD6"), (1.0, "#B03BEB"))
SHADES = 8
MARK_COLOURS = {"chosen": BROKEN, "kept": NEUTRAL, "lost": SPACE_COLOURS["before"], "gained": SPACE_COLOURS["after"]}


def map_points(system: System) -> dict[str, Any]:
    """The most frequent anchors in each view. They depend on the bundle, guide and recipe, but not on alpha."""
    anchors = system.bundle.anchors
    maps = maps_of(system)
    words = anchors.words[:MAX_POINTS]
    places = [maps.places[view][:MAX_POINTS] for view in VIEWS]
    regions = []
    for layout in places:
        found = find_regions(words, layout[:REGION_POINTS], system.anchors("before"))
        telling = [region for region in found if is_content_word(region.words[0], system.language)]
        regions.append([{"text": ", ".join(region.words), "x": region.x, "y": region.y} for region in telling])
    low, high = np.nanpercentile(np.concatenate(places), [0.2, 99.8], axis=0).tolist()
    return {
        "words": words,
        "counts": anchors.counts[:MAX_POINTS].tolist(),
        "places": [packed_floats(layout)["bdata"] for layout in places],
        "bounds": [*low, *high],
        "regions": regions,
        "labelOrder": sorted(range(len(words)), key=lambda row: not is_content_word(words[row], system.language)),
        "colours": MARK_COLOURS,
        "colourings": {
            "region": _region_colouring(places[0], regions[0]),
            "change": _change_colouring(maps.change[:MAX_POINTS]),
            "frequency": _frequency_colouring(anchors.counts[:MAX_POINTS]),
        },
    }


def map_marks(system: System, focus: Focus) -> list[dict[str, Any]]:
    """The chosen word, and then its neighbours. A place is None in a view that lacks the word."""
    maps = maps_of(system)
    marks = [_mark(focus.label, "chosen", [focus.places[view] for view in VIEWS])]
    near = focus.neighbourhood
    for kind, words in (("gained", near.gained), ("lost", near.lost), ("kept", near.kept)):
        for word in words:
            row = system.bundle.anchors.rows[word]
            marks.append(_mark(word, kind, [maps.places[view][row] for view in VIEWS]))
    return marks


def _mark(word: str, kind: str, places: list[np.ndarray]) -> dict[str, Any]:
    return {
        "word": word,
        "text": word[:MAX_LABEL],
        "kind": kind,
        "colour": MARK_COLOURS[kind],
        "places": [place.tolist() if np.isfinite(place).all() else None for place in places],
    }


def _region_colouring(places: np.ndarray, regions: list[dict[str, Any]]) -> dict[str, Any]:
    """A word keeps the colour of the region that it starts nearest to. Near regions get different colours."""
    centres = np.array([(region["x"], region["y"]) for region in regions] or [(0, 0)])
    colours = np.full(len(centres), -1)
    for index, centre in enumerate(centres):
        distances = np.linalg.norm(centres - centre, axis=1)
        colours[index] = np.argmax([distances[colours == one].min(initial=np.inf) for one in range(len(CATEGORIES))])
    nearest = np.linalg.norm(places[:, None] - centres, axis=2).argmin(axis=1)
    return {"palette": CATEGORIES, "shades": "".join(map(str, colours[nearest].tolist()))}


def _change_colouring(change: np.ndarray) -> dict[str, Any]:
    highest = max(float(np.percentile(change, 99)), 0.1)
    return {"title": "New neighbours", "low": "0%", "high": f"{highest:.0%}+", **_shades(change / highest)}


def _frequency_colouring(counts: np.ndarray) -> dict[str, Any]:
    lowest = int(counts.min())
    highest = max(int(np.percentile(counts, 99)), lowest + 1)
    shares = np.log(counts / lowest) / np.log(highest / lowest)
    return {"title": "Corpus count", "low": f"{lowest:,}", "high": f"{highest:,}+", **_shades(shares)}


def _shades(shares: np.ndarray) -> dict[str, Any]:
    """A palette, and a digit for each point: its place there."""
    shades = np.rint(np.clip(shares, 0, 1) * (SHADES - 1)).astype(int)
    palette = sample_colorscale([list(stop) for stop in COLOUR_SCALE], SHADES)
    return {"palette": palette, "shades": "".join(map(str, shades.tolist()))}
