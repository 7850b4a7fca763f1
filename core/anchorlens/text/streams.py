"""Reading a file that may be compressed as text, with errors that say where it broke."""

import codecs
import io
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import IO

from anchorlens.errors import AnchorlensError
from anchorlens.utils.decoding import detect_encoding

CHUNK_BYTES = 1 << 16
SAMPLE_BYTES = 1 << 16
MAX_LINE_CHARACTERS = 1 << 20


@contextmanager
def decompressed(raw: IO[bytes]) -> Iterator[IO[bytes]]:
    """The content of a plain, gzip, bzip2, xz or zstandard file."""
    from xopen import xopen

    # Without a name to go by, xopen looks at the content. Browsers unpack files and keep their suffix.
    with open(raw.fileno(), "rb", closefd=False) as nameless, xopen(nameless, "rb", threads=0) as file:
        yield file


def encoding_of(start: bytes) -> str:
    """The encoding of a file, from its first `SAMPLE_BYTES`."""
    end = len(start)
    if end >= SAMPLE_BYTES:
        # A sample that ends inside a character fits no encoding, or the wrong one.
        end -= 4
        while _is_inside_character(start, end):
            end -= 4
    return detect_encoding(start[:end])


def file_encoding(path: Path) -> str:
    return encoding_of(next(_byte_chunks(path, lambda size: None)))


def _is_inside_character(data: bytes, position: int) -> bool:
    if position <= 0:
        return False
    continues_utf8 = 0x80 <= data[position] <= 0xBF
    continues_utf16 = any(0xDC <= byte <= 0xDF for byte in data[position : position + 2])
    return continues_utf8 or continues_utf16


def text_chunks(path: Path, advance: Callable[[int], object]) -> Iterator[str]:
    """A file's text in pieces, with every line end as "\\n". `advance` is told the bytes read from disk."""
    decoder = None
    position = 0
    line = 1
    try:
        for data in _byte_chunks(path, advance):
            if decoder is None:
                characters = codecs.getincrementaldecoder(encoding_of(data))()
                decoder = io.IncrementalNewlineDecoder(characters, translate=True)
            position += len(data)
            text = decoder.decode(data, final=not data).replace("\ufeff", "")
            _check_is_text(path, text, line)
            line += text.count("\n")
            yield text
    except UnicodeDecodeError as error:
        line += error.object.count(b"\n", 0, error.start)
        byte = position - len(error.object) + error.start
        raise AnchorlensError(
            f"{path} is not valid {error.encoding.upper()} at line {line:,} (byte {byte:,}): "
            f"{error.reason}. Save it as UTF-8."
        ) from error
    except AnchorlensError:
        raise
    except (PermissionError, FileNotFoundError) as error:
        raise AnchorlensError(f"Could not read {path}: {error.strerror}.") from error
    except Exception as error:  # each library that xopen may choose has an error class of its own
        raise AnchorlensError(
            f"{path} is truncated or damaged after line {line:,} (byte {position:,} of its text): {error}."
        ) from error


def _byte_chunks(path: Path, advance: Callable[[int], object]) -> Iterator[bytes]:
    """The file's content in pieces. The first is the sample, and the last is empty."""
    with path.open("rb", buffering=0) as raw, decompressed(raw) as file:
        reported = 0
        data = file.read(SAMPLE_BYTES)
        while data:
            advance(raw.tell() - reported)
            reported = raw.tell()
            yield data
            data = file.read(CHUNK_BYTES)
    yield b""


def _check_is_text(path: Path, text: str, first_line: int) -> None:
    if "\0" in text:
        line = first_line + text.count("\n", 0, text.index("\0"))
        raise AnchorlensError(
            f"{path} is not text: line {line:,} holds a zero byte. "
            "Give plain, gz, bz2, xz or zst files, not an archive or a document."
        )


def lines_of(chunks: Iterable[str]) -> Iterator[str]:
    """The lines of a chunked text. An endless line is broken at a space."""
    rest = ""
    for chunk in chunks:
        *lines, rest = (rest + chunk).split("\n")
        yield from lines
        if len(rest) > MAX_LINE_CHARACTERS:
            cut = rest.rfind(" ") + 1 or len(rest)
            yield rest[:cut]
            rest = rest[cut:]
    if rest:
        yield rest
