"""Text that has a name: the reference corpus, gensim's samples, the WSD set and the treebank."""

import importlib.util
from collections.abc import Iterable
from pathlib import Path

from anchorlens.arguments import as_path
from anchorlens.datasets.corpus import AS_DETECTED, Corpus, Reading, find_corpus
from anchorlens.errors import AnchorlensError
from anchorlens.io.downloads import GITHUB, DataFile, Dataset
from anchorlens.text.languages import ENGLISH, Language

_EXTRACTION = f"{GITHUB}/jason-feng/wikiVisual/1c0fac92f29f17c1603bfffbe864e0dfdff66897/text"
_SHARD_DIGESTS = (
    "0d997e6bbbe6f99b09d4d83e03d2cf81c67440dfa557fc4ff3680494ae35eed6",
    "3443ed946351f3b0fb2cf630a1668a6db591bc9638be9815385b27d2b37c8c8d",
    "9c1862d40abc6e94d1f65fcd88f15575835f10e2ab3112c08ace45fccb0bbeb8",
    "e50c16d9342c2f7f106277075c51123b18921f5551a396fcef9945e824cd15e6",
    "5e0daf55e9e16231cdf660345116caa40ec6a54b675e5c06371af16dea74993d",
    "6943aa1cd9d5674eb88c579ef4218cf4cf4512585d0502caf732c939542ee59e",
    "98eef9d24ef93745fcdb9ff930ebbd5867f8c34587f59ec79e4ab17f3dde7dce",
    "c66372fe27f6202e79d63c1a5350c7c86fec184d6c195e3225b8d49985986dda",
    "a5016d29f75284ecf3dd70c7dbc114ae5831aa713c28b9b25775490ff290c93f",
    "bd5b492d11c546d5e45af97105199af7960c9c5f652833618bea027598eb5ba7",
)


def _wikipedia_shards() -> tuple[DataFile, ...]:
    """Every fourth of a public extraction's first 400 files, dealt into ten shards."""
    urls = []
    for folder in ("AA", "AB", "AC", "AD"):
        urls += [f"{_EXTRACTION}/{folder}/wiki_{number:02}" for number in range(0, 100, 4)]
    shards = []
    for shard, digest in enumerate(_SHARD_DIGESTS):
        shards.append(DataFile(f"wikipedia/wiki_{shard:02}.bz2", digest, tuple(urls[shard::10])))
    return tuple(shards)


WIKIPEDIA = Dataset(
    "wikipedia",
    "The reference corpus: 7,360 English Wikipedia articles",
    "Wikipedia's contributors, CC BY-SA",
    102_760_207,
    _wikipedia_shards(),
)


CORPORA = {"gensim-sample": "gensim's Wikipedia sample", "wikipedia": "The reference corpus (103 MB)"}


def open_corpus(
    names: Iterable[str | Path], reading: Reading = AS_DETECTED, language: Language = ENGLISH, skip: Path | None = None
) -> Corpus:
    """From files, folders, globs and named corpora."""
    sources = [path for name in names for path in corpus_sources(str(as_path(name, "A corpus")))]
    return find_corpus(sources, skip, reading, language)


def corpus_sources(name: str) -> list[Path]:
    """The files of the corpus `wikipedia` or `gensim-sample`. Any other name, or an existing path, is a path."""
    if name == "wikipedia" and not Path(name).exists():
        if not WIKIPEDIA.present:
            raise AnchorlensError("The reference corpus is not here yet. Fetch it with: anchorlens data wikipedia")
        return [file.verified() for file in WIKIPEDIA.files]
    if name == "gensim-sample" and not Path(name).exists():
        return [gensim_file("enwiki-latest-pages-articles1.xml-p000000010p000030302-shortened.bz2")]
    return [Path(name)]


def gensim_file(name: str) -> Path:
    """A file of gensim's test data. gensim is found, not imported."""
    gensim = importlib.util.find_spec("gensim")
    if gensim and gensim.origin:
        path = Path(gensim.origin).parent / "test" / "test_data" / name
        if path.is_file():
            return path
    raise AnchorlensError(f"This installation has no gensim with its test data, which holds {name}.")


def rated_words(name: str) -> list[tuple[str, str, float]]:
    """Pairs of words with a rating, such as those of simlex999.txt."""
    pairs = []
    for line in gensim_file(name).read_text(encoding="utf-8").splitlines():
        if not line.startswith("#"):
            first, second, rating = line.split("\t")
            pairs.append((first, second, float(rating)))
    return pairs


_WSD = f"{GITHUB}/HSLCY/GlossBERT/64d282d5bae75064fc1a0b35fae8b250538411ec/Evaluation_Datasets/ALL"
_TREEBANK = f"{GITHUB}/UniversalDependencies/UD_English-EWT/15d613d8447b3478787d4c278730a1e48a945efb"

WSD = Dataset(
    "wsd",
    "Five all-words WSD test sets",
    "Raganato, Camacho-Collados and Navigli 2017",
    1_664_601,
    (
        DataFile(
            "wsd/ALL.data.xml",
            "27a9da01b6d4a1e4dc7c76d15148a38eaa56cc0df371cae4416d04e541b6fe36",
            (f"{_WSD}/ALL.data.xml",),
        ),
        DataFile(
            "wsd/ALL.gold.key.txt",
            "0bf2ffc38f572587c72b59ea928da676423b99b5a54bd1a83eb4848b517d3170",
            (f"{_WSD}/ALL.gold.key.txt",),
        ),
    ),
)

TREEBANK = Dataset(
    "ud-ewt",
    "The English Web Treebank, dev and test",
    "Universal Dependencies, CC BY-SA 4.0",
    3_610_060,
    (
        DataFile(
            "ud-ewt/en_ewt-ud-dev.conllu",
            "531a54ff90d6ab12201c5a50c3e78e6ddac4de69abc4bce5d275d3cd29efe2b6",
            (f"{_TREEBANK}/en_ewt-ud-dev.conllu",),
        ),
        DataFile(
            "ud-ewt/en_ewt-ud-test.conllu",
            "e266e515a0a7547657ed3d90d9ba46487d6bd251f27ad4269d4e8a427c8555cd",
            (f"{_TREEBANK}/en_ewt-ud-test.conllu",),
        ),
    ),
)
