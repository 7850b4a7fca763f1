"""A user's file, upload or pasted text, as bytes and as lines. Its content tells its compression and its encoding."""

import codecs
import io
import weakref
import zipfile
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from functools import cached_property, partial
from pathlib import Path, PurePosixPath
from typing import IO, Any, NamedTuple

from anchorlens.errors import AnchorlensError

MAX_BYTES = 50_000_000  # of a file that is held in memory
MAX_ROWS = 200_000
MAX_RECORD_CHARACTERS = 16_000_000
MAX_RECORD_VALUES = 500_000
MAX_PLAIN_LINE = 1 << 20
HEAD_BYTES = 1 << 19
CHUNK_CHARACTERS = 1 << 16
ZIP = b"PK\x03\x04"


class FileLimits(NamedTuple):
    size: int = MAX_BYTES
    rows: int = MAX_ROWS


class Problem(NamedTuple):
    line: int
    cause: str


@dataclass(eq=False)
class Source:
    """It can be read any number of times. An error says "It …", and `naming` puts the file's name in front.

    `max_size` bounds what it may unpack to, and `on_read` is told how far into the file reading has come.
    """

    name: str
    open_raw: Callable[[], IO[bytes]]
    given_encoding: str | None = None
    max_size: int | None = None
    on_read: Callable[[int], object] = lambda position: None
    content: bytes | None = None  # if it is held in memory, unpacked
    problems: list[Problem] = field(default_factory=list, init=False)  # lines that were left out

    @classmethod
    def at(cls, path: Path, encoding: str | None = None) -> "Source":
        return cls(path.name, lambda: path.open("rb"), encoding)

    @classmethod
    def of(cls, name: str, content: bytes | str, encoding: str | None = None) -> "Source":
        if isinstance(content, str):
            return cls.of(name, content.encode(errors="replace"), "utf-8")
        return cls(name, partial(io.BytesIO, content), encoding)

    def in_memory(self, max_size: int = MAX_BYTES) -> "Source":
        """For what is read whole. All of it then counts in telling its encoding."""
        max_size = min(max_size, self.max_size or max_size)
        with self.open() as file:
            content = file.read(max_size + 1)
        if len(content) > max_size:
            raise too_large(max_size)
        return replace(self, open_raw=partial(io.BytesIO, content), max_size=max_size, content=content)

    def single(self, max_size: int = MAX_BYTES) -> "Source":
        """In memory, and out of the zip that holds it alone."""
        first, *others = self.in_memory(max_size).members()
        if others:
            raise AnchorlensError("It is a zip of several files. Give one.")
        return first if first.content is not None else first.in_memory(max_size)

    def open_seekable(self) -> IO[bytes]:
        """For a format that is not read from start to end. If it is compressed, it is unpacked into memory."""
        with self.open_raw() as raw:
            is_compressed = raw.read(4) != self.start[:4]
        return self.in_memory().open_raw() if is_compressed else self.open_raw()

    @contextmanager
    def naming(self) -> Iterator[None]:
        try:
            yield
        except RecursionError:
            raise AnchorlensError(f"{self.name}: It is nested too deeply.") from None
        except AnchorlensError as error:
            error.args = (printable(f"{self.name}: {error}"),)
            raise

    @contextmanager
    def open(self) -> Iterator[IO[bytes]]:
        try:
            self._raw = self.open_raw()
        except (OSError, RuntimeError, zipfile.BadZipFile) as error:  # a zip's member may need a password
            raise AnchorlensError(f"It cannot be opened: {getattr(error, 'strerror', None) or error}.") from error
        try:
            with self._raw, decompressed(self._raw) as file:
                yield file
        except AnchorlensError:
            raise
        except UnicodeError as error:
            raise AnchorlensError(self.not_decoded) from error
        except Exception as error:  # each decompressor has error classes of its own
            raise AnchorlensError(f"It is damaged or cut short ({error}).") from error

    @cached_property
    def start(self) -> bytes:
        with self.open() as file:
            return file.read(HEAD_BYTES)

    @cached_property
    def encoding(self) -> str:
        if self.given_encoding is None:
            return detect_encoding(self.content or self.start)
        try:
            "".encode(self.given_encoding)
        except (LookupError, TypeError):
            raise AnchorlensError(f"{self.given_encoding!r} is not an encoding, such as utf-8 or cp1250.") from None
        return codecs.lookup(self.given_encoding).name

    @property
    def encoding_name(self) -> str:
        return self.encoding.upper().removesuffix("-SIG").replace("CP12", "Windows-12")

    @property
    def not_decoded(self) -> str:
        return f"It holds bytes that are not valid {self.encoding_name}. Save it as UTF-8, or give its --encoding."

    @cached_property
    def head(self) -> str:
        """The start of the text, to tell its format by. It ends at a line's end, if it has one."""
        head = _plain(codecs.getincrementaldecoder(self.encoding)("replace").decode(self.start))
        return head[: head.rfind("\n") + 1] or head if len(self.start) == HEAD_BYTES else head

    @cached_property
    def head_lines(self) -> list[str]:
        """The first lines that hold anything."""
        return [line for line in self.head.split("\n", 2000)[:2000] if line.strip()]

    def chunks(self) -> Iterator[str]:
        """With every line end as "\\n". A stray byte becomes a lone surrogate, so that only its line is lost."""
        encoding = self.encoding
        with self.open() as file:
            text = io.TextIOWrapper(file, encoding, "surrogateescape", newline="")
            held = ""
            size = 0
            while chunk := text.read(CHUNK_CHARACTERS):
                size += len(chunk)
                if self.max_size and size > self.max_size:
                    raise too_large(self.max_size)
                if "\0" in chunk:
                    raise AnchorlensError("It is not text.")
                self.on_read(self._raw.tell())
                chunk = held + chunk
                held = chunk[-2:].lstrip("\n") if chunk.endswith("\r") else ""  # a line feed may follow
                yield _plain(chunk.removesuffix(held))
            yield _plain(held)

    def records(self) -> Iterator[str]:
        """Lines that must be parsed whole. One that would cost too much memory is refused."""
        number = 1
        pieces: list[str] = []
        size = 0
        values = 0
        for chunk in self.chunks():
            first, *others = chunk.split("\n")
            pieces.append(first)
            size += len(first)
            values += sum(map(first.count, ",;|\t[{"))
            if size > MAX_RECORD_CHARACTERS or values > MAX_RECORD_VALUES:
                raise too_long(number)
            if others:
                yield "".join(pieces)
                pieces = [others.pop()]
                yield from others
                number += 1 + len(others)
                size = len(pieces[0])
                values = 0
        if size:
            yield "".join(pieces)

    def lines(self) -> Iterator[str]:
        """Lines of prose. An endless one is broken at a space, and one that cannot be decoded is left out."""
        number = 1
        rest = ""
        for chunk in self.chunks():
            text = rest + chunk
            *lines, rest = text.split("\n")
            if len(rest) > MAX_PLAIN_LINE:
                cut = rest.rfind(" ") + 1 or len(rest)
                lines.append(rest[:cut])
                rest = rest[cut:]
            yield from self._decoded(lines, number) if has_stray_bytes(text) else lines
            number += chunk.count("\n")
        if rest:
            yield from self._decoded([rest], number)

    def _decoded(self, lines: list[str], first_number: int) -> Iterator[str]:
        for number, line in enumerate(lines, first_number):
            if has_stray_bytes(line):
                self.problems.append(Problem(number, self.not_decoded))
            else:
                yield line

    @cached_property
    def archive(self) -> zipfile.ZipFile | None:
        """If it is a zip, as workbooks and Word documents are too."""
        if not self.start.startswith(ZIP):
            return None
        raw = self.open_seekable()
        try:
            archive = zipfile.ZipFile(raw)
        except (zipfile.BadZipFile, OSError, ValueError, NotImplementedError) as error:
            raise AnchorlensError(f"It is a damaged workbook, document or zip ({error}). Save it again.") from error
        weakref.finalize(archive, raw.close)
        return archive

    def member(self, name: str) -> "Source":
        assert self.archive
        return Source(f"{self.name}/{name}", partial(self.archive.open, name), self.given_encoding, self.max_size)

    def members(self) -> list["Source"]:
        """The files of a zip of texts, without hidden ones. Any other file is its own only member."""
        if not self.archive or {"[Content_Types].xml", "mimetype"} & set(self.archive.namelist()):
            return [self]
        if self.max_size and sum(info.file_size for info in self.archive.infolist()) > self.max_size:
            raise too_large(self.max_size)
        names = [name for name in sorted(self.archive.namelist()) if not name.endswith("/") and not is_hidden(name)]
        if not names:
            raise AnchorlensError("It is a zip with no files in it.")
        return [self.member(name) for name in names]


