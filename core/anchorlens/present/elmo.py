"""The ELMo tab's charts."""

from collections.abc import Sequence

from anchorlens.present.elmo_wording import COLUMN_TITLES, MODEL_NAMES, MODEL_TITLES
from anchorlens.present.escape import for_html, for_plotly
from anchorlens.present.style import CATEGORIES, NEUTRAL, SPACE_COLOURS, FigureDict, faded, figure_dict, intervals
from anchorlens.teaching.expectations import DIRECTIONS, Guess, Reading
from anchorlens.teaching.figures import Fading, TaskResult

DIRECTION_COLOURS = {"forward": CATEGORIES[0], "backward": CATEGORIES[1]}
COLUMN_COLOURS = {"static": NEUTRAL, "bilm": CATEGORIES[0], "roberta": CATEGORIES[1]} | {
    space: SPACE_COLOURS[space] for space in ("before", "after")
}


def _axis(title: str, **more: object) -> FigureDict:
    return {"title": {"text": title}, "fixedrange": True, **more}


def _line(name: str, x: Sequence[float], y: Sequence[float], colour: str) -> FigureDict:
    style = {"mode": "lines+markers", "line": {"color": colour}, "hovertemplate": "%{y:.1%}"}
    return {"type": "scatter", "name": name, "x": list(x), "y": list(y), **style}


def guesses_html(title: str, guesses: Sequence[Guess], actual: str, colour: str) -> str:
    """A bar for each guess, as long as its probability. The word that really stood there is bold."""
    rows = []
    for guess in guesses:
        percent = round(100 * guess.probability)
        bar = f"linear-gradient(to right, {faded(colour, 0.45)} {percent}%, {faded(NEUTRAL, 0.1)} {percent}%)"
        weight = 700 if guess.word == actual else 400
        rows.append(
            f'<div style="display:flex;justify-content:space-between;margin-top:3px;padding:0 .4rem;'
            f'border-radius:.25rem;font-weight:{weight};background:{bar}">'
            f"<span>{for_html(guess.word)}</span><span>{guess.probability:.1%}</span></div>"
        )
    return f"<b>{for_html(title)}</b>{''.join(rows)}"


def surprise_figure(reading: Reading, chosen: int) -> FigureDict:
    """The bars of a word that is too rare to name are pale, since any rare word would have counted."""
    places = list(range(len(reading.words)))
    bars = []
    for direction in DIRECTIONS:
        bars.append(
            {
                "type": "bar",
                "name": direction,
                "x": places,
                "y": reading.surprise[direction].round(2).tolist(),
                "marker": {
                    "color": DIRECTION_COLOURS[direction],
                    "opacity": [1 if known else 0.35 for known in reading.known],
                },
                "hovertemplate": "%{y:.1f} bits",
            }
        )
    band = {"type": "rect", "x0": chosen - 0.5, "x1": chosen + 0.5, "yref": "paper", "y0": 0, "y1": 1}
    band |= {"fillcolor": faded(NEUTRAL, 0.2), "line": {"width": 0}, "layer": "below"}
    xaxis = {"tickvals": places, "ticktext": [for_plotly(word[:16]) for word in reading.words], "fixedrange": True}
    return figure_dict(bars, 250, xaxis=xaxis, yaxis=_axis("Surprise, bits"), shapes=[band])


def fading_figure(fading: Fading) -> FigureDict:
    lines = []
    for (model, changes), colour in zip(fading.change.items(), CATEGORIES, strict=False):
        values = [change.value for change in changes]
        error = intervals(values, [change.low for change in changes], [change.high for change in changes], colour)
        lines.append(_line(MODEL_TITLES[model], fading.distances, values, colour) | {"error_y": error})
    xaxis = _axis("How many words back the replaced word stood", tickvals=fading.distances)
    ticks = [0.001, 0.003, 0.01, 0.03, 0.1, 0.3, 1]
    yaxis = _axis("Change in the prediction (log scale)", type="log", tickvals=ticks, tickformat=".1~%")
    return figure_dict(lines, 320, xaxis=xaxis, yaxis=yaxis)


def columns_key_html() -> str:
    """One key for a task's three charts."""
    entries = []
    for column, title in COLUMN_TITLES.items():
        entries.append(f'<span class="al-chip"><span style="color:{COLUMN_COLOURS[column]}">●</span> {title}</span>')
    return "".join(entries)


def labels_figure(task: TaskResult) -> FigureDict:
    lines = []
    for column, cell in task.cells.items():
        counts, accuracies = zip(*cell.by_labels, strict=True)
        lines.append(_line(COLUMN_TITLES[column], counts, accuracies, COLUMN_COLOURS[column]))
    xaxis = _axis("Labelled examples", type="log", tickvals=[count for count, _ in task.cells["static"].by_labels])
    return figure_dict(lines, 270, showlegend=False, xaxis=xaxis, yaxis=_axis("Test accuracy", tickformat=".0%"))


def epochs_figure(task: TaskResult) -> FigureDict:
    lines = []
    for column, cell in task.cells.items():
        epochs = range(1, len(cell.score.by_epoch) + 1)
        lines.append(_line(COLUMN_TITLES[column], epochs, cell.score.by_epoch, COLUMN_COLOURS[column]))
    return figure_dict(
        lines, 270, showlegend=False, xaxis=_axis("Epoch", dtick=1), yaxis=_axis("Dev accuracy", tickformat=".0%")
    )


def weights_figure(task: TaskResult) -> FigureDict:
    bars = []
    for column, name in MODEL_NAMES.items():
        style = {"marker": {"color": COLUMN_COLOURS[column]}, "hovertemplate": "%{y:.2f}"}
        bars.append({"type": "bar", "name": name.removeprefix("the "), "y": task.cells[column].score.weights, **style})
    xaxis = _axis("Layer", dtick=1, tickangle=0)
    return figure_dict(bars, 270, showlegend=False, xaxis=xaxis, yaxis=_axis("Weight in the learned mix"))
