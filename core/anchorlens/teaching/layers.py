"""A pair of usages at every layer, and under ELMo's scalar mix of the layers."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache, lru_cache
from pathlib import Path
from typing import NamedTuple

import numpy as np

from anchorlens.datasets.starter import unrelated_usages
from anchorlens.encoders.service import ModelService, model_service
from anchorlens.encoders.spec import Embedding, EncoderSpec
from anchorlens.evaluation.wording import moves, top_layers
from anchorlens.io.paths import assets_folder
from anchorlens.io.stored import read_arrays, write_arrays
from anchorlens.teaching.examples import examples
from anchorlens.text.usage import Usage
from anchorlens.vectors import cosine_matrix, paired_cosines


@dataclass(frozen=True, eq=False)
class LayerVectors:
    """Arrays are usages by layers by width, from layer 0 to the encoder's highest."""

    pair: np.ndarray
    unrelated: np.ndarray
    truncated: bool = False

    @property
    def cosines(self) -> np.ndarray:
        first, second = self.pair
        return paired_cosines(first, second)

    @property
    def unrelated_cosines(self) -> np.ndarray:
        """At each layer, the mean cosine between unrelated words."""
        above_diagonal = np.triu_indices(len(self.unrelated), 1)
        return np.array([cosine_matrix(layer)[above_diagonal].mean() for layer in self.unrelated.swapaxes(0, 1)])

    def mixed(self, weights: np.ndarray, gamma: float) -> np.ndarray:
        """Gamma times the sum of s_l h_l, where s is the weights scaled to sum to 1."""
        return gamma * np.einsum("l,ulw->uw", weights / weights.sum(), self.pair)


class _StoredExample(NamedTuple):
    encoder: EncoderSpec
    usage_keys: list[str]
    vectors: LayerVectors


def example_pair() -> Sequence[Usage]:
    return examples()["play"].usages


def fitted_weights(spec: EncoderSpec) -> np.ndarray:
    """The mix that a bundle's transforms were fitted on: 1 for each of the encoder's layers, and 0 for the rest."""
    weights = np.zeros(spec.layers[-1] + 1)
    weights[list(spec.layers)] = 1
    return weights


def is_fitted(spec: EncoderSpec, weights: np.ndarray, gamma: float) -> bool:
    return gamma == 1 and np.allclose(weights / weights.sum(), fitted_weights(spec) / len(spec.layers))


def describe_cosines(vectors: LayerVectors) -> str:
    cosines = vectors.cosines
    unrelated = vectors.unrelated_cosines
    gap = cosines - unrelated
    return (
        f"At layer 0, before any context is mixed in, the cosine is {cosines[0]:.2f}. It is lowest at "
        f"{top_layers(-cosines, 2)} ({cosines.min():.2f}). Unrelated words reach {unrelated.max():.2f} at "
        f"{top_layers(unrelated, 2)}, so read the gap between the lines: it {moves(gap[0], gap[-1])}."
    )


def encode_layers(service: ModelService, usages: Sequence[Usage]) -> LayerVectors:
    spec = service.encoder().spec
    pair = _encode_every_layer(service, tuple(usages))
    unrelated = _encode_every_layer(service, unrelated_usages())
    truncated = any(embedding.truncated for embedding in pair)
    return LayerVectors(_by_layer(spec, pair), _by_layer(spec, unrelated), truncated)


def stored_layers(spec: EncoderSpec, usages: Sequence[Usage]) -> LayerVectors | None:
    """The worked example's vectors, which need no model. None for any other pair or encoder."""
    example = _load_example()
    if spec == example.encoder and [usage.key for usage in usages] == example.usage_keys:
        return example.vectors
    return None


def save_example(spec: EncoderSpec) -> None:
    vectors = encode_layers(model_service(spec), example_pair())
    arrays = {"pair": vectors.pair, "unrelated": vectors.unrelated.astype(np.float16)}
    notes = {"encoder": spec.to_json(), "usages": [usage.key for usage in example_pair()]}
    write_arrays(_example_path(), arrays, notes)


@lru_cache(maxsize=64)
def _encode_every_layer(service: ModelService, usages: tuple[Usage, ...]) -> Sequence[Embedding]:
    highest = service.encoder().spec.layers[-1]
    return service.encode_uncached(usages, layers=range(highest + 1))


def _by_layer(spec: EncoderSpec, embeddings: Sequence[Embedding]) -> np.ndarray:
    return np.array([embedding.vector.reshape(spec.layers[-1] + 1, -1) for embedding in embeddings])


def _example_path() -> Path:
    return assets_folder() / "figures" / "layers.safetensors"


@cache
def _load_example() -> _StoredExample:
    arrays, notes = read_arrays(_example_path())
    vectors = LayerVectors(arrays["pair"], arrays["unrelated"].astype(np.float32))
    return _StoredExample(EncoderSpec.from_json(notes["encoder"]), notes["usages"], vectors)