class _Nameless(io.RawIOBase):
    """Without a name to go by, xopen looks at the content. Browsers unpack files and keep their suffix."""

    def __init__(self, file: IO[bytes]) -> None:
        self._file: Any = file

    def readinto(self, buffer: Any) -> int:
        return self._file.readinto(buffer)

    def seek(self, offset: int, whence: int = 0) -> int:
        return self._file.seek(offset, whence)

    def readable(self) -> bool:
        return True

    def seekable(self) -> bool:
        return True


def decompressed(raw: IO[bytes]) -> IO[bytes]:
    """The content of a plain, gzip, bzip2, xz or zstandard file."""
    from xopen import xopen

    return xopen(io.BufferedReader(_Nameless(raw)), "rb", threads=0)


def detect_encoding(sample: bytes) -> str:
    import chardet

    found = chardet.detect(sample, encoding_era=chardet.EncodingEra.MODERN_WEB, max_bytes=len(sample) + 1)["encoding"]
    return "utf-8" if found in (None, "ascii") else codecs.lookup(str(found)).name


def _plain(text: str) -> str:
    if "\r" in text:
        text = text.replace("\r\r\n", "\n").replace("\r\n", "\n").replace("\r", "\n")
    return text.replace("\ufeff", "").replace("\x1a", "")


def has_stray_bytes(text: str) -> bool:
    """They are lone surrogates, which cannot be encoded."""
    try:
        text.encode()
    except UnicodeEncodeError:
        return True
    return False


def printable(text: str) -> str:
    """With stray bytes, and the half characters that JSON can spell, as question marks."""
    return text.encode("utf-8", "replace").decode()


def is_hidden(path: str) -> bool:
    return any(part.startswith((".", "__MACOSX", "~$")) for part in PurePosixPath(path).parts)


def too_large(max_size: int) -> AnchorlensError:
    return AnchorlensError(f"It holds or unpacks to over {max_size / 1e6:g} MB, which is the limit. Split it.")


def too_long(line: int) -> AnchorlensError:
    return AnchorlensError(
        f"Line {line:,} is too long to be one record: the limit is {MAX_RECORD_CHARACTERS:,} characters and "
        f"{MAX_RECORD_VALUES:,} values. Put each record on a line of its own."
    )
