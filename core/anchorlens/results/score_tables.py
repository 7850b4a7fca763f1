"""The tables of scores, gains, controls and flips, each with the paper's figures where it has any."""

from collections.abc import Iterable, Mapping

from anchorlens.analysis.wording import guide_title
from anchorlens.datasets.wic import PAPER_PAIRS
from anchorlens.results import published
from anchorlens.results.gains import BENCHMARK_TITLES, gain_of, published_gains, score_differences
from anchorlens.results.numbers import Number, score_on
from anchorlens.results.published import PAPER_BENCHMARKS, SOURCE
from anchorlens.results.records import MeanCosines, Results
from anchorlens.results.rendering import Cell, Table
from anchorlens.results.systems import MAIN, after, before, raw

PUBLISHED_NOTE = f"Published rows are from {SOURCE}."
INTERVALS_NOTE = "Intervals are 95%, and bold ones leave out 0."
GAINS_HEADER = ("System", *BENCHMARK_TITLES.values(), "WiC p")
CONTROL_TITLES = {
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


def score_cells(
    scores: Mapping[str, float], benchmarks: Iterable[str] = BENCHMARK_TITLES, signed: bool = False
) -> list[Cell]:
    return [score_on(name, scores[name], signed) if name in scores else None for name in benchmarks]


def gain_cells(results: Results, system: str, baseline: str) -> list[Cell]:
    """The gain on each benchmark, then the p-value of that on WiC."""
    gains = [gain_of(results, system, baseline, benchmark) for benchmark in BENCHMARK_TITLES]
    return [*gains, _p_value_cell(results.systems[system].p_values.get(baseline))]


def _p_value_cell(p_value: float | None) -> Cell:
    if p_value is None:
        return None
    return "<.001" if p_value < 0.001 else Number(p_value)


def _published_gains_row(title: str, gains: Mapping[str, float]) -> list[Cell]:
    return [f"{title}, published", *score_cells(gains, signed=True), None]


def _gains_note(encoder: str, opening: str) -> str:
    if encoder in published.SCORES:
        return f"{opening} {PUBLISHED_NOTE} {INTERVALS_NOTE}"
    return f"{opening} {INTERVALS_NOTE}"


def scores_table(results: Results, encoder: str) -> Table:
    theirs = published.SCORES.get(encoder, {})
    rows: list[list[Cell]] = []

    def add_rows(title: str, system: str, published_scores: Mapping[str, float] | None) -> None:
        rows.append([title, *score_cells(results.systems[system].scores)])
        if published_scores:
            rows.append([f"{title}, published", *score_cells(published_scores)])

    add_rows("Raw", raw(encoder), None)
    add_rows("Before", before(encoder), theirs.get("none"))
    for guide in results.encoders[encoder].guides:
        add_rows(f"After, {guide_title(guide)}", after(encoder, guide), theirs.get(guide))
    source = PUBLISHED_NOTE if theirs else "We show no published figures for this model."
    header = ["System", *BENCHMARK_TITLES.values()]
    return Table(f"Scores of {encoder}", header, rows, f"The paper's recipe at alpha 0.5. {source}")


def gains_table(results: Results, encoder: str) -> Table:
    theirs = published_gains(encoder)
    rows: list[list[Cell]] = []
    for guide in results.encoders[encoder].guides:
        title = guide_title(guide)
        for baseline in ("raw", "before"):
            rows.append([f"{title}, over {baseline}", *gain_cells(results, after(encoder, guide), baseline)])
        if guide in theirs:
            rows.append(_published_gains_row(f"{title}, over before", theirs[guide]))
    return Table(f"Gains of {encoder}", GAINS_HEADER, rows, _gains_note(encoder, "The paper's recipe at alpha 0.5."))


def controls_table(results: Results, encoder: str) -> Table:
    theirs = published_gains(encoder)
    rows: list[list[Cell]] = []
    for control, title in CONTROL_TITLES.items():
        rows.append([title, *gain_cells(results, f"{encoder}/{control}", "before")])
        published_name = control.removesuffix("/fasttext")  # the paper ran these with fastText only
        if published_name in theirs:
            rows.append(_published_gains_row(title, theirs[published_name]))
    note = _gains_note(encoder, "Each is a gain over the paper's before: scaled to length 1 and centred.")
    return Table(f"Controls for {encoder}", GAINS_HEADER, rows, note)


def paper_controls_table(results: Results) -> Table:
    rows = []
    for control in published.CONTROLS:
        rows += _paper_control_rows(results, control)
    covered = " and ".join(f"{pairs.scored:,} of {pairs.total:,}" for pairs in results.anchor_coverage.values())
    note = (
        f"All are for {MAIN}. {PUBLISHED_NOTE} Anchors are scored on the "
        f"CoSimLex and SCWS pairs whose lemmas both have one: {covered}. {INTERVALS_NOTE}"
    )
    header = ["System", *(BENCHMARK_TITLES[benchmark] for benchmark in PAPER_BENCHMARKS)]
    return Table("Lemmas in place of targets, and anchors in place of usages", header, rows, note)


def _paper_control_rows(results: Results, control: str) -> list[list[Cell]]:
    theirs = published.CONTROLS[control]
    prefix = f"{MAIN}/{control}"
    title = control.capitalize()
    rows: list[list[Cell]] = [
        [f"{title}: raw", *score_cells(results.systems[raw(prefix)].scores, PAPER_BENCHMARKS)],
        [f"{title}: before", *score_cells(results.systems[before(prefix)].scores, PAPER_BENCHMARKS)],
        [f"{title}: before, published", *score_cells(theirs["none"], PAPER_BENCHMARKS)],
    ]
    for guide in results.encoders[MAIN].guides:
        gain_title = f"{title}: gain with {guide_title(guide)}"
        gains = [gain_of(results, after(prefix, guide), "before", benchmark) for benchmark in PAPER_BENCHMARKS]
        rows.append([gain_title, *gains])
        if guide in theirs:
            their_gains = score_differences(theirs[guide], theirs["none"])
            rows.append([f"{gain_title}, published", *score_cells(their_gains, PAPER_BENCHMARKS, signed=True)])
    return rows


def flips_table(results: Results) -> Table:
    rows: list[list[Cell]] = []
    for kind, their_count in published.FLIPS.items():
        our_counts = [Number(details.flips[kind], digits=0) for details in results.wic.values()]
        rows.append([kind, Number(their_count, digits=0), *our_counts])
    note = f"SGNS under the paper's recipe. The published counts, from {SOURCE}, are for roberta-large."
    return Table("Flips on WiC train and dev", ["Flip", "Published", *results.wic], rows, note)


def cosines_table(results: Results) -> Table:
    rows = []
    for word, pair in PAPER_PAIRS.items():
        rows.append(_cosines_row(results, word, f"The {word} pair", MeanCosines(pair.before, pair.after)))
    for group, theirs in published.MEAN_COSINES.items():
        rows.append(_cosines_row(results, group, f"Mean of {group}", theirs))
    rows.append(_cosines_row(results, "threshold", "Threshold", None))
    note = f"SGNS under the paper's recipe, on WiC train and dev. Published cosines are from {SOURCE}."
    return Table("Cosines before → after", ["Pairs", "Published", *results.wic], rows, note)


def _cosines_row(results: Results, group: str, title: str, theirs: MeanCosines | None) -> list[Cell]:
    ours = [_change_cell(details.cosines[group]) for details in results.wic.values()]
    return [title, _change_cell(theirs), *ours]


def _change_cell(cosines: MeanCosines | None) -> Cell:
    if cosines is None:
        return None
    return f"{Number(cosines.before, digits=2)} → {Number(cosines.after, digits=2)}"
