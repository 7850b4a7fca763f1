"""From a corpus to a folder that holds a trained biLM."""

import json
from contextlib import nullcontext
from pathlib import Path

import msgspec
import torch

from anchorlens.datasets.corpus import Corpus
from anchorlens.encoders.devices import memory_for
from anchorlens.errors import AnchorlensError
from anchorlens.io.files import locked
from anchorlens.io.progress import progress_bar
from anchorlens.teaching.bilm.model import RECORD, save_language_model, write_text
from anchorlens.teaching.bilm.settings import TrainingRecord, TrainingSettings
from anchorlens.teaching.bilm.text import read_text
from anchorlens.teaching.bilm.trainer import CHECKPOINT, Checkpoint, Trainer, process_rank


def train_bilm(
    corpus: Corpus,
    folder: Path,
    settings: TrainingSettings,
    device: torch.device,
    stored_dtype: str = "float32",
    show_progress: bool = False,
) -> TrainingRecord | None:
    """Train, or carry on from the folder's checkpoint. Under torchrun only the first process returns the record."""
    rank, processes = process_rank()
    is_main = rank == 0
    _check_folder(folder)
    with locked(folder) if is_main else nullcontext(), memory_for("this network and --batch-words", device):
        with progress_bar("Reading the corpus", corpus.size, "B", show_progress and is_main) as bar:
            text = read_text(corpus.sentences(bar.update), settings.max_tokens, settings.seed)
        digest = corpus.digest()
        run = {"corpus": digest, "processes": processes, **msgspec.structs.asdict(settings)}
        trainer = Trainer(text, settings, device)
        curve = trainer.train(Checkpoint(folder / CHECKPOINT, run), show_progress and is_main)
        if not is_main:
            return None
        forward, backward = trainer.perplexity(text.held_out)
        record = TrainingRecord(
            version=1,
            corpus=digest,
            settings=settings,
            words=text.count_words(),
            held_out_sentences=len(text.held_out),
            parameters=sum(weight.numel() for weight in trainer.model.bilm.parameters()),
            forward=forward,
            backward=backward,
            curve=curve,
        )
        save_language_model(trainer.model, folder, stored_dtype)
        write_text(folder / RECORD, json.dumps(msgspec.to_builtins(record), indent=2))
    return record


def _check_folder(folder: Path) -> None:
    if folder.is_file():
        raise AnchorlensError(f"{folder} is a file. --out takes a folder.")
    has_files = any(not path.name.startswith(".") for path in folder.glob("*"))
    if has_files and not (folder / CHECKPOINT).exists():
        raise AnchorlensError(f"{folder} holds other files, and no checkpoint to carry on from. Use a new folder.")
