"""A training run's saved state, from which the same command carries on."""

import pickle
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import torch

from anchorlens.errors import AnchorlensError
from anchorlens.utils.files import atomic_file

CHECKPOINT = "checkpoint.pt"
Curve = list[dict[str, float]]


@dataclass(frozen=True)
class Checkpoint:
    """`run` holds all that must stay the same for training to carry on."""

    path: Path
    run: dict[str, Any]

    def save(self, model: torch.nn.Module, optimiser: torch.optim.Optimizer, steps: int, curve: Curve) -> None:
        state = {"model": model.state_dict(), "optimiser": optimiser.state_dict(), "steps": steps, "curve": curve}
        with atomic_file(self.path) as scratch:
            torch.save({"version": 1, "run": self.run, **state}, scratch)

    def restore(self, model: torch.nn.Module, optimiser: torch.optim.Optimizer) -> tuple[int, Curve]:
        """Load what was saved, if anything was. Returns the steps done and their perplexities."""
        if not self.path.exists():
            return 0, []
        try:
            saved = torch.load(self.path, map_location="cpu", weights_only=True)
        except (OSError, EOFError, RuntimeError, pickle.UnpicklingError) as error:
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
