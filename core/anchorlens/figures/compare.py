"""Figures for comparing usages."""

from collections.abc import Mapping, Sequence

import numpy as np
import plotly.graph_objects as go

from anchorlens.analysis.comparison import Verdict
from anchorlens.analysis.wording import label
from anchorlens.bundle.scores import BIN_EDGES, SpaceScores
from anchorlens.figures.escape import for_plotly
from anchorlens.figures.style import (
    NEUTRAL,
    SPACE_COLOURS,
    FigureDict,
    badge,
    faded,
    figure_dict,
    finish,
    packed_floats,
    right_margin_note,
)

BINS_PER_BAR = 2
_PALE = "#F3F4F6"


def cosine_range(cosines: Mapping[str, float], scores: Mapping[str, SpaceScores]) -> tuple[float, float]:
    """One range for before and after, which holds this pair and all but a few reference pairs."""
    counts = sum(scores[space].same + scores[space].different for space in ("before", "after"))
    cumulative = np.cumsum(counts)
    lowest_reference = BIN_EDGES[np.searchsorted(cumulative, 0.002 * cumulative[-1])]
    lowest = min(lowest_reference, cosines["before"], cosines["after"], 0.1)
    return lowest - 0.08, 1.03


def histogram_figure(space: str, cosine: float, scores: SpaceScores, x_range: tuple[float, float]) -> FigureDict:
    """A cosine against its space's threshold, over same-sense pairs (upwards) and different-sense pairs (downwards)."""
    colour = SPACE_COLOURS[space]
    threshold = scores.threshold
    same = _bar_shares(scores.same)
    different = _bar_shares(scores.different)
    top = 1.1 * float(max(same.max(), different.max()))
    return figure_dict(
        [_bars("same", same, faded(colour, 0.6)), _bars("different", -different, faded(NEUTRAL, 0.5))],
        250,
        margin={"t": 4},
        barmode="overlay",
        bargap=0.1,
        showlegend=False,
        shapes=[
            _vertical_line(threshold, top, {"dash": "dash", "color": NEUTRAL}),
            _vertical_line(cosine, top, {"color": colour, "width": 3}),
        ],
        annotations=[
            badge(
                f"this pair {cosine:.3f}", colour, x=cosine, y=top, yanchor="bottom", xanchor=_anchor(cosine, x_range)
            ),
            {"text": f"threshold {threshold:.2f}", "x": threshold, "y": -top, "yanchor": "top", "showarrow": False},
        ],
        xaxis={"title": {"text": f"Cosine {space}"}, "range": x_range, "fixedrange": True},
        yaxis={
            "range": [-1.3 * top, 1.35 * top],
            "fixedrange": True,
            "showgrid": False,
            "tickvals": [-top / 2, top / 2],
            "ticktext": ["different<br>sense", "same<br>sense"],
        },
    )


def _bar_shares(counts: np.ndarray) -> np.ndarray:
    return counts.reshape(-1, BINS_PER_BAR).sum(axis=1) / counts.sum()


def _bars(name: str, heights: np.ndarray, colour: str) -> FigureDict:
    bin_centres = (BIN_EDGES[:-1] + BIN_EDGES[1:]) / 2
    return {
        "type": "bar",
        "name": name,
        "x": packed_floats(bin_centres.reshape(-1, BINS_PER_BAR).mean(axis=1)),
        "y": packed_floats(heights),
        "customdata": packed_floats(np.abs(heights)),
        "marker": {"color": colour},
        "hovertemplate": f"%{{customdata:.1%}} of {name}-sense pairs are near %{{x:.2f}}<extra></extra>",
    }


def _vertical_line(x: float, top: float, line: FigureDict) -> FigureDict:
    return {"type": "line", "x0": x, "x1": x, "y0": -top, "y1": top, "line": line}


def _anchor(cosine: float, x_range: tuple[float, float]) -> str:
    """Keeps the pair's badge inside the plot."""
    if cosine > 0.9:
        return "right"
    if cosine < x_range[0] + 0.13:
        return "left"
    return "center"


