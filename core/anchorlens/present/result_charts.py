"""The Results page's charts, from the shipped figures."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
import plotly.graph_objects as go

from anchorlens.bundle.reading import open_bundle
from anchorlens.bundle.scores import ALPHAS
from anchorlens.evaluation.wording import guide_title
from anchorlens.present.result_tables import control_rows, word_guides
from anchorlens.present.results import MAIN, PUBLISHED, TITLES, Row, after, models_with, number
from anchorlens.present.style import CATEGORIES, NEUTRAL, SPACE_COLOURS, finish, intervals
from anchorlens.present.tables import Number

_ALPHA_SHIFT = 0.012  # between guides, so that their intervals do not hide each other


def guides_forest(model: str, benchmark: str) -> go.Figure:
    """Raw vectors and each guide against before, beside the published gains."""
    systems = {"Raw": "raw"} | {guide_title(guide): after(guide) for guide in word_guides(model)}
    ours = {title: number(Row(model, system, "before"), benchmark) for title, system in systems.items()}
    theirs = {
        title: gain
        for title, system in systems.items()
        if (gain := number(Row(PUBLISHED + model, system, "before"), benchmark))
    }
    figure = _forest_plot(ours, theirs, benchmark)
    figure.data[0].marker.color = [SPACE_COLOURS["raw"]] + [SPACE_COLOURS["after"]] * (len(systems) - 1)
    return figure.update_layout(
        title={"text": TITLES[benchmark], "font_size": 15, "x": 0.6, "xanchor": "center"},
        margin_r=14,
        xaxis={"tickangle": 0, "title_font_size": 12} | _three_ticks([*ours.values(), *theirs.values()]),
    )


def _three_ticks(gains: Sequence[Number | None]) -> dict[str, Any]:
    """Zero and round numbers that fit a narrow chart. Left to itself, Plotly may mark zero alone."""
    ends = [0.0]
    for gain in filter(None, gains):
        ends += [end for end in (gain.low, gain.value, gain.high) if end is not None]
    margin = 0.1 * (max(ends) - min(ends))
    low = min(ends) - margin
    high = max(ends) + margin
    widest_step = max(high / 2, -low / 2, min(high, -low))
    power = 10 ** np.floor(np.log10(widest_step))
    step = np.floor(widest_step / power) * power
    ticks = step * np.arange(np.ceil(low / step), np.floor(high / step) + 1)
    return {"range": (low, high), "tickvals": ticks, "tickformat": "~g", "ticklabeloverflow": "allow"}


def controls_forest(model: str, benchmark: str) -> go.Figure:
    """Without the static guides alone or concatenated, whose far larger differences are in the table."""
    rows = {title: row for title, row in control_rows(model).items() if not row.system.startswith(("alone", "concat"))}
    gains = {title: number(row, benchmark) for title, row in rows.items()}
    axis_title = f"{TITLES[benchmark]}: {_gain_title(benchmark, 'before').lower()}"
    return _forest_plot(gains, {}, benchmark).update_layout(xaxis_title=axis_title)


def alpha_curves(model: str, recipe: str, benchmark: str, baseline: str) -> go.Figure:
    figure = go.Figure()
    for index, guide in enumerate(word_guides(model)):
        gains = [number(Row(model, after(guide, recipe, alpha), baseline), benchmark) for alpha in ALPHAS]
        if any(gains):
            x = np.array(ALPHAS) + _ALPHA_SHIFT * (index - 1)
            figure.add_scatter(x=x, name=guide_title(guide), **_gain_markers(gains, "y", CATEGORIES[index]))
    xaxis = {"title": "Alpha", "tickvals": ALPHAS, "fixedrange": True}
    return finish(figure, 320, xaxis=xaxis, yaxis=_gain_axis(benchmark, baseline))


def size_curve(benchmark: str, baseline: str) -> go.Figure:
    models = {int(model.rpartition("/")[2]): model for model in models_with(after(), under=f"{MAIN}/tokens/")}
    models[open_bundle(MAIN).manifest.totals.tokens] = MAIN
    tokens = list(models)
    gains = [number(Row(model, after(), baseline), benchmark) for model in models.values()]
    figure = go.Figure(go.Scatter(x=tokens, **_gain_markers(gains, "y", CATEGORIES[0])))
    xaxis = {
        "title": "Tokens read for anchors",
        "type": "log",
        "tickvals": tokens,
        "ticktext": [f"{count:,}" for count in tokens],
        "fixedrange": True,
    }
    return finish(figure, 320, xaxis=xaxis, yaxis=_gain_axis(benchmark, baseline))


def _forest_plot(ours: Mapping[str, Number | None], theirs: Mapping[str, Number], benchmark: str) -> go.Figure:
    figure = go.Figure()
    markers = _gain_markers(list(ours.values()), "x", SPACE_COLOURS["after"])
    figure.add_scatter(y=list(ours), mode="markers", name="ours, with its 95% interval", **markers)
    figure.add_scatter(
        x=[gain.value for gain in theirs.values()],
        y=list(theirs),
        mode="markers",
        name="published",
        marker={"symbol": "diamond-open", "size": 11, "color": NEUTRAL, "line": {"width": 2}},
        hovertext=[f"published {gain}" for gain in theirs.values()],
        hoverinfo="text",
    )
    yaxis = {"autorange": "reversed", "fixedrange": True}
    return finish(figure, 110 + 32 * len(ours), showlegend=False, xaxis=_gain_axis(benchmark, "before"), yaxis=yaxis)


def _gain_markers(gains: Sequence[Number | None], axis: str, colour: str) -> dict[str, Any]:
    """A trace's values and error bars along the "x" or "y" axis. A missing gain leaves a gap."""
    values = np.array([gain.value if gain else None for gain in gains], dtype=float)
    lows = np.array([gain.low if gain else None for gain in gains], dtype=float)
    highs = np.array([gain.high if gain else None for gain in gains], dtype=float)
    return {
        axis: values,
        f"error_{axis}": intervals(values, lows, highs, colour),
        "marker": {"color": colour, "size": 9},
        "hovertext": [str(gain or "") for gain in gains],
        "hoverinfo": "text",
    }


def _gain_title(benchmark: str, baseline: str) -> str:
    if benchmark == "wic":
        return f"Gain over {baseline}, points"
    return f"Gain over {baseline}"


def _gain_axis(benchmark: str, baseline: str) -> dict[str, Any]:
    title = _gain_title(benchmark, baseline)
    return {"title": title, "rangemode": "tozero", "zeroline": True, "zerolinecolor": NEUTRAL, "fixedrange": True}
