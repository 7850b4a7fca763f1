"""The controls, which show what a gain is owed to. Their cosines are kept, so that the study needs no model."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np

from anchorlens.anchors.run import AnchorRun
from anchorlens.bundle.reading import open_bundle
from anchorlens.datasets.pairs import Pair, PairSet
from anchorlens.encoders.cache import CachedEncoder
from anchorlens.encoders.spec import EncoderSpec
from anchorlens.evaluation.given_pairs import GivenPairs
from anchorlens.evaluation.methods import VARIANCE_FLOOR, Method, principal_components
from anchorlens.evaluation.scoring import pair_vectors
from anchorlens.evaluation.sweep import score_systems
from anchorlens.guides.table import WordTable
from anchorlens.io.paths import assets_folder
from anchorlens.io.stored import read_arrays, write_arrays
from anchorlens.present.results import BASE, BEFORE, MAIN, PAPER_ENCODERS, after
from anchorlens.recipes import RECIPES
from anchorlens.text.usage import Usage
from anchorlens.transform import Preparation
from experiments.bundles import BUNDLES, DTYPE, anchor_run, benchmark_pairs, whole_guide

Cosines = dict[str, dict[str, np.ndarray]]  # by system, then dataset
PAPER = RECIPES["paper"]
SMALLER_RUNS = (32, 16, 8)  # each has this share of the full run's tokens


def stored_controls() -> dict[str, Cosines]:
    """By the model's name in the results. Each has its own raw and before, from the same vectors."""
    controls: dict[str, Cosines] = {}
    for name in (*PAPER_ENCODERS, BASE):
        arrays, order = read_arrays(_path(name))
        for key in order:
            model, system, dataset = key.split(":")
            controls.setdefault(model, {}).setdefault(system, {})[dataset] = arrays[key]
    return controls


def write_controls(name: str) -> None:
    arrays: dict[str, np.ndarray] = {}
    for dataset, pairs in benchmark_pairs().items():
        for model, systems in _controls(name, pairs).items():
            arrays |= {f"{model}:{system}:{dataset}": cosines.astype(np.float32) for system, cosines in systems.items()}
    write_arrays(_path(name), arrays, list(arrays))


def swept(pairs: PairSet, vectors: np.ndarray, methods: Mapping[str, Method]) -> dict[str, np.ndarray]:
    """Each method's cosines, from `pair_vectors`. Rounding lets equal vectors tie."""
    scored = score_systems(GivenPairs(pairs), [], methods=methods, vectors={"": vectors.swapaxes(0, 1)})
    return {name: scores.cosines.round(7) for name, scores in zip(methods, scored.systems.values(), strict=True)}


def encoded(spec: EncoderSpec, pairs: PairSet) -> np.ndarray:
    return pair_vectors(pairs.pairs, CachedEncoder(spec, dtype=DTYPE).encode(pairs.usages, pairs.name))


def _controls(name: str, pairs: PairSet) -> dict[str, dict[str, np.ndarray]]:
    run = anchor_run(name)
    vectors = encoded(run.encoder, pairs)
    prepare = PAPER.prepare(run)
    variances, directions = principal_components(prepare(run.vectors))
    rest = directions[:, : -max(1, round(len(variances) / 100))]
    whiten = directions / np.sqrt(variances + VARIANCE_FLOOR * variances.mean())
    methods: dict[str, Method] = {"raw": np.asarray, BEFORE: prepare}
    methods |= {"top removed": lambda raw: prepare(raw) @ rest, "whitened": lambda raw: prepare(raw) @ whiten}
    systems = swept(pairs, vectors, methods)
    for guide in ("sgns", "fasttext"):
        rows, table = whole_guide(guide).shared_with(run.words)
        shuffled = PAPER.fit(run, prepare, rows, np.random.default_rng(0).permutation(table))
        static = static_vectors(pairs.pairs, whole_guide(guide), run)
        systems |= swept(pairs, vectors, {f"shuffled/{guide}": shuffled})
        systems |= swept(pairs, static, {f"alone/{guide}": np.asarray})
        systems |= swept(pairs, np.dstack([prepare(vectors), static]), {f"concatenated/{guide}": np.asarray})
    return {f"{name}/controls": systems} | (_papers_controls(run, pairs, vectors) if name == MAIN else {})


