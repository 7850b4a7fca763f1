"""One picture for each step of the method."""

from collections.abc import Sequence
from itertools import chain

import numpy as np
import plotly.graph_objects as go

from anchorlens.present.escape import for_plotly
from anchorlens.present.style import (
    CATEGORIES,
    GUIDE,
    NEUTRAL,
    SPACE_COLOURS,
    faded,
    finish,
    non_overlapping,
    projection_axis,
    word_badge,
)
from anchorlens.teaching.walkthrough import FOLLOWED, Direction, Walkthrough
from anchorlens.vectors import principal_axes

HEIGHT = 420
BEFORE = SPACE_COLOURS["before"]
AFTER = SPACE_COLOURS["after"]


def step_figure(walkthrough: Walkthrough, step: str, alpha: float) -> go.Figure:
    match step:
        case "usages":
            return _usages(walkthrough)
        case "anchors":
            return _anchors(walkthrough)
        case "guide":
            return _guide(walkthrough)
        case "rotate":
            return _rotate(walkthrough)
        case "meet":
            return _meet(walkthrough, alpha)
        case "fit":
            return _fit(walkthrough, alpha)
        case "apply":
            return _apply(walkthrough, alpha)
        case "stretch":
            return _stretch(walkthrough, alpha)
    raise ValueError(f"There is no step {step!r}.")


def _usages(walkthrough: Walkthrough) -> go.Figure:
    figure = go.Figure()
    _add_usages(figure, walkthrough, opacity=0.9)
    return _framed(figure, _usage_extent(walkthrough))


def _anchors(walkthrough: Walkthrough) -> go.Figure:
    anchors = walkthrough.project(walkthrough.anchors[:FOLLOWED])
    means = _usage_means(walkthrough)
    figure = go.Figure()
    _add_usages(figure, walkthrough, opacity=0.45)
    words = list(walkthrough.usages)
    _add_dots(figure, means, "their mean", NEUTRAL, words, symbol="circle-open", size=18, line={"width": 3})
    _add_dots(figure, anchors, "anchor", BEFORE, walkthrough.words[:FOLLOWED])
    return _framed(figure, _usage_extent(walkthrough), walkthrough.words[:FOLLOWED], anchors)


def _guide(walkthrough: Walkthrough) -> go.Figure:
    places = walkthrough.guide[:FOLLOWED] @ principal_axes(walkthrough.guide[:FOLLOWED], 2)
    figure = go.Figure()
    _add_dots(figure, places, "guide, in its own plane", GUIDE, walkthrough.words[:FOLLOWED], symbol="diamond")
    return _framed(figure, places, walkthrough.words[:FOLLOWED], places)


def _rotate(walkthrough: Walkthrough) -> go.Figure:
    anchors = walkthrough.project(walkthrough.anchors[:FOLLOWED])
    rotated = walkthrough.project(walkthrough.rotated[:FOLLOWED])
    figure = go.Figure()
    _add_lines(figure, anchors, rotated)
    _add_dots(figure, anchors, "anchor", BEFORE, walkthrough.words[:FOLLOWED])
    _add_dots(figure, rotated, "rotated guide", GUIDE, walkthrough.words[:FOLLOWED], symbol="diamond")
    return _framed(figure, _word_extent(walkthrough), walkthrough.words[:FOLLOWED], rotated)


def _meet(walkthrough: Walkthrough, alpha: float) -> go.Figure:
    figure = _rotate(walkthrough)
    _add_targets(figure, walkthrough.project(walkthrough.targets(alpha)[:FOLLOWED]), walkthrough.words[:FOLLOWED])
    return figure


def _fit(walkthrough: Walkthrough, alpha: float) -> go.Figure:
    anchors = walkthrough.project(walkthrough.anchors[:FOLLOWED])
    targets = walkthrough.project(walkthrough.targets(alpha)[:FOLLOWED])
    transformed = walkthrough.project(walkthrough.transformed(walkthrough.anchors[:FOLLOWED], alpha))
    figure = go.Figure()
    _add_lines(figure, anchors, transformed)
    _add_dots(figure, anchors, "anchor", BEFORE, walkthrough.words[:FOLLOWED])
    _add_targets(figure, targets, walkthrough.words[:FOLLOWED])
    _add_dots(figure, transformed, "anchor times M", AFTER, walkthrough.words[:FOLLOWED])
    return _framed(figure, _word_extent(walkthrough), walkthrough.words[:FOLLOWED], targets)


