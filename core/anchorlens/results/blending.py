"""The tables and sentences on the topic guide and the recipe `blended`."""

from collections.abc import Mapping

from anchorlens.results.blending_records import BlendSearch, BlendStudy, Reported, SliderStop, Trial
from anchorlens.results.gains import BENCHMARK_TITLES, against_published_best, in_words, verdict_on
from anchorlens.results.numbers import Number, gain_on, score_on
from anchorlens.results.published import BEST, PAPER_BENCHMARKS, SOURCE
from anchorlens.results.records import Estimate
from anchorlens.results.rendering import Cell, Table
from anchorlens.results.systems import MAIN

SLIDER_BASELINE = "before/paper"
COLUMNS = {name: BENCHMARK_TITLES[name] for name in PAPER_BENCHMARKS} | {"mean": "Mean"}
PAIRED = "Each change has its paired 95% interval, and is bold if that leaves out 0."
PARTS = {
    "standardised": "Standardise each dimension",
    "usages": "Fit on usages, not anchors",
    "topic": "Pull towards the topic too",
    "form_directions": "Play down a word's form",
    "power": "Even out the directions' pulls",
    "strength": "Change the pull's strength",
    "ridge": "Add a ridge",
}
TRIALS = {
    "topic": "The topic's weight is {:g}",
    "form_directions": "{:g} directions of word form are damped",
    "power": "Each direction's pull is raised to the power {:g}",
    "strength": "The pull is {:g} times as strong",
    "ridge": "A ridge of {:g}",
    "layers": "Layers {}",
    "weights": "Usages weigh their word's contexts to the power {:g}",
    "view": "A second view: {}",
}
STARTS = {
    "paper": "The paper's recipe",
    "standardised": "The recipe standardised",
    "usages": "Standardised usages, pulled to their word",
}


def gains_in_words(gains: Mapping[str, Estimate]) -> str:
    return verdict_on({name: gain_on(name, gains[name]) for name in PAPER_BENCHMARKS})


def slider_answer(stop: SliderStop) -> str:
    if stop.share == 0:
        pull = "Pulled towards their own word, as in the paper"
    elif stop.share == 1:
        pull = "Pulled towards their sentence's topic"
    else:
        pull = f"Pulled {1 - stop.share:.0%} towards their word and {stop.share:.0%} towards their topic"
    return f"{pull}, vectors are {gains_in_words(stop.result.gains[SLIDER_BASELINE])}."


def blended_verdicts(study: BlendStudy) -> list[str]:
    lines = []
    for model, result in study.models.items():
        gains = result.systems["blended"].gains["paper"]
        lines.append(
            f"For {model}, `blended` changes the mean of the five scores by {gain_on('mean', gains['mean'])} from the "
            f"paper's recipe. It is {gains_in_words(gains)}."
        )
    return lines


def published_best_verdict(study: BlendStudy) -> str:
    verdict = against_published_best(f"{MAIN} with `blended`", study.models[MAIN].systems["blended"].scores)
    return f"{verdict} Our SCWS score is also for half of its pairs, and the paper's for all."


def topics_verdict(study: BlendStudy) -> str:
    def wic_gain(guide: str, recipe: str) -> Number:
        return gain_on("wic", study.topics[f"{guide}/{recipe}"].gains[f"before/{recipe}"]["wic"])

    return (
        f"On roberta-base, the topic guide changes WiC test accuracy by {wic_gain('topics', 'paper')} points from "
        f"“before”, where the paper's SGNS guide changes it by {wic_gain('sgns', 'paper')}. On standardised vectors, "
        f"which start higher, the two figures are {wic_gain('topics', 'standardised')} and "
        f"{wic_gain('sgns', 'standardised')}."
    )


