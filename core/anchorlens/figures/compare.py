"""Figures for comparing usages."""

from collections.abc import Mapping, Sequence

import numpy as np
import plotly.graph_objects as go

from anchorlens.analysis.comparison import Verdict
from anchorlens.analysis.wording import verdict
from anchorlens.bundle.scores import BIN_EDGES, SpaceScores
from anchorlens.figures.escape import for_plotly
from anchorlens.figures.style import NEUTRAL, SPACE_COLOURS, FigureDict, faded, finish, floats, spec, tag

BINS_A_BAR = 2


def cosine_range(cosines: Mapping[str, float], scores: Mapping[str, SpaceScores]) -> tuple[float, float]:
    """One range for before and after, which holds this pair and all but a few reference pairs."""
    counts = np.cumsum(sum(scores[space].same + scores[space].different for space in ("before", "after")))
    lowest = BIN_EDGES[np.searchsorted(counts, 0.002 * counts[-1])]
    return min(lowest, cosines["before"], cosines["after"], 0.1) - 0.08, 1.03


def spread_figure(space: str, cosine: float, scores: SpaceScores, limits: tuple[float, float]) -> FigureDict:
    """A cosine against its space's threshold, over same-sense pairs (upwards) and different-sense pairs (downwards)."""
    colour, threshold, bars, tallest = SPACE_COLOURS[space], scores.threshold, [], 0.0
    middles = (BIN_EDGES[:-1] + BIN_EDGES[1:]).reshape(-1, BINS_A_BAR).mean(1) / 2
    for name, counts, sign, fill in (
        ("same", scores.same, 1, faded(colour, 0.6)),
        ("different", scores.different, -1, faded(NEUTRAL, 0.5)),
    ):
        shares = counts.reshape(-1, BINS_A_BAR).sum(1) / counts.sum()
        tallest = max(tallest, float(shares.max()))
        hover = f"%{{customdata:.1%}} of {name}-sense pairs are near %{{x:.2f}}<extra></extra>"
        values = {"x": floats(middles), "y": floats(sign * shares), "customdata": floats(shares)}
        bars.append({"type": "bar", "name": name, "marker": {"color": fill}, "hovertemplate": hover, **values})
    top = 1.1 * tallest
    lines = ((threshold, {"dash": "dash", "color": NEUTRAL}), (cosine, {"color": colour, "width": 3}))
    near_edge = "right" if cosine > 0.9 else "left" if cosine < limits[0] + 0.13 else "center"
    sides = {"tickvals": [-top / 2, top / 2], "ticktext": ["different<br>sense", "same<br>sense"]}
    return spec(
        bars,
        250,
        margin={"t": 4},
        barmode="overlay",
        bargap=0.1,
        showlegend=False,
        shapes=[{"type": "line", "x0": x, "x1": x, "y0": -top, "y1": top, "line": line} for x, line in lines],
        annotations=[
            tag(f"this pair {cosine:.3f}", colour, x=cosine, y=top, yanchor="bottom", xanchor=near_edge),
            {"text": f"threshold {threshold:.2f}", "x": threshold, "y": -top, "yanchor": "top", "showarrow": False},
        ],
        xaxis={"title": {"text": f"Cosine {space}"}, "range": limits, "fixedrange": True},
        yaxis={"range": [-1.3 * top, 1.35 * top], "fixedrange": True, "showgrid": False, **sides},
    )


def guides_figure(rows: Sequence[Verdict]) -> FigureDict:
    """One line for each space: its threshold as a tick, and the pair's cosine as a dot."""
    titles, colours = [for_plotly(row.title) for row in rows], [SPACE_COLOURS[row.space] for row in rows]
    traces: list[FigureDict] = []
    verdicts, beside = [], {"x": 1, "xref": "paper", "xanchor": "left", "showarrow": False}
    for title, row, colour in zip(titles, rows, colours, strict=True):
        look = {"mode": "lines", "line": {"color": faded(colour, 0.4), "width": 5}, "hoverinfo": "skip"}
        traces.append({"x": [row.threshold, row.cosine], "y": [title] * 2, "showlegend": False, **look})
        verdicts.append({"text": f"{row.cosine:.3f}, {verdict(row.cosine, row.threshold)}", "y": title, **beside})
    tick = {"symbol": "line-ns", "size": 16, "line": {"width": 2, "color": NEUTRAL}}
    marks = {"y": titles, "mode": "markers", "hovertemplate": "%{x:.3f}"}
    traces += [
        {"name": "threshold", "x": [row.threshold for row in rows], "marker": tick, **marks},
        {"name": "this pair", "x": [row.cosine for row in rows], "marker": {"size": 13, "color": colours}, **marks},
    ]
    return spec(
        traces,
        110 + 34 * len(rows),
        margin={"r": 104},
        annotations=verdicts,
        xaxis={"title": {"text": "Cosine"}, "fixedrange": True},
        yaxis={"autorange": "reversed", "fixedrange": True},
    )


def matrix_figure(matrices: Mapping[str, np.ndarray], words: Sequence[str], view: str) -> go.Figure:
    """Cosines between all usages "before" or "after", on one scale, or their "change"."""
    both = np.array([matrices["before"], matrices["after"]], dtype=float)
    both[:, np.arange(len(words)), np.arange(len(words))] = np.nan
    if view == "change":
        values, shown = both[1] - both[0], "+.2f"
        high = max(np.nanmax(np.abs(values)), 0.05)
        low, colours = -high, [SPACE_COLOURS["before"], "#F3F4F6", SPACE_COLOURS["after"]]
    else:
        values, shown = both[int(view == "after")], ".2f"
        low, high, colours = np.nanmin(both) - 0.01, np.nanmax(both), ["#F3F4F6", SPACE_COLOURS[view]]
    text = [["" if np.isnan(v) else format(v, shown).replace("0.", ".", 1) for v in row] for row in values]
    numbers = list(range(1, len(words) + 1))
    heat = go.Heatmap(
        x=numbers, y=numbers, z=values, zmin=low, zmax=high, colorscale=colours, showscale=False, xgap=2, ygap=2,
        text=text, texttemplate="%{text}", textfont={"color": "#14171C", "size": 12}, hoverongaps=False,
        hovertemplate="Sentences %{y} and %{x}: %{z:.3f}<extra></extra>",
    )  # fmt: skip
    axis = {"tickvals": numbers, "fixedrange": True, "showgrid": False}
    names = [f"{for_plotly(word[:12])} {n}" for n, word in zip(numbers, words, strict=True)]
    return finish(
        go.Figure(heat),
        110 + 30 * len(words),
        title={"text": view.title(), "font_size": 15, "x": 0.5, "xanchor": "center"},
        xaxis={"title": "Sentence", **axis},
        yaxis={"autorange": "reversed", "ticktext": names, **axis},
    )
