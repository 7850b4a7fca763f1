"""A sweep's table as a sentence, a table and a chart."""

from typing import TYPE_CHECKING, Any

from anchorlens.evaluation.methods import METHODS
from anchorlens.present.escape import for_plotly
from anchorlens.present.style import CATEGORIES, SPACE_COLOURS, faded, finish
from anchorlens.present.tables import Cell, Number, Table
from anchorlens.statistics import Estimate

if TYPE_CHECKING:
    import pandas as pd
    import plotly.graph_objects as go

METRICS = {"accuracy": "Accuracy, %", "spearman": "Spearman", "pearson": "Pearson"}
PANELS_A_ROW = 3


def row_title(model: str, layers: str, method: str) -> str:
    return ", ".join(filter(None, [model, layers and f"layer{'s' * (not layers.isdigit())} {layers}", method]))


def _score(figures: Any, metric: str) -> Number:
    gain = Number.of(Estimate(figures["score"], figures["low"], figures["high"]), in_percent=metric == "accuracy")
    return Number(gain.value, gain.digits, False, gain.low, gain.high)


def sweep_summary(table: "pd.DataFrame") -> str:
    best = table.loc[table["score"].idxmax()]
    metric = best["metric"]
    return (
        f"Of {len(table):,} systems, the best is {row_title(best['model'], best['layers'], best['method'])}, at "
        f"{_score(best, metric).value_text}. {int(table['ties_best'].sum()) - 1:,} more cannot be told from it. "
        f"Choosing the best on other pairs scores {_score(table.attrs['choosing'], metric)}."
    )


def sweep_table(table: "pd.DataFrame") -> Table:
    metric = table["metric"].iloc[0]
    rows: list[list[Cell]] = []
    for row in table.to_dict("records"):
        gain = Number.of(Estimate(row["gain"], row["gain_low"], row["gain_high"]), in_percent=metric == "accuracy")
        rows.append([row["model"], row["layers"], row["method"], _score(row, metric), gain, "yes" * row["ties_best"]])
    note = (
        f"Held-out scores on {table.attrs['pairs']:,} pairs, with 95% intervals over words. Gains are over "
        f"{row_title(*table.attrs['baseline'].rsplit(' | ', 2))}, and bold if they leave out 0. "
        "Ties allow for the number of systems. A method's statistics come from these pairs' usages, without labels, "
        "and a bundle's from its corpus."
    )
    return Table("Sweep", ["Model", "Layers", "Method", METRICS[metric], "Gain", "Ties the best"], rows, note)


def sweep_figure(table: "pd.DataFrame") -> "go.Figure":
    """A panel for each model, and a line for each method. A bundle's transforms are diamonds, at its own layers."""
    from plotly.subplots import make_subplots

    metric = table["metric"].iloc[0]
    models = list(dict.fromkeys(table["model"]))
    columns = min(len(models), PANELS_A_ROW)
    rows = -(-len(models) // columns)
    figure = make_subplots(
        rows,
        columns,
        shared_yaxes=True,
        subplot_titles=[for_plotly(model) for model in models],
        horizontal_spacing=0.03,
    )
    colours = dict(zip(METHODS, (SPACE_COLOURS["raw"], SPACE_COLOURS["before"], *CATEGORIES), strict=False))
    in_legend = set()
    for (model, method), part in table.groupby(["model", "method"], sort=False):
        name = method if method in METHODS else "bundle's transforms"
        colour = colours.get(method, SPACE_COLOURS["after"])
        titles = [
            f"{row_title(row['model'], row['layers'], method)}: {_score(row, metric)}"
            for row in part.to_dict("records")
        ]
        row, column = divmod(models.index(model), columns)
        figure.add_scatter(
            x=part["layers"],
            y=part["score"] * (100 if metric == "accuracy" else 1),
            name=name,
            legendgroup=name,
            showlegend=name not in in_legend,
            mode="lines+markers",
            line={"color": faded(colour, 0.9), "width": 2},
            marker={"symbol": "circle" if method in METHODS else "diamond", "size": 6 if method in METHODS else 9},
            hovertext=[for_plotly(title) for title in titles],
            hoverinfo="text",
            row=row + 1,
            col=column + 1,
        )
        in_legend.add(name)
    figure.update_annotations(font_size=13)
    figure.update_xaxes(type="category", title="Layers", fixedrange=True)
    figure.update_yaxes(fixedrange=True)
    figure.update_yaxes(title=METRICS[metric], col=1)
    return finish(figure, 360 * rows, margin_t=64, legend_y=1 + 0.1 / rows)
