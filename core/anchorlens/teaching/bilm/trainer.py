"""A training run's saved state, from which the same command carries on."""

import io
import pickle
import time
import zipfile
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
import torch
from torch import Tensor, distributed, nn

from anchorlens.encoders.devices import choose_dtype
from anchorlens.encoders.elmo import byte_table
from anchorlens.errors import AnchorlensError
from anchorlens.io.files import write_file
from anchorlens.io.progress import progress_bar
from anchorlens.teaching.bilm.model import LanguageModel
from anchorlens.teaching.bilm.settings import MAX_CHARACTERS, TrainingSettings
from anchorlens.teaching.bilm.text import UNKNOWN, TrainingText

CHECKPOINT = "checkpoint.pt"
Curve = list[dict[str, float]]


@dataclass(frozen=True)
class Checkpoint:
    """`run` holds all that must stay the same for training to carry on."""

    path: Path
    run: dict[str, Any]

    def save(self, model: torch.nn.Module, optimiser: torch.optim.Optimizer, steps: int, curve: Curve) -> None:
        state = {"model": model.state_dict(), "optimiser": optimiser.state_dict(), "steps": steps, "curve": curve}
        content = io.BytesIO()  # torch's own writer would hide why a write failed
        torch.save({"version": 1, "run": self.run, **state}, content)
        write_file(self.path, content.getvalue())

    def restore(self, model: torch.nn.Module, optimiser: torch.optim.Optimizer) -> tuple[int, Curve]:
        """Load what was saved, if anything was. Returns the steps done and their perplexities."""
        if not self.path.exists():
            return 0, []
        try:
            with zipfile.ZipFile(self.path) as archive:  # torch writes checksums, and does not read them
                if archive.testzip():
                    raise zipfile.BadZipFile
            saved = torch.load(self.path, map_location="cpu", weights_only=True)
        except (OSError, EOFError, RuntimeError, ValueError, zipfile.BadZipFile, pickle.UnpicklingError) as error:
            raise AnchorlensError(f"{self.path} is damaged. Delete it to start again.") from error
        check_same_run(self.path.parent, saved["run"], self.run)
        model.load_state_dict(saved["model"])
        optimiser.load_state_dict(saved["optimiser"])
        return saved["steps"], saved["curve"]


def check_same_run(folder: Path, stored: dict[str, Any], asked: dict[str, Any]) -> None:
    if changed := [name.replace("_", " ") for name in asked if stored.get(name) != asked[name]]:
        raise AnchorlensError(
            f"{folder} holds a run that differs in: {', '.join(changed)}. Repeat its command, or use a new folder."
        )


CHECKPOINT_SECONDS = 120
PROGRESS_SENTENCES = 300  # of the held-out ones; the last figure uses them all
WARM_UP = 0.02  # of the steps


def process_rank() -> tuple[int, int]:
    """This process's number, and how many share the run."""
    if distributed.is_initialized():
        return distributed.get_rank(), distributed.get_world_size()
    return 0, 1


