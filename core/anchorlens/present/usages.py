"""The Usages page's charts."""

import textwrap
from collections.abc import Mapping, Sequence

import numpy as np
import plotly.graph_objects as go

from anchorlens.present.escape import for_plotly
from anchorlens.present.style import CATEGORIES, GUIDE, SPACE_COLOURS, finish, projection_axis, space_badge
from anchorlens.text.usage import Usage

_SYMBOLS = ("circle", "diamond", "square", "triangle-up", "x", "star", "cross")


def usages_figure(
    projections: Mapping[str, np.ndarray], side: str, usages: Sequence[Usage], groups: Sequence[str]
) -> go.Figure:
    """One side's map, in a frame that holds both. `groups` names each usage's sense or cluster."""
    figure = go.Figure()
    for index, group in enumerate(dict.fromkeys(groups)):
        rows = [row for row in range(len(groups)) if groups[row] == group]
        figure.add_scatter(
            x=projections[side][rows, 0],
            y=projections[side][rows, 1],
            name=for_plotly(group),
            mode="markers",
            marker={
                "color": CATEGORIES[index % len(CATEGORIES)],
                "symbol": _SYMBOLS[index % len(_SYMBOLS)],
                "size": 13 if len(usages) < 40 else 9,
            },
            hovertext=[_hover_text(usages[row]) for row in rows],
            hoverinfo="text",
        )
    points = np.vstack(list(projections.values()))
    x_limit, y_limit = 1.15 * np.abs(points).max(axis=0) + 1e-3
    return finish(
        figure,
        320,
        showlegend=True,
        annotations=[space_badge(side)],
        xaxis=projection_axis("First principal direction", -x_limit, x_limit),
        yaxis=projection_axis("Second principal direction", -y_limit, 1.2 * y_limit),
    )


def _hover_text(usage: Usage) -> str:
    left, word, right = usage.parts
    lines = textwrap.wrap(f"{left[-150:]}[{word[:60]}]{right[:150]}", 50)
    return "<br>".join(for_plotly(line) for line in lines)


def grouped_bars(groups: Mapping[str, Mapping[str, float]], axis_title: str, digits: int = 3) -> go.Figure:
    """Each group has a title, and one bar for each space."""
    spaces = list(next(iter(groups.values())))
    figure = go.Figure()
    for space in spaces:
        values = [by_space[space] for by_space in groups.values()]
        figure.add_bar(
            x=values,
            y=list(groups),
            name=space,
            orientation="h",
            marker_color=SPACE_COLOURS.get(space, GUIDE),
            text=[f"{value:.{digits}f}" for value in values],
            textposition="outside",
            cliponaxis=False,
            hoverinfo="skip",
        )
    return finish(
        figure,
        90 + len(groups) * (14 + 20 * len(spaces)),
        margin_r=40,
        xaxis={"title": axis_title, "fixedrange": True},
        yaxis={"autorange": "reversed", "fixedrange": True},
    )
