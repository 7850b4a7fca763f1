"""From what was typed on the Build page to a checked job, choosing whatever was left empty."""

from dataclasses import dataclass

from anchorlens.building import sources
from anchorlens.building.checks import check_job
from anchorlens.building.estimate import Estimate, estimate
from anchorlens.building.guides import default_guides
from anchorlens.building.job import BuildJob, Extraction, anchors_manifest
from anchorlens.building.shapes import USUAL_SHAPE, ModelShape, shape_of
from anchorlens.building.sizes import SIZES
from anchorlens.datasets.corpus import find_corpus
from anchorlens.text.languages import ENGLISH, get_language, guess_language


@dataclass(frozen=True)
class ModelChoices:
    """New anchors. Whatever is empty is chosen."""

    model: str
    size: str = "quick"
    corpus: str = ""
    language: str = ""
    words: int | None = None
    max_tokens: int | None = None


@dataclass(frozen=True)
class Proposal:
    """A job that can start. `summary` says what it will do, by subject, and `preview` how its corpus is read."""

    job: BuildJob
    summary: dict[str, str]
    preview: list[str]
    warnings: list[str]
    estimate: Estimate


def propose(
    name: str, anchors: ModelChoices | str, guides: tuple[str, ...], maps: bool, benchmarks: tuple[str, ...]
) -> Proposal:
    """`anchors` is what to extract, or the folder of a run or a bundle."""
    if isinstance(anchors, str):
        job = BuildJob(name, sources.run_source(anchors), sources.guide_sources(guides), maps, benchmarks)
        return _propose_fit(job)

    model = sources.model_source(anchors.model)
    shape = shape_of(model)
    extraction = _choose_extraction(anchors, model, shape or USUAL_SHAPE)
    preview = sources.corpus_preview(extraction.corpus, extraction.language)
    language = get_language(extraction.language)
    named_guides = sources.guide_sources(guides) if guides else default_guides(language)
    job = BuildJob(name, extraction, named_guides, maps, benchmarks)
    is_guessed = not anchors.language and extraction.corpus not in sources.CORPORA
    summary = {
        "Corpus": sources.CORPORA.get(extraction.corpus, extraction.corpus),
        "Language": f"{language.name}, as guessed from the corpus" if is_guessed else language.name,
        "Size": f"up to {extraction.words:,} words, from up to {extraction.max_tokens:,} tokens",
        "Guide": guide_titles(job),
        "Name": name,
    }
    return Proposal(job, summary, preview, check_job(job, shape), estimate(job, shape))


def guide_titles(job: BuildJob) -> str:
    return ", ".join(sources.GUIDES.get(source, name) for name, source in job.guides.items())


def _choose_extraction(choices: ModelChoices, model: str, shape: ModelShape) -> Extraction:
    size = SIZES[choices.size]
    corpus = sources.corpus_source(choices.corpus or size.corpus)
    language = ENGLISH
    if choices.language:
        language = get_language(choices.language)
    elif corpus not in sources.CORPORA:
        language = guess_language(find_corpus([corpus]).sentences())
    tokens = choices.max_tokens or size.tokens_for(shape.operations_a_token)
    return Extraction(model, corpus, choices.words or size.words, tokens, language.code)


def _propose_fit(job: BuildJob) -> Proposal:
    manifest = anchors_manifest(job.run)
    shape = shape_of(manifest.encoder.model)
    summary = {
        "Model": manifest.encoder.model,
        "Language": get_language(manifest.language).name,
        "Anchors": f"those that {job.run.name} keeps, so no corpus is read",
        "Guide": guide_titles(job),
        "Name": job.name,
    }
    return Proposal(job, summary, [], check_job(job, shape), estimate(job, shape))
