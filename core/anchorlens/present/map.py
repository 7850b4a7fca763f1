"""The map of anchors as an animated Plotly figure, for notebooks."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from anchorlens.bundle.reading import VIEWS, Anchors, Maps
from anchorlens.present.escape import for_plotly
from anchorlens.present.map_points import COLOUR_SCALE, MARK_COLOURS, MAX_LABEL
from anchorlens.present.style import (
    BROKEN,
    NEUTRAL,
    FigureDict,
    badge,
    faded,
    figure_dict,
    non_overlapping,
    packed_floats,
    space_badge,
    word_badge,
)
from anchorlens.words.maps import Focus

FRAMES_PER_MOVE = 8
FRAMES = range(2 * FRAMES_PER_MOVE + 1)
FRAME_MILLISECONDS = 90

_BELOW_PLOT = {"x": 0, "xanchor": "left", "y": -0.05, "yanchor": "top", "bordercolor": NEUTRAL}


def places_at(paths: np.ndarray, frame: int) -> np.ndarray:
    """Eased between views. `paths` has shape (points, views, 2)."""
    view, frames_since = divmod(frame, FRAMES_PER_MOVE)
    if frames_since == 0:
        return paths[:, view].astype(np.float32)
    progress = (1 - np.cos(np.pi * frames_since / FRAMES_PER_MOVE)) / 2
    places = (1 - progress) * paths[:, view] + progress * paths[:, view + 1]
    return places.astype(np.float32)


def nearest_view(frame: int) -> str:
    return VIEWS[round(frame / FRAMES_PER_MOVE)]


def play_button() -> FigureDict:
    """It plays both moves, with a pause between them."""
    pause = [FRAMES_PER_MOVE] * FRAMES_PER_MOVE
    frames = [*FRAMES[:FRAMES_PER_MOVE], *pause, *FRAMES[FRAMES_PER_MOVE:]]
    return {
        "type": "buttons",
        "buttons": [{"label": "▶ Play", **_animate(frames, FRAME_MILLISECONDS)}],
        "showactive": False,
        "pad": {"t": 6},
        "bgcolor": faded(NEUTRAL, 0.15),
        **_BELOW_PLOT,
    }


def frame_slider() -> FigureDict:
    steps = []
    for frame in FRAMES:
        label = nearest_view(frame).title() if frame % FRAMES_PER_MOVE == 0 else ""
        steps.append({"label": label, "value": str(frame), **_animate([frame], 0)})
    return {
        "steps": steps,
        "len": 1,
        "pad": {"l": 90},
        "currentvalue": {"visible": False},
        "ticklen": 0,
        "minorticklen": 0,
        "bgcolor": faded(NEUTRAL, 0.5),
        **_BELOW_PLOT,
    }


def _animate(frames: Iterable[int], milliseconds: int) -> FigureDict:
    options = {"mode": "immediate", "frame": {"duration": milliseconds, "redraw": True}, "transition": {"duration": 0}}
    return {"method": "animate", "args": [[str(frame) for frame in frames], options]}


MAX_LABELS = 20


@dataclass(frozen=True, eq=False)
class _MovingTrace:
    """`paths` holds each point's place in each view, with shape (points, views, 2)."""

    style: FigureDict
    paths: np.ndarray

    def at(self, frame: int) -> FigureDict:
        places = places_at(self.paths, frame)
        return {"type": "scattergl", "x": packed_floats(places[:, 0]), "y": packed_floats(places[:, 1])}


@dataclass(frozen=True, eq=False)
class _MovingLabels:
    """The first is the focus's."""

    texts: list[str]
    paths: np.ndarray

    def at(self, frame: int) -> list[FigureDict]:
        positions = [_label_position(x, y) for x, y in places_at(self.paths, frame).tolist()]
        badges = [badge(for_plotly(self.texts[0]), BROKEN, yshift=20, **positions[0])]
        for text, position in zip(self.texts[1:], positions[1:], strict=True):
            badges.append(word_badge(text, **position))
        return [space_badge(nearest_view(frame)), *reversed(badges)]  # the focus is drawn last, on top

    def spaced_out(self, low: np.ndarray, high: np.ndarray) -> "_MovingLabels":
        """Those that fit in a plot with these corners."""
        kept = non_overlapping(self.texts, (self.paths - low) / (high - low), MAX_LABELS)
        return _MovingLabels([self.texts[index] for index in kept], self.paths[kept])


