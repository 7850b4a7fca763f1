"""The Results page's charts, from the shipped figures."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
import plotly.graph_objects as go

from anchorlens.analysis.wording import guide_title
from anchorlens.bundle.scores import ALPHAS
from anchorlens.figures.style import BROKEN, CATEGORIES, FIXED, NEUTRAL, SPACE_COLOURS, finish, intervals
from anchorlens.results.gains import BENCHMARK_TITLES, gain_of, published_gains
from anchorlens.results.numbers import Number, score_on
from anchorlens.results.records import Results
from anchorlens.results.score_tables import CONTROL_TITLES
from anchorlens.results.systems import after, raw

_ALPHA_SHIFT = 0.012  # between guides, so that their intervals do not hide each other


def guides_forest(results: Results, encoder: str, benchmark: str) -> go.Figure:
    """Raw vectors and each guide against before, beside the published gains."""
    guides = results.encoders[encoder].guides
    their_gains = published_gains(encoder)
    ours = {"Raw": gain_of(results, raw(encoder), "before", benchmark)}
    theirs = {}
    for guide in guides:
        ours[guide_title(guide)] = gain_of(results, after(encoder, guide), "before", benchmark)
        if guide in their_gains:
            theirs[guide_title(guide)] = score_on(benchmark, their_gains[guide][benchmark], signed=True)

    figure = _forest_plot(ours, theirs, benchmark)
    figure.data[0].marker.color = [SPACE_COLOURS["raw"]] + [SPACE_COLOURS["after"]] * len(guides)
    return figure.update_layout(
        title={"text": BENCHMARK_TITLES[benchmark], "font_size": 15, "x": 0.6, "xanchor": "center"},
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


def controls_forest(results: Results, encoder: str, benchmark: str) -> go.Figure:
    """Without the static guides alone or concatenated, whose far larger differences are in the table."""
    gains = {}
    for control, title in CONTROL_TITLES.items():
        if not control.startswith(("alone", "concatenated")):
            gains[title] = gain_of(results, f"{encoder}/{control}", "before", benchmark)
    axis_title = f"{BENCHMARK_TITLES[benchmark]}: {_gain_title(benchmark, 'before').lower()}"
    return _forest_plot(gains, {}, benchmark).update_layout(xaxis_title=axis_title)


def heat_map(results: Results, recipe: str, benchmark: str, baseline: str) -> go.Figure:
    """Encoder by guide. A star marks a gain whose interval leaves out 0."""
    guides = _every_guide(results)
    values = []
    texts = []
    hover_texts = []
    for encoder in results.encoders:
        gains = [gain_of(results, after(encoder, guide, recipe), baseline, benchmark) for guide in guides]
        values.append([gain.value if gain else np.nan for gain in gains])
        texts.append([_starred(gain) for gain in gains])
        hover_texts.append([str(gain or "") for gain in gains])

    colour_limit = 1.5 * np.nanmax(np.abs(values))  # the darkest cell still carries dark text
    cells = go.Heatmap(
        x=[guide_title(guide) for guide in guides],
        y=list(results.encoders),
        z=np.array(values),
        zmin=-colour_limit,
        zmax=colour_limit,
        xgap=3,
        ygap=3,
        colorscale=[BROKEN, "#F3F4F6", FIXED],
        showscale=False,
        hoverongaps=False,
        hoverinfo="text",
        hovertext=hover_texts,
        text=texts,
        texttemplate="%{text}",
        textfont={"color": "#14171C", "size": 14},
    )
    xaxis = {"title": "Guide", "showgrid": False, "fixedrange": True}
    yaxis = {"title": "Encoder", "autorange": "reversed", "showgrid": False, "fixedrange": True}
    return finish(go.Figure(cells), 80 + 50 * len(results.encoders), margin_t=4, xaxis=xaxis, yaxis=yaxis)


def alpha_curves(results: Results, encoder: str, recipe: str, benchmark: str, baseline: str) -> go.Figure:
    figure = go.Figure()
    for index, guide in enumerate(results.encoders[encoder].guides):
        gains = [gain_of(results, after(encoder, guide, recipe, alpha), baseline, benchmark) for alpha in ALPHAS]
        if any(gains):
            x = np.array(ALPHAS) + _ALPHA_SHIFT * (index - 1)
            figure.add_scatter(x=x, name=guide_title(guide), **_gain_markers(gains, "y", CATEGORIES[index]))
    xaxis = {"title": "Alpha", "tickvals": ALPHAS, "fixedrange": True}
    return finish(figure, 320, xaxis=xaxis, yaxis=_gain_axis(benchmark, baseline))


def size_curve(results: Results, benchmark: str, baseline: str) -> go.Figure:
    tokens = [size.tokens for size in results.sizes]
    gains = [gain_of(results, after(size.name, "sgns"), baseline, benchmark) for size in results.sizes]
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


def _every_guide(results: Results) -> list[str]:
    guides = []
    for setup in results.encoders.values():
        guides += setup.guides
    return list(dict.fromkeys(guides))


def _starred(gain: Number | None) -> str:
    if gain is None:
        return ""
    return f"{gain.value_text}*" if gain.significant else gain.value_text
