"""The study's tables, each from the shipped figures."""

from collections.abc import Iterable, Mapping, Sequence

from anchorlens.analysis.wording import guide_title
from anchorlens.benchmarks.table import BENCHMARKS
from anchorlens.datasets.wic import PAPER_PAIRS
from anchorlens.results import published
from anchorlens.results.formatting import Cell, Entry, Table
from anchorlens.results.published import COLUMNS, SOURCE
from anchorlens.results.shipped import BASE, MAIN, Results, after, before

TITLES = {key: BENCHMARKS[key].title for key in COLUMNS} | {"auc": "WiC AUC"}
PUBLISHED = f"Published rows are from {SOURCE}."
INTERVALS = "Intervals are 95%, and bold ones leave out 0."
CONTROLS = {
    "raw": "Raw vectors",
    "before/standardised": "Standardising alone",
    "top removed": "Top components removed",
    "whitened": "Full whitening",
    "shuffled/sgns": "Shuffled SGNS as guide",
    "shuffled/fasttext": "Shuffled fastText as guide",
    "alone/sgns": "SGNS alone",
    "alone/fasttext": "fastText alone",
    "concatenated/sgns": "SGNS concatenated",
    "concatenated/fasttext": "fastText concatenated",
    "after/sgns/paper/0.5": "The transform, SGNS",
}
SETTINGS = {
    "standardised": "Standardise",
    "source_whitening": "Whiten the source, power",
    "guide_whitening": "Whiten the guide, power",
    "weighted": "Weight anchors by contexts",
    "guide": "Guide",
    "alpha": "Alpha",
}
TUNING = {"wic": "WiC AUC", "wsd": "WSD AUC", "wordsim": "WordSim-353", "objective": "Objective"}


def _scores(found: Mapping[str, float], columns: Iterable[str] = TITLES, signed: bool = False) -> list[Cell]:
    return [Entry.of(key, found[key], signed=signed) if key in found else None for key in columns]


def _less(new: Mapping[str, float], old: Mapping[str, float]) -> dict[str, float]:
    return {key: new[key] - old[key] for key in new}


def gain_of(results: Results, system: str, baseline: str, measure: str) -> Entry | None:
    systems = results["systems"]
    if system.endswith("/raw") and baseline == "before":
        value, low, high = systems[before(system.removesuffix("/raw"))]["gains"]["raw"][measure]
        return Entry.of(measure, -value, -high, -low)
    found = systems.get(system, {}).get("gains", {}).get(baseline, {}).get(measure)
    return Entry.of(measure, *found) if found else None


def published_gains(encoder: str) -> dict[str, dict[str, float]]:
    """By guide or control, over the paper's own baseline."""
    rows = published.SCORES.get(encoder, {})
    rows = rows | {"alone": published.FASTTEXT_ALONE} if rows else {}
    return {name: _less(row, rows["none"]) for name, row in rows.items()}


def _gains(results: Results, system: str, baseline: str) -> list[Cell]:
    chance = results["systems"][system]["mcnemar"].get(baseline)
    test = None if chance is None else "<.001" if chance < 0.001 else Entry(chance)
    return [*(gain_of(results, system, baseline, key) for key in TITLES), test]


def _gains_table(title: str, rows: Sequence[Sequence[Cell]], note: str) -> Table:
    return Table(title, ["System", *TITLES.values(), "McNemar's p"], rows, f"{note} {INTERVALS}")


def scores_table(results: Results, encoder: str) -> Table:
    systems, theirs = results["systems"], published.SCORES.get(encoder, {})
    named = {"Raw": (f"{encoder}/raw", ""), "Before": (before(encoder), "none")}
    named |= {f"After, {guide_title(g)}": (after(encoder, g), g) for g in results["encoders"][encoder]["shared"]}
    rows = []
    for title, (system, row) in named.items():
        rows.append([title, *_scores(systems[system]["scores"])])
        rows += [[f"{title}, published", *_scores(theirs[row])]] if row in theirs else []
    note = f"The paper's recipe at alpha 0.5. {PUBLISHED if theirs else 'The paper has no base model.'}"
    return Table(f"Scores of {encoder}", ["System", *TITLES.values()], rows, note)


def gains_table(results: Results, encoder: str) -> Table:
    rows, theirs = [], published_gains(encoder)
    for guide in results["encoders"][encoder]["shared"]:
        for baseline in ("raw", "before"):
            rows.append([f"{guide_title(guide)}, over {baseline}", *_gains(results, after(encoder, guide), baseline)])
        if guide in theirs:
            rows.append([f"{guide_title(guide)}, over before, published", *_scores(theirs[guide], signed=True), None])
    return _gains_table(
        f"Gains of {encoder}", rows, f"The paper's recipe at alpha 0.5. {PUBLISHED * bool(theirs)}".strip()
    )


def controls_table(results: Results, encoder: str) -> Table:
    rows, theirs = [], published_gains(encoder)
    for key, title in CONTROLS.items():
        rows.append([title, *_gains(results, f"{encoder}/{key}", "before")])
        if found := theirs.get(key.removesuffix("/fasttext")):
            rows.append([f"{title}, published", *_scores(found, signed=True), None])
    note = f"Each is a gain over the paper's before: scaled to length 1 and centred. {PUBLISHED * bool(theirs)}"
    return _gains_table(f"Controls for {encoder}", rows, note.strip())