class Trainer:
    """Under torchrun each process makes one, and DistributedDataParallel averages their gradients."""

    def __init__(self, text: TrainingText, settings: TrainingSettings, device: torch.device) -> None:
        self.text = text
        self.settings = settings
        self.device = device
        self.rank, self.processes = process_rank()
        self.spellings = byte_table(text.words[2:], MAX_CHARACTERS)  # it adds the two sentence markers itself
        torch.manual_seed(settings.seed)
        self.model = LanguageModel(settings.elmo_options(), text.words[: settings.vocabulary]).to(device)
        self._start_from_word_counts()
        self.optimiser = torch.optim.Adam(self.model.parameters(), betas=(0.9, 0.99), fused=True)

    def train(self, checkpoint: Checkpoint, show_progress: bool = False) -> list[dict[str, float]]:
        """Train from where the checkpoint stopped. Returns the held-out perplexity along the way."""
        batches = self._my_batches()
        done, curve = checkpoint.restore(self.model, self.optimiser)
        network = nn.parallel.DistributedDataParallel(self.model) if self.processes > 1 else self.model
        saved_at = time.monotonic()
        with progress_bar("Training", len(batches), "batch", show_progress) as bar:
            bar.n = bar.initial = bar.last_print_n = done
            for step in range(done, len(batches)):
                self._step(network, batches[step], step, len(batches))
                bar.update()
                is_due = step == 0 or time.monotonic() - saved_at > CHECKPOINT_SECONDS
                if self.rank == 0 and (is_due or step + 1 == len(batches)):
                    forward, backward = self.perplexity(self.text.held_out[:PROGRESS_SENTENCES])
                    bar.set_postfix_str(f"held-out perplexity {forward:.1f} forward, {backward:.1f} backward")
                    curve.append({"share": (step + 1) / len(batches), "forward": forward, "backward": backward})
                    checkpoint.save(self.model, self.optimiser, step + 1, curve)
                    saved_at = time.monotonic()
        return curve

    def _step(self, network: nn.Module, batch: np.ndarray, step: int, steps: int) -> None:
        # The rate rises briefly, and then falls in a straight line to nothing.
        rate = self.settings.learning_rate * min((step + 1) / (WARM_UP * steps), 1 - step / steps)
        self.optimiser.param_groups[0]["lr"] = rate
        torch.manual_seed(self.settings.seed + step)  # a resumed run samples the same words
        use_bfloat16 = choose_dtype(self.device, self.settings.dtype) == torch.bfloat16
        with torch.autocast(self.device.type, torch.bfloat16, enabled=use_bfloat16):
            forward_loss, backward_loss = network(*self._inputs(batch), sampled=True)
        loss = forward_loss + backward_loss
        if not loss.isfinite():
            raise AnchorlensError("Training diverged. Start again in a new folder, with a lower --learning-rate.")
        self.optimiser.zero_grad()
        loss.backward()
        nn.utils.clip_grad_norm_(self.model.parameters(), 1.0)
        self.optimiser.step()

    @torch.no_grad()
    def perplexity(self, sentences: np.ndarray) -> list[float]:
        """Forward and backward, with the full softmax. Words outside the vocabulary count as one unknown word."""
        total = torch.zeros(2)
        predictions = 0
        for batch in self.text.batches(sentences, self.settings.batch_words):
            count = int((self.text.lengths[batch] - 1).sum())
            total += count * self.model(*self._inputs(batch)).cpu()
            predictions += count
        return (total / predictions).exp().tolist()

    def _start_from_word_counts(self) -> None:
        """The output layer's bias starts as the words' log frequencies, which saves learning them."""
        ids = self.text.training_ids()
        counts = np.bincount(self._labels(ids), minlength=len(self.model.vocabulary)) + 1
        self.model.output.bias.data.copy_(torch.from_numpy(np.log(counts / counts.sum())))

    def _labels(self, ids: np.ndarray) -> np.ndarray:
        return np.where(ids < len(self.model.vocabulary), ids, UNKNOWN)

    def _my_batches(self) -> list[np.ndarray]:
        """This process's share of every epoch. All processes take the same number of steps."""
        random = np.random.default_rng(self.settings.seed)
        batches = []
        for _ in range(self.settings.epochs):
            epoch = self.text.batches(random.permutation(self.text.training), self.settings.batch_words)
            batches += [epoch[n] for n in random.permutation(len(epoch))]
        steps = len(batches) // self.processes
        return batches[self.rank :: self.processes][:steps]

    def _inputs(self, batch: np.ndarray) -> list[Tensor]:
        ids = self.text.rows(batch)
        distinct, rows = np.unique(ids, return_inverse=True)
        labels = self._labels(ids)
        return [torch.from_numpy(array).to(self.device) for array in (self.spellings[distinct], rows, labels)]
