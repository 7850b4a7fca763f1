"""The tables of the Results page and of docs/results.md, each a choice of rows from the shipped results."""

from anchorlens.bundle.reading import open_bundle, shipped_bundles
from anchorlens.datasets.wic import PAPER_PAIRS
from anchorlens.evaluation.wording import guide_title
from anchorlens.present import published
from anchorlens.present.published import PAPER_BENCHMARKS
from anchorlens.present.results import (
    BASE,
    BEFORE,
    HELD_OUT,
    MAIN,
    Row,
    after,
    guides_of,
    layout,
    models_with,
    shipped,
    systems_of,
    with_published,
)
from anchorlens.present.tables import Cell, Number, Table

INTERVALS = "Intervals are 95%, and bold ones leave out 0."
SOURCE = f"Published rows are from {published.SOURCE}."
WITH_WIC_DETAIL = (*PAPER_BENCHMARKS, "auc", "wic_p")
CONTROLS = {
    "raw": "Raw vectors",
    "top removed": "Top components removed",
    "whitened": "Full whitening",
    "shuffled/sgns": "Shuffled SGNS as guide",
    "shuffled/fasttext": "Shuffled fastText as guide",
    "alone/sgns": "SGNS alone",
    "alone/fasttext": "fastText alone",
    "concatenated/sgns": "SGNS concatenated",
    "concatenated/fasttext": "fastText concatenated",
}
DWUG_MEASURES = {
    "novelty": "Change by novelty",
    "shuffled": "Novelty, periods shuffled",
    "score": "Change by score",
    "difference": "Change by difference",
    "senses": "Senses",
    "form": "Senses and forms",
}


def word_guides(model: str) -> list[str]:
    return [guide for guide in guides_of(model) if guide != "topics"]


def scores_table(model: str) -> Table:
    rows = {"Raw": Row(model, "raw"), "Before": Row(model, BEFORE)}
    rows |= {f"After, {guide_title(guide)}": Row(model, after(guide)) for guide in word_guides(model)}
    note = f"The paper's recipe at alpha 0.5. {SOURCE if model in published.SCORES else ''}"
    return layout(f"Scores of {model}", with_published(rows), note, WITH_WIC_DETAIL[:-1])


def gains_table(model: str) -> Table:
    rows: dict[str, Row] = {}
    for guide in word_guides(model):
        rows |= {f"{guide_title(guide)}, over {base}": Row(model, after(guide), base) for base in ("raw", "before")}
    return layout(f"Gains of {model}", with_published(rows), INTERVALS, WITH_WIC_DETAIL)


def models_table() -> Table:
    rows = {model: Row(model, after(), "before") for model in models_with(after())}
    note = f"The gain over centred vectors, with SGNS under the paper's recipe at alpha 0.5. {INTERVALS}"
    return layout("Every model", rows, note)


def control_rows(model: str) -> dict[str, Row]:
    rows = {title: Row(f"{model}/controls", system, "before") for system, title in CONTROLS.items()}
    rows["Standardising alone"] = Row(model, "before/standardised", "before")
    return rows | {"The transform, SGNS": Row(model, after(), "before")}


def controls_table(model: str) -> Table:
    note = f"Each is a gain over the paper's before: scaled to length 1 and centred. {SOURCE} {INTERVALS}"
    return layout(f"Controls for {model}", with_published(control_rows(model)), note)


def paper_controls_table() -> Table:
    rows = {}
    for control in published.CONTROLS:
        model = f"{MAIN}/{control}"
        rows[f"{control.title()}: before"] = Row(model, BEFORE)
        for guide in guides_of(model):
            rows[f"{control.title()}: gain with {guide_title(guide)}"] = Row(model, after(guide), "before")
    note = f"All are for {MAIN}. Anchors are scored on the pairs whose lemmas both have one. {SOURCE} {INTERVALS}"
    return layout("Lemmas in place of targets, and anchors in place of usages", with_published(rows), note)


def blended_table() -> Table:
    blended = after(recipe="blended")
    rows = {model: Row(model, blended, "paper") for model in models_with(blended)}
    rows[f"{BASE}, the topic guide"] = Row(BASE, after("topics"), "paper")
    note = (
        f"The gain over the paper's recipe with SGNS, at alpha 0.5. SCWS's odd lines helped to tune both. {INTERVALS}"
    )
    return layout("The recipe blended, and the topic guide", rows, note, HELD_OUT)


