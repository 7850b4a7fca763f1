"""What the encoder needs from a family of models."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

import numpy as np
import torch

from anchorlens.encoders.spec import Report, no_report
from anchorlens.encoders.tokens import SpanTokenizer
from anchorlens.errors import AnchorlensError
from anchorlens.text.usage import Usage


@dataclass(frozen=True)
class LoadOptions:
    """With `pretokenized`, a family that splits text into words itself does so at white space alone.

    Special tokens that the `template` holds keep their meaning. Any others in a text are only text.
    """

    dtype: torch.dtype = torch.float32
    pretokenized: bool = False
    report: Report = no_report
    template: str | None = None


@dataclass(frozen=True)
class ModelInputs:
    """A batch on the device, padded on the right. `positions` are the wanted subwords', in the flattened batch."""

    ids: torch.Tensor
    types: torch.Tensor | None
    mask: torch.Tensor | None
    positions: torch.Tensor


class Prediction(NamedTuple):
    word: str
    probability: float


class NoPredictionError(AnchorlensError):
    """The model cannot say which words would fit a place. The message says why."""


class ContextualModel(ABC):
    """A loaded model. It has layers 0 to `depth`, each `width` wide."""

    module: torch.nn.Module
    tokenizer: SpanTokenizer
    dtype: torch.dtype
    depth: int
    width: int
    is_causal: bool = False
    start_token: int | None = None  # as in RowMaker
    prompt: str = ""  # what it was trained to have before each text

    @abstractmethod
    def __init__(self, folder: Path, options: LoadOptions) -> None: ...

    @staticmethod
    @abstractmethod
    def weight_files(folder: Path) -> list[Path]:
        """The files that hold a model of this family. There are none if the folder holds another kind."""

    @abstractmethod
    def hidden_states(self, inputs: ModelInputs, layers: Sequence[int]) -> list[torch.Tensor]:
        """For each layer, the vectors at the wanted positions."""

    def input_embeddings(self, words: Sequence[str]) -> np.ndarray:
        """Each word's static vector inside the model, or zeros for a word that it does not know."""
        raise AnchorlensError("This model has no table of input embeddings. Choose another guide, such as corpus.")

    def predict(self, usage: Usage, k: int) -> list[Prediction]:
        """The `k` words that the model finds likeliest in the target's place."""
        raise NoPredictionError("This model is stored without the layer that predicts words, so it cannot suggest any.")

    def operations_a_token(self) -> int:
        return operations_a_token(self.module)

    def default_layers(self) -> tuple[int, ...]:
        """The upper half, as in the paper."""
        return tuple(range(self.depth // 2 + 1, self.depth + 1))

    def drop_layers_above(self, highest: int) -> None:  # noqa: B027
        """Free what no wanted layer needs, where the family knows how."""


def at_positions(states: torch.Tensor, positions: torch.Tensor) -> torch.Tensor:
    return states.flatten(0, 1).index_select(0, positions)


def operations_a_token(model: torch.nn.Module) -> int:
    """Two for each weight of a matrix that runs. Attention's own products, about 1% on sentences, are left out."""
    lookup_tables = {id(module.weight) for module in model.modules() if isinstance(module, torch.nn.Embedding)}
    weights = 0
    for name, parameter in model.named_parameters():
        if parameter.dim() > 1 and "pooler" not in name and id(parameter) not in lookup_tables:
            weights += parameter.numel()
    return 2 * weights
