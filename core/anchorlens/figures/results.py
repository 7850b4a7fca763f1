"""The Results page's charts, from the shipped figures."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
import plotly.graph_objects as go

from anchorlens.analysis.wording import guide_title
from anchorlens.bundle.scores import ALPHAS
from anchorlens.figures.style import BROKEN, CATEGORIES, FIXED, NEUTRAL, SPACE_COLOURS, finish, intervals
from anchorlens.results.formatting import Entry
from anchorlens.results.shipped import Results, after
from anchorlens.results.tables import CONTROLS, TITLES, gain_of, published_gains

_FIXED_AXIS = {"fixedrange": True}
_GAIN_AXIS = {"zeroline": True, "zerolinecolor": NEUTRAL, **_FIXED_AXIS}


def _gain_title(measure: str, baseline: str = "before") -> str:
    return f"Gain over {baseline}" + (", points" if measure == "wic" else "")


def _points(gains: Sequence[Entry | None], along: str, colour: str) -> dict[str, Any]:
    """A trace's values and error bars along one axis."""
    values, lows, highs = np.array([(g.value, g.low, g.high) if g else [None] * 3 for g in gains], dtype=float).T
    said = {"hovertext": [str(gain or "") for gain in gains], "hoverinfo": "text"}
    return {
        along: values,
        f"error_{along}": intervals(values, lows, highs, colour),
        "marker": {"color": colour, "size": 9},
        **said,
    }


def _forest(gains: Mapping[str, Entry | None], theirs: Mapping[str, Entry], measure: str) -> go.Figure:
    ours = _points(list(gains.values()), "x", SPACE_COLOURS["after"])
    figure = go.Figure(go.Scatter(y=list(gains), mode="markers", name="ours, with its 95% interval", **ours))
    diamond = {"symbol": "diamond-open", "size": 11, "color": NEUTRAL, "line": {"width": 2}}
    hover = {"hovertext": [f"published {entry}" for entry in theirs.values()], "hoverinfo": "text"}
    figure.add_scatter(
        x=[e.value for e in theirs.values()], y=list(theirs), mode="markers", marker=diamond, name="published", **hover
    )
    xaxis = {"title": _gain_title(measure), "rangemode": "tozero", **_GAIN_AXIS}
    return finish(figure, 110 + 32 * len(gains), xaxis=xaxis, yaxis={"autorange": "reversed", **_FIXED_AXIS})


def guides_forest(results: Results, encoder: str, measure: str) -> go.Figure:
    """Raw vectors and each guide against before, beside the published gains."""
    guides, theirs = results["encoders"][encoder]["shared"], published_gains(encoder)
    systems = {"Raw": f"{encoder}/raw"} | {guide_title(guide): after(encoder, guide) for guide in guides}
    figure = _forest(
        {title: gain_of(results, system, "before", measure) for title, system in systems.items()},
        {guide_title(g): Entry.of(measure, theirs[g][measure], signed=True) for g in guides if g in theirs},
        measure,
    )
    figure.data[0].marker.color = [SPACE_COLOURS["raw"]] + [SPACE_COLOURS["after"]] * len(guides)
    title = {"text": TITLES[measure], "font_size": 15, "x": 0.6, "xanchor": "center"}
    return figure.update_layout(
        title=title, showlegend=False, xaxis={"nticks": 4, "tickangle": 0, "title_font_size": 12}
    )


def controls_forest(results: Results, encoder: str, measure: str) -> go.Figure:
    """Without the static guides alone or concatenated, whose far larger differences are in the table."""
    kept = {key: title for key, title in CONTROLS.items() if not key.startswith(("alone", "concatenated"))}
    gains = {title: gain_of(results, f"{encoder}/{key}", "before", measure) for key, title in kept.items()}
    return _forest(gains, {}, measure).update_layout(
        showlegend=False, xaxis_title=f"{TITLES[measure]}: {_gain_title(measure).lower()}"
    )


def heat_map(results: Results, recipe: str, measure: str, baseline: str) -> go.Figure:
    """Encoder by guide. A star marks a gain whose interval leaves out 0."""
    encoders = list(results["encoders"])
    guides = list(dict.fromkeys(guide for about in results["encoders"].values() for guide in about["shared"]))
    gains = [[gain_of(results, after(e, g, recipe), baseline, measure) for g in guides] for e in encoders]
    values = np.array([[gain.value if gain else np.nan for gain in row] for row in gains])
    reach = 1.5 * np.nanmax(np.abs(values))  # the darkest cell still carries dark text
    heat = go.Heatmap(
        x=list(map(guide_title, guides)), y=encoders, z=values, zmin=-reach, zmax=reach, xgap=3, ygap=3,
        colorscale=[BROKEN, "#F3F4F6", FIXED], showscale=False, hoverongaps=False, hoverinfo="text",
        text=[[gain.figure + "*" * gain.clear if gain else "" for gain in row] for row in gains],
        hovertext=[[str(gain or "") for gain in row] for row in gains],
        texttemplate="%{text}", textfont={"color": "#14171C", "size": 14},
    )  # fmt: skip
    axis = {"showgrid": False, **_FIXED_AXIS}
    yaxis = {"title": "Encoder", "autorange": "reversed", **axis}
    return finish(go.Figure(heat), 230, margin_t=4, xaxis={"title": "Guide", **axis}, yaxis=yaxis)


def alpha_curves(results: Results, encoder: str, recipe: str, measure: str, baseline: str) -> go.Figure:
    figure = go.Figure()
    for place, guide in enumerate(results["encoders"][encoder]["shared"]):
        gains = [gain_of(results, after(encoder, guide, recipe, alpha), baseline, measure) for alpha in ALPHAS]
        if any(gains):  # shifted a little, so that the intervals do not hide each other
            x = np.array(ALPHAS) + 0.012 * (place - 1)
            figure.add_scatter(x=x, name=guide_title(guide), **_points(gains, "y", CATEGORIES[place]))
    yaxis = {"title": _gain_title(measure, baseline), "rangemode": "tozero", **_GAIN_AXIS}
    return finish(figure, 320, xaxis={"title": "Alpha", "tickvals": ALPHAS, **_FIXED_AXIS}, yaxis=yaxis)


def size_curve(results: Results, measure: str, baseline: str) -> go.Figure:
    tokens = [size["tokens"] for size in results["sizes"]]
    gains = [gain_of(results, after(size["name"], "sgns"), baseline, measure) for size in results["sizes"]]
    figure = go.Figure(go.Scatter(x=tokens, **_points(gains, "y", CATEGORIES[0])))
    ticks = {"tickvals": tokens, "ticktext": [f"{count:,}" for count in tokens]}
    yaxis = {"title": _gain_title(measure, baseline), "rangemode": "tozero", **_GAIN_AXIS}
    return finish(
        figure, 320, xaxis={"title": "Tokens read for anchors", "type": "log", **ticks, **_FIXED_AXIS}, yaxis=yaxis
    )
