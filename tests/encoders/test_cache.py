import os

import numpy as np

from anchorlens.encoders import cache
from anchorlens.encoders.spec import Embedding, EncoderSpec
from anchorlens.text.usage import as_usage


def test_past_the_cap_the_entries_used_longest_ago_go(tmp_path, monkeypatch):
    monkeypatch.setenv("ANCHORLENS_CACHE", str(tmp_path))
    monkeypatch.setattr("anchorlens.io.files.MAX_CACHE_BYTES", 10_000)
    encoded = []

    def encode(usages):
        encoded.append(usages[0].word)
        return [Embedding(np.zeros(1000, np.float32), ("x",))]

    encoder = cache.CachedEncoder(EncoderSpec("any", "revision", (1,)), encode=encode)
    for age, word in enumerate("abacab"):
        encoder.encode([as_usage(f"[{word}]")], None)
        for path in tmp_path.glob("vectors/*"):  # a file's time is coarser than these calls
            os.utime(path, (age, min(path.stat().st_mtime, age)))
    assert (encoded, len(list(tmp_path.glob("vectors/*")))) == (list("abcb"), 2)
