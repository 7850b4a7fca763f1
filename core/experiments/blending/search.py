"""The search for `blended`'s settings, with roberta-base and SGNS. It sees only the tuning sets."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cache, cached_property
from typing import Any

import numpy as np

from anchorlens.anchors.run import AnchorRun
from anchorlens.guides.table import WordTable
from anchorlens.recipes import RECIPES
from anchorlens.recipes.blended import BlendedRecipe
from anchorlens.recipes.paper import PaperRecipe
from anchorlens.results.blending_records import BlendSearch, TaskScores, Trial
from anchorlens.results.systems import MAIN
from anchorlens.transform import Preparation, Transform
from experiments.blending import views
from experiments.blending.objective import task_scores
from experiments.blending.sample import BLOCKS, FOLDER, EncodedPairs, Gathering, Sample, block_usages
from experiments.blending.sets import pairs_for_tuning
from experiments.inputs import DATASETS, benchmark_pairs

BASE_SAMPLE = Sample("roberta-base", tuple(range(5, 13)))
WHOLE = Gathering(tuple(range(7, 13)), BLOCKS)
MIN_GAIN = 0.002  # a smaller gain in the objective does not pay for a change
START = BlendedRecipe(topic=0, form_directions=0, power=1)  # standardised usages, pulled towards their word
# Tried in this order, each with the best of the steps before it.
STEPS = {
    "topic": (0.25, 0.5, 1.0),
    "form_directions": (20, 60, 96),
    "power": (0.75, 0.5),
    "strength": (0.6, 1.5),
    "ridge": (0.1,),
}
OTHER_LAYERS = (tuple(range(9, 13)), tuple(range(8, 12)), tuple(range(5, 13)))
OTHER_WEIGHTS = (0.0, -1.0)
VIEW_BLOCK = 1
VIEW_DAMPING = 0.3


def with_setting(recipe: BlendedRecipe, setting: str, value: Any) -> BlendedRecipe:
    return replace(recipe, **{setting: value})


def fit_recipe(recipe: PaperRecipe, run: AnchorRun, guide: WordTable) -> Transform:
    return recipe.fit(run, recipe.prepare(run), *guide.shared_with(run.words))


@dataclass(frozen=True, eq=False)
class Bench:
    """One run of the sample, with the tuning sets in the same layers."""

    gathering: Gathering
    guide: WordTable

    @cached_property
    def run(self) -> AnchorRun:
        return BASE_SAMPLE.run(self.gathering)

    @cached_property
    def pairs(self) -> dict[str, EncodedPairs]:
        mixed = {}
        for name, (vectors, rows) in _tuning_vectors().items():
            mixed[name] = EncodedPairs(BASE_SAMPLE.mix(vectors, self.gathering.layers), rows)
        return mixed

    def score(self, recipe: PaperRecipe) -> TaskScores:
        return task_scores(fit_recipe(recipe, self.run, self.guide), self.run, self.pairs)


@cache
def _tuning_vectors() -> dict[str, EncodedPairs]:
    return {name: BASE_SAMPLE.encode_pairs(pairs) for name, pairs in pairs_for_tuning().items()}


def search(guide: WordTable) -> BlendSearch:
    other_layers = [WHOLE._replace(layers=layers) for layers in OTHER_LAYERS]
    other_weights = [WHOLE._replace(weight_power=power) for power in OTHER_WEIGHTS]
    BASE_SAMPLE.gather([WHOLE, *other_layers, *other_weights])
    bench = Bench(WHOLE, guide)
    chosen, trials = greedy_search(bench.score)

    baselines = [Trial("recipe", name, bench.score(RECIPES[name])) for name in ("paper", "standardised")]
    for gathering in other_layers:
        layers = f"{gathering.layers[0]} to {gathering.layers[-1]}"
        trials.append(Trial("layers", layers, Bench(gathering, guide).score(chosen)))
    for gathering in other_weights:
        trials.append(Trial("weights", gathering.weight_power, Bench(gathering, guide).score(chosen)))
    for view in views.VIEWS:
        recipe = _WithView(**vars(chosen), differences=_view_differences(view))
        trials.append(Trial("view", view, bench.score(recipe)))
    return BlendSearch(vars(chosen), baselines + trials, vars(choose_again(MAIN, guide)))


def choose_again(bundle: str, guide: WordTable) -> BlendedRecipe:
    """What the same steps choose with another bundle's model."""
    sample = Sample.in_own_layers(bundle)
    run = sample.whole_run()
    encoded = {}
    for name, pairs in pairs_for_tuning().items():
        among = benchmark_pairs(name).usages if name in DATASETS else ()  # other stages encode whole datasets
        vectors, rows = sample.encode_pairs(pairs, among)
        encoded[name] = EncodedPairs(sample.mix(vectors, run.encoder.layers), rows)
    chosen, _ = greedy_search(lambda recipe: task_scores(fit_recipe(recipe, run, guide), run, encoded))
    return chosen


def greedy_search(score: Callable[[BlendedRecipe], TaskScores]) -> tuple[BlendedRecipe, list[Trial]]:
    chosen = START
    best = Trial("recipe", "usages", score(START), kept=True)
    trials = [best]
    for setting, values in STEPS.items():
        step = [Trial(setting, value, score(with_setting(chosen, setting, value))) for value in values]
        winner = max(step, key=lambda trial: trial.scores.objective)
        if winner.scores.objective >= best.scores.objective + MIN_GAIN:
            winner.kept = True
            best = winner
            chosen = with_setting(chosen, setting, winner.value)
        trials += step
    return chosen, trials


@dataclass(frozen=True, eq=False, kw_only=True)
class _WithView(BlendedRecipe):
    """It also shrinks the differences between two views of each usage: a linear MirrorWiC (Liu et al. 2021)."""

    differences: np.ndarray

    def prepare(self, run: AnchorRun) -> Preparation:
        plain = super().prepare(run)
        identity = np.eye(len(plain.scale))
        differences = self.differences / plain.scale.astype(np.float32)
        covariance = (differences.T @ differences).astype(np.float64)
        forms = np.linalg.matrix_power(plain.damped(identity), -2)
        variances, axes = np.linalg.eigh(forms + VIEW_DAMPING * covariance / covariance.diagonal().mean())
        return replace(plain, damping=(axes * np.sqrt(np.maximum(1 - variances**-0.5, 0))).T)


def _view_differences(view: str) -> np.ndarray:
    usages, _ = block_usages(VIEW_BLOCK)
    first = BASE_SAMPLE.encode(usages, "the first view")
    if view in views.EDITS:
        edited = views.EDITS[view](usages)
        differences = first[[usage in edited for usage in usages]] - BASE_SAMPLE.encode(list(edited.values()), view)
    else:
        path = FOLDER / f"{BASE_SAMPLE.bundle}.{view}.npy"
        if not path.exists():
            spec = BASE_SAMPLE.manifest.encoder.with_layers(BASE_SAMPLE.kept_layers)
            np.save(path, views.noisy_vectors(spec, usages, view))
        differences = first - np.load(path)
    return BASE_SAMPLE.mix(differences[np.isfinite(differences[:, 0])], WHOLE.layers)
