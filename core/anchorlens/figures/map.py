"""The map of anchors, animated from before to after to the guide."""

from functools import lru_cache
from typing import Any

import numpy as np

from anchorlens.analysis.maps import Focus
from anchorlens.bundle.reading import VIEWS, Anchors, Maps
from anchorlens.figures.escape import for_plotly
from anchorlens.figures.labels import spaced_out
from anchorlens.figures.style import (
    BROKEN,
    NEUTRAL,
    SPACE_COLOURS,
    FigureDict,
    corner_tag,
    faded,
    floats,
    spec,
    tag,
    word_tag,
)

COLOURINGS = ("Neighbourhood change", "Frequency")
STEPS = 8  # frames in each of the two moves
MOST_LABELS = 20
_SCALE = ["#99A1AD", "#6FA5A0", "#5F7FD6", "#B03BEB"]
_RINGS = {"kept": NEUTRAL, "lost": SPACE_COLOURS["before"], "gained": SPACE_COLOURS["after"]}


def map_figure(
    anchors: Anchors, maps: Maps, focus: Focus, count: int = 5000, colouring: str = COLOURINGS[0], zoom: bool = False
) -> FigureDict:
    """Draw the `count` most frequent anchors. Each point's `customdata` is its row among the anchors."""
    paths = np.stack([maps.places[view] for view in VIEWS], 1)
    own = np.stack([focus.places[view] for view in VIEWS])[None]
    rings = {kind: [anchors.rows[word] for word in getattr(focus.near, kind)] for kind in _RINGS}
    shown, near = np.arange(min(count, len(paths))), [row for rows in rings.values() for row in rows]
    low, high = _limits(np.concatenate([own, paths[near]]), None if zoom else paths[shown])

    # Up close the neighbours are named first; from afar, common words serve as landmarks.
    candidates = [*near, *shown] if zoom else [row for row in shown[len(shown) // 25 :] if len(anchors.words[row]) > 3]
    texts = [focus.label[:30], *(anchors.words[row] for row in candidates)]
    label_paths = np.concatenate([own, paths[candidates]])
    named = list(spaced_out(texts, (label_paths - low) / (high - low), MOST_LABELS))

    names = [texts[i] for i in named]
    moving = [paths[shown], *(paths[rows] for rows in rings.values()), own]
    frames = [
        {
            "name": str(step),
            "data": [_placed(_at(path, step)) for path in moving],
            "layout": {
                "annotations": [corner_tag(VIEWS[round(step / STEPS)]), *_labels(names, _at(label_paths[named], step))]
            },
        }
        for step in range(2 * STEPS + 1)
    ]
    styles = [
        _points(anchors, shown, "anchors") | {"marker": _colours(anchors, maps, shown, colouring), "showlegend": False}
    ]
    for kind, rows in rings.items():
        marker = {"size": 10, "color": _RINGS[kind], "line": {"width": 1.5, "color": "white"}}
        styles.append(_points(anchors, np.array(rows, dtype=int), kind) | {"marker": marker})
    star = {"symbol": "star", "size": 16, "color": BROKEN, "line": {"width": 1, "color": "white"}}
    styles.append({"mode": "markers", "marker": star, "hoverinfo": "skip", "showlegend": False})

    first: dict[str, Any] = frames[0]
    figure = spec(
        [style | data for style, data in zip(styles, first["data"], strict=True)],
        580,
        margin={"t": 56},
        legend={"title": {"text": "Neighbours"}},
        xaxis=_axis("UMAP 1", low[0], high[0]),
        yaxis=_axis("UMAP 2", low[1], high[1]),
        dragmode="pan",  # Streamlit turns clicks off while the lasso is in hand
        **first["layout"],
        **_controls(),
    )
    return figure | {"frames": frames}


def _axis(title: str, low: float, high: float) -> FigureDict:
    bare = {"showticklabels": False, "showgrid": False, "zeroline": False}
    return {"range": [float(low), float(high)], "title": {"text": title, "standoff": 2, "font": {"size": 12}}, **bare}


def _placed(places: np.ndarray) -> FigureDict:
    return {"type": "scattergl", "x": floats(places[:, 0]), "y": floats(places[:, 1])}


def _at(paths: np.ndarray, step: int) -> np.ndarray:
    """Places at a frame, eased between views."""
    view, part = divmod(step, STEPS)
    if not part:
        return paths[:, view].astype(np.float32)
    share = (1 - np.cos(np.pi * part / STEPS)) / 2
    return ((1 - share) * paths[:, view] + share * paths[:, view + 1]).astype(np.float32)


def _limits(focused: np.ndarray, everything: np.ndarray | None) -> tuple[np.ndarray, np.ndarray]:
    """The plot's corners. They hold the focus, and of all other points leave out only a few far islands."""
    points = focused.reshape(-1, 2)
    if everything is not None:
        points = np.concatenate([points, np.nanpercentile(everything.reshape(-1, 2), [0.3, 99.7], axis=0)])
    low, high = np.nanmin(points, 0), np.nanmax(points, 0)
    margin = 0.04 * (high - low) + 0.1
    return low - margin, high + margin


def _labels(texts: list[str], places: np.ndarray) -> list[dict[str, Any]]:
    labels = []
    for number, (text, (x, y)) in enumerate(zip(texts, places.tolist(), strict=True)):
        visible = bool(np.isfinite(x))
        where = {"x": x if visible else 0, "y": y if visible else 0, "visible": visible}
        labels.append(word_tag(text, **where) if number else tag(for_plotly(text), BROKEN, yshift=20, **where))
    return labels[::-1]  # the focus is drawn last, on top


@lru_cache(maxsize=4)
def _hovers(anchors: Anchors) -> list[str]:
    counted = zip(anchors.words, anchors.counts.tolist(), strict=True)
    return [f"<b>{for_plotly(word)}</b><br>{count:,} in the corpus" for word, count in counted]


def _points(anchors: Anchors, rows: np.ndarray, name: str) -> dict[str, Any]:
    hovers = _hovers(anchors)
    return {
        "mode": "markers",
        "name": name,
        "customdata": rows.tolist(),
        "text": [hovers[row] for row in rows.tolist()],
        "hovertemplate": "%{text}<extra></extra>",
    }


def _colours(anchors: Anchors, maps: Maps, rows: np.ndarray, colouring: str) -> dict[str, Any]:
    if colouring == "Frequency":
        values, title = np.log10(anchors.counts[rows]), "Corpus count"
        ticks: FigureDict = {"tickvals": list(range(9)), "ticktext": [f"{10**n:,}" for n in range(9)]}
    else:
        values, title, ticks = maps.change[rows], "New neighbours", {"tickformat": ".0%"}
    return {
        "size": 4 if len(rows) > 1000 else 7,
        "opacity": 0.8,
        "color": floats(values),
        "cmin": float(values.min()),
        "cmax": float(max(np.percentile(values, 99), values.min() + 0.1)),
        "colorscale": [[n / (len(_SCALE) - 1), colour] for n, colour in enumerate(_SCALE)],
        "colorbar": ticks | {"title": {"text": title, "side": "right"}, "thickness": 10, "len": 0.6},
    }


def _controls() -> dict[str, Any]:
    def move(frames: list[int], milliseconds: int) -> dict[str, Any]:
        how = {
            "mode": "immediate",
            "frame": {"duration": milliseconds, "redraw": True},
            "transition": {"duration": 0},
        }
        return {"method": "animate", "args": [[str(frame) for frame in frames], how]}

    pause = [STEPS] * STEPS
    play = {"label": "▶ Play", **move([*range(STEPS), *pause, *range(STEPS, 2 * STEPS + 1)], 90)}
    stops = [
        {"label": "" if step % STEPS else VIEWS[step // STEPS].title(), "value": str(step), **move([step], 0)}
        for step in range(2 * STEPS + 1)
    ]
    row = {"y": -0.05, "yanchor": "top", "xanchor": "left", "bordercolor": NEUTRAL}
    button = {
        "type": "buttons",
        "showactive": False,
        "x": 0,
        "pad": {"t": 6},
        "buttons": [play],
        "bgcolor": faded(NEUTRAL, 0.15),
    }
    slider = {
        "x": 0,
        "len": 1,
        "pad": {"l": 90},
        "steps": stops,
        "currentvalue": {"visible": False},
        "ticklen": 0,
        "minorticklen": 0,
    }
    return {"updatemenus": [button | row], "sliders": [slider | row | {"bgcolor": faded(NEUTRAL, 0.5)}]}
