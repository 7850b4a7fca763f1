"""The search for a better recipe: its tables, and sentences that follow from what it chose."""

from collections import defaultdict
from statistics import mean

from anchorlens.analysis.wording import guide_title
from anchorlens.results import published
from anchorlens.results.gains import against_published_best, gain_verdict, in_words
from anchorlens.results.numbers import Number
from anchorlens.results.published import PAPER_BENCHMARKS, SOURCE
from anchorlens.results.records import LayerTrials, Results, Search, Setting, TuningScores, Variant
from anchorlens.results.rendering import Cell, Table
from anchorlens.results.score_tables import GAINS_HEADER, INTERVALS_NOTE, gain_cells, score_cells
from anchorlens.results.systems import BASE, MAIN, after, encoders_with_controls, rival_guide, tuned

SETTING_TITLES = {
    "standardised": "Standardise",
    "source_whitening": "Whiten the source, power",
    "guide_whitening": "Whiten the guide, power",
    "weighted": "Weight anchors by contexts",
    "guide": "Guide",
    "alpha": "Alpha",
}
TUNING_TITLES = ("WiC AUC", "WSD AUC", "WordSim-353", "Objective")
BASELINE_TITLES = {"raw": "raw", "before": "its own before", "paper": "the paper's recipe"}


def describe_variant(variant: Variant) -> str:
    steps = []
    if variant.standardised:
        steps.append("standardises each dimension")
    if variant.source_whitening:
        steps.append(f"whitens the anchors (power {variant.source_whitening:g})")
    if variant.guide_whitening:
        steps.append(f"whitens the guide (power {variant.guide_whitening:g})")
    if variant.weighted:
        steps.append("weights anchors by their contexts")
    steps.append(f"pulls towards the {guide_title(variant.guide)} guide at alpha {variant.alpha:g}")
    return in_words(steps)


def search_summary(results: Results) -> str:
    """What the search chose, and whether that beats the paper's recipe."""
    chosen = results.search.chosen
    encoders = encoders_with_controls(results)
    wins = 0
    for encoder in encoders:
        if _mean_score(results, tuned(encoder)) > _mean_score(results, after(encoder, rival_guide(chosen))):
            wins += 1
    return (
        f"A search over whitening, on the tuning sets, chose a recipe that {describe_variant(chosen)}. On the "
        f"reporting sets, its mean score beats the paper's recipe for {wins or 'none'} of {len(encoders)} encoders. "
        "No bundle holds it."
    )


def _mean_score(results: Results, system: str) -> float:
    return mean(results.systems[system].scores[benchmark] for benchmark in PAPER_BENCHMARKS)


def step_margins(search: Search) -> dict[str, float]:
    """For each setting, how far its best value's objective is above the next best's."""
    objectives = defaultdict(list)
    for trial in search.trials:
        objectives[trial.setting].append(trial.scores.objective)
    margins = {}
    for setting, values in objectives.items():
        best, second = sorted(values, reverse=True)[:2]
        margins[setting] = best - second
    return margins


def closest_step_warning(search: Search) -> str:
    margins = step_margins(search)
    closest = min(margins, key=margins.__getitem__)
    title = SETTING_TITLES[closest].removesuffix(", power").lower()
    return (
        f"The closest step, “{title}”, is decided by a margin of {Number(margins[closest], digits=5)} in the "
        "objective. The model's number type can turn so small a margin: switching to or from bf16 sends the step "
        "that whitens the guide the other way, and the search then ends at another guide."
    )


def target_verdicts(results: Results) -> list[str]:
    """The chosen recipe against the paper's best scores, and then against the paper's recipe."""
    encoders_by_verdict = defaultdict(list)
    for encoder in encoders_with_controls(results):
        encoders_by_verdict[gain_verdict(results, tuned(encoder), "paper")].append(encoder)
    guide = guide_title(rival_guide(results.search.chosen))
    lines = [against_published_best(f"{MAIN} with this recipe", results.systems[tuned(MAIN)].scores)]
    for verdict, encoders in encoders_by_verdict.items():
        lines.append(f"For {in_words(encoders)}, against the paper's recipe with {guide}, the chosen one is {verdict}.")
    return lines


def chosen_recipe_table(results: Results) -> Table:
    rows: list[list[Cell]] = [["The paper's best in each column, published", *score_cells(published.BEST), None]]
    for encoder in encoders_with_controls(results):
        system = tuned(encoder)
        rows.append([encoder, *score_cells(results.systems[system].scores), None])
        for baseline, title in BASELINE_TITLES.items():
            rows.append([f"{encoder}, over {title}", *gain_cells(results, system, baseline)])
    chosen = results.search.chosen
    note = (
        f"With the {guide_title(chosen.guide)} guide at alpha {chosen.alpha:g}. "
        f"The published row is from {SOURCE}. {INTERVALS_NOTE}"
    )
    return Table("The chosen recipe on the reporting sets", GAINS_HEADER, rows, note)


def search_table(search: Search) -> Table:
    rows: list[list[Cell]] = []
    for trial in search.trials:
        title = f"{SETTING_TITLES[trial.setting]}: {_value_title(trial.value)}"
        if trial.value == getattr(search.chosen, trial.setting):
            title += " (kept)"
        rows.append([title, *_tuning_cells(trial.scores)])
    note = (
        f"Means over {BASE} and {MAIN}. Each step keeps the earlier choices. The objective is the mean of "
        "2 AUC − 1 on WiC train and dev, the same on the WSD pairs, and Spearman between anchors on WordSim-353. "
        f"{closest_step_warning(search)}"
    )
    return Table("The search, on the tuning sets", ["Trial", *TUNING_TITLES], rows, note)


def layer_trials_table(layer_trials: LayerTrials) -> Table:
    rows: list[list[Cell]] = [[trial.layers, *_tuning_cells(trial.scores)] for trial in layer_trials.trials]
    best = max(layer_trials.trials, key=lambda trial: trial.scores.objective)
    note = (
        f"{BASE} with SGNS under the paper's recipe, from {layer_trials.tokens:,} tokens, with a third of WiC train "
        f"and dev. The best, {best.layers}, has not been scored on the reporting sets. Layers belong to the encoder "
        "and were no part of the search, so the bundles keep the paper's upper half."
    )
    return Table("Other layers, on the tuning sets", ["Layers", *TUNING_TITLES], rows, note)


def _value_title(value: Setting) -> str:
    if isinstance(value, bool):
        return "yes" if value else "no"
    return guide_title(str(value))


def _tuning_cells(scores: TuningScores) -> list[Number]:
    return [Number(score, digits=4) for score in (scores.wic, scores.wsd, scores.wordsim, scores.objective)]