def paper_controls_table(results: Results) -> Table:
    rows: list[list[Cell]] = []
    for setting, theirs in published.CONTROLS.items():
        name, title = f"{MAIN}/{setting}", setting.capitalize()
        for space, system in (("raw", f"{name}/raw"), ("before", before(name))):
            rows.append([f"{title}: {space}", *_scores(results["systems"][system]["scores"], COLUMNS)])
        rows.append([f"{title}: before, published", *_scores(theirs["none"], COLUMNS)])
        for guide in results["encoders"][MAIN]["shared"]:
            gained = f"{title}: gain with {guide_title(guide)}"
            rows.append([gained, *(gain_of(results, after(name, guide), "before", key) for key in COLUMNS)])
            rows.append([f"{gained}, published", *_scores(_less(theirs[guide], theirs["none"]), COLUMNS, signed=True)])
    covered = " and ".join("{:,} of {:,}".format(*counts) for counts in results["anchor_coverage"].values())
    note = (
        f"All are for {MAIN}. {PUBLISHED} Anchors are scored on the "
        f"CoSimLex and SCWS pairs whose lemmas both have one: {covered}. {INTERVALS}"
    )
    header = ["System", *(TITLES[key] for key in COLUMNS)]
    return Table("Lemmas in place of targets, and anchors in place of usages", header, rows, note)


def flips_table(results: Results) -> Table:
    ours = [results["wic"][encoder]["flips"] for encoder in results["encoders"]]
    rows: list[list[Cell]] = [
        [name, *(Entry(counts[name], 0) for counts in (published.FLIPS, *ours))] for name in published.FLIPS
    ]
    note = f"SGNS under the paper's recipe. The published counts, from {SOURCE}, are for roberta-large."
    return Table("Flips on WiC train and dev", ["Flip", "Published", *results["encoders"]], rows, note)


def pairs_table(results: Results) -> Table:
    theirs = {word: (pair.before, pair.after) for word, pair in PAPER_PAIRS.items()} | published.MEAN_COSINES
    titles = {word: f"The {word} pair" for word in PAPER_PAIRS} | {
        name: f"Mean of {name}" for name in published.MEAN_COSINES
    }
    rows = []
    for name, title in (titles | {"threshold": "Threshold"}).items():
        found = [theirs.get(name), *(results["wic"][encoder]["cosines"][name] for encoder in results["encoders"])]
        rows.append([title, *(" → ".join(Entry(x, 2).figure for x in both) if both else None for both in found)])
    note = f"SGNS under the paper's recipe, on WiC train and dev. Published cosines are from {SOURCE}."
    return Table("Cosines before → after", ["Pairs", "Published", *results["encoders"]], rows, note)


def chosen_system(encoder: str) -> str:
    return f"{encoder}/tuned/after"


def recipe_table(results: Results) -> Table:
    rows: list[list[Cell]] = [["The paper's best in each column, published", *_scores(published.BEST), None]]
    for encoder in results["encoders"]:
        system = chosen_system(encoder)
        rows.append([encoder, *_scores(results["systems"][system]["scores"]), None])
        for baseline, title in (("raw", "raw"), ("before", "its own before"), ("paper", "the paper's recipe")):
            rows.append([f"{encoder}, over {title}", *_gains(results, system, baseline)])
    chosen = results["search"]["chosen"]
    note = f"With {guide_title(chosen['guide'])} at alpha {chosen['alpha']:g}. The published row is from {SOURCE}."
    return _gains_table("The whitened recipe on the reporting sets", rows, note)


def search_table(results: Results) -> Table:
    rows: list[list[Cell]] = []
    for trial in results["search"]["trials"]:
        value = trial["value"]
        shown = ("yes" if value else "no") if isinstance(value, bool) else guide_title(str(value))
        kept = " (kept)" * (value == results["search"]["chosen"][trial["setting"]])
        rows.append([f"{SETTINGS[trial['setting']]}: {shown}{kept}", *(Entry(trial["scores"][k], 4) for k in TUNING)])
    note = (
        f"Means over {BASE} and {MAIN}. Each step keeps the earlier choices. The objective is the mean of "
        "2 AUC − 1 on WiC train and dev, the same on the WSD pairs, and Spearman between anchors on WordSim-353. "
        "The closest steps can turn on rounding, so a repeat of the search keeps the frozen choice in a near tie."
    )
    return Table("The search, on the tuning sets", ["Trial", *TUNING.values()], rows, note)


def layers_table(results: Results) -> Table:
    found = results["layer_trials"]
    rows = [[trial["layers"], *(Entry(trial["scores"][key], 4) for key in TUNING)] for trial in found["trials"]]
    best = max(found["trials"], key=lambda trial: trial["scores"]["objective"])["layers"]
    note = (
        f"{BASE} with SGNS under the paper's recipe, from {found['tokens']:,} tokens, with a third of WiC train and "
        f"dev. The best, {best}, has not been scored on the reporting sets. Layers belong to the encoder and were no "
        "part of the search, so the bundles keep the paper's upper half."
    )
    return Table("Other layers, on the tuning sets", ["Layers", *TUNING.values()], rows, note)


def setup_table(results: Results) -> Table:
    rows = [
        [
            name,
            about["layers"],
            *(Entry(about[key], 0) for key in ("tokens", "words", "contexts")),
            ", ".join(f"{guide_title(guide)} {count:,}" for guide, count in about["shared"].items()),
        ]
        for name, about in results["encoders"].items()
    ]
    header = ["Encoder", "Layers", "Tokens", "Anchors", "Contexts in all", "Words shared with each guide"]
    return Table("Our set-up", header, rows, "The paper has 200,000 anchors, with up to 100 contexts each in its code.")
