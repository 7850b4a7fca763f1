"""The probes' tables, and what they say in plain words."""

import numpy as np

from anchorlens.evaluation.wording import guide_title, top_layers
from anchorlens.present.tables import Cell, Number, Table, percent
from anchorlens.teaching.figures import LayerProbe, LearningCurves, Probes, SenseGain

TASK_TITLES = {"pos": "Part of speech", "sense": "Word sense"}


def by_task(probes: Probes) -> dict[str, LayerProbe]:
    return {"pos": probes.pos, "sense": probes.sense}


def system_title(gain: SenseGain) -> str:
    return f"{guide_title(gain.guide)}, {gain.recipe}"


def layers_table(probes: Probes) -> Table:
    pos = probes.pos
    sense = probes.sense
    header = ["Layer"]
    for title in TASK_TITLES.values():
        header += [title, f"{title}, shuffled", f"{title}, mix"]
    rows: list[list[Cell]] = []
    for layer in range(len(pos.mix)):
        rows.append([str(layer), *_layer_cells(pos, layer), *_layer_cells(sense, layer)])
    note = (
        f"Accuracy in percent for {probes.encoder}. Part of speech is trained on {pos.train:,} words and "
        f"tested on {pos.test:,}; always guessing the commonest tag gives {percent(pos.baseline)}. Word sense "
        f"is tested on {sense.test:,} usages; the most frequent sense gives {percent(sense.baseline)}, and a "
        f"random one {percent(sense.chance)}."
    )
    return Table("Probes by layer", header, rows, note)


def _layer_cells(probe: LayerProbe, layer: int) -> list[Number]:
    return [percent(probe.accuracy[layer]), percent(probe.shuffled[layer]), Number(probe.mix[layer], digits=2)]


def layers_verdict(pos: LayerProbe, sense: LayerProbe) -> str:
    pos_best = np.argmax(pos.accuracy)
    sense_best = np.argmax(sense.accuracy)
    pos_centre = np.average(range(len(pos.mix)), weights=pos.mix)
    sense_centre = np.average(range(len(sense.mix)), weights=sense.mix)
    if pos_best < sense_best and pos_centre < sense_centre:
        verdict = "agrees with"
    elif pos_best < sense_best or pos_centre < sense_centre:
        verdict = "only partly agrees with"
    else:
        verdict = "**disagrees** with"
    return (
        f"Part of speech is read best at {top_layers(pos.accuracy, 3)}, and word sense at "
        f"{top_layers(sense.accuracy, 3)}. The mixes that the two tasks learn centre on layers {pos_centre:.1f} and "
        f"{sense_centre:.1f}. That {verdict} the textbook's syntax below and meaning above."
    )


def sense_gains_table(probes: Probes) -> Table:
    rows: list[list[Cell]] = []
    for gain in probes.transformed:
        accuracies = [percent(probes.sense.raw), percent(gain.before), percent(gain.after)]
        gains = [Number.of(gain.over_raw, in_percent=True), Number.of(gain.over_before, in_percent=True)]
        rows.append([system_title(gain), *accuracies, *gains])
    header = ["System", "Raw", "Before", "After", "Over raw", "Over before"]
    note = (
        f"Accuracy in percent for {probes.encoder}, at alpha 0.5. Intervals are 95%, over words, and bold ones "
        "leave out 0."
    )
    return Table("Word sense before and after the transform", header, rows, note)


def sense_gains_verdict(probes: Probes) -> str:
    sentences = []
    for baseline in ("before", "raw"):
        gains = [gain.over(baseline) for gain in probes.transformed]
        better = sum(gain.low > 0 for gain in gains) or "none"
        worse = sum(gain.high < 0 for gain in gains) or "none"
        sentences.append(
            f"Against {baseline}, {better} of {len(gains)} systems clearly gain, and {worse} clearly lose."
        )
    return " ".join([*sentences, "The other differences are within noise."])


def curves_table(curves: LearningCurves) -> Table:
    rows: list[list[Cell]] = []
    for kind, accuracies in curves.accuracy.items():
        rows.append([kind.capitalize(), *map(percent, accuracies)])
    header = ["Vectors", *(f"{count:,}" for count in curves.labels)]
    note = "Part-of-speech accuracy in percent, by the number of labelled words. The static vectors are fastText's."
    return Table("Learning curves", header, rows, note)


def curves_verdict(curves: LearningCurves) -> str:
    all_labels = curves.labels[-1]
    final = {kind: accuracies[-1] for kind, accuracies in curves.accuracy.items()}
    opening = f"With all {all_labels:,} labels, static vectors reach {final['static']:.1%}."
    best_so_far = np.maximum.accumulate(curves.accuracy["contextual"])
    if best_so_far[-1] < final["static"]:
        return f"{opening} Contextual ones never do, so here context saves no labels."
    needed = np.exp(np.interp(final["static"], best_so_far, np.log(curves.labels)))
    roughly_needed = float(f"{needed:.2g}")
    return (
        f"{opening} Contextual ones get there with about {roughly_needed:,.0f}, or {all_labels / needed:.0f} "
        f"times fewer, and end at {final['contextual']:.1%}. Both together end at {final['both']:.1%}."
    )
