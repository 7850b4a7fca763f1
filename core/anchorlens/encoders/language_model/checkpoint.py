"""A training run's saved state, from which the same command carries on."""

import io
import pickle
import zipfile
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import torch

from anchorlens.errors import AnchorlensError
from anchorlens.utils.files import write_file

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
