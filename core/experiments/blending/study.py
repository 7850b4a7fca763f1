"""Scoring the chosen recipe and the topic guide on the reporting sets, with paired intervals."""

from collections.abc import Callable, Mapping, Sequence

import numpy as np

from anchorlens.anchors.run import AnchorRun, read_run
from anchorlens.benchmarks.scoring import fit_threshold
from anchorlens.bundle.reading import DEFAULT_BUNDLE, open_bundle
from anchorlens.encoders.spec import SMALL_ELMO
from anchorlens.guides.table import WordTable
from anchorlens.lessons.topics import TOPIC_GUIDE, between_word_and_topic
from anchorlens.recipes import RECIPES
from anchorlens.recipes.blended import BlendedRecipe
from anchorlens.recipes.paper import PaperRecipe
from anchorlens.results.blending_records import BlendSearch, BlendStudy, ModelStudy, Reported, SliderStop
from anchorlens.results.published import PAPER_BENCHMARKS
from anchorlens.results.systems import PAPER_ENCODERS
from anchorlens.utils.statistics import Resampled
from anchorlens.utils.vectors import paired_cosines
from experiments.blending.sample import EncodedPairs, Sample
from experiments.blending.search import BASE_SAMPLE, MIN_GAIN, START, WHOLE, fit_recipe, with_setting
from experiments.blending.sets import pairs_for_reporting
from experiments.inputs import benchmark_pairs
from experiments.scoreboard import Predictions, Scoreboard
from experiments.stages import BUILD

QUICK_BLOCKS = 2  # about the tokens of a build of size quick
WITH_OWN_RUN = ("modernbert-base", SMALL_ELMO)  # the runs that their bundles are made of have the sums for `blended`
SLIDER_SHARES = [step / 10 for step in range(11)]

Space = Callable[[np.ndarray], np.ndarray]


class Report:
    """One model's systems on the reporting sets."""

    def __init__(self, sample: Sample) -> None:
        self.sample = sample
        self.thresholds: dict[str, float] = {}
        self._board = Scoreboard()
        self._encoded = {}
        for name, pairs in pairs_for_reporting().items():
            whole = benchmark_pairs(name)  # the other stages encode whole datasets, so these are in the cache
            self._encoded[name] = sample.encode_pairs(pairs, whole.usages)
        self._mixed: dict[tuple[int, ...], Mapping[str, EncodedPairs]] = {}

    def add(self, system: str, space: Space, layers: tuple[int, ...], baselines: Sequence[str] = ()) -> Reported:
        predictions = {}
        for name, (vectors, rows) in self._in_layers(layers).items():
            pairs = pairs_for_reporting()[name]
            predictions[name] = Predictions(pairs, fit_threshold(pairs, paired_cosines(*space(vectors)[rows])))
        self._board.add(system, predictions, PAPER_BENCHMARKS, {})
        self.thresholds[system] = predictions["wic"].space.threshold

        scores = self._board.systems[system].scores
        gains = {}
        for baseline in baselines:
            samples = {name: self._board.gain(system, baseline, name) for name in PAPER_BENCHMARKS}
            samples["mean"] = Resampled.mean_of(list(samples.values()))
            gains[baseline] = {name: gain.estimate() for name, gain in samples.items()}
        return Reported(scores | {"mean": float(np.mean(list(scores.values())))}, gains)

    def _in_layers(self, layers: tuple[int, ...]) -> Mapping[str, EncodedPairs]:
        if layers not in self._mixed:
            self._mixed[layers] = {
                name: EncodedPairs(self.sample.mix(vectors, layers), rows)
                for name, (vectors, rows) in self._encoded.items()
            }
        return self._mixed[layers]


