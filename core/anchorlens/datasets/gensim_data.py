"""The files that come with gensim: a Wikipedia sample, analogies and word similarities."""

import importlib.util
from pathlib import Path

from anchorlens.errors import AnchorlensError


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
