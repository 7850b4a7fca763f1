"""The biLM with its output layer, and its folder: ELMo's two published files, and the layer and its words."""

import io
import json
import math
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

import h5py
import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional

from anchorlens.encoders.bilm import BiLM
from anchorlens.encoders.elmo import ElmoModel, byte_table, load_bilm
from anchorlens.errors import ModelUnavailableError
from anchorlens.io.files import write_file
from anchorlens.teaching.bilm.text import END, START, UNKNOWN

SAMPLED_WORDS = 384


def random_weights(name: str, *shape: int) -> Tensor:
    """Where training starts. Each layer keeps the scale of its input."""
    if name == "char_embed":
        return torch.randn(shape)
    if name.endswith("b_carry"):
        return torch.full(shape, -2.0)  # a highway layer starts by passing its input through
    if len(shape) == 1:
        return torch.zeros(shape)
    return torch.randn(shape) / math.sqrt(math.prod(shape[:-1]))


class LanguageModel(nn.Module):
    def __init__(self, options: Mapping[str, Any], vocabulary: Sequence[str]) -> None:
        super().__init__()
        self.options = options
        self.vocabulary = list(vocabulary)
        self._label_of = {word: label for label, word in enumerate(vocabulary)}
        self.bilm = BiLM(options, random_weights)
        self.output = nn.Linear(options["lstm"]["projection_dim"], len(vocabulary))

    def predicting_states(self, words: Tensor) -> Tensor:
        """The top states that face each word, as (direction, sentence, position, width).

        The forward state faces the next word, and the backward state the one before. So the forward model predicts
        all but the sentence's start marker, and the backward model all but its end marker.
        """
        forward, backward = self.bilm.read(words)[-1].chunk(2, -1)
        return torch.stack([forward[:, :-1], backward[:, 1:]])

    def forward(self, spellings: Tensor, rows: Tensor, labels: Tensor, sampled: bool = False) -> Tensor:
        """Each direction's mean negative log likelihood, for sentences of one length.

        `rows` gives each word's place in `spellings`, so the CNN reads a repeated word once. `labels` gives its
        place in the vocabulary.
        """
        words = functional.embedding(rows, self.bilm.characters(spellings[None])[0])
        states = self.predicting_states(words).flatten(0, 2)
        targets = torch.stack([labels[:, 1:], labels[:, :-1]]).flatten()
        if sampled:
            logits, targets = self._sampled_logits(states, targets)
        else:
            logits = self.output(states)
        return functional.cross_entropy(logits.float(), targets, reduction="none").view(2, -1).mean(1)

    def _sampled_logits(self, states: Tensor, targets: Tensor) -> tuple[Tensor, Tensor]:
        """A sampled softmax: the batch's own words, and a few others that stand in for all the rest."""
        present, targets = targets.unique(return_inverse=True)
        shuffled = torch.randperm(len(self.vocabulary), device=targets.device)
        absent = shuffled[~torch.isin(shuffled, present)]
        drawn = absent[:SAMPLED_WORDS]
        stands_for = len(absent) / len(drawn) if len(drawn) else 1
        weight = self.output.weight[torch.cat([present, drawn])]
        bias = torch.cat([self.output.bias[present], self.output.bias[drawn] + math.log(stands_for)])
        return functional.linear(states, weight, bias), targets

    @torch.inference_mode()
    def predict(self, sentences: Sequence[Sequence[str]]) -> Tensor:
        """Log probabilities at each word, as (direction, sentence, word, vocabulary), for sentences of one length."""
        max_characters = self.options["char_cnn"]["max_characters_per_token"]
        rows = [START, *range(2, len(sentences[0]) + 2), END]
        codes = np.array([byte_table(words, max_characters)[rows] for words in sentences])
        forward, backward = self.predicting_states(self.bilm.characters(torch.from_numpy(codes)))
        return self.output(torch.stack([forward[:, :-1], backward[:, 1:]])).log_softmax(-1)

    def labels(self, words: Sequence[str]) -> list[int]:
        return [self._label_of.get(word, UNKNOWN) for word in words]


OPTIONS = "options.json"
WEIGHTS = "weights.hdf5"
OUTPUT_LAYER = "softmax.hdf5"
VOCABULARY = "vocabulary.txt"
RECORD = "training.json"


def save_language_model(model: LanguageModel, folder: Path, dtype: str = "float32") -> None:
    _write_arrays(folder / WEIGHTS, model.bilm.published(), dtype)
    _write_arrays(folder / OUTPUT_LAYER, {"softmax/W": model.output.weight, "softmax/b": model.output.bias}, dtype)
    write_text(folder / VOCABULARY, "\n".join(model.vocabulary))
    write_text(folder / OPTIONS, json.dumps(model.options, indent=2))


def write_text(path: Path, text: str) -> None:
    write_file(path, f"{text}\n".encode())


def _write_arrays(path: Path, arrays: Mapping[str, torch.Tensor], dtype: str) -> None:
    content = io.BytesIO()  # HDF5's own writer would hide why a write failed
    with h5py.File(content, "w") as file:
        for name, array in arrays.items():
            values = array.detach().cpu().numpy().astype(dtype)
            file.create_dataset(name, data=values, chunks=values.shape, shuffle=True, compression="gzip")
    write_file(path, content.getvalue())


def load_language_model(folder: Path) -> LanguageModel:
    files = ElmoModel.weight_files(folder)
    if not files or not (folder / OUTPUT_LAYER).is_file():
        raise ModelUnavailableError(f"{folder} holds no biLM with an output layer. `anchorlens train-bilm` makes one.")
    options = json.loads(files[0].read_bytes())
    model = LanguageModel(options, (folder / VOCABULARY).read_text(encoding="utf-8").split())
    model.bilm = load_bilm(options, files[1])
    with h5py.File(folder / OUTPUT_LAYER) as file:
        weight = torch.from_numpy(file["softmax/W"][...].astype(np.float32))
        bias = torch.from_numpy(file["softmax/b"][...].astype(np.float32))
    model.output.load_state_dict({"weight": weight, "bias": bias})
    return model.eval().requires_grad_(False)
