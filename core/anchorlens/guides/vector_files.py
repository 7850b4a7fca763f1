"""Files of static vectors: word2vec text or binary, GloVe, fastText. The content tells which."""

import re
import zipfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path, PurePosixPath
from typing import IO

from anchorlens.errors import AnchorlensError
from anchorlens.guides.binary_vectors import FASTTEXT_MAGIC, read_fasttext, read_word2vec
from anchorlens.guides.table import WordTable
from anchorlens.guides.text_vectors import read_text
from anchorlens.io.source import decompressed

MAX_COMPRESSION = 50  # vectors hardly compress, so a header that claims more is false
# Of several copies in a zip, the first of these is read. fastText's .bin is far larger than its .vec.
COPY_SUFFIXES = (".vec", ".bin", ".txt")
_NOT_VECTORS = re.compile(r"/$|(^|/)(\.|__MACOSX|readme|licen[cs]e)|\.(json|md)$", re.IGNORECASE)


def read_vector_file(path: Path) -> WordTable:
    try:
        with _opened(path) as (file, most_bytes):
            return _read(file, path, most_bytes)
    except EOFError as error:
        raise AnchorlensError(f"Could not read word vectors from {path}: it is truncated ({error}).") from error
    except Exception as error:  # each library that xopen may choose has an error class of its own
        raise AnchorlensError(f"Could not read word vectors from {path}: {error}.") from error


def _read(file: IO[bytes], path: Path, most_bytes: int) -> WordTable:
    start = file.read(1 << 14)
    file.seek(0)
    if start.startswith(FASTTEXT_MAGIC):
        return read_fasttext(file, path)
    if re.match(rb"\x80[\x02-\x05]", start):
        raise ValueError(
            "it is a pickle, which can run code when opened. If you trust it, load it in gensim "
            "and save it with save_word2vec_format"
        )
    header = re.match(rb"(\d+) +(\d+) *\r?\n", start)
    if header and _is_binary(start[header.end() :]):
        return read_word2vec(file, most_bytes)
    return read_text(file, most_bytes)


def _is_binary(body: bytes) -> bool:
    """Text vectors are mostly digits, while floats hold any byte."""
    return len(re.findall(rb"[-\d.,\s]", body)) < len(body) / 3


@contextmanager
def _opened(path: Path) -> Iterator[tuple[IO[bytes], int]]:
    """The file's content, unzipped or decompressed, and a bound on its size."""
    with path.open("rb", buffering=0) as raw:
        magic = raw.read(8)
        raw.seek(0)
        if magic.startswith(b"PK\x03\x04"):
            with zipfile.ZipFile(raw) as archive:
                member = _vector_member(archive)
                with archive.open(member) as file:
                    yield file, member.file_size
            return
        with decompressed(raw) as file:
            is_plain = file.read(8) == magic
            file.seek(0)
            size = path.stat().st_size
            yield file, size if is_plain else size * MAX_COMPRESSION


def _vector_member(archive: zipfile.ZipFile) -> zipfile.ZipInfo:
    members = [member for member in archive.infolist() if not _NOT_VECTORS.search(member.filename)]
    if len(members) == 1:
        return members[0]
    if copies := _copies_among(members):
        return copies[0]
    names = ", ".join(member.filename for member in members[:8])
    raise ValueError(f"the zip holds {len(members)} files ({names}). Unzip it and name one")


def _copies_among(members: list[zipfile.ZipInfo]) -> list[zipfile.ZipInfo]:
    """The members that hold one model in several forms, as model.bin and model.txt do, or else none."""
    copies = []
    for suffix in COPY_SUFFIXES:
        copies += [member for member in members if member.filename.lower().endswith(suffix)]
    stems = {PurePosixPath(member.filename).stem for member in copies}
    return copies if len(copies) > 1 and len(stems) == 1 else []