def guides_figure(verdicts: Sequence[Verdict]) -> FigureDict:
    """One line for each space: its threshold as a tick, and the pair's cosine as a dot."""
    titles = [for_plotly(verdict.title) for verdict in verdicts]
    colours = [SPACE_COLOURS[verdict.space] for verdict in verdicts]
    traces = []
    notes = []
    for verdict, title, colour in zip(verdicts, titles, colours, strict=True):
        traces.append(_margin_line(verdict, title, colour))
        notes.append(right_margin_note(f"{verdict.cosine:.3f}, {label(verdict.same)}", title))

    tick = {"symbol": "line-ns", "size": 16, "line": {"width": 2, "color": NEUTRAL}}
    dot = {"size": 13, "color": colours}
    traces.append(_markers("threshold", [verdict.threshold for verdict in verdicts], titles, tick))
    traces.append(_markers("this pair", [verdict.cosine for verdict in verdicts], titles, dot))
    return figure_dict(
        traces,
        110 + 34 * len(verdicts),
        margin={"r": 104},
        annotations=notes,
        xaxis={"title": {"text": "Cosine"}, "fixedrange": True},
        yaxis={"autorange": "reversed", "fixedrange": True},
    )


def _margin_line(verdict: Verdict, title: str, colour: str) -> FigureDict:
    return {
        "x": [verdict.threshold, verdict.cosine],
        "y": [title, title],
        "mode": "lines",
        "line": {"color": faded(colour, 0.4), "width": 5},
        "hoverinfo": "skip",
        "showlegend": False,
    }


def _markers(name: str, x: list[float], y: list[str], marker: FigureDict) -> FigureDict:
    return {"name": name, "x": x, "y": y, "mode": "markers", "marker": marker, "hovertemplate": "%{x:.3f}"}


def matrix_figure(matrices: Mapping[str, np.ndarray], words: Sequence[str], view: str) -> go.Figure:
    """Cosines between all usages "before" or "after", on one scale, or their "change"."""
    before = _without_diagonal(matrices["before"])
    after = _without_diagonal(matrices["after"])
    if view == "change":
        values = after - before
        high = max(np.nanmax(np.abs(values)), 0.05)
        low = -high
        colours = [SPACE_COLOURS["before"], _PALE, SPACE_COLOURS["after"]]
        number_format = "+.2f"
    else:
        values = after if view == "after" else before
        high = np.nanmax([before, after])
        low = np.nanmin([before, after]) - 0.01
        colours = [_PALE, SPACE_COLOURS[view]]
        number_format = ".2f"

    numbers = list(range(1, len(words) + 1))
    heatmap = go.Heatmap(
        x=numbers,
        y=numbers,
        z=values,
        zmin=low,
        zmax=high,
        colorscale=colours,
        showscale=False,
        xgap=2,
        ygap=2,
        text=[_cell_texts(row, number_format) for row in values],
        texttemplate="%{text}",
        textfont={"color": "#14171C", "size": 12},
        hoverongaps=False,
        hovertemplate="Sentences %{y} and %{x}: %{z:.3f}<extra></extra>",
    )
    axis = {"tickvals": numbers, "fixedrange": True, "showgrid": False}
    row_names = [f"{for_plotly(word[:12])} {number}" for number, word in enumerate(words, 1)]
    return finish(
        go.Figure(heatmap),
        110 + 30 * len(words),
        title={"text": view.title(), "font_size": 15, "x": 0.5, "xanchor": "center"},
        xaxis={"title": "Sentence", **axis},
        yaxis={"autorange": "reversed", "ticktext": row_names, **axis},
    )


def _without_diagonal(matrix: np.ndarray) -> np.ndarray:
    copy = matrix.astype(float)
    np.fill_diagonal(copy, np.nan)
    return copy


def _cell_texts(values: np.ndarray, number_format: str) -> list[str]:
    """Without the zero before the point, to fit small cells."""
    texts = []
    for value in values:
        text = "" if np.isnan(value) else format(value, number_format)
        texts.append(text.replace("0.", ".", 1))
    return texts
