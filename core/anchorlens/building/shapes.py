"""A model's depth and width, from its configuration alone. No weights are loaded."""

import json
from pathlib import Path
from typing import Any, NamedTuple

from anchorlens.encoders import hub
from anchorlens.encoders.spec import shipped_model


class ModelShape(NamedTuple):
    layers: int
    width: int

    @property
    def operations_a_token(self) -> int:
        """A layer has about 12 square matrices' worth of weights, each used in a product and a sum."""
        return 24 * self.layers * self.width**2


MODELS = {
    "FacebookAI/roberta-base": ModelShape(12, 768),
    "FacebookAI/roberta-large": ModelShape(24, 1024),
    "google-bert/bert-base-cased": ModelShape(12, 768),
    "google-bert/bert-large-cased": ModelShape(24, 1024),
    "answerdotai/ModernBERT-base": ModelShape(22, 768),
    "FacebookAI/xlm-roberta-base": ModelShape(12, 768),
    "HuggingFaceTB/SmolLM2-135M": ModelShape(30, 576),
    "distilbert/distilbert-base-cased": ModelShape(6, 768),
}
USUAL_SHAPE = MODELS["FacebookAI/roberta-base"]
_LAYER_KEYS = ("num_hidden_layers", "num_layers", "n_layers", "n_layer")
_WIDTH_KEYS = ("hidden_size", "d_model", "n_embd", "dim")


def shape_of(model: str) -> ModelShape | None:
    """None where the configuration does not tell. A name that the hub will not give is refused, with the cause."""
    folder = shipped_model(model) or Path(model)
    if folder.is_dir():
        return _read_shape(folder / "config.json")
    if hub.full_name(model) in MODELS:
        return MODELS[hub.full_name(model)]
    return _read_shape(hub.fetch_config(model))


def _read_shape(path: Path) -> ModelShape | None:
    try:
        config = json.loads(path.read_bytes())
        config = config.get("text_config", config)
        return ModelShape(_first_of(config, _LAYER_KEYS), _first_of(config, _WIDTH_KEYS))
    except (OSError, ValueError, KeyError, TypeError, AttributeError):
        return None


def _first_of(config: dict[str, Any], keys: tuple[str, ...]) -> int:
    for key in keys:
        if key in config:
            return int(config[key])
    raise KeyError(keys[0])
