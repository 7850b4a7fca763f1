"""A pair under every guide, as a chart."""

from collections.abc import Sequence

from anchorlens.analysis.comparison import Verdict
from anchorlens.analysis.wording import label
from anchorlens.figures.escape import for_plotly
from anchorlens.figures.style import NEUTRAL, SPACE_COLOURS, FigureDict, faded, figure_dict, right_margin_note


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
