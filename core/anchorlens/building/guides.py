"""Every kind of guide that a fit can be given, and whether it shares enough words with the anchors."""

import warnings
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from anchorlens.anchors.run import AnchorRun, is_run
from anchorlens.bundle.reading import DEFAULT_BUNDLE, names_a_bundle, open_bundle
from anchorlens.datasets.corpus import Corpus, Reading
from anchorlens.encoders.spec import without_path
from anchorlens.errors import AnchorlensError
from anchorlens.guides.reading import read_table
from anchorlens.guides.spacy_table import find_vocab
from anchorlens.guides.table import WordTable
from anchorlens.guides.trained import train_guide
from anchorlens.io.progress import note
from anchorlens.text.languages import ENGLISH, Language, get_language

SHIPPED_SGNS = f"{DEFAULT_BUNDLE}:sgns"
TOPICS = "topics:"
GUIDES = {
    "roberta-base:sgns": "SGNS",
    "roberta-base:glove": "GloVe",
    "roberta-base:fasttext": "fastText",
    TOPICS + SHIPPED_SGNS: "Topics (SGNS)",
    "model": "The model's own",
    f"{TOPICS}model": "Topics (the model's own)",
    "corpus": "Trained on the corpus",
}


@dataclass(frozen=True, eq=False)
class Guide:
    """Word vectors, with their credit and licence where those are known.

    With `topics`, a usage is pulled towards the vectors of the other words in its sentence.
    """

    table: WordTable
    terms: str | None = None
    topics: bool = False


def default_guides(language: Language) -> dict[str, str]:
    """Sources by name. On French, pulling words towards the model's own vectors does harm, and topics help."""
    if language == ENGLISH:
        return {"sgns": SHIPPED_SGNS}
    return {"topics": f"{TOPICS}model", "model": "model"}


def built_recipe(sources: Mapping[str, str]) -> str:
    """The recipe that a build opens with. A topic guide has no `blended`."""
    return "standardised" if topic_source(next(iter(sources.values()))) else "blended"


def topic_source(source: str) -> str | None:
    """The GUIDE of `topics:GUIDE`. A file of that very name comes first."""
    if not source.startswith(TOPICS) or Path(source).exists():
        return None
    inner = source.removeprefix(TOPICS)
    if not inner or inner.startswith(TOPICS):
        raise AnchorlensError(f"{source} names no word vectors. Give one guide, as in {TOPICS}{SHIPPED_SGNS}.")
    if inner in open_bundle(DEFAULT_BUNDLE).word_guides and not Path(inner).exists():
        return f"{DEFAULT_BUNDLE}:{inner}"
    return inner


def with_named_topics(sources: Mapping[str, str]) -> dict[str, str]:
    """`topics:NAME` may name another guide of the same fit, and then takes that one's source."""
    resolved = dict(sources)
    for name, source in sources.items():
        other = source.removeprefix(TOPICS)
        if source.startswith(TOPICS) and other in sources and other != name:
            resolved[name] = TOPICS + sources[other]
    return resolved


def needs_run(source: str) -> bool:
    """Whether the guide is made from the run's model or corpus. Vectors in a file or folder of that name come first."""
    source = topic_source(source) or source
    path = Path(source)
    return source in ("model", "corpus") and not (path.is_file() or is_run(path) or find_vocab(path))


def make_guide(source: str, run: AnchorRun) -> Guide:
    """The guide `model` or `corpus`, any stored one, or the topics of one of those."""
    if inner := topic_source(source):
        return replace(make_guide(inner, run), topics=True)
    if not needs_run(source):
        return open_guide(source, get_language(run.manifest.language))
    if source == "model":
        return Guide(_input_embeddings(run), f"The input embeddings of {without_path(run.encoder).model}.")
    return Guide(train_guide(_corpus_of(run), run.words), "fastText vectors, trained on the anchors' own corpus.")


def open_guide(source: str, language: Language) -> Guide:
    """Whatever `read_guide` takes, `BUNDLE:GUIDE` for a bundle's guide, or the topics of one of those."""
    if inner := topic_source(source):
        return replace(open_guide(inner, language), topics=True)
    bundle_name, _, guide = source.rpartition(":")
    if bundle_name and names_a_bundle(bundle_name) and not Path(source).exists():
        bundle = open_bundle(bundle_name)
        if set(bundle.language.codes).isdisjoint(language.codes):
            message = f"The guide {source} is for {bundle.language.name}, so it does not fit {language.name}."
            warnings.warn(message, stacklevel=1)
        return Guide(bundle.guide_table(guide), bundle.guides[guide].terms, bundle.guides[guide].topics)
    table = read_table(source, language)
    if table.note:
        note(table.note)
    return Guide(table)


def _input_embeddings(run: AnchorRun) -> WordTable:
    from anchorlens.encoders.encoder import Encoder

    encoder = Encoder.from_spec(run.encoder, device="cpu", dtype="float32")
    return WordTable.of(run.words, encoder.model.input_embeddings(run.words))


def _corpus_of(run: AnchorRun) -> Corpus:
    advice = "Extract the anchors again, or choose another guide."
    if run.corpus is None:
        raise AnchorlensError(f"These anchors do not record where their corpus is. {advice}")
    files = tuple(map(Path, run.corpus.files))
    reading = Reading(run.corpus.format, run.corpus.text_column, run.corpus.encoding)
    corpus = Corpus(files, reading, get_language(run.manifest.language))
    if corpus.digest() != run.manifest.corpus.digest:
        raise AnchorlensError(f"The corpus has changed since the anchors were made. {advice}")
    return corpus


def check_corpus_is_large_enough(words: Sequence[str], guides: dict[str, Guide], width: int) -> None:
    """Refuse, before anything is encoded, anchors for these words that no fit could use."""
    advice = "Give more text, more words or more tokens."
    if len(words) <= width:
        raise AnchorlensError(
            f"The corpus is too small: it would give {len(words):,} anchors, and a model {width:,} wide needs more "
            f"than {width:,}. {advice}"
        )
    for name, guide in guides.items():
        shared = sum(word in guide.table.rows for word in words)
        if shared <= width:
            raise AnchorlensError(
                f"The corpus is too small for the guide {name}: they would share {shared:,} words, and a model "
                f"{width:,} wide needs more than {width:,}. {advice} Or choose the guide model, which has every word."
            )
