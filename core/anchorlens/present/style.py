"""Colours and layout that all figures share. The colours are told apart with any common colour blindness."""

import base64
from collections.abc import Iterable, Mapping, Sequence
from typing import Any

import numpy as np
import plotly.graph_objects as go
from numpy.typing import ArrayLike

from anchorlens.present.escape import for_plotly

SPACE_COLOURS = {"raw": "#868E9B", "before": "#2F80C9", "after": "#E07B00"}
CATEGORIES = ("#7B61D9", "#1AA38A", "#D1569B", "#B59A00", "#868E9B", "#A0633C", "#4FB0D8", "#D9534A")
FIXED = "#2EC4A6"
BROKEN = "#B8246B"
NEUTRAL = "#868E9B"
INK = "#262B36"
GUIDE = CATEGORIES[1]

FigureDict = dict[str, Any]  # a figure or a part of one as Plotly's JSON, which is far quicker to make than a Figure
_MARGIN = {"l": 8, "r": 8, "t": 28, "b": 8}
_LEGEND = {"orientation": "h", "x": 0, "y": 1.03, "yanchor": "bottom", "bgcolor": "rgba(0,0,0,0)"}


def faded(colour: str, opacity: float) -> str:
    red, green, blue = bytes.fromhex(colour[1:])
    return f"rgba({red},{green},{blue},{opacity})"


def badge(text: str, colour: str, **position: Any) -> FigureDict:
    """An annotation in white on a colour, which reads on any background."""
    font = {"color": "white", "size": 13}
    return {"text": text, "font": font, "bgcolor": colour, "borderpad": 3, "showarrow": False} | position


def space_badge(space: str) -> FigureDict:
    """Names the space that a map shows, in its corner."""
    colour = SPACE_COLOURS.get(space, GUIDE)
    return badge(space.title(), colour, xref="paper", yref="paper", x=0, y=1, xanchor="left", yanchor="top")


def word_badge(word: str, **position: Any) -> FigureDict:
    """A word's name just above its point."""
    font = {"color": "white", "size": 11}
    return badge(for_plotly(word), faded(INK, 0.72), font=font, borderpad=1, yshift=13, **position)


def right_margin_note(text: str, y: float | str) -> FigureDict:
    """An annotation beside one row of a chart."""
    return {"text": text, "x": 1, "xref": "paper", "xanchor": "left", "y": y, "showarrow": False}


def intervals(values: ArrayLike, lows: ArrayLike, highs: ArrayLike, colour: str) -> FigureDict:
    """Error bars."""
    return {
        "type": "data",
        "array": np.subtract(highs, values),
        "arrayminus": np.subtract(values, lows),
        "color": colour,
        "thickness": 1.5,
        "width": 0,
    }


def finish(figure: go.Figure, height: int, **layout: Any) -> go.Figure:
    """Give a figure the shared layout, and then its own."""
    figure.update_layout(height=height, margin=_MARGIN, legend=_LEGEND)
    return figure.update_layout(**layout)


def figure_dict(traces: list[FigureDict], height: int, **layout: Any) -> FigureDict:
    """As `finish`. Nothing expands shorthand here, so a title is {"text": ...}."""
    layout["height"] = height
    layout["margin"] = _MARGIN | layout.get("margin", {})
    layout["legend"] = _LEGEND | layout.get("legend", {})
    return {"data": traces, "layout": layout}


def packed_floats(values: ArrayLike) -> FigureDict:
    """Many numbers for a FigureDict, in Plotly's binary form."""
    data = np.asarray(values, "<f4").tobytes()
    return {"dtype": "f4", "bdata": base64.b64encode(data).decode()}


def projection_axis(title: str, low: float, high: float) -> FigureDict:
    """An axis whose units mean nothing."""
    return {
        "title": title,
        "range": (low, high),
        "showticklabels": False,
        "showgrid": False,
        "zeroline": False,
        "showline": True,
        "linecolor": faded(NEUTRAL, 0.4),
        "mirror": True,
        "fixedrange": True,
    }


def selected_rows(points: Iterable[Mapping[str, Any]]) -> list[int]:
    """The rows that a figure's selected points carry in `customdata`."""
    return [point["customdata"] for point in points if isinstance(point.get("customdata"), int)]


# A label's size as a share of the plot, for a plot about 480 pixels wide and 450 high.
CHARACTER_WIDTH = 0.016
LINE_HEIGHT = 0.06
FIRST_LABEL_SCALE = 1.5  # it may be drawn larger


def non_overlapping(texts: Sequence[str], places: np.ndarray, limit: int) -> list[int]:
    """The indices of the first labels, up to `limit`, that lie inside the plot and clear of each other in every view.

    `places` has shape (labels, views, 2), with the plot running from 0 to 1. The first label is always kept.
    """
    widths = (np.array([len(text) for text in texts]) + 2) * CHARACTER_WIDTH
    heights = np.full(len(texts), LINE_HEIGHT)
    widths[0] *= FIRST_LABEL_SCALE
    heights[0] *= FIRST_LABEL_SCALE

    from_centre = np.abs(places - 0.5)
    past_sides = from_centre[..., 0] > 0.5 - widths[:, None] / 2
    past_top_or_bottom = from_centre[..., 1] > 0.5 - LINE_HEIGHT
    outside = (past_sides | past_top_or_bottom).any(axis=1)

    kept = [0]
    for label in range(1, len(texts)):
        if len(kept) == limit:
            break
        if outside[label]:
            continue
        distances = np.abs(places[kept] - places[label])
        overlap_in_x = distances[..., 0] < (widths[kept, None] + widths[label]) / 2
        overlap_in_y = distances[..., 1] < heights[kept, None]
        if not (overlap_in_x & overlap_in_y).any():
            kept.append(label)
    return kept
