"""The shipped results: one long table, and one way to lay a part of it out. `make results` writes it."""

import csv
from collections.abc import Iterable, Mapping, Sequence
from functools import cache
from pathlib import Path
from typing import NamedTuple

from anchorlens.datasets.benchmarks import BENCHMARKS
from anchorlens.io.paths import assets_folder
from anchorlens.present import published
from anchorlens.present.published import PAPER_BENCHMARKS
from anchorlens.present.tables import Cell, Number, Table
from anchorlens.statistics import Estimate

BASE = "roberta-base"
MAIN = "roberta-large"  # the paper ran its own controls with it
PAPER_ENCODERS = (MAIN, "bert-large-cased")
BEFORE = "before/paper"
PUBLISHED = "published/"  # before a model's name

TITLES = {name: BENCHMARKS[name].title for name in PAPER_BENCHMARKS} | {
    "auc": "WiC AUC",
    "wic_p": "WiC p",
    "scws_even": "SCWS, even lines",
}
HELD_OUT = (*PAPER_BENCHMARKS[:-1], "scws_even")  # what `blended` and the topic guide were not tuned on
IN_PERCENT = ("wic", "French", "Chinese", "WSD")


class Row(NamedTuple):
    """A system's scores or, with a baseline such as "raw" or "before", its paired gains."""

    model: str
    system: str
    baseline: str = ""


Figures = dict[tuple[Row, str], Estimate]  # by row and benchmark


def after(guide: str = "sgns", recipe: str = "paper", alpha: float = 0.5) -> str:
    return f"after/{guide}/{recipe}/{alpha:g}"


def results_path() -> Path:
    return assets_folder() / "figures" / "results.csv"


def read_results() -> Figures:
    with results_path().open(encoding="utf-8", newline="") as file:
        _, *lines = csv.reader(file)
    return {(Row(*line[:3]), line[3]): Estimate(*(float(cell or "nan") for cell in line[4:])) for line in lines}


@cache
def shipped() -> Figures:
    """Ours, with the paper's under models that begin with PUBLISHED."""
    figures = read_results()
    theirs = {name: rows | {"alone": published.FASTTEXT_ALONE} for name, rows in published.SCORES.items()}
    theirs |= {f"{MAIN}/{control}": rows for control, rows in published.CONTROLS.items()}
    systems = {"none": BEFORE, "alone": "alone/fasttext", "concatenated": "concatenated/fasttext"}
    for model, rows in theirs.items():
        for name, scores in rows.items():
            row = Row(PUBLISHED + model, systems.get(name, after(name)))
            for benchmark, score in scores.items():
                figures[row, benchmark] = Estimate(score)
                figures[row._replace(baseline="before"), benchmark] = Estimate(score - rows["none"][benchmark])
    return figures


def number(row: Row, benchmark: str) -> Number | None:
    """A gain has its interval. It is None where the figure was not computed."""
    found = shipped().get((row, benchmark))
    if found is None:
        return None
    if benchmark == "wic_p":
        return Number(found.value)
    return Number.of(found, in_percent=benchmark in IN_PERCENT, is_gain=bool(row.baseline))


def systems_of(model: str) -> list[str]:
    return list(dict.fromkeys(row.system for row, _ in shipped() if row.model == model))


def models_with(system: str, under: str = "") -> list[str]:
    """Those that have a system, among the plain models or those whose names begin with `under`."""
    models = dict.fromkeys(row.model for row, _ in shipped() if row.system == system)
    return [model for model in models if (model.startswith(under) if under else "/" not in model)]


def guides_of(model: str) -> list[str]:
    return list(dict.fromkeys(system.split("/")[1] for system in systems_of(model) if system.startswith("after/")))


def with_published(rows: Mapping[str, Row]) -> dict[str, Row]:
    """Each row, and then the paper's."""
    both = {}
    for title, row in rows.items():
        both[title] = row
        both[f"{title}, published"] = row._replace(model=PUBLISHED + row.model.removesuffix("/controls"))
    return both


def layout(title: str, rows: Mapping[str, Row], note: str, benchmarks: Iterable[str] = PAPER_BENCHMARKS) -> Table:
    """Rows with no figures are left out."""
    benchmarks = list(benchmarks)
    lines: list[list[Cell]] = [[name, *(number(row, one) for one in benchmarks)] for name, row in rows.items()]
    header = ["System", *(TITLES.get(benchmark, benchmark) for benchmark in benchmarks)]
    return Table(title, header, [line for line in lines if any(line[1:])], note)


def verdict(row: Row, benchmarks: Iterable[str] = PAPER_BENCHMARKS) -> str:
    """On which benchmarks a row of gains is clearly better or worse."""
    titles: dict[str, list[str]] = {"clearly better": [], "clearly worse": [], "within noise": []}
    for benchmark in benchmarks:
        if gain := number(row, benchmark):
            side = "clearly better" if gain.value > 0 else "clearly worse"
            titles[side if gain.significant else "within noise"].append(TITLES[benchmark].partition(",")[0])
    return "; ".join(f"{side} on {in_words(names)}" for side, names in titles.items() if names)


def in_words(items: Sequence[str]) -> str:
    """A list as a sentence holds it: "a, b and c"."""
    return " and ".join(filter(None, [", ".join(items[:-1]), items[-1]]))