def study(search: BlendSearch, guide: WordTable) -> BlendStudy:
    report = Report(BASE_SAMPLE)
    base = study_model(report, BASE_SAMPLE.run(WHOLE), search, guide)
    base.systems.update(_at_quick_size(report))
    base.systems.update(_best_layers(report, search, guide))
    models = {DEFAULT_BUNDLE: base}
    for bundle in (*PAPER_ENCODERS, *WITH_OWN_RUN):
        sample = Sample.in_own_layers(bundle)
        run = read_run(BUILD / "runs" / bundle) if bundle in WITH_OWN_RUN else sample.whole_run()
        models[bundle] = study_model(Report(sample), run, search, guide)
    return BlendStudy(models, _topic_guide(report), _slider(report))


def study_model(report: Report, run: AnchorRun, search: BlendSearch, guide: WordTable) -> ModelStudy:
    """The paper's recipe, then each part that the search kept, added in turn. All are fitted on the same run."""
    layers = run.encoder.layers
    systems = {}
    previous: list[str] = []
    for name, recipe in _ladder(search).items():
        systems[name] = report.add(name, fit_recipe(recipe, run, guide), layers, previous)
        previous = [name]
    systems["blended"] = report.add("blended", fit_recipe(RECIPES["blended"], run, guide), layers, ["paper"])
    return ModelStudy(run.totals.contexts, run.totals.words, len(pairs_for_reporting()["scws"].pairs), systems)


def _at_quick_size(report: Report) -> dict[str, Reported]:
    """With a quick build's tokens, and its guide of 10,000 words."""
    run = report.sample.run(WHOLE._replace(blocks=QUICK_BLOCKS))
    guide = open_bundle(DEFAULT_BUNDLE).guide_table("sgns")
    systems = {}
    for name, baselines in (("paper", []), ("blended", ["quick paper"])):
        transform = fit_recipe(RECIPES[name], run, guide)
        systems[f"quick {name}"] = report.add(f"quick {name}", transform, WHOLE.layers, baselines)
    return systems


def _ladder(search: BlendSearch) -> dict[str, PaperRecipe]:
    recipe: BlendedRecipe = START
    ladder = {"paper": RECIPES["paper"], "standardised": RECIPES["standardised"], "usages": recipe}
    for trial in search.trials:
        if trial.kept and trial.setting in search.chosen:
            recipe = with_setting(recipe, trial.setting, trial.value)
            ladder[trial.setting] = recipe
    return ladder


def _best_layers(report: Report, search: BlendSearch, guide: WordTable) -> dict[str, Reported]:
    """Another mix of layers, if the tuning sets prefer one. It needs a bundle of its own."""
    chosen = max(trial.scores.objective for trial in search.trials if trial.kept)
    best = max((trial for trial in search.trials if trial.setting == "layers"), key=lambda one: one.scores.objective)
    if best.scores.objective < chosen + MIN_GAIN:
        return {}
    first, last = map(int, str(best.value).split(" to "))
    layers = tuple(range(first, last + 1))
    transform = fit_recipe(RECIPES["blended"], report.sample.run(WHOLE._replace(layers=layers)), guide)
    name = f"layers {best.value}"
    return {name: report.add(name, transform, layers, ["paper", "blended"])}


def _topic_guide(report: Report) -> dict[str, Reported]:
    """The shipped bundle's own transforms, each against its recipe's "before"."""
    bundle = open_bundle(DEFAULT_BUNDLE)
    layers = bundle.encoder.layers
    systems = {}
    for recipe in bundle.recipes(TOPIC_GUIDE):
        before = f"before/{recipe}"
        systems[before] = report.add(before, bundle.preparation(recipe), layers)
        for guide in ("sgns", TOPIC_GUIDE):
            name = f"{guide}/{recipe}"
            systems[name] = report.add(name, bundle.transform(guide, recipe, 0.5), layers, [before])
    return systems


def _slider(report: Report) -> list[SliderStop]:
    bundle = open_bundle(DEFAULT_BUNDLE)
    stops = []
    for share in SLIDER_SHARES:
        name = f"slider {share}"
        result = report.add(name, between_word_and_topic(bundle, share), bundle.encoder.layers, ["before/paper"])
        stops.append(SliderStop(share, report.thresholds[name], result))
    return stops
