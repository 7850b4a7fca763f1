"""The stages that train the small ELMo, build its bundle, and measure it."""

import shutil
from dataclasses import replace
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

import msgspec
import numpy as np
import torch

from anchorlens.benchmarks.scoring import looked_up, pair_vectors, score_bundle
from anchorlens.building.fitting import anchors_to_fit, build_bundle
from anchorlens.bundle.reading import Bundle
from anchorlens.bundle.writing import Compact
from anchorlens.cli.main import run_command
from anchorlens.datasets.corpora import corpus_sources
from anchorlens.datasets.corpus import find_corpus
from anchorlens.datasets.starter import starter_pairs
from anchorlens.encoders.cache import CachedEncoder
from anchorlens.encoders.encoder import Encoder
from anchorlens.encoders.language_model import folder as files
from anchorlens.encoders.language_model.settings import TrainingRecord
from anchorlens.encoders.language_model.text import TrainingText, read_text
from anchorlens.encoders.language_model.trainer import Trainer
from anchorlens.encoders.spec import SMALL_ELMO
from anchorlens.results.elmo_records import BILM_FILE, BilmFigures, Perplexity, SenseSeparation
from anchorlens.results.systems import BASE
from anchorlens.utils.paths import assets_folder
from anchorlens.utils.statistics import resampled_auc
from anchorlens.utils.vectors import paired_cosines
from experiments.fading import measure_fading
from experiments.inputs import DATASETS, benchmark_pairs
from experiments.stages import BUILD, GUIDE_SOURCES, GUIDES, WORDS
from experiments.trigram import trigram_perplexity

TRAINING = BUILD / "elmo" / "bilm"
RUN = BUILD / "runs" / SMALL_ELMO
MODEL = assets_folder() / "models" / SMALL_ELMO
BUNDLE = assets_folder() / "bundles" / SMALL_ELMO
TRAINING_TOKENS = 9_500_000
ANCHOR_TOKENS = 550_000


def train() -> None:
    run_command(["train-bilm", "wikipedia", f"--out={TRAINING}", f"--max-tokens={TRAINING_TOKENS}", "--half"])
    MODEL.mkdir(parents=True, exist_ok=True)
    for name in (files.OPTIONS, files.WEIGHTS, files.OUTPUT_LAYER, files.VOCABULARY, files.RECORD):
        shutil.copyfile(TRAINING / name, MODEL / name)


def fit_bundle() -> None:
    flags = [f"--model={SMALL_ELMO}", f"--out={RUN}"]
    run_command(["anchors", "wikipedia", *flags, f"--words={WORDS}", f"--max-tokens={ANCHOR_TOKENS}"])
    run = replace(anchors_to_fit(RUN), moments=None)  # leaves out `blended`, which gains nothing with this model
    sources = {"sgns": GUIDE_SOURCES["sgns"]}
    compact = Compact({"sgns": f"{BASE}:sgns"}, paper_only=[])
    build_bundle(run, sources, BUNDLE, terms={"sgns": GUIDES["sgns"].terms}, command="make results", compact=compact)
    bundle = Bundle(BUNDLE)
    for dataset in DATASETS:
        pairs = benchmark_pairs(dataset)
        embeddings = CachedEncoder(run.encoder).encode(pairs.usages, dataset)
        bundle.save_scores(dataset, score_bundle(bundle, pairs, looked_up(embeddings)))


def write_figures() -> None:
    """The perplexity is measured again, on the weights as they are shipped."""
    record = msgspec.json.decode((MODEL / files.RECORD).read_bytes(), type=TrainingRecord)
    settings = record.settings
    text = read_text(find_corpus(corpus_sources("wikipedia")).sentences(), settings.max_tokens, settings.seed)
    trainer = Trainer(text, settings, torch.device("cpu"))
    with TemporaryDirectory() as untrained:
        files.save_language_model(trainer.model, Path(untrained))
        senses = _sense_separation(untrained)
    trainer.model = files.load_language_model(MODEL)
    figures = BilmFigures(
        words=record.words,
        parameters=record.parameters,
        vocabulary=settings.vocabulary,
        held_out_sentences=len(text.held_out),
        unknown_share=_unknown_share(text, settings.vocabulary),
        bilm=Perplexity(*trainer.perplexity(text.held_out)),
        trigram=Perplexity(*(trigram_perplexity(text, settings.vocabulary, backward) for backward in (False, True))),
        senses=senses,
        fading=measure_fading(text),
    )
    BILM_FILE.write(figures)


def _unknown_share(text: TrainingText, vocabulary: int) -> float:
    ids = np.concatenate([text.rows(batch)[:, 1:-1].ravel() for batch in text.batches(text.held_out, len(text.ids))])
    return float((ids >= vocabulary).mean())


def _sense_separation(untrained_folder: str) -> SenseSeparation:
    pairs = starter_pairs().pairs
    same = np.array([pair.label for pair in pairs], dtype=bool)
    trained = _centred_cosines(SMALL_ELMO)
    untrained = _centred_cosines(untrained_folder)
    before, after = (
        starter_pairs().bootstrap.apply(partial(resampled_auc, cosines, same)) for cosines in (untrained, trained)
    )
    return SenseSeparation(len(pairs), after.value, before.value, (after - before).estimate())


def _centred_cosines(model: str) -> np.ndarray:
    starter = starter_pairs()
    embeddings = dict(zip(starter.usages, Encoder(model).encode(starter.usages), strict=True))
    centre = np.mean([embedding.vector for embedding in embeddings.values()], axis=0)
    first, second = pair_vectors(starter.pairs, embeddings) - centre
    return paired_cosines(first, second)
