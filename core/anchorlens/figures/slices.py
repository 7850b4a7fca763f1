"""Slices' net gains, with their intervals."""

from collections.abc import Sequence

import numpy as np
import plotly.graph_objects as go

from anchorlens.analysis.slices import SliceGain
from anchorlens.figures.escape import for_plotly
from anchorlens.figures.style import BROKEN, FIXED, NEUTRAL, finish, intervals, right_margin_note


def slices_figure(slices: Sequence[SliceGain], unit: str) -> go.Figure:
    """A clear bar, with its index as `customdata`, makes each row clickable."""
    rows = list(range(len(slices)))
    gains = np.array([result.gain for result in slices])
    lows = np.array([result.low for result in slices])
    highs = np.array([result.high for result in slices])
    limit = _axis_limit(slices)

    figure = go.Figure()
    figure.add_bar(
        x=[2 * limit] * len(slices),
        y=rows,
        base=-limit,
        orientation="h",
        width=1,
        marker_color="rgba(0,0,0,0)",
        customdata=rows,
        hovertext=[f"{result.pairs:,} pairs of {result.words:,} words" for result in slices],
        hoverinfo="text",
    )
    figure.add_scatter(
        x=gains,
        y=rows,
        error_x=intervals(gains, lows, highs, NEUTRAL),
        mode="markers",
        marker={"color": [_colour(result) for result in slices], "size": 10},
        hoverinfo="skip",
        unselected={"marker": {"opacity": 1}},
    )
    return finish(
        figure,
        80 + 25 * len(slices),
        margin={"t": 4, "r": 130},
        showlegend=False,
        annotations=[right_margin_note(_gain_text(result), row) for row, result in enumerate(slices)],
        xaxis={"title": unit, "range": [-limit, limit], "fixedrange": True, "zeroline": True, "zerolinecolor": NEUTRAL},
        yaxis={
            "title": "Slice (pairs)",
            "tickvals": rows,
            "ticktext": [f"{for_plotly(result.name[:40])} ({result.pairs:,})" for result in slices],
            "range": [len(slices) - 0.5, -0.5],
            "fixedrange": True,
        },
    )


def _axis_limit(slices: Sequence[SliceGain]) -> float:
    """The axis holds every interval or, where there is none, every gain."""
    extremes = [max(abs(result.low), abs(result.high)) for result in slices if result.has_interval]
    if not extremes:
        extremes = [abs(result.gain) for result in slices]
    return 1.05 * max(1, *extremes)


def _colour(result: SliceGain) -> str:
    if not result.significant:
        return NEUTRAL
    return FIXED if result.gain > 0 else BROKEN


def _gain_text(result: SliceGain) -> str:
    if not result.has_interval:
        return f"{result.gain:+.1f} (too few)"
    return f"{result.gain:+.1f} ({result.low:+.1f}, {result.high:+.1f})"