def blended_table(study: BlendStudy) -> Table:
    rows = []
    for model, result in study.models.items():
        systems = result.systems
        rows.append(_scores(f"{model}, the paper's recipe", systems["paper"]))
        rows.append(_scores(f"{model}, blended", systems["blended"]))
        rows.append(_gains("Change", systems["blended"], "paper"))
        for name in systems:
            if name.startswith("layers"):
                rows.append(_gains(f"Change, with {name}", systems[name], "paper"))
        if "quick blended" in systems:
            rows.append(_gains("Change, at a quick build's size", systems["quick blended"], "quick paper"))
    best = [score_on(name, BEST[name]) for name in PAPER_BENCHMARKS]
    rows.append(["The paper's best in each column, published", *best, None])
    sizes = in_words([f"{result.usages:,} for {model}" for model, result in study.models.items()])
    note = (
        f"Both recipes use SGNS at alpha 0.5, and are fitted on the same usages: {sizes}. Our SCWS is its even lines. "
        f"{PAIRED} The published row is from {SOURCE}."
    )
    return _table("Blended beside the paper's recipe", "System", rows, note)


def parts_table(study: BlendStudy, model: str) -> Table:
    systems = study.models[model].systems
    rows = [_scores("The paper's recipe", systems["paper"])]
    for name, title in PARTS.items():
        if name in systems:
            (previous,) = systems[name].gains
            rows.append(_gains(title, systems[name], previous))
    rows.append(_scores("Blended", systems["blended"]))
    return _table("What each part adds", "Part", rows, f"For {model}. Each part is added to those above it. {PAIRED}")


def topics_table(study: BlendStudy) -> Table:
    rows = []
    for recipe, title in (("paper", "Centred"), ("standardised", "Standardised")):
        before = f"before/{recipe}"
        rows.append(_scores(f"{title}, before", study.topics[before]))
        rows.append(_gains("Pulled towards the word", study.topics[f"sgns/{recipe}"], before))
        rows.append(_gains("Pulled towards the topic", study.topics[f"topics/{recipe}"], before))
    note = f"The shipped roberta-base bundle, with SGNS vectors at alpha 0.5. SCWS is its even lines. {PAIRED}"
    return _table("The topic guide", "Vectors", rows, note)


def search_table(search: BlendSearch) -> Table:
    rows: list[list[Cell]] = []
    for trial in search.trials:
        scores = trial.scores
        numbers = [Number(score) for score in (scores.one_word, scores.two_words, scores.words_alone)]
        rows.append([_trial_title(trial), *numbers, Number(scores.objective, 4), "kept" if trial.kept else ""])
    note = (
        "On the tuning sets, with roberta-base. Each trial changes one thing in the last row that was kept before its "
        "group, and is kept if it is its group's best and adds .002 to the mean. Layers, weights and views are tried "
        f"on the final recipe. {second_search_verdict(search)}"
    )
    header = ["Trial", "One word in two contexts", "Two words in context", "Words alone", "Mean", "Choice"]
    return Table("The search on the tuning sets", header, rows, note)


def second_search_verdict(search: BlendSearch) -> str:
    differing = [name for name, value in search.chosen_for_large.items() if value != search.chosen[name]]
    if not differing:
        return f"With {MAIN}, the same steps choose the same settings."
    choices = in_words([f"“{TRIALS[name].format(search.chosen_for_large[name])}”" for name in differing])
    return f"With {MAIN}, the same steps choose otherwise: {choices}."


def _trial_title(trial: Trial) -> str:
    if trial.setting == "recipe":
        return STARTS[str(trial.value)]
    return TRIALS[trial.setting].format(trial.value)


def _scores(title: str, system: Reported) -> list[Cell]:
    return [title, *[score_on(name, system.scores[name]) for name in COLUMNS]]


def _gains(title: str, system: Reported, baseline: str) -> list[Cell]:
    return [title, *[gain_on(name, system.gains[baseline][name]) for name in COLUMNS]]


def _table(title: str, first_column: str, rows: list[list[Cell]], note: str) -> Table:
    return Table(title, [first_column, *COLUMNS.values()], rows, note)
