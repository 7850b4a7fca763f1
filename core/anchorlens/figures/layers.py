"""The Layers page's charts."""

from collections.abc import Mapping, Sequence

import numpy as np
import plotly.graph_objects as go

from anchorlens.analysis.wording import guide_title
from anchorlens.figures.style import CATEGORIES, NEUTRAL, SPACE_COLOURS, faded, finish, intervals
from anchorlens.lessons.elmo import PUBLISHED
from anchorlens.lessons.layers import Layered
from anchorlens.results.probe_findings import TASKS
from anchorlens.results.shipped import Results

_LAYER = {"title": "Layer", "dtick": 1, "tickangle": 0, "fixedrange": True}


def _lines(
    x: Sequence[float], solid: Mapping[str, Sequence[float]], dotted: Mapping[str, Sequence[float]]
) -> go.Figure:
    figure = go.Figure()
    for (name, y), colour in zip(solid.items(), CATEGORIES, strict=False):
        figure.add_scatter(x=x, y=y, name=name, mode="lines+markers", line_color=colour, hovertemplate="%{y:.3f}")
    for (name, y), dash in zip(dotted.items(), ("dash", "dot", "dashdot"), strict=False):
        figure.add_scatter(
            x=x, y=y, name=name, mode="lines", line={"color": NEUTRAL, "dash": dash}, hovertemplate="%{y:.3f}"
        )
    return figure


def cosines_figure(layered: Layered, used: np.ndarray) -> go.Figure:
    """The layers that count in the mix are shaded, by their weight."""
    figure = _lines(
        list(range(len(used))), {"this pair": layered.cosines.tolist()}, {"unrelated words": layered.floor.tolist()}
    )
    band = {"type": "rect", "yref": "paper", "y0": 0, "y1": 1, "line_width": 0, "layer": "below"}
    shapes = [
        {"x0": n - 0.5, "x1": n + 0.5, "fillcolor": faded(NEUTRAL, round(0.2 * w / used.max(), 3)), **band}
        for n, w in enumerate(used)
        if w
    ]
    xaxis = _LAYER | {
        "dtick": 1 + len(used) // 20,
        "range": [-0.5, len(used) - 0.5],
        "title": "Layer (shaded: in the mix)",
    }
    return finish(figure, 300, shapes=shapes, xaxis=xaxis, yaxis={"title": "Raw cosine", "fixedrange": True})


def probe_figure(probes: Results, task: str) -> go.Figure:
    found = probes[task]
    layers = list(range(len(found["mix"])))
    dotted = {"most frequent": [found["baseline"]] * len(layers), "shuffled labels": found["shuffled"]}
    figure = _lines(layers, {"probe": found["accuracy"]}, dotted)
    figure.data[0].line.color = CATEGORIES[list(TASKS).index(task)]
    return finish(
        figure, 300, xaxis=_LAYER, yaxis={"title": f"{TASKS[task]}: accuracy", "tickformat": ".0%", "fixedrange": True}
    )


def mixes_figure(probes: Results) -> go.Figure:
    figure = go.Figure()
    for (task, title), colour in zip(TASKS.items(), CATEGORIES, strict=False):
        figure.add_bar(y=probes[task]["mix"], name=title.lower(), marker_color=colour, hovertemplate="%{y:.2f}")
    return finish(figure, 300, xaxis=_LAYER, yaxis={"title": "Weight in the learnt mix", "fixedrange": True})


def transformed_figure(probes: Results) -> go.Figure:
    figure = go.Figure()
    names = [f"{guide_title(found['guide'])}, {found['recipe']}" for found in probes["transformed"]]
    for baseline, shift in (("raw", -0.15), ("before", 0.15)):
        gains, lows, highs = 100 * np.transpose([found[f"over_{baseline}"] for found in probes["transformed"]])
        colour = SPACE_COLOURS[baseline]
        look = {"marker": {"color": colour, "size": 8}, "error_x": intervals(gains, lows, highs, colour)}
        figure.add_scatter(
            x=gains,
            y=np.arange(len(names)) + shift,
            mode="markers",
            name=f"over {baseline}",
            hovertemplate="%{x:+.1f}",
            **look,
        )
    xaxis = {
        "title": "Gain in word-sense accuracy, points",
        "zeroline": True,
        "zerolinecolor": NEUTRAL,
        "fixedrange": True,
    }
    yaxis = {
        "tickvals": list(range(len(names))),
        "ticktext": names,
        "autorange": "reversed",
        "zeroline": False,
        "fixedrange": True,
    }
    return finish(figure, 370, xaxis=xaxis, yaxis=yaxis)


def curves_figure(probes: Results) -> go.Figure:
    labels = probes["curves"]["labels"]
    ticks = {"tickvals": labels, "ticktext": [f"{count:,}" for count in labels]}
    xaxis = {"title": "Labelled words", "type": "log", "fixedrange": True, **ticks}
    yaxis = {"title": "Part of speech: accuracy", "tickformat": ".0%", "fixedrange": True}
    return finish(_lines(labels, probes["curves"]["accuracy"], {}), 350, xaxis=xaxis, yaxis=yaxis)


def elmo_figure() -> go.Figure:
    look = {"orientation": "h", "marker_color": CATEGORIES[0], "textposition": "outside", "cliponaxis": False}
    said = [f"{old:g} → {new:g}" for old, new in PUBLISHED.values()]
    figure = go.Figure(
        go.Bar(y=list(PUBLISHED), x=[new - old for old, new in PUBLISHED.values()], text=said, hoverinfo="skip", **look)
    )
    xaxis = {"title": "Published gain from adding ELMo, points", "fixedrange": True}
    return finish(
        figure, 270, margin={"t": 4, "r": 80}, xaxis=xaxis, yaxis={"autorange": "reversed", "fixedrange": True}
    )
