"""A trained biLM on disk: ELMo's two published files, and beside them the output layer and its words."""

import io
import json
from collections.abc import Mapping
from pathlib import Path

import h5py
import numpy as np
import torch

from anchorlens.encoders.families.elmo import ElmoModel, load_bilm
from anchorlens.encoders.language_model.model import LanguageModel
from anchorlens.errors import ModelUnavailableError
from anchorlens.utils.files import write_file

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
