"""How long a build should take, from this machine's speed at matrix products."""

import time
from dataclasses import dataclass
from functools import cache

import numpy as np

from anchorlens.building.fitting import DEFAULT_KEEP
from anchorlens.building.job import BuildJob, Extraction, anchors_manifest
from anchorlens.building.shapes import USUAL_SHAPE, ModelShape
from anchorlens.datasets.corpora import WIKIPEDIA, corpus_sources
from anchorlens.datasets.corpus import Corpus, find_corpus
from anchorlens.recipes import RECIPES

# Rough costs on a laptop's core.
SHARE_OF_PEAK = 0.8
STARTING_SECONDS = 15
PLANNED_BYTES_A_SECOND = 1.7e6
FIT_SECONDS = 1.5
UMAP_STARTING_SECONDS = 25
UMAP_WORDS_A_SECOND = 800
# Rough sizes.
BYTES_A_TOKEN = 4
COMPRESSION = 3.5
STARTER_TOKENS = 10_000
WIC_TOKENS = 130_000


@dataclass(frozen=True)
class Estimate:
    """Seconds for each part of the work, and whether the model's size had to be guessed."""

    parts: dict[str, float]
    guessed: bool

    def __str__(self) -> str:
        parts = ", ".join(f"{name} {duration(seconds)}" for name, seconds in self.parts.items())
        text = f"**About {duration(sum(self.parts.values()))}** on this CPU: {parts}."
        if self.guessed:
            text += " The model's size is not known, so this is for one like roberta-base."
        return text


def estimate(job: BuildJob, shape: ModelShape | None) -> Estimate:
    """For a CPU in fp32, without downloads. A GPU or bf16 is faster."""
    operations = (shape or USUAL_SHAPE).operations_a_token
    if isinstance(job.anchors, Extraction):
        words = job.anchors.words
    else:
        manifest = anchors_manifest(job.run)
        words = manifest.totals.words if manifest.totals else manifest.settings.words

    parts = {}
    if isinstance(job.anchors, Extraction):
        parts["anchors"] = extraction_seconds(operations, _text_bytes(job.anchors.corpus), job.anchors.max_tokens)
    parts |= fitting_seconds(operations, words, len(job.guides), job.maps)
    if job.benchmarks:
        parts["WiC"] = _model_seconds(operations, WIC_TOKENS)
    return Estimate(parts, guessed=shape is None)


def extraction_seconds(operations_a_token: float, text_bytes: float, max_tokens: int) -> float:
    tokens = min(max_tokens, text_bytes / BYTES_A_TOKEN)
    return STARTING_SECONDS + text_bytes / PLANNED_BYTES_A_SECOND + _model_seconds(operations_a_token, tokens)


def fitting_seconds(operations_a_token: float, words: int, guides: int, maps: bool) -> dict[str, float]:
    fits = guides * len(RECIPES)
    parts = {"transforms": STARTING_SECONDS + _model_seconds(operations_a_token, STARTER_TOKENS) + FIT_SECONDS * fits}
    if maps:
        layouts = len(RECIPES) + fits + guides
        parts["maps"] = UMAP_STARTING_SECONDS + layouts * min(words, DEFAULT_KEEP) / UMAP_WORDS_A_SECOND
    return parts


def _model_seconds(operations_a_token: float, tokens: float) -> float:
    return tokens * operations_a_token / (SHARE_OF_PEAK * operations_a_second())


@cache
def operations_a_second() -> float:
    matrix = np.ones((1024, 1024), np.float32)
    times = []
    for _ in range(4):
        began = time.perf_counter()
        np.matmul(matrix, matrix)
        times.append(time.perf_counter() - began)
    return 2 * 1024**3 / min(times)


def duration(seconds: float) -> str:
    if seconds < 55:
        return f"{max(10, round(seconds, -1)):.0f} s"
    if seconds < 5400:
        return f"{seconds / 60:.0f} min"
    return f"{seconds / 3600:.1f} hours"


def _text_bytes(corpus: str) -> float:
    if corpus == WIKIPEDIA.name:
        return WIKIPEDIA.download_bytes
    return corpus_text_bytes(find_corpus(corpus_sources(corpus)))


def corpus_text_bytes(corpus: Corpus) -> float:
    total = 0.0
    for file in corpus.files:
        compressed = file.suffix in (".gz", ".bz2", ".xz", ".zst", ".parquet")
        total += file.stat().st_size * (COMPRESSION if compressed else 1)
    return total
