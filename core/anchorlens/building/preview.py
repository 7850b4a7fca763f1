"""What a build will do, how long it should take, and what is wrong with it. Nothing here loads a model."""

import json
import time
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from msgspec.structs import replace

from anchorlens.anchors.run import read_run_manifest
from anchorlens.building.fitting import WORDS_A_DIMENSION
from anchorlens.building.guides import GUIDES, topic_source
from anchorlens.building.request import SIZES, BuildRequest, with_choices
from anchorlens.bundle.manifest import is_bundle
from anchorlens.bundle.reading import Bundle
from anchorlens.datasets.corpora import CORPORA, WIKIPEDIA, open_corpus
from anchorlens.datasets.corpus import Corpus
from anchorlens.encoders import hub
from anchorlens.encoders.spec import shipped_model
from anchorlens.errors import AnchorlensError
from anchorlens.recipes import RECIPES
from anchorlens.text.languages import get_language
from anchorlens.text.words import can_be_anchor, words_of

# Rough costs on a laptop's core.
SHARE_OF_PEAK = 0.8
STARTING_SECONDS = 15
PLANNED_BYTES_A_SECOND = 4e6
FIT_SECONDS = 1.5
UMAP_STARTING_SECONDS = 25
UMAP_WORDS_A_SECOND = 800
# Rough sizes.
BYTES_A_TOKEN = 4
COMPRESSION = 3.5
STARTER_TOKENS = 10_000
WIC_TOKENS = 130_000


MAX_SENTENCES_READ = 20_000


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


@dataclass(frozen=True)
class Preview:
    """`summary` says what a build will do, by subject, and `reading` how its corpus is read."""

    request: BuildRequest
    summary: dict[str, str]
    reading: list[str]
    warnings: list[str]


def preview(asked: BuildRequest) -> Preview:
    """Refuse a build that must fail. `warnings` are about one that may give a poor bundle."""
    request = with_choices(asked)
    if request.anchors:
        return _preview_of_fit(request)
    shape = shape_of(request.model)
    operations = (shape or USUAL_SHAPE).operations_a_token
    tokens = request.max_tokens or SIZES[request.size].tokens_for(operations)
    summary = summarise(asked, replace(request, max_tokens=tokens), operations)
    if request.corpus[0] in CORPORA:
        return Preview(request, summary, [], _check_size(request, tokens, shape, None))
    corpus = open_corpus(request.corpus, request.reading, get_language(request.language or "en"))
    return Preview(request, summary, corpus.describe(), _check_size(request, tokens, shape, corpus))


def summarise(asked: BuildRequest, chosen: BuildRequest, operations_a_token: float) -> dict[str, str]:
    assert chosen.language and chosen.words and chosen.max_tokens
    is_guessed = asked.language is None and chosen.corpus[0] not in CORPORA
    text_bytes = _text_bytes(chosen.corpus)
    tokens = min(chosen.max_tokens, text_bytes / BYTES_A_TOKEN)
    seconds = text_bytes / PLANNED_BYTES_A_SECOND + _model_seconds(operations_a_token, tokens)
    return {
        "Corpus": ", ".join(CORPORA.get(name, name) for name in chosen.corpus),
        "Language": get_language(chosen.language).name + (", as guessed from the corpus" if is_guessed else ""),
        "Size": f"up to {chosen.words:,} words, from up to {chosen.max_tokens:,} tokens",
        "Guide": guide_titles(chosen),
        "Time": _time_needed(chosen, operations_a_token, chosen.words, seconds),
    }


def guide_titles(request: BuildRequest) -> str:
    return ", ".join(GUIDES.get(source, name) for name, source in request.guides.items())


def _preview_of_fit(request: BuildRequest) -> Preview:
    folder = Path(request.anchors)
    if is_bundle(folder) and any(source == "corpus" or topic_source(source) for source in request.guides.values()):
        raise AnchorlensError(
            "A bundle does not keep its corpus, so it takes neither topics nor a guide that is trained on the corpus. "
            "Choose another guide, or start from the model."
        )
    manifest = Bundle(folder).manifest.run if is_bundle(folder) else read_run_manifest(folder)
    if manifest.totals is None:
        raise AnchorlensError(f"The run in {folder} is not finished. Resume it first.")
    operations = (shape_of(manifest.encoder.model) or USUAL_SHAPE).operations_a_token
    summary = {
        "Model": manifest.encoder.model,
        "Language": get_language(manifest.language).name,
        "Anchors": f"those that {folder.name} keeps, so no corpus is read",
        "Guide": guide_titles(request),
        "Time": _time_needed(request, operations, manifest.totals.words, 0),
    }
    return Preview(request, summary, [], [])


def _check_size(request: BuildRequest, tokens: int, shape: ModelShape | None, corpus: Corpus | None) -> list[str]:
    if shape is None or request.words is None:
        return []
    width = shape.width
    enough = WORDS_A_DIMENSION * width
    need = f"A model {width:,} wide needs anchors for more than {width:,} words, and {enough:,} for a fit to be of use."
    if request.words <= width:
        raise AnchorlensError(f"{request.words:,} words are too few. {need}")
    if tokens <= width:
        raise AnchorlensError(f"{tokens:,} tokens are too few, since each word takes one. {need}")
    in_corpus = _different_words(corpus, enough) if corpus else enough
    if in_corpus <= width:
        raise AnchorlensError(f"The corpus is too small: it has {in_corpus:,} different words. {need}")
    anchors = min(request.words, tokens, in_corpus)
    if anchors < enough:
        return [f"This gives at most {anchors:,} anchors, so the fit will be weak, or may fail. {need}"]
    return []


def _different_words(corpus: Corpus, limit: int) -> int:
    """Counted up to `limit`. A corpus that is too long to read here is taken to reach it."""
    words: set[str] = set()
    for number, sentence in enumerate(corpus.sentences()):
        words.update(filter(can_be_anchor, words_of(sentence, corpus.language)))
        if len(words) >= limit or number == MAX_SENTENCES_READ:
            return limit
    return len(words)


def _time_needed(request: BuildRequest, operations_a_token: float, words: int, anchor_seconds: float) -> str:
    fits = len(request.guides) * len(RECIPES)
    seconds = (
        STARTING_SECONDS + anchor_seconds + _model_seconds(operations_a_token, STARTER_TOKENS) + FIT_SECONDS * fits
    )
    text = f"about {duration(seconds)} on this CPU"
    if request.maps:
        layouts = len(RECIPES) + fits + len(request.guides)
        map_seconds = UMAP_STARTING_SECONDS + layouts * min(words, request.keep) / UMAP_WORDS_A_SECOND
        text += f", then {duration(map_seconds)} for maps"
    if request.benchmarks:
        text += f", then {duration(_model_seconds(operations_a_token, WIC_TOKENS))} for WiC"
    return f"{text}; less with a GPU or bf16"


def _text_bytes(names: Sequence[str]) -> float:
    if list(names) == [WIKIPEDIA.name]:
        return WIKIPEDIA.download_bytes
    packed = (".gz", ".bz2", ".xz", ".zst", ".parquet")
    return sum(file.stat().st_size * (COMPRESSION if file.suffix in packed else 1) for file in open_corpus(names).files)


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
