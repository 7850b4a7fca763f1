"""Binary vectors: word2vec's, and fastText's models. gensim trusts their headers, so sizes are checked first."""

import mmap
import shutil
import struct
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import IO

import numpy as np

from anchorlens.guides.table import WordTable, check_count, check_header, decoded

FASTTEXT_MAGIC = struct.pack("<i", 793712314)
MAX_WORD_BYTES = 4096
BUFFER_BYTES = 1 << 20
# Sizes in bytes of the parts of a fastText model.
HEADER_BYTES = 92
AFTER_WORD_BYTES = 10
MATRIX_HEADER_BYTES = 17


def read_word2vec(file: IO[bytes], most_bytes: int) -> WordTable:
    """Memory follows what the file holds, not what its header claims."""
    count, width = map(int, file.readline().split())
    check_header(count, width, 4, most_bytes)
    words: list[str] = []
    numbers = bytearray()
    vector_bytes = 4 * width
    entry_bytes = MAX_WORD_BYTES + vector_bytes
    buffer = b""
    start = 0
    while len(words) <= count:
        if len(buffer) - start < entry_bytes:
            buffer = buffer[start:] + file.read(max(BUFFER_BYTES, entry_bytes))
            start = 0
        if len(buffer) - start < 8 and not buffer[start:].strip():
            break
        space = buffer.find(b" ", start, start + MAX_WORD_BYTES)
        end = space + 1 + vector_bytes
        if space < 0 or end > len(buffer):
            raise ValueError(f"it is truncated at word {len(words) + 1:,}, or its header's width is false")
        words.append(decoded(buffer[start:space].lstrip(b"\n")))
        numbers += buffer[space + 1 : end]
        start = end
    check_count(len(words), count)
    return WordTable.of(words, np.frombuffer(numbers, "<f4").reshape(count, width))


def read_fasttext(file: IO[bytes], path: Path) -> WordTable:
    """`file` is the content of `path`, which may be compressed or zipped."""
    from gensim.models.fasttext import load_facebook_vectors

    with _as_path(file, path) as plain:
        with plain.open("rb") as opened, mmap.mmap(opened.fileno(), 0, access=mmap.ACCESS_READ) as data:
            _check_fasttext(data)
        try:
            loaded = load_facebook_vectors(str(plain))
        except (AssertionError, NotImplementedError, MemoryError) as error:
            raise ValueError(f"the fastText model is damaged or of an unsupported kind ({error})") from error
    return WordTable(dict(loaded.key_to_index), loaded.vectors)


def _check_fasttext(data: mmap.mmap) -> None:
    """Walk the dictionary to the matrix. gensim would loop for ever on a dictionary that ends early."""
    false = ValueError("the fastText model is truncated, or its header is false")
    if len(data) < HEADER_BYTES:
        raise false
    (width,) = struct.unpack_from("<i", data, 8)
    (buckets,) = struct.unpack_from("<i", data, 40)
    entries, words, _, _, pruned = struct.unpack_from("<3i2q", data, 64)
    position = HEADER_BYTES
    for _ in range(entries):
        word_end = data.find(b"\0", position)
        if word_end < 0:
            raise false
        position = word_end + AFTER_WORD_BYTES
    position += 8 * max(pruned, 0)
    matrix_bytes = len(data) - position - MATRIX_HEADER_BYTES
    if matrix_bytes < 0:
        raise false
    quantised, rows, columns = struct.unpack_from("<?2q", data, position)
    if quantised:
        raise ValueError("it is a quantised fastText model. Use its .bin or .vec file")
    if rows != words + buckets or columns != width or not 0 < 4 * rows * columns <= matrix_bytes:
        raise false


@contextmanager
def _as_path(file: IO[bytes], path: Path) -> Iterator[Path]:
    """A plain file for gensim, which guesses compression from a name and would open a URL."""
    with path.open("rb") as raw:
        is_plain = raw.read(len(FASTTEXT_MAGIC)) == FASTTEXT_MAGIC
    with tempfile.TemporaryDirectory() as folder:
        plain = Path(folder, "vectors.bin")
        if is_plain:
            with suppress(OSError):  # Windows may allow no links
                plain.symlink_to(path.resolve())
        if not plain.exists():
            with plain.open("wb") as copy:
                shutil.copyfileobj(file, copy)
        yield plain
