"""The stages that train the small ELMo and measure it."""

import shutil
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

import msgspec
import numpy as np
import torch

from anchorlens.datasets.corpora import open_corpus
from anchorlens.datasets.starter import starter_pairs
from anchorlens.encoders.devices import choose_device
from anchorlens.encoders.encoder import Encoder
from anchorlens.encoders.spec import SMALL_ELMO
from anchorlens.evaluation.scoring import pair_vectors
from anchorlens.io.paths import assets_folder
from anchorlens.statistics import resampled_auc
from anchorlens.teaching.bilm import model as files
from anchorlens.teaching.bilm.run import train_bilm
from anchorlens.teaching.bilm.settings import TrainingRecord, TrainingSettings
from anchorlens.teaching.bilm.text import TrainingText, read_text
from anchorlens.teaching.bilm.trainer import Trainer
from anchorlens.teaching.figures import BILM_FILE, BilmFigures, Perplexity, SenseSeparation
from anchorlens.vectors import paired_cosines
from experiments.bundles import BUILD
from experiments.fading import measure_fading
from experiments.trigram import trigram_perplexity

TRAINING = BUILD / "elmo" / "bilm"
MODEL = assets_folder() / "models" / SMALL_ELMO
TRAINING_TOKENS = 9_500_000


def train() -> None:
    settings = TrainingSettings(max_tokens=TRAINING_TOKENS)
    train_bilm(open_corpus(["wikipedia"]), TRAINING, settings, choose_device(), "float16", show_progress=True)
    MODEL.mkdir(parents=True, exist_ok=True)
    for name in (files.OPTIONS, files.WEIGHTS, files.OUTPUT_LAYER, files.VOCABULARY, files.RECORD):
        shutil.copyfile(TRAINING / name, MODEL / name)


def write_figures() -> None:
    """The perplexity is measured again, on the weights as they are shipped."""
    record = msgspec.json.decode((MODEL / files.RECORD).read_bytes(), type=TrainingRecord)
    settings = record.settings
    text = read_text(open_corpus(["wikipedia"]).sentences(), settings.max_tokens, settings.seed)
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