def _apply(walkthrough: Walkthrough, alpha: float) -> go.Figure:
    usages = np.vstack(list(walkthrough.usages.values()))
    sentences = list(chain.from_iterable(walkthrough.sentences.values()))
    before = walkthrough.project(usages)
    after = walkthrough.project(walkthrough.transformed(usages, alpha))
    furthest = walkthrough.project(walkthrough.transformed(usages, 1))
    figure = go.Figure()
    _add_lines(figure, before, after)
    _add_dots(figure, before, "usage before", BEFORE, sentences, size=7)
    _add_dots(figure, after, "usage after", AFTER, sentences, size=7)
    return _framed(figure, np.vstack([before, furthest]), list(walkthrough.usages), _usage_means(walkthrough))


def _stretch(walkthrough: Walkthrough, alpha: float) -> go.Figure:
    directions = walkthrough.directions(alpha)
    figure = go.Figure()
    figure.add_scatter(
        x=[direction.rank for direction in directions],
        y=[direction.stretch for direction in directions],
        mode="markers",
        marker={"color": AFTER, "size": 6},
        hovertext=[_direction_text(direction) for direction in directions],
        hoverinfo="text",
    )
    figure.add_hline(1, line={"color": BEFORE})
    longest = max(direction.stretch for direction in walkthrough.directions(1))
    return finish(
        figure,
        HEIGHT,
        xaxis={
            "title": "The anchors' directions, strongest first",
            "type": "log",
            "tickvals": [1, 3, 10, 30, 100, 300, 1000],
            "fixedrange": True,
        },
        yaxis={"title": "Length after M", "range": [0, 1.1 * max(1, longest)], "fixedrange": True},
    )


def _direction_text(direction: Direction) -> str:
    ends = f"{for_plotly(direction.positive_end)}<br>against {for_plotly(direction.negative_end)}"
    return f"{direction.stretch:.2f} times<br>{ends}"


def _usage_means(walkthrough: Walkthrough) -> np.ndarray:
    return np.array([walkthrough.project(rows).mean(axis=0) for rows in walkthrough.usages.values()])


def _usage_extent(walkthrough: Walkthrough) -> np.ndarray:
    return walkthrough.project(np.vstack([*walkthrough.usages.values(), walkthrough.anchors[:FOLLOWED]]))


def _word_extent(walkthrough: Walkthrough) -> np.ndarray:
    return walkthrough.project(
        np.vstack([walkthrough.anchors[:FOLLOWED], walkthrough.rotated[:FOLLOWED], walkthrough.pulled[:FOLLOWED]])
    )


def _add_usages(figure: go.Figure, walkthrough: Walkthrough, opacity: float) -> None:
    for (word, rows), colour in zip(walkthrough.usages.items(), CATEGORIES, strict=False):
        _add_dots(figure, walkthrough.project(rows), word, colour, walkthrough.sentences[word], opacity=opacity)


def _add_targets(figure: go.Figure, targets: np.ndarray, words: Sequence[str]) -> None:
    _add_dots(figure, targets, "target", AFTER, words, symbol="circle-open", size=11, line={"width": 2})


def _add_dots(
    figure: go.Figure, places: np.ndarray, name: str, colour: str, hover_texts: Sequence[str], **marker: object
) -> None:
    figure.add_scatter(
        x=places[:, 0],
        y=places[:, 1],
        name=name,
        mode="markers",
        marker={"color": colour, "size": 9} | marker,
        hovertext=[for_plotly(text) for text in hover_texts],
        hoverinfo="text",
    )


def _add_lines(figure: go.Figure, starts: np.ndarray, ends: np.ndarray) -> None:
    gaps = np.full_like(starts, np.nan)  # Plotly breaks a line at NaN
    points = np.stack([starts, ends, gaps], axis=1).reshape(-1, 2)
    line = {"color": faded(NEUTRAL, 0.6), "width": 1}
    figure.add_scatter(x=points[:, 0], y=points[:, 1], mode="lines", line=line, hoverinfo="skip", showlegend=False)


def _framed(
    figure: go.Figure, extent: np.ndarray, words: Sequence[str] = (), word_places: np.ndarray | None = None
) -> go.Figure:
    """The frame holds the points of `extent` whatever alpha is, so that only the dots move."""
    size = np.ptp(extent, axis=0)
    low = extent.min(axis=0) - 0.08 * size
    high = extent.max(axis=0) + 0.1 * size
    if word_places is not None:
        in_frame = (word_places - low) / (high - low)
        badges = []
        for index in non_overlapping(words, in_frame[:, None], len(words)):
            badges.append(word_badge(words[index], x=word_places[index, 0], y=word_places[index, 1]))
        figure.update_layout(annotations=badges)
    return finish(
        figure,
        HEIGHT,
        showlegend=True,
        xaxis=projection_axis("First principal direction", low[0], high[0]),
        yaxis=projection_axis("Second principal direction", low[1], high[1]),
    )
