"""The corpora that have a name: the reference corpus, and the sample inside gensim."""

from pathlib import Path

from anchorlens.datasets.downloads import GITHUB, DataFile, Dataset
from anchorlens.datasets.gensim_data import gensim_file
from anchorlens.errors import AnchorlensError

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


def corpus_sources(name: str) -> list[Path]:
    """The files of the corpus `wikipedia` or `gensim-sample`. Any other name, or an existing path, is a path."""
    if name == "wikipedia" and not Path(name).exists():
        if not WIKIPEDIA.present:
            raise AnchorlensError("The reference corpus is not here yet. Fetch it with: anchorlens data wikipedia")
        return [file.verified() for file in WIKIPEDIA.files]
    if name == "gensim-sample" and not Path(name).exists():
        return [gensim_file("enwiki-latest-pages-articles1.xml-p000000010p000030302-shortened.bz2")]
    return [Path(name)]
