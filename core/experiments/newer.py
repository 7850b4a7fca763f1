"""Scoring newer models, an echo, and French and Chinese. Each stage adds its part to one file of figures."""

import sys
from dataclasses import replace
from pathlib import Path

import msgspec
import numpy as np

from anchorlens.analysis.metrics import measure
from anchorlens.analysis.thresholds import with_held_out_thresholds
from anchorlens.anchors.extract import extract
from anchorlens.anchors.run import AnchorRun, RunSettings, read_run
from anchorlens.benchmarks.scoring import Embeddings, fit_threshold, looked_up, pair_vectors, score_bundle
from anchorlens.building.fitting import build_bundle
from anchorlens.building.guides import Guide, make_guide
from anchorlens.bundle.reading import Bundle
from anchorlens.bundle.writing import Compact
from anchorlens.cli.output import note
from anchorlens.datasets.corpora import corpus_sources
from anchorlens.datasets.corpus import find_corpus
from anchorlens.datasets.pair_files import files_at, read_files
from anchorlens.datasets.pairs import PairSet
from anchorlens.encoders.cache import CachedEncoder
from anchorlens.encoders.encoder import Encoder
from anchorlens.recipes import RECIPES
from anchorlens.recipes.topics import fit_topics
from anchorlens.results.newer import NEWER_FILE, EchoResult, LanguageResult, ModelResult, NewerResults
from anchorlens.results.records import EncoderSetup
from anchorlens.text.languages import get_language
from anchorlens.transform import Transform
from anchorlens.utils.paths import assets_folder, data_folder
from anchorlens.utils.vectors import paired_cosines
from experiments.inputs import DATASETS, benchmark_pairs, whole_guide
from experiments.scoreboard import STUDY_BENCHMARKS, Predictions, Scoreboard
from experiments.stages import BUILD, DTYPE, GUIDE_SOURCES, GUIDES

MODELS = {
    "modernbert-base": "answerdotai/ModernBERT-base",
    "xlm-roberta-base": "FacebookAI/xlm-roberta-base",
    "smollm2-135m": "HuggingFaceTB/SmolLM2-135M",
}
SHIPPED = "modernbert-base"
SHIPPED_ANCHORS = 6_000  # fewer than the other bundles keep, so that the wheel stays under its limit
CAUSAL = "smollm2-135m"
MULTILINGUAL = "xlm-roberta-base"
ENGLISH_SETTINGS = RunSettings(words=15_000, max_tokens=125_000, dtype=DTYPE)
LANGUAGE_SYSTEMS = [("topics:model", "standardised"), ("model", "blended"), ("model", "paper"), ("corpus", "paper")]
TREEBANKS = {"fr": "fr_gsd-ud-*.conllu.gz", "zh": "zh_gsdsimp-ud-*.conllu.gz"}


def score_model(name: str) -> None:
    run = _english_run(name)
    transform, shared = _fit(run, Guide(whole_guide(GUIDE_SOURCES["sgns"])))
    predictions: dict[str, dict[str, Predictions]] = {"raw": {}, "before": {}, "after": {}}
    for dataset in DATASETS:
        pairs = benchmark_pairs(dataset)
        vectors = pair_vectors(pairs.pairs, _embeddings(run, pairs))
        for space, cosines in _cosines_by_space(transform, vectors).items():
            predictions[space][dataset] = Predictions(pairs, fit_threshold(pairs, cosines))

    scoreboard = Scoreboard()
    scoreboard.add("raw", predictions["raw"], STUDY_BENCHMARKS, {})
    scoreboard.add("before", predictions["before"], STUDY_BENCHMARKS, {"raw": "raw"})
    scoreboard.add("after", predictions["after"], STUDY_BENCHMARKS, {"raw": "raw", "before": "before"})
    totals = run.totals
    layers = run.encoder.layer_names.removeprefix("layers ")
    setup = EncoderSetup(totals.words, totals.contexts, totals.tokens, layers, {"sgns": shared})
    result = ModelResult(setup, run.encoder.echo, scoreboard.systems)
    _update(models=_stored().models | {name: result})


def ship_bundle() -> None:
    run = _english_run(SHIPPED)
    folder = assets_folder() / "bundles" / SHIPPED
    build_bundle(
        run,
        {"sgns": GUIDE_SOURCES["sgns"]},
        folder,
        terms={"sgns": GUIDES["sgns"].terms},
        keep=SHIPPED_ANCHORS,
        dtype=DTYPE,
        command="make results",
        compact=Compact(rows_in={"sgns": "roberta-base:sgns"}, paper_only=[]),
        tell=note,
    )
    bundle = Bundle(folder)
    for dataset in DATASETS:
        pairs = benchmark_pairs(dataset)
        bundle.save_scores(dataset, score_bundle(bundle, pairs, looked_up(_embeddings(run, pairs))))


