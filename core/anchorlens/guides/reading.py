"""Opening a guide from any source: a file, a spaCy table, an anchor run or a gensim-data name."""

import os
import re
import sys
from contextlib import redirect_stdout
from pathlib import Path
from typing import Any

import numpy as np

from anchorlens.anchors.run import is_run, read_run
from anchorlens.errors import AnchorlensError
from anchorlens.guides.spacy_table import find_vocab, read_spacy
from anchorlens.guides.table import WordTable, with_plain_words
from anchorlens.guides.vector_files import read_vector_file
from anchorlens.text.languages import ENGLISH, Language


def is_gensim_name(source: str) -> bool:
    return bool(re.fullmatch(r"(word2vec|glove|fasttext|conceptnet)(-[a-z0-9]+)+-\d+", source))


def read_table(source: str | Path, language: Language = ENGLISH) -> WordTable:
    """A guide under the words that a corpus would have: `wind` for `/c/en/wind` or `wind_NOUN`."""
    return with_plain_words(_read_as_written(source), language.codes)


def _read_as_written(source: str | Path) -> WordTable:
    if not isinstance(source, str | os.PathLike):
        raise AnchorlensError(f"A guide is named by a path or a gensim-data name, not by {type(source).__name__}.")
    table = _open(source)
    if not table.vectors.any():
        raise AnchorlensError(f"Every vector in {source} is zero, so it cannot be a guide.")
    return table


def _open(source: str | Path) -> WordTable:
    path = Path(source).expanduser()
    if path.is_file():
        return read_vector_file(path)
    if is_run(path):
        run = read_run(path)
        return WordTable.of(run.words, run.vectors)
    if path.is_dir():
        if vocab := find_vocab(path):
            return read_spacy(vocab)
        raise AnchorlensError(f"The folder {source} holds neither an anchor run nor a spaCy vector table.")
    if is_gensim_name(str(source)):
        return read_vector_file(_from_gensim_data(str(source)))
    raise AnchorlensError(
        f"There is no file or folder {source}, and it is not a gensim-data name such as glove-wiki-gigaword-300."
    )


def read_guide(path: str | Path) -> Any:
    """Read a vector file, a spaCy table, an anchor run or a gensim-data name as gensim KeyedVectors."""
    from gensim.models import KeyedVectors

    table = _read_as_written(path)
    guide = KeyedVectors(table.vectors.shape[1])
    guide.index_to_key = list(table.rows)
    guide.key_to_index = {word: row for row, word in enumerate(table.rows)}
    guide.vectors = np.asarray(table.vectors[list(table.rows.values())], dtype=np.float32)
    guide.next_index = len(table.rows)
    return guide


def _from_gensim_data(name: str) -> Path:
    import certifi
    from gensim import downloader

    kept = Path(downloader.BASE_DIR, name, f"{name}.gz")
    if kept.is_file():  # gensim would ask the network for its catalogue first
        return kept
    if sys.platform == "darwin":  # gensim fetches with urllib, and python.org's Python has no root certificates
        os.environ.setdefault("SSL_CERT_FILE", certifi.where())
    try:
        with redirect_stdout(sys.stderr):
            return Path(downloader.load(name, return_path=True))
    except Exception as error:  # gensim raises a bare Exception for a wrong checksum
        raise AnchorlensError(f"Could not fetch {name} from gensim-data: {error}") from error
