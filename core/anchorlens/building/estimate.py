"""How long a build should take, from this machine's speed at matrix products."""

import json
import time
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import NamedTuple

import numpy as np

from anchorlens.anchors.run import read_run_manifest
from anchorlens.building.job import KEEP, BuildJob, Extraction
from anchorlens.datasets.corpora import WIKIPEDIA, corpus_sources
from anchorlens.recipes import RECIPES
from anchorlens.text.corpus import find_corpus

# Layers and width.
MODELS = {
    "FacebookAI/roberta-base": (12, 768),
    "FacebookAI/roberta-large": (24, 1024),
    "google-bert/bert-base-cased": (12, 768),
    "google-bert/bert-large-cased": (24, 1024),
    "distilbert/distilbert-base-cased": (6, 768),
}
# Rough costs on a laptop's core.
SHARE_OF_PEAK = 0.8
STARTING_SECONDS = 15
PLANNED_BYTES_A_SECOND = 1.7e6
BYTES_A_TOKEN, COMPRESSION = 4, 3.5
FIT_SECONDS = 1.5
UMAP_STARTING_SECONDS, UMAP_WORDS_A_SECOND = 25, 800
STARTER_TOKENS, WIC_TOKENS = 10_000, 130_000


class Estimate(NamedTuple):
    """Seconds for each part of the work, and whether the model's size had to be guessed."""

    parts: dict[str, float]
    guessed: bool

    def __str__(self) -> str:
        parts = ", ".join(f"{name} {duration(seconds)}" for name, seconds in self.parts.items())
        guess = " The model's size is not known yet, so this is for one like roberta-base." * self.guessed
        return f"**About {duration(sum(self.parts.values()))}** on this CPU: {parts}.{guess}"


def duration(seconds: float) -> str:
    if seconds < 55:
        return f"{max(10, round(seconds, -1)):.0f} s"
    return f"{seconds / 60:.0f} min" if seconds < 5400 else f"{seconds / 3600:.1f} hours"


@cache
def operations_a_second() -> float:
    rows, times = np.ones((1024, 1024), np.float32), []
    for _ in range(4):
        began = time.perf_counter()
        np.matmul(rows, rows)
        times.append(time.perf_counter() - began)
    return 2 * 1024**3 / min(times)


def _shape(model: str) -> tuple[int, int] | None:
    with suppress(OSError, ValueError, KeyError, TypeError):
        config = json.loads((Path(model) / "config.json").read_text(encoding="utf-8"))
        return int(config["num_hidden_layers"]), int(config["hidden_size"])
    return next((shape for name, shape in MODELS.items() if model in (name, name.partition("/")[2])), None)


def _text_bytes(corpus: str) -> float:
    if corpus == "wikipedia":
        return WIKIPEDIA.download_bytes
    files = find_corpus(corpus_sources(corpus)).files
    return sum(f.stat().st_size * (COMPRESSION if f.suffix in (".gz", ".bz2", ".xz") else 1) for f in files)


def estimate(order: BuildJob) -> Estimate:
    """For a CPU in fp32, without downloads. A GPU or bf16 is faster."""
    if isinstance(asked := order.anchors, Extraction):
        model, words = asked.model, asked.words
    else:
        stored = read_run_manifest(order.run)
        model, words = stored.encoder.model, stored.totals.words if stored.totals else KEEP
    layers, width = _shape(model) or MODELS["FacebookAI/roberta-base"]
    a_token, parts = 24 * layers * width**2 / (SHARE_OF_PEAK * operations_a_second()), {}
    if isinstance(asked, Extraction):
        size = _text_bytes(asked.corpus)
        tokens = min(asked.max_tokens, size / BYTES_A_TOKEN)
        parts["anchors"] = STARTING_SECONDS + size / PLANNED_BYTES_A_SECOND + a_token * tokens
    fits = len(order.guides) * len(RECIPES)
    parts["transforms"] = STARTING_SECONDS + a_token * STARTER_TOKENS + FIT_SECONDS * fits
    if order.maps:
        parts["maps"] = UMAP_STARTING_SECONDS + (len(RECIPES) + 2 * fits) * min(words, KEEP) / UMAP_WORDS_A_SECOND
    if order.benchmarks:
        parts["WiC"] = a_token * WIC_TOKENS
    return Estimate(parts, _shape(model) is None)
