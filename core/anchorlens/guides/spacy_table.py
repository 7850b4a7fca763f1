"""A spaCy vector table, read without spaCy."""

import ctypes
import json
from collections.abc import Callable
from functools import cache
from pathlib import Path

import numpy as np

from anchorlens.errors import AnchorlensError, import_extra
from anchorlens.guides.table import WordTable

# spaCy's tag names have fixed keys, and are absent from strings.json. These are also ordinary words.
_SYMBOLS = {
    "ID": 64, "X": 101, "agent": 401, "cc": 407, "cop": 411, "mark": 423, "meta": 424, "number": 432,
    "possessive": 441, "prep": 443, "root": 449,
}  # fmt: skip


def find_vocab(folder: Path) -> Path | None:
    """The `vocab` folder of a pipeline, given that folder, the pipeline, or a package that holds it."""
    for depth in ("", "vocab/", "*/vocab/", "*/*/vocab/"):
        if found := sorted(folder.glob(f"{depth}key2row")):
            if len(found) > 1:
                raise AnchorlensError(f"{folder} holds several spaCy pipelines. Name one of them.")
            return found[0].parent
    return None


def read_spacy(vocab: Path) -> WordTable:
    msgpack = import_extra("msgpack", "spacy", "Reading spaCy's vectors")
    import_extra("murmurhash", "spacy", "Reading spaCy's vectors")
    try:
        vectors = np.load(vocab / "vectors", mmap_mode="r", allow_pickle=False)
        row_of_key = msgpack.unpackb((vocab / "key2row").read_bytes(), strict_map_key=False)
        strings = json.loads((vocab / "strings.json").read_text(encoding="utf-8"))
        rows = {}
        for word in [*strings, *_SYMBOLS]:
            row = row_of_key.get(string_key(word))
            if row is not None:
                rows[word] = row
    except (OSError, ValueError, EOFError, AttributeError) as error:
        raise AnchorlensError(f"The spaCy table in {vocab} is incomplete or damaged: {error}.") from error
    if not rows or vectors.ndim != 2 or max(rows.values()) >= len(vectors):
        raise AnchorlensError(f"{vocab} holds no table of word vectors. spaCy's md and lg pipelines have one.")
    return WordTable(dict(sorted(rows.items(), key=lambda entry: entry[1])), vectors)


def string_key(word: str) -> int:
    """spaCy's key for a string: MurmurHash64A of its UTF-8, with seed 1."""
    if word in _SYMBOLS:
        return _SYMBOLS[word]
    data = word.encode(errors="surrogatepass")
    return _murmur_hash()(data, len(data), 1)


@cache
def _murmur_hash() -> Callable[[bytes, int, int], int]:
    """The function that spaCy itself calls. Its package exports it to C, and not to Python."""
    from numba.extending import get_cython_function_address

    signature = ctypes.CFUNCTYPE(ctypes.c_uint64, ctypes.c_char_p, ctypes.c_int, ctypes.c_uint64)
    return signature(get_cython_function_address("murmurhash.mrmr", "hash64"))
