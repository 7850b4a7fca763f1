"""Colours and layout that all figures share. The colours are told apart with any common colour blindness."""

import base64
from collections.abc import Iterable, Mapping
from typing import Any

import numpy as np
import plotly.graph_objects as go
from numpy.typing import ArrayLike

from anchorlens.figures.escape import for_plotly

SPACE_COLOURS = {"raw": "#868E9B", "before": "#2F80C9", "after": "#E07B00"}
FIXED, BROKEN, NEUTRAL = "#2EC4A6", "#B8246B", "#868E9B"
CATEGORIES = ("#7B61D9", "#1AA38A", "#D1569B", "#B59A00", "#868E9B", "#A0633C", "#4FB0D8", "#D9534A")
INK, GUIDE = "#262B36", CATEGORIES[1]

FigureDict = dict[str, Any]  # a figure as Plotly's JSON, which is far quicker to make than a Figure
_MARGIN = {"l": 8, "r": 8, "t": 28, "b": 8}
_LEGEND = {"orientation": "h", "x": 0, "y": 1.03, "yanchor": "bottom", "bgcolor": "rgba(0,0,0,0)"}


def faded(colour: str, opacity: float) -> str:
    red, green, blue = bytes.fromhex(colour[1:])
    return f"rgba({red},{green},{blue},{opacity})"


def tag(text: str, colour: str, **where: Any) -> dict[str, Any]:
    """An annotation in white on a colour, which reads on any background."""
    font = {"color": "white", "size": 13}
    return {"text": text, "font": font, "bgcolor": colour, "borderpad": 3, "showarrow": False} | where


def corner_tag(space: str) -> dict[str, Any]:
    """Names the space that a map shows."""
    corner = {"xref": "paper", "yref": "paper", "x": 0, "y": 1, "xanchor": "left", "yanchor": "top"}
    return tag(space.title(), SPACE_COLOURS.get(space, GUIDE), **corner)


def word_tag(word: str, **where: Any) -> dict[str, Any]:
    """A word's name just above its point."""
    small = {"font": {"color": "white", "size": 11}, "borderpad": 1, "yshift": 13}
    return tag(for_plotly(word), faded(INK, 0.72), **small | where)


def intervals(values: ArrayLike, lows: ArrayLike, highs: ArrayLike, colour: str) -> dict[str, Any]:
    """Error bars."""
    arms = {"array": np.subtract(highs, values), "arrayminus": np.subtract(values, lows)}
    return {"type": "data", "color": colour, "thickness": 1.5, "width": 0, **arms}


def finish(figure: go.Figure, height: int, **layout: Any) -> go.Figure:
    return figure.update_layout(height=height, margin=_MARGIN, legend=_LEGEND).update_layout(**layout)


def spec(data: list[FigureDict], height: int, **layout: Any) -> FigureDict:
    """As `finish`. Nothing expands shorthand here, so a title is {"text": ...}."""
    merged = {"margin": _MARGIN | layout.get("margin", {}), "legend": _LEGEND | layout.get("legend", {})}
    return {"data": data, "layout": layout | merged | {"height": height}}


def floats(values: ArrayLike) -> FigureDict:
    """Many numbers in a spec, in Plotly's binary form."""
    return {"dtype": "f4", "bdata": base64.b64encode(np.asarray(values, "<f4").tobytes()).decode()}


def plane_axes(x: tuple[float, float], y: tuple[float, float]) -> dict[str, Any]:
    """The axes of a projection, whose units mean nothing."""
    bare = {
        "showticklabels": False,
        "showgrid": False,
        "zeroline": False,
        "showline": True,
        "linecolor": faded(NEUTRAL, 0.4),
        "mirror": True,
        "fixedrange": True,
    }
    return {
        "xaxis": {"title": "First principal direction", "range": x, **bare},
        "yaxis": {"title": "Second principal direction", "range": y, **bare},
    }


def selected_rows(points: Iterable[Mapping[str, Any]]) -> list[int]:
    """The rows that a figure's selected points carry in `customdata`."""
    return [point["customdata"] for point in points if isinstance(point.get("customdata"), int)]
