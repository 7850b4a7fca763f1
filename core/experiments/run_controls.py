"""Running the controls, which need a model's vectors. Their cosines are kept, so the study itself needs no model."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from typing import Any

import numpy as np

from anchorlens.anchors.run import AnchorRun
from anchorlens.bundle.reading import Bundle
from anchorlens.recipes import RECIPES
from anchorlens.results.shipped import Measured, shipped_figures
from anchorlens.transform import Transform
from anchorlens.utils.vectors import paired_cosines
from experiments import controls
from experiments.inputs import DATASETS, Materials, benchmark_pairs
from experiments.variants import Variant

ByDataset = Mapping[str, np.ndarray]
Systems = Iterator[tuple[str, dict[str, np.ndarray]]]
PAPER = RECIPES["paper"]


def measure(materials: Materials, bundle: Bundle, smaller: Sequence[AnchorRun] = ()) -> Measured:
    """With smaller runs, also the corpus sizes and the paper's own two controls."""
    vectors = {name: materials.vectors(benchmark_pairs(name)) for name in DATASETS}
    systems = dict(_controls(materials, vectors)) | dict(_tuned(materials, vectors))
    if smaller:
        systems |= dict(_lemmas_and_anchors(materials, bundle)) | dict(_sizes(materials, vectors, smaller))
    return Measured(systems, {"sizes": [run.totals.tokens for run in smaller]})


def _cosines(vectors: ByDataset, space: Callable[[np.ndarray], np.ndarray] = np.asarray) -> dict[str, np.ndarray]:
    """Rounding lets equal vectors tie."""
    return {name: paired_cosines(*space(given)).round(7) for name, given in vectors.items()}


def _fit(run: AnchorRun, places: np.ndarray, guide: np.ndarray) -> Transform:
    return PAPER.fit(run, PAPER.prepare(run), places, guide)


def _controls(materials: Materials, vectors: ByDataset) -> Systems:
    run, prepare = materials.run, PAPER.prepare(materials.run)
    prepared = {name: prepare(given) for name, given in vectors.items()}
    for name, matrix in controls.guideless_maps(prepare(run.vectors)):
        yield name, _cosines({dataset: given @ matrix for dataset, given in prepared.items()})
    for name in ("sgns", "fasttext"):
        guide = materials.guide(name)
        places, rows = guide.shared_with(run.words)
        yield f"shuffled/{name}", _cosines(vectors, _fit(run, places, np.random.default_rng(0).permutation(rows)))
        static = {d: controls.static_vectors(benchmark_pairs(d).pairs, guide, run) for d in vectors}
        yield f"alone/{name}", _cosines(static)
        yield f"concatenated/{name}", _cosines({d: np.dstack([prepared[d], static[d]]) for d in vectors})


def _tuned(materials: Materials, vectors: ByDataset) -> Systems:
    """The recipe, guide and alpha that the search chose."""
    chosen, run = Variant(**shipped_figures("search")["chosen"]), materials.run
    fitted = chosen.fit(run, chosen.prepare(run), *materials.guide(chosen.guide).shared_with(run.words))
    yield "tuned/before", _cosines(vectors, fitted.before)
    yield "tuned/after", _cosines(vectors, fitted)


def _lemmas_and_anchors(materials: Materials, bundle: Bundle) -> Systems:
    transforms = {guide: bundle.transform(guide, "paper", 0.5) for guide in bundle.guides}
    spaces: dict[str, Any] = {"raw": np.asarray, "before/paper": transforms["sgns"].before}
    spaces |= {f"after/{guide}/paper/0.5": transform for guide, transform in transforms.items()}
    lemmas = {name: materials.vectors(controls.with_lemmas(benchmark_pairs(name))) for name in DATASETS}
    anchors = {name: controls.lemma_anchors(benchmark_pairs(name), materials.run) for name in ("cosimlex", "scws")}
    for key, space in spaces.items():
        yield f"lemmas/{key}", _cosines(lemmas, space)
        found = _cosines({name: given for name, (_, given) in anchors.items()}, space)
        yield f"anchors/{key}", {name: np.where(known, found[name], np.nan) for name, (known, _) in anchors.items()}


def _sizes(materials: Materials, vectors: ByDataset, runs: Sequence[AnchorRun]) -> Systems:
    """SGNS under the paper's recipe, from ever larger parts of the corpus."""
    for place, run in enumerate(runs):
        transform = _fit(run, *materials.guide("sgns").shared_with(run.words))
        yield f"size {place + 1}/before/paper", _cosines(vectors, transform.before)
        yield f"size {place + 1}/after/sgns/paper/0.5", _cosines(vectors, transform)
