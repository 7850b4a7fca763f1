"""Running the controls, which need a model's vectors."""

from collections.abc import Callable, Sequence

import numpy as np

from anchorlens.anchors.run import AnchorRun
from anchorlens.bundle.reading import Bundle
from anchorlens.bundle.scores import system_key
from anchorlens.recipes import RECIPES
from anchorlens.results.records import Variant
from anchorlens.transform import Transform
from anchorlens.utils.vectors import paired_cosines
from experiments import controls
from experiments.control_cosines import ControlCosines
from experiments.inputs import DATASETS, EncoderInputs, benchmark_pairs
from experiments.variants import fit_variant, whitening

ByDataset = dict[str, np.ndarray]
Space = Callable[[np.ndarray], np.ndarray]
PAPER = RECIPES["paper"]


def run_controls(
    inputs: EncoderInputs, bundle: Bundle, chosen: Variant, smaller_runs: Sequence[AnchorRun] = ()
) -> ControlCosines:
    """With smaller runs, also the corpus sizes and the paper's own two controls."""
    vectors = {dataset: inputs.vectors(benchmark_pairs(dataset)) for dataset in DATASETS}
    systems = _without_a_guide(inputs.run, vectors)
    for guide in ("sgns", "fasttext"):
        systems.update(_other_uses_of_guide(inputs, guide, vectors))
    systems.update(_chosen_recipe(inputs, chosen, vectors))
    if smaller_runs:
        systems.update(_lemmas_and_anchors(inputs, bundle))
        systems.update(_corpus_sizes(inputs, smaller_runs, vectors))
    return ControlCosines(systems, [run.totals.tokens for run in smaller_runs])


def _cosines(vectors: ByDataset, space: Space = np.asarray) -> ByDataset:
    """Rounding lets equal vectors tie."""
    return {dataset: paired_cosines(*space(both)).round(7) for dataset, both in vectors.items()}


def _fit_paper_recipe(run: AnchorRun, anchor_rows: np.ndarray, guide: np.ndarray) -> Transform:
    return PAPER.fit(run, PAPER.prepare(run), anchor_rows, guide)


def _without_a_guide(run: AnchorRun, vectors: ByDataset) -> dict[str, ByDataset]:
    prepare = PAPER.prepare(run)
    anchors = prepare(run.vectors)
    remove_top = controls.top_component_removal(anchors)
    whiten = whitening(anchors, 0.5)
    return {
        "top removed": _cosines(vectors, lambda raw: prepare(raw) @ remove_top),
        "whitened": _cosines(vectors, lambda raw: prepare(raw) @ whiten),
    }


def _other_uses_of_guide(inputs: EncoderInputs, name: str, vectors: ByDataset) -> dict[str, ByDataset]:
    run = inputs.run
    guide = inputs.guide(name)
    anchor_rows, guide_vectors = guide.shared_with(run.words)
    shuffled = _fit_paper_recipe(run, anchor_rows, np.random.default_rng(0).permutation(guide_vectors))
    prepare = PAPER.prepare(run)
    static = {}
    concatenated = {}
    for dataset, contextual in vectors.items():
        static[dataset] = controls.static_vectors(benchmark_pairs(dataset).pairs, guide, run)
        concatenated[dataset] = np.dstack([prepare(contextual), static[dataset]])
    return {
        f"shuffled/{name}": _cosines(vectors, shuffled),
        f"alone/{name}": _cosines(static),
        f"concatenated/{name}": _cosines(concatenated),
    }


def _chosen_recipe(inputs: EncoderInputs, chosen: Variant, vectors: ByDataset) -> dict[str, ByDataset]:
    anchor_rows, guide = inputs.guide(chosen.guide).shared_with(inputs.run.words)
    transform = fit_variant(chosen, inputs.run, anchor_rows, guide)
    return {"tuned/before": _cosines(vectors, transform.before), "tuned/after": _cosines(vectors, transform)}


def _lemmas_and_anchors(inputs: EncoderInputs, bundle: Bundle) -> dict[str, ByDataset]:
    spaces: dict[str, Space] = {"raw": np.asarray, "before/paper": bundle.transform("sgns", "paper", 0.5).before}
    for guide in bundle.word_guides:
        spaces[system_key("after", guide, "paper", 0.5)] = bundle.transform(guide, "paper", 0.5)
    lemmas = {dataset: inputs.vectors(controls.with_lemmas(benchmark_pairs(dataset))) for dataset in DATASETS}
    covered = {}
    anchors = {}
    for dataset in ("cosimlex", "scws"):
        covered[dataset], anchors[dataset] = controls.lemma_anchors(benchmark_pairs(dataset), inputs.run)

    systems = {}
    for key, space in spaces.items():
        systems[f"lemmas/{key}"] = _cosines(lemmas, space)
        systems[f"anchors/{key}"] = _cosines(anchors, space)
        for dataset, cosines in systems[f"anchors/{key}"].items():
            cosines[~covered[dataset]] = np.nan
    return systems


def _corpus_sizes(inputs: EncoderInputs, runs: Sequence[AnchorRun], vectors: ByDataset) -> dict[str, ByDataset]:
    """SGNS under the paper's recipe, from ever larger parts of the corpus."""
    systems = {}
    for number, run in enumerate(runs, 1):
        anchor_rows, guide = inputs.guide("sgns").shared_with(run.words)
        transform = _fit_paper_recipe(run, anchor_rows, guide)
        systems[f"size {number}/before/paper"] = _cosines(vectors, transform.before)
        systems[f"size {number}/after/sgns/paper/0.5"] = _cosines(vectors, transform)
    return systems