def languages_table() -> Table:
    model = "languages/xlm-roberta-base"
    rows = {"Raw": Row(model, "raw")}
    for system in systems_of(model)[1:]:
        rows[", ".join(system.split("/")[1:3]) + ": over raw"] = Row(model, system, "raw")
        rows[", ".join(system.split("/")[1:3]) + ": over before"] = Row(model, system, "before")
    note = (
        "xlm-roberta-base on MCL-WiC's development sets: accuracy in percent, with thresholds cross-validated, and "
        "anchors from a small treebank. French chose the default, topics with standardised, so only Chinese is a "
        f"fresh test. {INTERVALS}"
    )
    return layout("French and Chinese", rows, note, ("French", "Chinese"))


def dwug_table() -> Table:
    model = f"dwug/{BASE}"
    rows = {"Raw": Row(model, "raw")}
    for recipe in ("paper", "standardised", "blended"):
        rows[f"After, {recipe}"] = Row(model, after(recipe=recipe))
        rows[f"Gain over before, {recipe}"] = Row(model, after(recipe=recipe), "before")
    note = (
        f"23 words of DWUG EN (Schlechtweg et al. 2021), with {BASE} and SGNS. Change is Spearman's correlation with "
        "the published graded change, and senses the adjusted Rand index with the published clusters. The clustering's "
        f"settings, and in part `blended`, were chosen on these words. {INTERVALS}"
    )
    return layout("Word change and senses", rows, note, DWUG_MEASURES.values())


def tagging_table() -> Table:
    model = f"tagging/{BASE}"
    rows = {"WordNet's commonest sense": Row(model, "first sense"), "Raw": Row(model, "raw")}
    for recipe in ("paper", "blended"):
        rows[f"Before, {recipe}"] = Row(model, f"before/{recipe}")
        rows[f"After, {recipe}"] = Row(model, after(recipe=recipe))
        rows[f"Gain over before, {recipe}"] = Row(model, after(recipe=recipe), "before")
    note = (
        f"Accuracy in percent of {BASE} with SGNS, on the WSD set of Raganato et al. (2017) without SemEval-2007, "
        "which set the preference for common senses. Lemmas and parts of speech are given. `blended` was tuned in "
        f"part on pairs from this set. {INTERVALS}"
    )
    return layout("Tagging with WordNet", rows, note, ["WSD"])


def wic_table() -> Table:
    models = list(published.SCORES)
    rows: list[list[Cell]] = []
    for kind, count in published.FLIPS.items():
        rows.append(
            [
                f"Flips: {kind}",
                Number(count, 0),
                *(Number(shipped()[Row(model, after()), kind].value, 0) for model in models),
            ]
        )
    theirs = {f"{word} pair": (pair.before, pair.after) for word, pair in PAPER_PAIRS.items()} | published.MEAN_COSINES
    for group, cosines in theirs.items():
        ours = [tuple(shipped()[Row(model, system), group].value for system in (BEFORE, after())) for model in models]
        rows.append(
            [f"Cosine of the {group}", *(f"{Number(old, 2)} → {Number(new, 2)}" for old, new in (cosines, *ours))]
        )
    note = f"SGNS under the paper's recipe. The published figures, from {published.SOURCE}, are for {MAIN}."
    return Table("Flips and cosines on WiC train and dev", ["", "Published", *models], rows, note)


def setup_table() -> Table:
    rows: list[list[Cell]] = []
    for name in shipped_bundles():
        bundle = open_bundle(name)
        totals = bundle.manifest.totals
        counts = (totals.tokens, totals.words, bundle.guides["sgns"].shared, bundle.manifest.kept)
        rows.append([name, bundle.encoder.layer_names.partition(" ")[2], *(Number(count, 0) for count in counts)])
    note = (
        "Each word of the sample gets an anchor. The map is fitted on those that the guide has too, and the commonest "
        "are kept for maps and neighbours. The paper has 200,000 anchors."
    )
    return Table("Our set-up", ["Model", "Layers", "Tokens read", "Anchors", "Shared with SGNS", "Kept"], rows, note)
