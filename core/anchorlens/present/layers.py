"""The Layers page's charts."""

from collections.abc import Sequence

import numpy as np
import plotly.graph_objects as go

from anchorlens.present.probes import TASK_TITLES, by_task, system_title
from anchorlens.present.style import CATEGORIES, NEUTRAL, SPACE_COLOURS, faded, finish, intervals
from anchorlens.teaching.figures import LearningCurves, Probes
from anchorlens.teaching.layers import LayerVectors

_LAYER_AXIS = {"title": "Layer", "dtick": 1, "tickangle": 0, "fixedrange": True}
_TASK_COLOURS = dict(zip(TASK_TITLES, CATEGORIES, strict=False))


def _line(name: str, x: Sequence[float], y: Sequence[float], colour: str) -> go.Scatter:
    return go.Scatter(x=x, y=y, name=name, mode="lines+markers", line_color=colour, hovertemplate="%{y:.3f}")


def _reference_line(name: str, x: Sequence[float], y: Sequence[float], dash: str) -> go.Scatter:
    style = {"color": NEUTRAL, "dash": dash}
    return go.Scatter(x=x, y=y, name=name, mode="lines", line=style, hovertemplate="%{y:.3f}")


def cosines_figure(vectors: LayerVectors, weights: np.ndarray) -> go.Figure:
    """The layers that count in the mix are shaded, by their weight."""
    layers = list(range(len(weights)))
    figure = go.Figure()
    figure.add_trace(_line("this pair", layers, vectors.cosines.tolist(), CATEGORIES[0]))
    figure.add_trace(_reference_line("unrelated words", layers, vectors.unrelated_cosines.tolist(), "dash"))

    full_height = {"type": "rect", "yref": "paper", "y0": 0, "y1": 1, "line_width": 0, "layer": "below"}
    bands = []
    for layer, weight in enumerate(weights):
        if weight:
            shade = faded(NEUTRAL, round(0.2 * weight / weights.max(), 3))
            bands.append({"x0": layer - 0.5, "x1": layer + 0.5, "fillcolor": shade, **full_height})
    xaxis = _LAYER_AXIS | {
        "dtick": 1 + len(layers) // 20,
        "range": [-0.5, len(layers) - 0.5],
        "title": "Layer (shaded: in the mix)",
    }
    return finish(figure, 300, shapes=bands, xaxis=xaxis, yaxis={"title": "Raw cosine", "fixedrange": True})


def probe_figure(probes: Probes, task: str) -> go.Figure:
    probe = by_task(probes)[task]
    layers = list(range(len(probe.accuracy)))
    figure = go.Figure()
    figure.add_trace(_line("probe", layers, probe.accuracy, _TASK_COLOURS[task]))
    figure.add_trace(_reference_line("most frequent", layers, [probe.baseline] * len(layers), "dash"))
    figure.add_trace(_reference_line("shuffled labels", layers, probe.shuffled, "dot"))
    yaxis = {"title": f"{TASK_TITLES[task]}: accuracy", "tickformat": ".0%", "fixedrange": True}
    return finish(figure, 300, xaxis=_LAYER_AXIS, yaxis=yaxis)


def mixes_figure(probes: Probes) -> go.Figure:
    figure = go.Figure()
    for task, probe in by_task(probes).items():
        name = TASK_TITLES[task].lower()
        figure.add_bar(y=probe.mix, name=name, marker_color=_TASK_COLOURS[task], hovertemplate="%{y:.2f}")
    return finish(figure, 300, xaxis=_LAYER_AXIS, yaxis={"title": "Weight in the learnt mix", "fixedrange": True})


def sense_gains_figure(probes: Probes) -> go.Figure:
    names = [system_title(system) for system in probes.transformed]
    figure = go.Figure()
    for baseline, shift in (("raw", -0.15), ("before", 0.15)):
        gains = [system.over(baseline) for system in probes.transformed]
        points = 100 * np.array([gain.value for gain in gains])
        lows = 100 * np.array([gain.low for gain in gains])
        highs = 100 * np.array([gain.high for gain in gains])
        colour = SPACE_COLOURS[baseline]
        figure.add_scatter(
            x=points,
            y=np.arange(len(names)) + shift,
            mode="markers",
            name=f"over {baseline}",
            hovertemplate="%{x:+.1f}",
            marker={"color": colour, "size": 8},
            error_x=intervals(points, lows, highs, colour),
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


def curves_figure(curves: LearningCurves) -> go.Figure:
    figure = go.Figure()
    for index, (kind, accuracies) in enumerate(curves.accuracy.items()):
        figure.add_trace(_line(kind, curves.labels, accuracies, CATEGORIES[index]))
    xaxis = {
        "title": "Labelled words",
        "type": "log",
        "tickvals": curves.labels,
        "ticktext": [f"{count:,}" for count in curves.labels],
        "fixedrange": True,
    }
    yaxis = {"title": "Part of speech: accuracy", "tickformat": ".0%", "fixedrange": True}
    return finish(figure, 350, xaxis=xaxis, yaxis=yaxis)
