"""The file that keeps an encoder's controls, so that the study can be repeated without a model."""

from dataclasses import dataclass
from pathlib import Path

import numpy as np

from anchorlens.utils.arrays import read_arrays, write_arrays
from anchorlens.utils.paths import assets_folder


@dataclass(frozen=True, eq=False)
class ControlCosines:
    """Cosines by control and then by dataset, with NaN for a pair that a control cannot score."""

    systems: dict[str, dict[str, np.ndarray]]
    corpus_sizes: list[int]  # the tokens behind "size 1", "size 2" and so on

    def save(self, encoder: str) -> None:
        arrays = {}
        for control, by_dataset in self.systems.items():
            for dataset, cosines in by_dataset.items():
                arrays[f"{control}:{dataset}"] = cosines.astype(np.float32)
        write_arrays(_path(encoder), arrays, {"sizes": self.corpus_sizes, "order": list(arrays)})

    @classmethod
    def load(cls, encoder: str) -> "ControlCosines":
        arrays, notes = read_arrays(_path(encoder))
        systems: dict[str, dict[str, np.ndarray]] = {}
        for name in notes["order"]:
            control, dataset = name.split(":")
            systems.setdefault(control, {})[dataset] = arrays[name]
        return cls(systems, notes["sizes"])


def _path(encoder: str) -> Path:
    return assets_folder() / "figures" / "controls" / f"{encoder}.safetensors"
