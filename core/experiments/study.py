"""From the bundles' and the controls' cosines to every figure of the Results page. It needs no model."""

from functools import cache
from itertools import compress

import numpy as np

from anchorlens.benchmarks.scoring import fit_threshold
from anchorlens.bundle.reading import Bundle, shipped_bundles
from anchorlens.datasets.pairs import PairSet
from anchorlens.errors import AnchorlensError
from anchorlens.results.records import CorpusSize, Coverage, EncoderSetup, Results, Variant
from anchorlens.results.shipped import LAYER_TRIALS_FILE, SEARCH_FILE
from anchorlens.results.systems import BASE, MAIN, PAPER_ENCODERS, after, before, raw, rival_guide
from experiments.blending.shipping import is_fitted_on_usages
from experiments.control_cosines import ControlCosines
from experiments.evidence import claim_evidence, wic_details
from experiments.inputs import DATASETS, benchmark_pairs
from experiments.scoreboard import STUDY_BENCHMARKS, Predictions, Scoreboard

WITH_CONTROLS = (*PAPER_ENCODERS, BASE)
ENCODERS = WITH_CONTROLS  # another needs only a shipped bundle with the SGNS guide, scored on the four datasets


def compute_results() -> Results:
    search = SEARCH_FILE.read()
    controls = {encoder: ControlCosines.load(encoder) for encoder in WITH_CONTROLS}
    scoreboard = Scoreboard()
    setups = {}
    wic = {}
    for encoder in ENCODERS:
        bundle = Bundle(shipped_bundles()[encoder])
        _add_bundle(scoreboard, bundle)
        if encoder in controls:
            _add_controls(scoreboard, encoder, controls[encoder], search.chosen)
        setups[encoder] = _setup(bundle)
        wic[encoder] = wic_details(scoreboard.wic_flips(after(encoder, "sgns"), before(encoder)))
    return Results(
        encoders=setups,
        anchor_coverage=_anchor_coverage(controls[MAIN]),
        sizes=_corpus_sizes(controls[MAIN], setups[MAIN]),
        wic=wic,
        search=search,
        layer_trials=LAYER_TRIALS_FILE.read(),
        evidence=claim_evidence(scoreboard),
        systems=scoreboard.systems,
    )


def _setup(bundle: Bundle) -> EncoderSetup:
    totals = bundle.manifest.totals
    layers = bundle.encoder.layer_names.removeprefix("layers ")
    shared = {name: bundle.guides[name].shared for name in bundle.word_guides}
    return EncoderSetup(totals.words, totals.contexts, totals.tokens, layers, shared)


def _anchor_coverage(controls: ControlCosines) -> dict[str, Coverage]:
    coverage = {}
    for dataset, cosines in controls.systems["anchors/raw"].items():
        coverage[dataset] = Coverage(int(np.isfinite(cosines).sum()), len(cosines))
    return coverage


def _corpus_sizes(controls: ControlCosines, full: EncoderSetup) -> list[CorpusSize]:
    smaller = [CorpusSize(tokens, f"{MAIN}/size {number}") for number, tokens in enumerate(controls.corpus_sizes, 1)]
    return [*smaller, CorpusSize(full.tokens, MAIN)]


def _add_bundle(scoreboard: Scoreboard, bundle: Bundle) -> None:
    """The systems that the bundle stores, from the very cosines that the app shows."""
    stored = {}
    for dataset in DATASETS:
        scores = bundle.scores(dataset)
        if scores is None:
            raise AnchorlensError(f"{bundle.name} is not scored on {dataset}. Run the stage scores:{bundle.name}.")
        stored[dataset] = scores.systems
    for key in stored["wic"]:
        if is_fitted_on_usages(key):  # these have a study of their own, which leaves out the pairs that tuned them
            continue
        predictions = {dataset: Predictions(benchmark_pairs(dataset), stored[dataset][key]) for dataset in DATASETS}
        scoreboard.add(f"{bundle.name}/{key}", predictions, STUDY_BENCHMARKS, _bundle_baselines(bundle.name, key))


def _bundle_baselines(encoder: str, key: str) -> dict[str, str]:
    match key.split("/"):
        case ["raw"]:
            return {}
        case ["before", "paper"]:
            return {"raw": raw(encoder)}
        case ["after", _, recipe, _]:
            return {"raw": raw(encoder), "before": before(encoder, recipe)}
        case _:
            return {"raw": raw(encoder), "before": before(encoder)}


def _add_controls(scoreboard: Scoreboard, encoder: str, controls: ControlCosines, chosen: Variant) -> None:
    for key, by_dataset in controls.systems.items():
        baselines = _control_baselines(encoder, key, controls)
        if key == "tuned/after":
            baselines["paper"] = after(encoder, rival_guide(chosen))
        predictions = {dataset: _control_predictions(dataset, cosines) for dataset, cosines in by_dataset.items()}
        benchmarks = [name for name, benchmark in STUDY_BENCHMARKS.items() if benchmark.dataset.name in predictions]
        if key.startswith("anchors/"):
            benchmarks.remove("cosimlex1")  # an anchor is the same in both contexts, so it has no change to correlate
        scoreboard.add(f"{encoder}/{key}", predictions, benchmarks, baselines)


def _control_baselines(encoder: str, key: str, controls: ControlCosines) -> dict[str, str]:
    """The raw and before of the control's own group, such as "lemmas", where it has them. Otherwise the bundle's."""
    group = key.partition("/")[0]
    if key == f"{group}/raw":
        return {}
    baselines = {"raw": raw(encoder), "before": before(encoder)}
    for role in ("raw", "before"):
        for other in controls.systems:
            if other.startswith(f"{group}/{role}"):
                baselines[role] = f"{encoder}/{other}"
    if key.startswith(f"{group}/before"):
        del baselines["before"]
    return baselines


def _control_predictions(dataset: str, cosines: np.ndarray) -> Predictions:
    scored = np.isfinite(cosines)
    pairs = _subset(dataset, tuple(scored))
    return Predictions(pairs, fit_threshold(pairs, cosines[scored]))


@cache
def _subset(dataset: str, keep: tuple[bool, ...]) -> PairSet:
    """Cached, because bootstrap samples are drawn once for each PairSet object."""
    pairs = benchmark_pairs(dataset)
    if all(keep):
        return pairs
    return PairSet(dataset, tuple(compress(pairs.pairs, keep)))