def map_figure(anchors: Anchors, maps: Maps, focus: Focus, count: int = 5000) -> FigureDict:
    """Draw the `count` most frequent anchors. Each point's `customdata` is its row among the anchors."""
    paths = np.stack([maps.places[view] for view in VIEWS], axis=1)
    focus_path = np.array([[focus.places[view] for view in VIEWS]])
    rows = list(range(min(count, len(paths))))
    kept = [anchors.rows[word] for word in focus.neighbourhood.kept]
    lost = [anchors.rows[word] for word in focus.neighbourhood.lost]
    gained = [anchors.rows[word] for word in focus.neighbourhood.gained]
    neighbours = kept + lost + gained

    traces = [
        _MovingTrace(_anchor_style(anchors, maps, rows), paths[rows]),
        _MovingTrace(_neighbour_style(anchors, kept, "kept"), paths[kept]),
        _MovingTrace(_neighbour_style(anchors, lost, "lost"), paths[lost]),
        _MovingTrace(_neighbour_style(anchors, gained, "gained"), paths[gained]),
        _MovingTrace(_focus_style(), focus_path),
    ]
    low, high = _corners(np.concatenate([focus_path, paths[neighbours]]), paths[rows])

    named = _landmarks(anchors, rows)
    texts = [focus.label[:MAX_LABEL]] + [anchors.words[row] for row in named]
    labels = _MovingLabels(texts, np.concatenate([focus_path, paths[named]])).spaced_out(low, high)

    figure = figure_dict(
        [trace.style | trace.at(0) for trace in traces],
        580,
        margin={"t": 56},
        legend={"title": {"text": "Neighbours"}},
        xaxis=_axis("UMAP 1", low[0], high[0]),
        yaxis=_axis("UMAP 2", low[1], high[1]),
        dragmode="pan",
        annotations=labels.at(0),
        updatemenus=[play_button()],
        sliders=[frame_slider()],
    )
    figure["frames"] = [_frame(traces, labels, frame) for frame in FRAMES]
    return figure


def _frame(traces: Sequence[_MovingTrace], labels: _MovingLabels, frame: int) -> FigureDict:
    return {
        "name": str(frame),
        "data": [trace.at(frame) for trace in traces],
        "layout": {"annotations": labels.at(frame)},
    }


def _landmarks(anchors: Anchors, rows: list[int]) -> list[int]:
    """The most frequent words and the shortest ones are mostly function words, which say little about a region."""
    return [row for row in rows[len(rows) // 25 :] if len(anchors.words[row]) > 3]


def _label_position(x: float, y: float) -> FigureDict:
    if np.isfinite(x):
        return {"x": x, "y": y, "visible": True}
    return {"x": 0, "y": 0, "visible": False}


def _corners(focused: np.ndarray, others: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The plot's low and high corner. It holds the focused points, and of the others all but a few far islands."""
    bulk = np.nanpercentile(others.reshape(-1, 2), [0.3, 99.7], axis=0)
    points = np.concatenate([focused.reshape(-1, 2), bulk])
    low = np.nanmin(points, axis=0)
    high = np.nanmax(points, axis=0)
    margin = 0.04 * (high - low) + 0.1
    return low - margin, high + margin


def _axis(title: str, low: float, high: float) -> FigureDict:
    return {
        "title": {"text": title, "standoff": 2, "font": {"size": 12}},
        "range": [float(low), float(high)],
        "showticklabels": False,
        "showgrid": False,
        "zeroline": False,
    }


def _anchor_style(anchors: Anchors, maps: Maps, rows: list[int]) -> FigureDict:
    values = maps.change[rows]
    colour_bar = {
        "thickness": 10,
        "len": 0.6,
        "title": {"text": "New neighbours", "side": "right"},
        "tickformat": ".0%",
    }
    marker = {
        "size": 4 if len(rows) > 1000 else 7,
        "opacity": 0.8,
        "color": packed_floats(values),
        "cmin": float(values.min()),
        "cmax": float(max(np.percentile(values, 99), values.min() + 0.1)),
        "colorscale": COLOUR_SCALE,
        "colorbar": colour_bar,
    }
    return _word_style(anchors, rows, "anchors", marker) | {"showlegend": False}


def _neighbour_style(anchors: Anchors, rows: list[int], name: str) -> FigureDict:
    marker = {"size": 10, "color": MARK_COLOURS[name], "line": {"width": 1.5, "color": "white"}}
    return _word_style(anchors, rows, name, marker)


def _focus_style() -> FigureDict:
    star = {"symbol": "star", "size": 16, "color": BROKEN, "line": {"width": 1, "color": "white"}}
    return {"mode": "markers", "marker": star, "hoverinfo": "skip", "showlegend": False}


def _word_style(anchors: Anchors, rows: list[int], name: str, marker: FigureDict) -> FigureDict:
    hover_texts = _hover_texts(anchors)
    return {
        "mode": "markers",
        "name": name,
        "marker": marker,
        "customdata": rows,
        "text": [hover_texts[row] for row in rows],
        "hovertemplate": "%{text}<extra></extra>",
    }


@lru_cache(maxsize=4)
def _hover_texts(anchors: Anchors) -> list[str]:
    counted = zip(anchors.words, anchors.counts.tolist(), strict=True)
    return [f"<b>{for_plotly(word)}</b><br>{count:,} in the corpus" for word, count in counted]
