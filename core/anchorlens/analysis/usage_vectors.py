"""Raw vectors for many usages, from the model that visitors share, with progress and a cache."""

import threading
from collections.abc import Callable, Sequence
from dataclasses import replace

import numpy as np
from cachetools import LRUCache

from anchorlens.analysis.system import System
from anchorlens.encoders.cache import CachedEncoder
from anchorlens.encoders.spec import Embedding, EncoderSpec
from anchorlens.text.usage import Usage

REMEMBERED_USAGES = 20_000
USAGES_A_STEP = 32

_REMEMBERED: LRUCache[tuple[EncoderSpec, str], Embedding] = LRUCache(REMEMBERED_USAGES)
_LOCK = threading.Lock()


def usage_vectors(
    system: System, usages: Sequence[Usage], advance: Callable[[int], object], on_disk: bool
) -> np.ndarray:
    """`advance` is told the characters read. It may raise to stop the work, and what was done is remembered."""
    if not system.needs_model(usages):
        return np.array([embedding.vector for embedding in system.encode(usages)])

    def encode(wanted: Sequence[Usage]) -> list[Embedding]:
        embeddings = []
        for start in range(0, len(wanted), USAGES_A_STEP):
            step = wanted[start : start + USAGES_A_STEP]
            embeddings += _remembered_or_encoded(system, step)
            advance(characters_in(step))
        return embeddings

    if on_disk:
        found = CachedEncoder(system.bundle.encoder, dtype="float32", encode=encode).encode(usages, None)
    else:
        by_length = sorted(usages, key=lambda usage: len(usage.text))
        found = dict(zip(by_length, encode(by_length), strict=True))
    return np.array([found[usage].vector for usage in usages])


def characters_in(usages: Sequence[Usage]) -> int:
    return sum(len(usage.text) for usage in usages)


def _remembered_or_encoded(system: System, usages: Sequence[Usage]) -> list[Embedding]:
    keys = {usage: (system.bundle.encoder, usage.key) for usage in usages}
    with _LOCK:
        known = {usage: _REMEMBERED[key] for usage, key in keys.items() if key in _REMEMBERED}
    if new := [usage for usage in keys if usage not in known]:
        known.update(zip(new, system.model.encode_uncached(new, background=True), strict=True))
    with _LOCK:
        for usage in new:  # a copy, or one row would keep its whole batch in memory
            _REMEMBERED[keys[usage]] = replace(known[usage], vector=known[usage].vector.copy())
    return [known[usage] for usage in usages]
