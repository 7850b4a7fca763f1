"""The one pipeline from a request to a bundle: anchors, transforms, maps and scores."""

import hashlib
import json
from dataclasses import asdict
from functools import partial
from pathlib import Path

from msgspec.structs import replace

from anchorlens.anchors.run import RunSettings, read_run
from anchorlens.building.fitting import anchors_to_fit, fit_bundle
from anchorlens.building.guides import built_recipe, check_corpus_is_large_enough, needs_run, open_guide
from anchorlens.building.preview import summarise
from anchorlens.building.request import SIZES, BuildRequest, with_choices
from anchorlens.building.saved_scores import save_benchmark_scores
from anchorlens.bundle.maps import write_maps
from anchorlens.bundle.reading import Bundle
from anchorlens.bundle.replacing import check_bundle_folder
from anchorlens.datasets.corpora import WIKIPEDIA, open_corpus
from anchorlens.datasets.corpus import Corpus
from anchorlens.encoders.cache import CachedEncoder
from anchorlens.encoders.spec import EncoderSpec, Report, no_report
from anchorlens.evaluation.benchmarks import load_benchmarks
from anchorlens.io.paths import cache_folder
from anchorlens.io.progress import note
from anchorlens.text.languages import get_language

RUN_CACHE_VERSION = 3  # raise it when the same corpus and settings would give another run


def build(asked: BuildRequest, report: Report = no_report) -> Bundle:
    """Everything that can be wrong is checked before the long work. The same request resumes a stopped build."""
    check_bundle_folder(Path(asked.out))
    request = with_choices(asked)
    if request.anchors:
        run = anchors_to_fit(request.anchors)
        bundle = fit_bundle(run, request, {}, CachedEncoder(run.encoder, request.device, request.dtype))
    else:
        bundle = _extract_and_fit(asked, request, report)
    if request.maps:
        note(f"{request.out} can be used now. Its maps follow.")
        write_maps(bundle)
    if request.benchmarks:
        cache = CachedEncoder(bundle.encoder, request.device, request.dtype)
        save_benchmark_scores(bundle, load_benchmarks(request.benchmarks), cache)
    return Bundle(bundle.folder)


def _extract_and_fit(asked: BuildRequest, request: BuildRequest, report: Report) -> Bundle:
    from anchorlens.anchors.extract import encoder_options, extract_with
    from anchorlens.encoders.encoder import Encoder

    assert request.language and request.words
    if WIKIPEDIA.name in request.corpus and not WIKIPEDIA.present and not Path(WIKIPEDIA.name).exists():
        WIKIPEDIA.fetch()
    corpus = open_corpus(request.corpus, request.reading, get_language(request.language))
    kept_in = Path(request.run) if request.run else None
    encoder = Encoder(
        request.model,
        request.layers,
        device=request.device,
        dtype=request.dtype,
        template=request.template,
        report=report,
        **encoder_options(kept_in, request.model, request.echo),
    )
    opened = {
        name: open_guide(source, corpus.language) for name, source in request.guides.items() if not needs_run(source)
    }
    operations = encoder.model.operations_a_token()
    tokens = request.max_tokens or SIZES[request.size].tokens_for(operations)
    settings = RunSettings(words=request.words, max_tokens=tokens, dtype=request.dtype)
    folder = kept_in or _cached_run_folder(encoder.spec, corpus, settings)

    note(f"Model: {encoder.spec.model}, {encoder.spec.layer_names}, on {encoder.device}.")
    if encoder.spec.echo:
        note("Each text is given twice, so that the model has seen all of it when it reaches the word.")
    for subject, choice in summarise(asked, replace(request, max_tokens=tokens), operations).items():
        note(f"{subject}: {choice}.")
    note("\n".join(corpus.describe()))
    note(f"If it is stopped, ask for the same again to resume. The anchors are kept in {folder}.")

    check_words = partial(check_corpus_is_large_enough, guides=opened, width=encoder.width)
    extract_with(encoder, corpus, folder, settings, request.command, check_words)
    cache = CachedEncoder(encoder.spec, request.device, request.dtype, encode=encoder.encode)
    return fit_bundle(
        read_run(folder), replace(request, recipe=request.recipe or built_recipe(request.guides)), opened, cache
    )


def _cached_run_folder(spec: EncoderSpec, corpus: Corpus, settings: RunSettings) -> Path:
    key = json.dumps([RUN_CACHE_VERSION, spec.to_json(), corpus.digest(), asdict(settings)])
    return cache_folder() / "runs" / hashlib.sha256(key.encode()).hexdigest()[:16]