def score_echo() -> None:
    """The choice is made on WiC dev, which may be used for tuning."""
    pairs = PairSet("wic", tuple(pair for pair in benchmark_pairs("wic").pairs if pair.split == "dev"))
    spec = Encoder(MODELS[CAUSAL]).spec
    samples = []
    for echo in (False, True):
        encoder = CachedEncoder(msgspec.structs.replace(spec, echo=echo), dtype=DTYPE)
        vectors = pair_vectors(pairs.pairs, encoder.encode(pairs.usages, "WiC dev"))
        firsts, seconds = vectors - vectors.mean(axis=(0, 1))
        space = fit_threshold(pairs, paired_cosines(firsts, seconds))
        samples.append(measure(pairs, space, "auc", pairs.rows_in(None)))
    once, twice = samples
    _update(echo=EchoResult(CAUSAL, once.value, twice.value, (twice - once).estimate()))


def score_languages() -> None:
    folder = data_folder() / "languages"
    if not folder.is_dir():
        print(f"French and Chinese are skipped: {folder} is missing. See docs/results.md.", file=sys.stderr)
        return
    results = []
    for code in TREEBANKS:
        results += _score_language(code, folder)
    _update(languages=results)


def _score_language(code: str, folder: Path) -> list[LanguageResult]:
    corpus = find_corpus([folder / TREEBANKS[code]], language=get_language(code))
    run_folder = BUILD / "runs" / f"{MULTILINGUAL}-{code}"
    settings = RunSettings(words=6_000, max_tokens=50_000, dtype=DTYPE)
    extract(corpus, MODELS[MULTILINGUAL], run_folder, settings, command="make results", show_progress=True)
    run = read_run(run_folder)
    pairs = replace(read_files(files_at(folder / f"dev.{code}-{code}.data")).pairs, name=f"MCL-WiC {code}")
    vectors = pair_vectors(pairs.pairs, CachedEncoder(run.encoder, dtype=DTYPE).encode(pairs.usages, pairs.name))

    results = []
    for source, recipe in LANGUAGE_SYSTEMS:
        transform, _ = _fit(run, make_guide(source, run, note), recipe)
        accuracy = {}
        for space, cosines in _cosines_by_space(transform, vectors).items():
            held_out = with_held_out_thresholds(pairs, fit_threshold(pairs, cosines))
            accuracy[space] = measure(pairs, held_out, "accuracy", pairs.rows_in(None))
        gains = {baseline: (accuracy["after"] - accuracy[baseline]).estimate() for baseline in ("raw", "before")}
        scores = {space: score.value for space, score in accuracy.items()}
        results.append(LanguageResult(code, source, recipe, len(run.words), scores, gains))
    return results


def _english_run(name: str) -> AnchorRun:
    folder = BUILD / "runs" / name
    corpus = find_corpus(corpus_sources("wikipedia"))
    extract(corpus, MODELS[name], folder, ENGLISH_SETTINGS, command="make results", show_progress=True)
    return read_run(folder)


def _embeddings(run: AnchorRun, pairs: PairSet) -> Embeddings:
    """They are cached layer by layer, so that other mixes of layers need no second pass."""
    encoder = CachedEncoder(run.encoder, dtype=DTYPE, per_layer=True)
    embeddings = {}
    for usage, embedding in encoder.encode(pairs.usages, pairs.name).items():
        layers = embedding.vector.reshape(len(run.encoder.layers), -1)
        embeddings[usage] = replace(embedding, vector=layers.mean(axis=0))
    return embeddings


def _fit(run: AnchorRun, guide: Guide, recipe: str = "paper") -> tuple[Transform, int]:
    """A transform, and the number of words that it was fitted on."""
    rows, vectors = guide.table.shared_with(run.words)
    fit = fit_topics if guide.topics else RECIPES[recipe].fit
    return fit(run, RECIPES[recipe].prepare(run), rows, vectors), len(rows)


def _cosines_by_space(transform: Transform, vectors: np.ndarray) -> dict[str, np.ndarray]:
    return {
        "raw": paired_cosines(*vectors),
        "before": paired_cosines(*transform.before(vectors)),
        "after": paired_cosines(*transform.after(vectors)),
    }


def _stored() -> NewerResults:
    return NEWER_FILE.read() if NEWER_FILE.path.exists() else NewerResults()


def _update(**parts: object) -> None:
    NEWER_FILE.write(msgspec.structs.replace(_stored(), **parts))
