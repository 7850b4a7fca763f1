"""The probes' tables, and what they say in plain words."""

import numpy as np

from anchorlens.analysis.wording import guide_title
from anchorlens.results.formatting import Cell, Entry, Table
from anchorlens.results.shipped import Results

TASKS = {"pos": "Part of speech", "sense": "Word sense"}


def _percent(share: float, *ends: float) -> Entry:
    return Entry.of("wic", share, *ends)


def layers_table(probes: Results) -> Table:
    pos, sense = (probes[task] for task in TASKS)
    rows: list[list[Cell]] = []
    for n in range(len(pos["mix"])):
        parts = (
            [_percent(task["accuracy"][n]), _percent(task["shuffled"][n]), Entry(task["mix"][n], 2)]
            for task in (pos, sense)
        )
        rows.append([str(n), *(cell for part in parts for cell in part)])
    header = ["Layer", *(title + end for title in TASKS.values() for end in ("", ", shuffled", ", mix"))]
    note = (
        f"Accuracy in percent for {probes['encoder']}. Part of speech is trained on {pos['train']:,} words and "
        f"tested on {pos['test']:,}; always guessing the commonest tag gives {_percent(pos['baseline'])}. Word sense "
        f"is tested on {sense['test']:,} usages; the most frequent sense gives {_percent(sense['baseline'])}, and a "
        f"random one {_percent(sense['chance'])}."
    )
    return Table("Probes by layer", header, rows, note)


def transformed_table(probes: Results) -> Table:
    rows: list[list[Cell]] = [
        [
            f"{guide_title(found['guide'])}, {found['recipe']}",
            *map(_percent, (probes["sense"]["raw"], found["before"], found["after"])),
            *(_percent(*found[key]) for key in ("over_raw", "over_before")),
        ]
        for found in probes["transformed"]
    ]
    note = (
        f"Accuracy in percent for {probes['encoder']}, at alpha 0.5. Intervals are 95%, over words, and bold ones "
        "leave out 0."
    )
    return Table(
        "Word sense before and after the transform",
        ["System", "Raw", "Before", "After", "Over raw", "Over before"],
        rows,
        note,
    )


def curves_table(probes: Results) -> Table:
    curves = probes["curves"]
    rows: list[list[Cell]] = [[name.capitalize(), *map(_percent, found)] for name, found in curves["accuracy"].items()]
    note = "Part-of-speech accuracy in percent, by the number of labelled words. The static vectors are fastText's."
    return Table("Learning curves", ["Vectors", *(f"{count:,}" for count in curves["labels"])], rows, note)


def layers_verdict(probes: Results) -> str:
    pos, sense = (int(np.argmax(probes[task]["accuracy"])) for task in TASKS)
    low, high = (np.average(range(len(probes[task]["mix"])), weights=probes[task]["mix"]) for task in TASKS)
    verdict = {2: "agrees with", 1: "only partly agrees with", 0: "**disagrees** with"}[
        int(pos < sense) + int(low < high)
    ]
    return (
        f"Part of speech is read best at layer {pos}, and word sense at layer {sense}. The mixes that the two "
        f"tasks learn centre on layers {low:.1f} and {high:.1f}. That {verdict} the textbook's syntax below and "
        "meaning above."
    )


def transform_verdict(probes: Results) -> str:
    said = []
    for baseline in ("before", "raw"):
        gains = [_percent(*found[f"over_{baseline}"]) for found in probes["transformed"]]
        better, worse = (sum(gain.clear and sign * gain.value > 0 for gain in gains) or "none" for sign in (1, -1))
        said.append(f"Against {baseline}, {better} of {len(gains)} systems clearly gain, and {worse} clearly lose.")
    return f"{' '.join(said)} The other differences are within noise."


def curves_verdict(probes: Results) -> str:
    labels, accuracy = probes["curves"]["labels"], probes["curves"]["accuracy"]
    goal, contextual = accuracy["static"][-1], np.maximum.accumulate(accuracy["contextual"])
    said = f"With all {labels[-1]:,} labels, static vectors reach {goal:.1%}."
    if contextual[-1] < goal:
        return f"{said} Contextual ones never do, so here context saves no labels."
    needed = np.exp(np.interp(goal, contextual, np.log(labels)))
    return (
        f"{said} Contextual ones get there with about {float(f'{needed:.2g}'):,.0f}, or {labels[-1] / needed:.0f} "
        f"times fewer, and end at {accuracy['contextual'][-1]:.1%}. Both together end at {accuracy['both'][-1]:.1%}."
    )
