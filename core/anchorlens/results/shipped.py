"""The study's figures as they are shipped, and the names of its systems."""

import json
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np

from anchorlens.bundle.scores import system_key
from anchorlens.utils.arrays import read_arrays, write_arrays
from anchorlens.utils.manifests import ManifestFormat
from anchorlens.utils.paths import assets_folder

FIGURES_FORMAT = ManifestFormat("figures", 1, dict, indent=None)
BASE, LARGE = "roberta-base", ("roberta-large", "bert-large-cased")
MAIN = LARGE[0]  # the paper ran its own controls with it
STATIC = ("sgns", "glove", "fasttext")
CONTEXTUAL = {"roberta-large": "bert", "bert-large-cased": "roberta"}

Results = dict[str, Any]


@dataclass(frozen=True, eq=False)
class Measured:
    """One encoder's controls: each one's cosines by dataset, with NaN for a pair that it cannot score."""

    systems: dict[str, dict[str, np.ndarray]]
    notes: dict[str, Any]

    @staticmethod
    def path(encoder: str) -> Path:
        return assets_folder() / "figures" / "controls" / f"{encoder}.safetensors"

    def save(self, encoder: str) -> None:
        arrays = {f"{key}:{d}": c.astype(np.float32) for key, by in self.systems.items() for d, c in by.items()}
        write_arrays(self.path(encoder), arrays, self.notes | {"order": list(arrays)})

    @classmethod
    def load(cls, encoder: str) -> "Measured":
        arrays, notes = read_arrays(cls.path(encoder))
        systems: dict[str, dict[str, np.ndarray]] = {}
        for name in notes.pop("order"):
            key, _, dataset = name.partition(":")
            systems.setdefault(key, {})[dataset] = arrays[name]
        return cls(systems, notes)


def before(encoder: str, recipe: str = "paper") -> str:
    return f"{encoder}/{system_key('before', '', recipe, 0)}"


def after(encoder: str, guide: str, recipe: str = "paper", alpha: float = 0.5) -> str:
    return f"{encoder}/{system_key('after', guide, recipe, alpha)}"


def figures_path(name: str) -> Path:
    return assets_folder() / "figures" / f"{name}.json"


def save_figures(name: str, figures: Results) -> None:
    rounded = json.loads(json.dumps(figures), parse_float=lambda text: round(float(text), 5))
    FIGURES_FORMAT.write(figures_path(name), rounded)
    shipped_figures.cache_clear()


@cache
def shipped_figures(name: str = "results") -> Results:
    return {
        key: value for key, value in FIGURES_FORMAT.read(figures_path(name)).items() if key not in ("format", "version")
    }
