"""Every kind of guide that a fit can be given, and whether it shares enough words with the anchors."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path

from anchorlens.anchors.run import AnchorRun, is_run
from anchorlens.bundle.manifest import is_bundle
from anchorlens.bundle.reading import DEFAULT_BUNDLE, open_bundle, shipped_bundles
from anchorlens.errors import AnchorlensError
from anchorlens.guides.reading import read_table
from anchorlens.guides.spacy_table import find_vocab
from anchorlens.guides.table import WordTable
from anchorlens.guides.trained import train_guide
from anchorlens.text.corpus import Corpus
from anchorlens.text.languages import ENGLISH, Language, get_language

Tell = Callable[[str], None]
SHIPPED_SGNS = f"{DEFAULT_BUNDLE}:sgns"


@dataclass(frozen=True, eq=False)
class Guide:
    """Word vectors, with their credit and licence where those are known."""

    table: WordTable
    terms: str | None = None


def default_guides(language: Language) -> dict[str, str]:
    """Sources by name."""
    if language == ENGLISH:
        return {"sgns": SHIPPED_SGNS}
    return {"model": "model"}


def needs_run(source: str) -> bool:
    """Whether the guide is made from the run's model or corpus. Vectors in a file or folder of that name come first."""
    path = Path(source)
    return source in ("model", "corpus") and not (path.is_file() or is_run(path) or find_vocab(path))


def make_guide(source: str, run: AnchorRun, tell: Tell) -> Guide:
    """The guide `model` or `corpus`, or any stored one."""
    if not needs_run(source):
        return open_guide(source, get_language(run.manifest.language), tell)
    if source == "model":
        return Guide(_input_embeddings(run), f"The input embeddings of {run.encoder.model}.")
    return Guide(train_guide(_corpus_of(run), run.words), "fastText vectors, trained on the anchors' own corpus.")


def open_guide(source: str, language: Language, tell: Tell) -> Guide:
    """Whatever `read_guide` takes, or `BUNDLE:GUIDE` for a bundle's guide."""
    bundle_name, _, guide = source.rpartition(":")
    names_a_bundle = bundle_name in shipped_bundles() or is_bundle(Path(bundle_name))
    if bundle_name and names_a_bundle and not Path(source).exists():
        bundle = open_bundle(bundle_name)
        if set(bundle.language.codes).isdisjoint(language.codes):
            tell(f"The guide {source} is for {bundle.language.name}, so it does not fit {language.name}.")
        return Guide(bundle.guide_table(guide), bundle.guides[guide].terms)
    table = read_table(source, language)
    if table.note:
        tell(table.note)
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
    corpus = Corpus(files, run.corpus.format, run.corpus.text_column, get_language(run.manifest.language))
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
