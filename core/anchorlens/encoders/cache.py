"""Encoding many usages, with the embeddings kept on disk so that the next call takes seconds."""

import hashlib
import json
import os
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np

from anchorlens.encoders.spec import Embedding, EncoderSpec
from anchorlens.errors import AnchorlensError
from anchorlens.io.files import make_room
from anchorlens.io.paths import cache_folder
from anchorlens.io.progress import progress_bar
from anchorlens.io.stored import read_arrays, write_arrays
from anchorlens.text.usage import Usage

if TYPE_CHECKING:
    from anchorlens.encoders.encoder import Encoder

VERSION = 2  # raise it when the same usage would get another vector
CHUNK_USAGES = 512  # each chunk is a file, so a stopped call loses one at most


class CachedEncoder:
    """The model loads only on a miss. An entry that cannot be read or written is only a miss.

    `encode` stands in for the model, for a caller that has it loaded already.
    """

    def __init__(
        self,
        spec: EncoderSpec,
        device: str = "auto",
        dtype: str = "auto",
        refresh: bool = False,
        per_layer: bool = False,
        encode: Callable[[Sequence[Usage]], list[Embedding]] | None = None,
    ) -> None:
        self._spec = spec
        self._device = device
        self._dtype = dtype
        self.refresh = refresh
        self._per_layer = per_layer
        self._encode = encode

    def encode(self, usages: Sequence[Usage], name: str | None) -> dict[Usage, Embedding]:
        """`name` says what the usages are, for the progress bar. With None there is no bar."""
        return {usage: embedding for chunk in self.chunks(usages, name) for usage, embedding in chunk.items()}

    def vectors(self, usages: Sequence[Usage], name: str | None) -> np.ndarray:
        embeddings = self.encode(usages, name)
        return np.array([embeddings[usage].vector for usage in usages])

    def chunks(self, usages: Sequence[Usage], name: str | None) -> Iterator[dict[Usage, Embedding]]:
        """Shortest texts first."""
        ordered = sorted(usages, key=lambda usage: (len(usage.text), usage.text, usage.start))
        with progress_bar(f"Vectors for {name}", characters_in(ordered), " characters", show=name is not None) as bar:
            for start in range(0, len(ordered), CHUNK_USAGES):
                chunk = ordered[start : start + CHUNK_USAGES]
                yield dict(zip(chunk, self._encode_chunk(chunk), strict=True))
                bar.update(characters_in(chunk))

    @cached_property
    def encoder(self) -> "Encoder":
        from anchorlens.encoders.encoder import Encoder

        encoder = Encoder.from_spec(self._spec, self._device, self._dtype)
        return encoder.per_layer(self._spec.layers) if self._per_layer else encoder

    def _encode_chunk(self, usages: list[Usage]) -> list[Embedding]:
        path = self._path(usages)
        if not self.refresh:
            with suppress(AnchorlensError):
                return _load(path)
        encode = self._encode or self.encoder.encode
        embeddings = encode(usages)
        with suppress(AnchorlensError):
            _save(path, embeddings)
            make_room(path.parent)
        return embeddings

    def _path(self, usages: list[Usage]) -> Path:
        variant = f"{self._dtype} per layer" if self._per_layer else self._dtype
        key = json.dumps([VERSION, self._spec.to_json(), variant, [usage.key for usage in usages]])
        return cache_folder() / "vectors" / f"{hashlib.sha256(key.encode()).hexdigest()[:32]}.safetensors"


def characters_in(usages: Sequence[Usage]) -> int:
    return sum(len(usage.text) for usage in usages)


def _save(path: Path, embeddings: list[Embedding]) -> None:
    vectors = np.array([embedding.vector for embedding in embeddings])
    notes = [(embedding.subwords, embedding.truncated) for embedding in embeddings]
    write_arrays(path, {"vectors": vectors}, notes)


def _load(path: Path) -> list[Embedding]:
    arrays, notes = read_arrays(path)
    with suppress(OSError):
        os.utime(path)
    embeddings = []
    for vector, (subwords, truncated) in zip(arrays["vectors"], notes, strict=True):
        embeddings.append(Embedding(vector, tuple(subwords), truncated))
    return embeddings
