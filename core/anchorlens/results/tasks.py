"""The six tasks' tables, and what they say in plain words."""

from collections.abc import Sequence

import numpy as np

from anchorlens.datasets.tasks import TASKS
from anchorlens.lessons.elmo import PUBLISHED_SCORES, SOURCE
from anchorlens.results.elmo_records import TaskFigures, TaskResult
from anchorlens.results.numbers import Number, percent, percent_with_interval
from anchorlens.results.rendering import Cell, Table
from anchorlens.utils.statistics import Estimate

COLUMN_TITLES = {
    "static": "Static alone",
    "bilm": "+ small ELMo",
    "roberta": "+ RoBERTa",
    "before": "+ RoBERTa, before",
    "after": "+ RoBERTa, after",
}
MODEL_NAMES = {"bilm": "the small ELMo", "roberta": "roberta-base"}


def summary(figures: TaskFigures) -> str:
    sentences = []
    for column, name in MODEL_NAMES.items():
        gains = [task.cells[column].gain for task in figures.tasks.values()]
        sentences.append(f"Added to static vectors, {name} {_tally(gains)}.")
    gains = [task.transform_gain for task in figures.tasks.values()]
    sentences.append(f"The transform, applied to roberta-base's vectors, {_tally(gains)}.")
    return " ".join(sentences)


def _tally(gains: Sequence[Estimate]) -> str:
    better = sum(gain.low > 0 for gain in gains) or "none"
    worse = sum(gain.high < 0 for gain in gains) or "none"
    return f"clearly helps on {better} of the {len(gains)} tasks and clearly hurts on {worse}"


def overview_table(figures: TaskFigures) -> Table:
    rows: list[list[Cell]] = []
    for (name, task), published in zip(figures.tasks.items(), PUBLISHED_SCORES.values(), strict=True):
        gains = [task.cells["bilm"].gain, task.cells["roberta"].gain, task.transform_gain]
        baselines = [percent(task.majority), percent(task.cells["static"].score.accuracy.value)]
        theirs = f"{published.baseline} → {published.with_elmo}"
        rows.append([TASKS[name].title, *baselines, *map(percent_with_interval, gains), theirs])
    header = ["Task", "Majority", "Static alone", "+ small ELMo", "+ RoBERTa", "Transform", "Published ELMo"]
    note = (
        "Accuracy in percent, then gains in points: two over static vectors alone, and the transform's over the same "
        "RoBERTa vectors only centred. Intervals are 95%, and bold ones leave out 0. The last column is from "
        f"{SOURCE}, without and with ELMo. It cannot be compared with ours: our data and models are far smaller, and "
        "our tasks are simplified. The static vectors are only those that the bundle keeps, which flatters the gains."
    )
    return Table("The six tasks", header, rows, note)


def task_table(name: str, task: TaskResult) -> Table:
    rows: list[list[Cell]] = []
    for column, cell in task.cells.items():
        accuracy = cell.score.accuracy
        interval = f"{percent(accuracy.low)} to {percent(accuracy.high)}"
        gain = None if column == "static" else percent_with_interval(cell.gain)
        gamma = Number(cell.score.gamma, 2) if column in MODEL_NAMES else None
        rows.append([COLUMN_TITLES[column], percent(accuracy.value), interval, gain, percent(cell.shuffled), gamma])
    header = ["Vectors", "Accuracy", "95% interval", "Gain", "Shuffled labels", "Gamma"]
    note = (
        f"Trained on {task.train:,} examples and tested on {task.test:,}. Always giving the commonest label scores "
        f"{percent(task.majority)}, and a head trained on shuffled labels should do no better. The bundle's static "
        f"vectors cover {task.coverage:.0%} of the words; their whole file, alone, scores "
        f"{percent(task.larger_static)}. Data: {TASKS[name].credit}."
    )
    return Table(TASKS[name].title, header, rows, note)


def controls_table(figures: TaskFigures) -> Table:
    rows: list[list[Cell]] = []
    for name, task in figures.tasks.items():
        shuffled = [cell.shuffled for cell in task.cells.values()]
        spread = f"{percent(min(shuffled))} to {percent(max(shuffled))}"
        sizes = [Number(task.train, 0), Number(task.test, 0)]
        rows.append([TASKS[name].title, *sizes, spread, percent(task.coverage), percent(task.larger_static)])
    header = ["Task", "Train", "Test", "Shuffled labels", "Words with a static vector", "Whole static file alone"]
    return Table("Sizes and controls", header, rows, "Numbers of examples, and then percentages.")


def task_verdict(task: TaskResult) -> str:
    static = task.cells["static"].score.accuracy
    opening = f"Static vectors alone get {static.value:.1%} right"
    if static.low <= task.majority:
        opening += ", which is not clearly better than always giving the commonest label"
    sentences = [f"{opening}."]
    for column, name in MODEL_NAMES.items():
        cell = task.cells[column]
        sentences.append(f"With {name} it is {cell.score.accuracy.value:.1%}, {_judged(cell.gain)}.")
    centre = np.average(range(len(task.cells["roberta"].score.weights)), weights=task.cells["roberta"].score.weights)
    sentences.append(f"RoBERTa's learned mix centres on layer {centre:.1f}.")
    return " ".join(sentences)


def output_mix_verdict(task: TaskResult) -> str:
    outcomes = []
    for column, both in task.output_mix.items():
        outcomes.append(
            f"With {MODEL_NAMES[column]}, accuracy goes from {task.cells[column].score.accuracy.value:.1%} to "
            f"{both.accuracy:.1%}: {percent_with_interval(both.gain)} points, {_judged(both.gain)}."
        )
    return " ".join(["A second mix can join the head's output, as well as the one at its input.", *outcomes])


def _judged(gain: Estimate) -> str:
    if gain.low > 0:
        return "a clear gain"
    if gain.high < 0:
        return "a clear loss"
    return "a change within noise"
