"""What the small ELMo's and the six tasks' figures say, as tables and sentences."""

from collections.abc import Sequence

import numpy as np

from anchorlens.present.tables import Cell, Number, Table, percent
from anchorlens.statistics import Estimate
from anchorlens.teaching.figures import (
    PUBLISHED_SCORES,
    PUBLISHED_WEIGHTS,
    PUBLISHED_WORDS,
    SOURCE,
    BilmFigures,
    Fading,
    TaskFigures,
    TaskResult,
)
from anchorlens.teaching.task_data import TASKS

MODEL_TITLES = {"bilm": "Small ELMo, forward", "transformer": "DistilGPT-2, a transformer"}


def size_sentence(figures: BilmFigures) -> str:
    return (
        f"This model is about a hundredth of the real ELMo: {figures.parameters / 1e6:.1f} million weights against "
        f"{PUBLISHED_WEIGHTS / 1e6:.1f} million, trained on {figures.words / 1e6:.1f} million words against about "
        f"{PUBLISHED_WORDS / 1e6:.0f} million."
    )


def perplexity_verdict(figures: BilmFigures) -> str:
    wins = (figures.bilm.forward < figures.trigram.forward) + (figures.bilm.backward < figures.trigram.backward)
    where = ("in neither direction", "in only one direction", "in both directions")[wins]
    return f"It predicts new text better than a trigram model {where}."


def perplexity_table(figures: BilmFigures) -> Table:
    rows: list[list[Cell]] = []
    for title, perplexity in (("Small ELMo", figures.bilm), ("Kneser-Ney trigrams", figures.trigram)):
        rows.append([title, Number(perplexity.forward, 1), Number(perplexity.backward, 1)])
    note = (
        f"Lower is better. Both models learnt from the same text, and predict the same {figures.vocabulary:,} words in "
        f"{figures.held_out_sentences:,} held-out sentences. The other {figures.unknown_share:.0%} of the words there "
        "count as one rare word."
    )
    return Table("Perplexity", ["Model", "Forward", "Backward"], rows, note)


def senses_verdict(figures: BilmFigures) -> str:
    senses = figures.senses
    verdict = "clearly better" if senses.gain.low > 0 else "**not** clearly better"
    return (
        f"Its vectors tell senses apart {verdict} than the same network untrained: on {senses.pairs} starter pairs "
        f"the AUC is {Number(senses.trained)} against {Number(senses.untrained)}, a gain of "
        f"{Number.of(senses.gain)}."
    )


def fading_verdict(fading: Fading) -> str:
    bilm = fading.change["bilm"]
    transformer = fading.change["transformer"]
    if fading.gap.low > 0:
        verdict = "The recurrent model forgets sooner."
    elif fading.gap.high < 0:
        verdict = "Here the transformer forgets sooner, against the textbook."
    else:
        verdict = "That difference is within noise."
    return (
        f"Replace the word just before, and {bilm[0].value:.0%} of the small ELMo's prediction changes, and "
        f"{transformer[0].value:.0%} of the transformer's. Replace the word {fading.distances[-1]} places back, and it "
        f"is {bilm[-1].value:.1%} against {transformer[-1].value:.1%}. So they keep {fading.kept['bilm']:.0%} and "
        f"{fading.kept['transformer']:.0%} of their dependence. {verdict}"
    )


def fading_note(fading: Fading) -> str:
    return (
        "The change is the percentage of the next word's probability that moves to other words, in "
        f"{fading.sentences} held-out sentences. The transformer is also far larger, read far more text and predicts "
        "subwords, so this is no clean test of recurrence."
    )


COLUMN_TITLES = {
    "static": "Static alone",
    "bilm": "With small ELMo",
    "roberta": "With RoBERTa",
    "before": "With RoBERTa, before",
    "after": "With RoBERTa, after",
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
        rows.append([TASKS[name].title, *baselines, *(Number.of(gain, in_percent=True) for gain in gains), theirs])
    header = ["Task", "Majority", "Static alone", "With small ELMo", "With RoBERTa", "Transform", "Published ELMo"]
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
        gain = None if column == "static" else Number.of(cell.gain, in_percent=True)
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
            f"{both.accuracy:.1%}: {Number.of(both.gain, in_percent=True)} points, {_judged(both.gain)}."
        )
    return " ".join(["A second mix can join the head's output, as well as the one at its input.", *outcomes])


def _judged(gain: Estimate) -> str:
    if gain.low > 0:
        return "a clear gain"
    if gain.high < 0:
        return "a clear loss"
    return "a change within noise"
