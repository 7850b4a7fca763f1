"""What can be known to be wrong with a build job before it starts. Nothing here loads a model."""

from anchorlens.building.fitting import WORDS_A_DIMENSION
from anchorlens.building.guides import topic_source
from anchorlens.building.job import BuildJob, Extraction
from anchorlens.building.shapes import ModelShape
from anchorlens.building.sources import CORPORA
from anchorlens.bundle.manifest import is_bundle
from anchorlens.datasets.corpus import find_corpus
from anchorlens.errors import AnchorlensError
from anchorlens.text.languages import get_language
from anchorlens.text.words import can_be_anchor, words_of

MAX_SENTENCES_READ = 20_000


def check_job(job: BuildJob, shape: ModelShape | None) -> list[str]:
    """Refuse a job that must fail. Returns warnings about one that may give a poor bundle."""
    if isinstance(job.anchors, Extraction):
        return _check_extraction(job.anchors, shape.width) if shape else []
    needs_usages = any(source == "corpus" or topic_source(source) for source in job.guides.values())
    if needs_usages and is_bundle(job.run):
        raise AnchorlensError(
            "A bundle does not keep its corpus, so it takes neither topics nor a guide that is trained on the corpus. "
            "Choose another guide, or start from the model."
        )
    return []


def _check_extraction(extraction: Extraction, width: int) -> list[str]:
    enough = WORDS_A_DIMENSION * width
    need = f"A model {width:,} wide needs anchors for more than {width:,} words, and {enough:,} for a fit to be of use."
    if extraction.words <= width:
        raise AnchorlensError(f"{extraction.words:,} words are too few. {need}")
    if extraction.max_tokens <= width:
        raise AnchorlensError(f"{extraction.max_tokens:,} tokens are too few, since each word takes one. {need}")
    in_corpus = _different_words(extraction, enough)
    if in_corpus <= width:
        raise AnchorlensError(f"The corpus is too small: it has {in_corpus:,} different words. {need}")
    anchors = min(extraction.words, extraction.max_tokens, in_corpus)
    if anchors < enough:
        return [f"This gives at most {anchors:,} anchors, so the fit will be weak, or may fail. {need}"]
    return []


def _different_words(extraction: Extraction, limit: int) -> int:
    """Counted up to `limit`. A corpus that is too long to read here is taken to reach it."""
    if extraction.corpus in CORPORA:
        return limit
    language = get_language(extraction.language)
    words: set[str] = set()
    for number, sentence in enumerate(find_corpus([extraction.corpus], language=language).sentences()):
        words.update(filter(can_be_anchor, words_of(sentence, language)))
        if len(words) >= limit or number == MAX_SENTENCES_READ:
            return limit
    return len(words)
