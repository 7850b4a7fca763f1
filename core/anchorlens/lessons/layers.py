"""A pair of usages at every layer, and under ELMo's scalar mix of the layers."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache, lru_cache
from pathlib import Path

import numpy as np

from anchorlens.analysis.examples import examples
from anchorlens.datasets.starter import starter_usages
from anchorlens.encoders.service import model_service
from anchorlens.encoders.spec import EncoderSpec
from anchorlens.text.usage import Usage
from anchorlens.utils.arrays import read_arrays, write_arrays
from anchorlens.utils.paths import assets_folder
from anchorlens.utils.vectors import cosine_matrix, paired_cosines


def example_pair() -> Sequence[Usage]:
    return examples()["play"].usages


def _unrelated() -> list[Usage]:
    """Usages of eight different words, which show what a cosine is at each layer with no likeness behind it."""
    return [labelled.usage for labelled in starter_usages()[30::80]]


@dataclass(frozen=True, eq=False)
class Layered:
    """Arrays are usages by layers by width, from layer 0 to the encoder's highest."""

    pair: np.ndarray
    unrelated: np.ndarray
    cut: bool = False

    @property
    def cosines(self) -> np.ndarray:
        return paired_cosines(*self.pair)

    @property
    def floor(self) -> np.ndarray:
        others = np.triu_indices(len(self.unrelated), 1)
        return np.array([cosine_matrix(layer)[others].mean() for layer in self.unrelated.swapaxes(0, 1)])

    def mixed(self, weights: np.ndarray, gamma: float) -> np.ndarray:
        """Gamma times the sum of s_l h_l, where s is the weights scaled to sum to 1."""
        return gamma * np.einsum("l,ulw->uw", weights / weights.sum(), self.pair)


def fitted_weights(spec: EncoderSpec) -> np.ndarray:
    return np.isin(np.arange(spec.layers[-1] + 1), spec.layers).astype(float)


def is_fitted(spec: EncoderSpec, weights: np.ndarray, gamma: float) -> bool:
    return gamma == 1 and np.allclose(weights / weights.sum(), fitted_weights(spec) / len(spec.layers))


def _example_path() -> Path:
    return assets_folder() / "figures" / "layers.safetensors"


@cache
def _example() -> tuple[EncoderSpec, list[str], Layered]:
    arrays, notes = read_arrays(_example_path())
    layered = Layered(arrays["pair"], arrays["unrelated"].astype(np.float32))
    return EncoderSpec.from_json(notes["encoder"]), notes["usages"], layered


def stored_layers(spec: EncoderSpec, usages: Sequence[Usage]) -> Layered | None:
    """The worked example, which needs no model."""
    stored_spec, keys, layered = _example()
    return layered if (spec, [usage.key for usage in usages]) == (stored_spec, keys) else None


@lru_cache(maxsize=64)
def _layered(spec: EncoderSpec, usages: tuple[Usage, ...]) -> tuple[np.ndarray, bool]:
    depth = spec.layers[-1] + 1
    embeddings = model_service(spec).encode_uncached(usages, layers=range(depth))
    return np.array([r.vector.reshape(depth, -1) for r in embeddings]), any(r.truncated for r in embeddings)


def encode_layers(spec: EncoderSpec, usages: Sequence[Usage]) -> Layered:
    pair, cut = _layered(spec, tuple(usages))
    return Layered(pair, _layered(spec, tuple(_unrelated()))[0], cut)


def save_example(spec: EncoderSpec) -> None:
    layered = encode_layers(spec, example_pair())
    notes = {"encoder": spec.to_json(), "usages": [usage.key for usage in example_pair()]}
    write_arrays(_example_path(), {"pair": layered.pair, "unrelated": layered.unrelated.astype(np.float16)}, notes)


def layers_notice(layered: Layered) -> str:
    cosines, lead = layered.cosines, layered.cosines - layered.floor
    return (
        f"At layer 0, before any context is mixed in, the cosine is {cosines[0]:.2f}. It is lowest at layer "
        f"{cosines.argmin()} ({cosines.min():.2f}). Unrelated words reach {layered.floor.max():.2f} at layer "
        f"{layered.floor.argmax()}, so read the gap between the lines: it goes from {lead[0]:.2f} to {lead[-1]:.2f}."
    )
