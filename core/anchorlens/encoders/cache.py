"""Encoding many usages, with the vectors kept on disk so that the next call takes seconds."""

import hashlib
import json
from collections.abc import Sequence
from contextlib import suppress
from functools import cached_property
from typing import TYPE_CHECKING

import numpy as np

from anchorlens.encoders.spec import Embedding, EncoderSpec
from anchorlens.errors import AnchorlensError
from anchorlens.text.usage import Usage
from anchorlens.utils.arrays import read_arrays, write_arrays
from anchorlens.utils.paths import cache_folder
from anchorlens.utils.progress import progress_bar

if TYPE_CHECKING:
    from anchorlens.encoders.encoder import Encoder

VERSION = 1  # raise it when the same usage would get another vector
CHUNK_USAGES = 512  # each chunk is a file, so a stopped call loses one at most


class CachedEncoder:
    """The model loads only on a miss. An entry that cannot be read or written is only a miss."""

    def __init__(
        self,
        spec: EncoderSpec,
        device: str = "auto",
        dtype: str = "auto",
        refresh: bool = False,
        per_layer: bool = False,
    ) -> None:
        self._spec, self._device, self._dtype, self._refresh = spec, device, dtype, refresh
        self._apart = per_layer

    @cached_property
    def _encoder(self) -> "Encoder":
        from anchorlens.encoders.encoder import Encoder

        spec = self._spec
        encoder = Encoder(spec.model, spec.layers, revision=spec.revision, device=self._device, dtype=self._dtype)
        return encoder.per_layer(spec.layers) if self._apart else encoder

    def encode(self, usages: Sequence[Usage], name: str) -> dict[Usage, Embedding]:
        ordered = sorted(usages, key=lambda usage: (len(usage.text), usage.text, usage.start))
        embeddings: dict[Usage, Embedding] = {}
        with progress_bar(f"Vectors for {name}", sum(len(usage.text) for usage in ordered), " characters") as bar:
            for start in range(0, len(ordered), CHUNK_USAGES):
                chunk = ordered[start : start + CHUNK_USAGES]
                embeddings.update(zip(chunk, self._read_chunk(chunk), strict=True))
                bar.update(sum(len(usage.text) for usage in chunk))
        return embeddings

    def _read_chunk(self, usages: list[Usage]) -> list[Embedding]:
        key = json.dumps(
            [VERSION, self._spec.to_json(), self._dtype + " apart" * self._apart, [usage.key for usage in usages]]
        )
        path = cache_folder() / "vectors" / f"{hashlib.sha256(key.encode()).hexdigest()[:32]}.safetensors"
        if not self._refresh:
            with suppress(AnchorlensError):
                arrays, notes = read_arrays(path)
                return [
                    Embedding(v, tuple(words), cut) for v, (words, cut) in zip(arrays["vectors"], notes, strict=True)
                ]
        embeddings = self._encoder.encode(usages)
        with suppress(AnchorlensError):
            vectors = np.array([embedding.vector for embedding in embeddings])
            write_arrays(
                path, {"vectors": vectors}, [(embedding.subwords, embedding.truncated) for embedding in embeddings]
            )
        return embeddings
