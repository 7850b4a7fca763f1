"""The Flips page's charts: every pair before and after, and each slice's gain."""

from collections.abc import Sequence

import numpy as np
import plotly.graph_objects as go

from anchorlens.bundle.scores import Scores
from anchorlens.evaluation.flips import OUTCOMES, Flips
from anchorlens.evaluation.slices import SliceGain
from anchorlens.present.escape import for_plotly
from anchorlens.present.flip_wording import side_name
from anchorlens.present.style import (
    BROKEN,
    FIXED,
    NEUTRAL,
    SPACE_COLOURS,
    FigureDict,
    badge,
    faded,
    finish,
    intervals,
    right_margin_note,
)

MAX_UNTHINNED_POINTS = 1500
GRID_SIZE = 70
HEIGHT = 330
_GREY = faded(NEUTRAL, 0.3)
_HIGHLIGHTS = {"fixed": FIXED, "broken": BROKEN, "gained": FIXED, "lost": BROKEN, "flipped": SPACE_COLOURS["after"]}
_COLOUR_SCALE = [_HIGHLIGHTS.get(outcome, _GREY) for outcome in OUTCOMES]


def flips_figure(flips: Flips, box: Sequence[float] | None = None) -> go.Figure:
    """Each point's `customdata` is its row in the set of pairs. `box` is a selection's left, right, low and high."""
    graded = flips.changes.graded
    rows = flips.labelled().rows if graded else flips.rows
    outcomes = flips.changes.outcomes[rows]
    highlighted = np.isin(outcomes, [OUTCOMES.index(outcome) for outcome in _HIGHLIGHTS])
    marker_size = 8 if len(rows) < 300 else 5

    # Fixed and broken pairs share a trace. Otherwise one kind would be drawn over the other.
    figure = go.Figure()
    highlight_grid_size = GRID_SIZE if graded else 2 * GRID_SIZE
    _add_points(figure, flips, _thinned(flips, rows[~highlighted], GRID_SIZE), marker_size)
    _add_points(figure, flips, _thinned(flips, rows[highlighted], highlight_grid_size), marker_size)
    for index in np.unique(outcomes[highlighted]):
        _add_legend_entry(figure, OUTCOMES[index], _COLOUR_SCALE[index])

    shapes = []
    annotations = []
    if not graded:
        _add_legend_entry(figure, "not flipped", _GREY)
        shapes = _threshold_lines(flips)
        annotations = _threshold_badges(flips)
    if box:
        left, right, low, high = box
        outline = {"color": NEUTRAL, "dash": "dot"}
        shapes.append({"type": "rect", "x0": left, "x1": right, "y0": low, "y1": high, "line": outline})

    return finish(
        figure,
        HEIGHT,
        shapes=shapes,
        annotations=annotations,
        xaxis=_axis(flips, "before"),
        yaxis=_axis(flips, "after"),
        dragmode="select",
        legend={"itemsizing": "constant", "itemclick": False, "itemdoubleclick": False},
    )


def _axis(flips: Flips, side: str) -> FigureDict:
    measure = flips.scores[side].measure
    if flips.changes.graded:
        return {"title": f"Rank error {side_name(flips, side)}, points"}
    if measure == "verdict":
        return {"title": "Predicted verdict", "tickvals": [0, 1], "ticktext": ["different", "same"], "zeroline": False}
    if measure == "score":
        return {"title": "Predicted score"}
    return {"title": f"Cosine {side_name(flips, side)}"}


def _thinned(flips: Flips, rows: np.ndarray, grid_size: int) -> np.ndarray:
    """Of many pairs, one for each square of a grid. That keeps the chart light without WebGL, which has no SVG."""
    if len(rows) <= MAX_UNTHINNED_POINTS:
        return rows
    coordinates = flips.coordinates()
    x = _grid_positions(coordinates["before"], grid_size)[rows]
    y = _grid_positions(coordinates["after"], grid_size)[rows]
    _, first_in_square = np.unique(x * (grid_size + 1) + y, return_index=True)
    return rows[np.sort(first_in_square)]


def _grid_positions(values: np.ndarray, grid_size: int) -> np.ndarray:
    low = np.nanmin(values)
    span = np.nanmax(values) - low or 1
    return np.rint((values - low) / span * grid_size)


def _add_points(figure: go.Figure, flips: Flips, rows: np.ndarray, size: int) -> None:
    coordinates = flips.coordinates()
    titles = [for_plotly(flips.pairs.pairs[row].title[:40]) for row in rows.tolist()]
    figure.add_scatter(
        x=coordinates["before"][rows].astype(np.float32),
        y=coordinates["after"][rows].astype(np.float32),
        customdata=rows.tolist(),
        text=np.array(titles, dtype=object),
        mode="markers",
        marker={
            "color": flips.changes.outcomes[rows],
            "colorscale": _COLOUR_SCALE,
            "cmin": 0,
            "cmax": len(_COLOUR_SCALE) - 1,
            "size": size,
        },
        showlegend=False,
        hovertemplate=f"<b>%{{text}}</b><br>{_hover_values(flips)}<extra></extra>",
    )


def _hover_values(flips: Flips) -> str:
    digits = 1 if flips.changes.graded else 3
    if not flips.changes.before_is_predicted:
        return f"%{{x:.{digits}f}} before, %{{y:.{digits}f}} after"
    if flips.scores["before"].measure == "verdict" and not flips.changes.graded:
        return "cosine %{y:.3f}"
    return f"predictions %{{x:.{digits}f}}, model %{{y:.{digits}f}}"


def _add_legend_entry(figure: go.Figure, name: str, colour: str) -> None:
    figure.add_scatter(x=[None], y=[None], mode="markers", marker_color=colour, name=name)


def _threshold_lines(flips: Flips) -> list[FigureDict]:
    x = flips.scores["before"].threshold
    y = flips.scores["after"].threshold
    return [
        _dashed_line(SPACE_COLOURS["before"], x0=x, x1=x, y0=0, y1=1, yref="paper"),
        _dashed_line(SPACE_COLOURS["after"], y0=y, y1=y, x0=0, x1=1, xref="paper"),
    ]


def _dashed_line(colour: str, **position: float | str) -> FigureDict:
    return {"type": "line", "line": {"dash": "dash", "color": colour}, **position}


def _threshold_badges(flips: Flips) -> list[FigureDict]:
    before = flips.scores["before"]
    after = flips.scores["after"]
    badges = [badge(_threshold_text(after), SPACE_COLOURS["after"], y=after.threshold, x=0, xref="paper")]
    if before.measure != "verdict":
        badges.append(badge(_threshold_text(before), SPACE_COLOURS["before"], x=before.threshold, y=0, yref="paper"))
    return badges


def _threshold_text(scores: Scores) -> str:
    name = "threshold" if scores.held_out is None else "median threshold"
    return f"{name} {scores.threshold:.2f}"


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
