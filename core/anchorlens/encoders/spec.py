"""What identifies an encoder, and what it makes of a usage."""

import re
from collections.abc import Callable, Iterable
from contextlib import suppress
from dataclasses import dataclass
from numbers import Integral
from pathlib import Path
from typing import Any

import msgspec
import numpy as np
from msgspec.structs import replace

from anchorlens.errors import AnchorlensError
from anchorlens.io.files import write_file
from anchorlens.io.paths import assets_folder, user_folder

DTYPES = ("auto", "float32", "bfloat16", "float16")
SMALL_ELMO = "elmo-small"

Report = Callable[[str, float], None]  # is told a stage of loading, and how far it has come from 0 to 1


def no_report(stage: str, share: float) -> None:
    """For a caller that shows no progress."""


def shipped_model(name: str) -> Path | None:
    """The folder of a model whose weights come with the app."""
    return assets_folder() / "models" / name if name == SMALL_ELMO else None


class EncoderSpec(msgspec.Struct, frozen=True, omit_defaults=True):
    """A model at one revision, the layers that are averaged, and how a usage is put to it. Layer 0 is the input.

    With `echo` the text is given twice, and the word is taken from the second copy. A `template` such as
    `<t> {word} </t>` marks the word, and a `prompt` goes before the text.
    """

    model: str
    revision: str | None
    layers: tuple[int, ...]
    echo: bool = False
    template: str | None = None
    prompt: str = ""

    def to_json(self) -> dict[str, Any]:
        return msgspec.json.decode(msgspec.json.encode(self))

    @classmethod
    def from_json(cls, stored: dict[str, Any]) -> "EncoderSpec":
        return msgspec.convert(stored, cls)

    def with_layers(self, layers: Iterable[int]) -> "EncoderSpec":
        return msgspec.structs.replace(self, layers=tuple(layers))

    @property
    def layer_names(self) -> str:
        first = self.layers[0]
        last = self.layers[-1]
        if len(self.layers) == 1:
            return f"layer {first}"
        if len(self.layers) == last - first + 1:
            return f"layers {first} to {last}"
        return "layers " + ", ".join(map(str, self.layers))


@dataclass(frozen=True, eq=False)
class Embedding:
    """A usage's raw vector, the subwords it is the mean of, and whether the text was cut to fit the model."""

    vector: np.ndarray
    subwords: tuple[str, ...]
    truncated: bool = False


def parse_layers(typed: str) -> tuple[int, ...]:
    """Read `7-12`, `8` or `0,6-8`."""
    problem = f"Layers are given as 7-12, 8 or 0,6-8, lowest first; {typed!r} is none of these."
    layers: set[int] = set()
    for part in typed.split(","):
        match = re.fullmatch(r"\s*(\d{1,3})\s*(?:[-–]\s*(\d{1,3})\s*)?", part)
        if not match:
            raise AnchorlensError(problem)
        first = int(match[1])
        last = int(match[2] or first)
        if first > last:
            raise AnchorlensError(problem)
        layers.update(range(first, last + 1))
    return tuple(sorted(layers))


IN_A_FOLDER = "./"


def without_path(spec: EncoderSpec) -> EncoderSpec:
    folder = Path(spec.model)
    return replace(spec, model=IN_A_FOLDER + folder.name) if folder.is_absolute() else spec


def remember(spec: EncoderSpec) -> None:
    if Path(spec.model).is_absolute():
        write_file(_record_of(spec), spec.model.encode())


def located(spec: EncoderSpec, bundle: Path) -> EncoderSpec:
    """With the model where this account last had it, or else beside the bundle."""
    if not spec.model.startswith(IN_A_FOLDER):
        return spec
    with suppress(OSError):
        remembered = _record_of(spec).read_text(encoding="utf-8")
        if Path(remembered).is_dir():
            return replace(spec, model=remembered)
    return replace(spec, model=str(bundle.resolve().parent / Path(spec.model).name))


def _record_of(spec: EncoderSpec) -> Path:
    return user_folder() / "models" / f"{Path(str(spec.revision)).name}.txt"


def checked_layer_list(given: Any) -> tuple[int, ...] | None:
    if given is None:
        return None
    layers = list(given) if isinstance(given, Iterable) else [given]
    if not layers or not all(isinstance(layer, Integral) for layer in layers):
        raise AnchorlensError(f"layers is {given!r}; it must be whole numbers, such as range(7, 13).")
    return tuple(sorted({int(layer) for layer in layers}))
