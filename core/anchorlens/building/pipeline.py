"""From a model's name to a scored bundle in one step, choosing whatever was not given."""

import hashlib
import json
from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING

from anchorlens.anchors.run import RunSettings, read_run
from anchorlens.building.estimate import corpus_text_bytes, duration, extraction_seconds, fitting_seconds
from anchorlens.building.fitting import build_bundle, check_guide_name
from anchorlens.building.guides import (
    Guide,
    Tell,
    built_recipe,
    check_corpus_is_large_enough,
    default_guides,
    needs_run,
    open_guide,
    with_named_topics,
)
from anchorlens.building.output import check_bundle_folder
from anchorlens.building.sizes import SIZES
from anchorlens.bundle.manifest import BundleManifest
from anchorlens.datasets.corpora import WIKIPEDIA, corpus_sources
from anchorlens.datasets.corpus import AS_DETECTED, Corpus, Reading, find_corpus
from anchorlens.encoders.spec import Report, no_report
from anchorlens.errors import AnchorlensError
from anchorlens.text.languages import ENGLISH, get_language, guess_language
from anchorlens.utils.paths import cache_folder

if TYPE_CHECKING:
    from anchorlens.encoders.encoder import Encoder

RUN_CACHE_VERSION = 3  # raise it when the same corpus and settings would give another run


@dataclass(frozen=True)
class BuildRequest:
    """What a user asked for. Whatever is empty or None is chosen for them. `run` is where the anchors are kept."""

    model: str
    out: Path
    corpus: Sequence[str] = ()
    guides: Mapping[str, str] = field(default_factory=dict)
    language: str | None = None
    size: str = "quick"
    words: int | None = None
    max_tokens: int | None = None
    layers: Sequence[int] | None = None
    echo: bool | None = None
    template: str | None = None
    reading: Reading = AS_DETECTED
    maps: bool = True
    run: Path | None = None
    device: str = "auto"
    dtype: str = "auto"
    command: str = ""


def build_from_model(request: BuildRequest, tell: Tell, report: Report = no_report) -> BundleManifest:
    """Everything that can be wrong is checked before the long work. The same request resumes a stopped build."""
    if request.size not in SIZES:
        raise AnchorlensError(f"There is no size {request.size!r}. Use {' or '.join(SIZES)}.")
    check_bundle_folder(request.out)
    for name in request.guides:
        check_guide_name(name)
    corpus = _choose_corpus(request)
    sources = with_named_topics(request.guides) or default_guides(corpus.language)
    run_folder, opened = _extract(request, corpus, sources, tell, report)
    return build_bundle(
        read_run(run_folder),
        sources,
        request.out,
        terms={},
        maps=request.maps,
        device=request.device,
        dtype=request.dtype,
        command=request.command,
        opened=opened,
        tell=tell,
        default_recipe=built_recipe(sources),
    )


def _choose_corpus(request: BuildRequest) -> Corpus:
    language = get_language(request.language) if request.language is not None else None
    if language and language != ENGLISH and not request.corpus:
        raise AnchorlensError(f"The built-in corpora are English. Give a corpus in {language.name}.")
    sources = []
    for name in request.corpus or [SIZES[request.size].corpus]:
        if name == WIKIPEDIA.name and not WIKIPEDIA.present and not Path(name).exists():
            WIKIPEDIA.fetch()
        sources += corpus_sources(name)
    corpus = find_corpus(sources, reading=request.reading)
    if language is None and request.corpus:
        language = guess_language(corpus.sentences())
    return Corpus(corpus.files, corpus.reading, language or ENGLISH)


def _extract(
    request: BuildRequest, corpus: Corpus, sources: Mapping[str, str], tell: Tell, report: Report
) -> tuple[Path, dict[str, Guide]]:
    """The finished run's folder, and the guides that were opened to check them. The model is freed on return."""
    from anchorlens.anchors.extract import encoder_options, extract_with
    from anchorlens.encoders.encoder import Encoder

    encoder = Encoder(
        request.model,
        request.layers,
        device=request.device,
        dtype=request.dtype,
        template=request.template,
        report=report,
        **encoder_options(request.run, request.model, request.echo),
    )
    opened = {}
    for name, source in sources.items():
        if not needs_run(source):
            opened[name] = open_guide(source, corpus.language, tell)
    settings = _choose_settings(request, encoder)
    folder = request.run or _cached_run_folder(encoder, corpus, settings)
    tell("\n".join(_describe(request, encoder, corpus, sources, settings, folder)))

    def check_words(words: Sequence[str]) -> None:
        check_corpus_is_large_enough(words, opened, encoder.width)

    extract_with(encoder, corpus, folder, settings, request.command, check_words)
    return folder, opened


def _choose_settings(request: BuildRequest, encoder: "Encoder") -> RunSettings:
    size = SIZES[request.size]
    tokens = size.tokens_for(encoder.model.operations_a_token())
    return RunSettings(words=request.words or size.words, max_tokens=request.max_tokens or tokens, dtype=request.dtype)


def _cached_run_folder(encoder: "Encoder", corpus: Corpus, settings: RunSettings) -> Path:
    key = json.dumps([RUN_CACHE_VERSION, encoder.spec.to_json(), corpus.digest(), asdict(settings)])
    return cache_folder() / "runs" / hashlib.sha256(key.encode()).hexdigest()[:16]


def _describe(
    request: BuildRequest,
    encoder: "Encoder",
    corpus: Corpus,
    sources: Mapping[str, str],
    settings: RunSettings,
    folder: Path,
) -> list[str]:
    spec = encoder.spec
    lines = [f"Model: {spec.model}, {spec.layer_names}, on {encoder.device}."]
    if spec.echo:
        lines.append("Each text is given twice, so that the model has seen all of it when it reaches the word.")
    guessed = ", as guessed from the corpus" if request.corpus and request.language is None else ""
    lines.append(f"Language: {corpus.language.name}{guessed}.")
    lines.append(f"Corpus: {', '.join(request.corpus) or SIZES[request.size].corpus}.")
    lines += corpus.describe()
    lines.append(f"Guide: {', '.join(f'{name}={source}' for name, source in sources.items())}.")
    lines.append(f"Size: up to {settings.words:,} words, from up to {settings.max_tokens:,} tokens.")

    operations = encoder.model.operations_a_token()
    seconds = extraction_seconds(operations, corpus_text_bytes(corpus), settings.max_tokens or 0)
    seconds += sum(fitting_seconds(operations, settings.words, len(sources), request.maps).values())
    lines.append(f"On this CPU it takes about {duration(seconds)}; a GPU, or a CPU with bf16, is faster.")
    lines.append(f"If it is stopped, ask for the same again to resume. The anchors are kept in {folder}.")
    return lines