def _papers_controls(run: AnchorRun, pairs: PairSet, vectors: np.ndarray) -> dict[str, dict[str, np.ndarray]]:
    """Lemmas in place of targets, anchors in place of usages, and smaller corpora."""
    bundle = open_bundle(MAIN)
    methods: dict[str, Method] = {"raw": np.asarray, BEFORE: bundle.preparation("paper")}
    methods |= {after(guide): bundle.transform(guide, "paper", 0.5) for guide in bundle.word_guides}
    models = {f"{MAIN}/lemmas": swept(pairs, encoded(run.encoder, with_lemmas(pairs)), methods)}
    if pairs.name in ("cosimlex", "scws"):
        covered, anchors = lemma_anchors(pairs, run)
        models[f"{MAIN}/anchors"] = {
            key: np.where(covered, cosines, np.nan) for key, cosines in swept(pairs, anchors, methods).items()
        }
    for divisor in SMALLER_RUNS:
        smaller = anchor_run(MAIN, BUNDLES[MAIN].max_tokens // divisor)
        transform = PAPER.fit(smaller, PAPER.prepare(smaller), *whole_guide("sgns").shared_with(smaller.words))
        methods = {"raw": np.asarray, BEFORE: transform.before, after(): transform}
        models[f"{MAIN}/tokens/{smaller.totals.tokens}"] = swept(pairs, vectors, methods)
    return models


def _path(name: str) -> Path:
    return assets_folder() / "figures" / "controls" / f"{name}.safetensors"


def with_lemmas(pairs: PairSet) -> PairSet:
    """The pairs with each target replaced by its lemma, so that inflection gives no hint."""
    replaced = []
    for pair in pairs.pairs:
        first = _with_lemma(pair.first, pair.lemmas[0])
        second = _with_lemma(pair.second, pair.lemmas[1])
        replaced.append(replace(pair, first=first, second=second))
    return PairSet(pairs.name, tuple(replaced), pairs.fit_split)


def _with_lemma(usage: Usage, lemma: str) -> Usage:
    left, word, right = usage.parts
    lemma = lemma.replace("_", " ")
    if word.lower() == lemma.lower():
        return usage
    if word[0].isupper():
        lemma = lemma.capitalize()
    return Usage(left + lemma + right, len(left), len(left) + len(lemma))


def lemma_anchors(pairs: PairSet, run: AnchorRun) -> tuple[np.ndarray, np.ndarray]:
    """Which pairs have an anchor for both lemmas, and those anchors in place of the usages."""
    row_of = {word: row for row, word in enumerate(run.words)}
    first_rows = [row_of.get(pair.lemmas[0], -1) for pair in pairs.pairs]
    second_rows = [row_of.get(pair.lemmas[1], -1) for pair in pairs.pairs]
    rows = np.array([first_rows, second_rows])
    return (rows[0] >= 0) & (rows[1] >= 0), run.vectors[rows]


def static_vectors(pairs: Sequence[Pair], guide: WordTable, run: AnchorRun) -> np.ndarray:
    """Each target's prepared guide vector: as written, or else in lower case, or its lemma's, or zero."""
    _, shared_vectors = guide.shared_with(run.words)
    prepare = Preparation.paper(shared_vectors)

    def look_up(usage: Usage, lemma: str) -> np.ndarray:
        for word in (usage.word, usage.word.lower(), lemma):
            if word in guide.rows:
                return prepare(np.asarray(guide.vectors[guide.rows[word]], dtype=float))
        return np.zeros(guide.vectors.shape[1])

    firsts = [look_up(pair.first, pair.lemmas[0]) for pair in pairs]
    seconds = [look_up(pair.second, pair.lemmas[1]) for pair in pairs]
    return np.array([firsts, seconds])
