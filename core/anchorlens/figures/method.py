"""One picture for each step of the method."""

from collections.abc import Sequence

import numpy as np
import plotly.graph_objects as go

from anchorlens.figures.escape import for_plotly
from anchorlens.figures.labels import spaced_out
from anchorlens.figures.style import CATEGORIES, GUIDE, NEUTRAL, SPACE_COLOURS, faded, finish, plane_axes, word_tag
from anchorlens.lessons.walkthrough import Walkthrough
from anchorlens.utils.vectors import principal_axes

HEIGHT = 420
BEFORE, AFTER = SPACE_COLOURS["before"], SPACE_COLOURS["after"]
_USAGE_COLOURS = CATEGORIES[:4]


def _dots(
    figure: go.Figure, places: np.ndarray, name: str, colour: str, hover: Sequence[str], **marker: object
) -> None:
    look = {"color": colour, "size": 9} | marker
    said = {"hovertext": list(map(for_plotly, hover)), "hoverinfo": "text"}
    figure.add_scatter(x=places[:, 0], y=places[:, 1], mode="markers", marker=look, name=name, **said)


def _lines(figure: go.Figure, starts: np.ndarray, ends: np.ndarray) -> None:
    x, y = np.stack([starts, ends, np.full_like(starts, np.nan)], 1).reshape(-1, 2).T
    figure.add_scatter(
        x=x, y=y, mode="lines", line={"color": faded(NEUTRAL, 0.6), "width": 1}, hoverinfo="skip", showlegend=False
    )


def _framed(
    figure: go.Figure, extent: np.ndarray, words: Sequence[str] = (), at: np.ndarray | None = None
) -> go.Figure:
    """The frame holds `extent` whatever alpha is, so that only the points move."""
    low, high = extent.min(0), extent.max(0)
    low, high = low - 0.08 * (high - low), high + 0.1 * (high - low)
    if at is not None:
        kept = list(spaced_out(words, ((at - low) / (high - low))[:, None], len(words)))
        figure.update_layout(annotations=[word_tag(words[i], x=at[i, 0], y=at[i, 1]) for i in kept])
    return finish(figure, HEIGHT, showlegend=True, **plane_axes((low[0], high[0]), (low[1], high[1])))


def step_figure(walk: Walkthrough, step: str, alpha: float) -> go.Figure:
    if step == "stretch":
        return _stretch(walk, alpha)
    if step in ("usages", "anchors", "apply"):
        return _usages(walk, step, alpha)
    figure, words = go.Figure(), walk.words
    if step == "guide":
        own = walk.guide @ principal_axes(walk.guide, 2)
        _dots(figure, own, "guide, in its own plane", GUIDE, words, symbol="diamond")
        return _framed(figure, own, words, own)
    anchors, rotated, targets = map(walk.flat, (walk.anchors, walk.rotated, walk.targets(alpha)))
    mapped = walk.flat(walk.mapped(walk.anchors, alpha))
    _lines(figure, anchors, mapped if step == "fit" else rotated)
    _dots(figure, anchors, "anchor", BEFORE, words)
    if step != "fit":
        _dots(figure, rotated, "rotated guide", GUIDE, words, symbol="diamond")
    if step != "rotate":
        _dots(figure, targets, "target", AFTER, words, symbol="circle-open", size=11, line={"width": 2})
    if step == "fit":
        _dots(figure, mapped, "anchor times M", AFTER, words)
    return _framed(
        figure, np.vstack([anchors, rotated, walk.flat(walk.pulled)]), words, targets if step == "fit" else rotated
    )


def _usages(walk: Walkthrough, step: str, alpha: float) -> go.Figure:
    figure, places = go.Figure(), {word: walk.flat(rows) for word, rows in walk.usages.items()}
    extent, means = np.vstack(list(places.values())), np.array([rows.mean(0) for rows in places.values()])
    if step == "apply":
        every = np.vstack(list(walk.usages.values()))
        hover = [text for texts in walk.sentences.values() for text in texts]
        moved = walk.flat(walk.mapped(every, alpha))
        _lines(figure, extent, moved)
        _dots(figure, extent, "usage before", BEFORE, hover, size=7)
        _dots(figure, moved, "usage after", AFTER, hover, size=7)
        return _framed(figure, np.vstack([extent, walk.flat(walk.mapped(every, 1))]), list(places), means)
    for (word, rows), colour in zip(places.items(), _USAGE_COLOURS, strict=True):
        _dots(figure, rows, word, colour, walk.sentences[word], opacity=0.45 if step == "anchors" else 0.9)
    anchors = walk.flat(walk.anchors)
    if step == "usages":
        return _framed(figure, np.vstack([extent, anchors]))
    _dots(figure, means, "their mean", NEUTRAL, list(places), symbol="circle-open", size=18, line={"width": 3})
    _dots(figure, anchors, "anchor", BEFORE, walk.words)
    return _framed(figure, np.vstack([extent, anchors]), walk.words, anchors)


def _stretch(walk: Walkthrough, alpha: float) -> go.Figure:
    directions = walk.directions(alpha)
    hover = [f"{d.stretch:.2f} times<br>{for_plotly(d.ends[0])}<br>against {for_plotly(d.ends[1])}" for d in directions]
    points = {"x": [d.rank for d in directions], "y": [d.stretch for d in directions], "mode": "markers"}
    figure = go.Figure(go.Scatter(marker={"color": AFTER, "size": 6}, hovertext=hover, hoverinfo="text", **points))
    figure.add_hline(1, line={"color": BEFORE})
    top = 1.1 * max(1, *(d.stretch for d in walk.directions(1)))
    ranks = {"type": "log", "tickvals": [1, 3, 10, 30, 100, 300, 1000], "fixedrange": True}
    xaxis = {"title": "The anchors' directions, strongest first", **ranks}
    return finish(figure, HEIGHT, xaxis=xaxis, yaxis={"title": "Length after M", "range": [0, top], "fixedrange": True})
