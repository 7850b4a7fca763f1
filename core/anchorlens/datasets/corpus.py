"""A corpus: files, folders and globs, streamed as passages, paragraphs or sentences."""

import glob
import hashlib
import math
import re
import warnings
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace
from functools import cached_property, partial
from itertools import chain, islice
from pathlib import Path
from typing import TypeVar

from anchorlens.datasets.columns import quoted_names
from anchorlens.datasets.text_tables import LIST, Passage, TextColumns, listed_usages, lists_usages, names_texts
from anchorlens.errors import AnchorlensError
from anchorlens.io import markup, wikipedia
from anchorlens.io.files import file_digest
from anchorlens.io.formats import FORMATS, Format, detect_format, get_format
from anchorlens.io.source import Problem, Source, has_stray_bytes, is_hidden, printable
from anchorlens.io.table import TableStream
from anchorlens.text.languages import ENGLISH, Language
from anchorlens.text.typesetting import as_written, mended
from anchorlens.text.words import pieces_of, sentences_of

SENTENCES_SHOWN = 3
MAX_FILES_DESCRIBED = 30
MAX_PROBLEMS_SHOWN = 5

T = TypeVar("T")
Advance = Callable[[int], object]  # is told the bytes read from disk


def no_progress(size: int) -> None:
    """For a caller that shows none."""


@dataclass(frozen=True)
class Reading:
    """The user's corrections to what would be told from a file's content."""

    format: str | None = None
    text_column: str | None = None
    encoding: str | None = None


AS_DETECTED = Reading()


@dataclass(eq=False)
class TextFile:
    """One file of a corpus, or one member of a zip. What is left out of it gathers in `source.problems`."""

    source: Source
    reading: Reading
    language: Language

    @cached_property
    def format(self) -> Format:
        if self.reading.format is not None:
            return get_format(self.reading.format)
        return detect_format(self.source, names_texts(self.reading.text_column))

    @cached_property
    def table(self) -> TableStream | None:
        if self.format.table:
            return self.format.table(self.source, names_texts(self.reading.text_column))
        is_plain = self.format is FORMATS["text"] and self.reading.format is None
        return listed_usages(self.source) if is_plain and lists_usages(self.source) else None

    @cached_property
    def columns(self) -> TextColumns:
        assert self.table
        is_list = LIST in self.table.how
        return TextColumns.of(self.table.head(), self.language, None if is_list else self.reading.text_column, is_list)

    def passages(self) -> Iterator[Passage]:
        """A document is a table's row, an article or else the whole file. Rows of texts come a paragraph at a time."""
        if self.table:
            yield from self._rows(self.table, with_fields=True)
            return
        document = 0
        for paragraph in self._running_text():
            if paragraph is None:
                document += 1
            elif paragraph:
                yield Passage(paragraph, (self.source.name, document))

    def _running_text(self) -> Iterator[str | None]:
        """Paragraphs, with None between documents."""
        assert self.format.paragraphs
        tidy = mended if self.reading.format == "text" else as_written
        return (paragraph and tidy(paragraph, self.language) for paragraph in self.format.paragraphs(self.source))

    def _rows(self, table: TableStream, with_fields: bool) -> Iterator[Passage]:
        names = set(table.header)
        is_extracted = names >= {"id", "title", "text"} and not names.isdisjoint({"url", "revid"})
        is_extracted = is_extracted and self.format is FORMATS["jsonl"] and not self.reading.text_column
        if with_fields or is_extracted:
            passages = self.columns.passages(table.rows(), self.source.problems)
        else:
            passages = self.columns.texts(table.rows(self.columns.roles.values()), self.source.problems)
        for passage in passages:
            if not isinstance(passage.text, str):
                yield passage._replace(document=(self.source.name, 0)) if LIST in table.how else passage
            elif has_stray_bytes(passage.text):
                self.source.problems.append(Problem(passage.line, self.source.not_decoded))
            else:
                for paragraph in _paragraphs_in(
                    printable(passage.text), passage.fields["title"] if is_extracted else None
                ):
                    yield passage._replace(text=as_written(paragraph, self.language))

    def paragraphs(self) -> Iterator[str]:
        if not self.table:
            return filter(None, self._running_text())
        texts = (passage.text for passage in self._rows(self.table, with_fields=False))
        return (text if isinstance(text, str) else text.text for text in texts)

    def sentences(self) -> Iterator[str]:
        split = pieces_of if self.format.gives_sentences else partial(sentences_of, language=self.language)
        return chain.from_iterable(map(split, self.paragraphs()))

    def layout(self) -> tuple[str, ...]:
        """How it is read, as the end of a sentence and any further ones."""
        encoding = f", in the encoding {self.source.encoding_name}" if self.format.is_text else ""
        lines = [f"read as {self.format.title}{encoding}."]
        if self.table and LIST not in self.table.how:
            names = [self.columns.header[column] for column in self.columns.roles.values()]
            lines.append(f"The text is in the column{'s' * (len(names) > 1)} {quoted_names(names)}.")
            if unused := [self.columns.header[column] for column in self.columns.unused]:
                lines.append(f"Columns not used: {quoted_names(unused)}.")
        elif self.reading.text_column is not None:
            lines.append(f"The text column “{self.reading.text_column}” is ignored, since this format has no columns.")
        return tuple(lines)


def _paragraphs_in(cell: str, extracted_title: str | None) -> list[str]:
    """A row of WikiExtractor's JSON has its title again, and leftovers of markup."""
    if extracted_title is not None:
        lines = cell.splitlines()
        is_title = lines[:1] == [extracted_title]
        return [wikipedia.without_leftovers(line) for line in lines[is_title:]]
    return markup.without_html(cell) if markup.has_html(cell) else cell.splitlines()


@dataclass(frozen=True)
class CorpusFile:
    """`name` is what the user knows it by. `modified` only keeps a cache from outliving the content."""

    path: Path
    name: str
    size: int = 0
    modified: int = 0

    @classmethod
    def at(cls, path: Path, name: str) -> "CorpusFile":
        try:
            status = path.stat()
        except OSError as error:
            raise AnchorlensError(f"Could not read {name}: {error.strerror}.") from error
        return cls(path, name, status.st_size, status.st_mtime_ns)


def read_each(
    files: Iterable[CorpusFile],
    read: Callable[[TextFile], Iterable[T]],
    reading: Reading,
    language: Language,
    left_out: list[str],
    advance: Advance = no_progress,
    max_size: int | None = None,
    may_all_fail: bool = False,
) -> Iterator[T]:
    """What `read` gives for each file. A line or a file that fails is named in `left_out`, unless all files do."""
    errors: list[AnchorlensError] = []
    has_read_one = False
    for file in files:
        progress = _Progress(advance)
        whole = replace(
            Source.at(file.path, reading.encoding), name=file.name, max_size=max_size, on_read=progress.reach
        )
        members = []
        with _collecting(whole, errors):
            members = whole.members()
        for source in members:
            with _collecting(source, errors):
                yield from read(TextFile(source, reading, language))
                has_read_one = True
            left_out += [f"{source.name}, line {line:,}: {cause}" for line, cause in source.problems]
        progress.reach(file.size)
    if errors and not (has_read_one or may_all_fail):
        raise errors[0]
    left_out += map(str, errors)


@contextmanager
def _collecting(source: Source, errors: list[AnchorlensError]) -> Iterator[None]:
    try:
        with source.naming():
            yield
    except AnchorlensError as error:
        errors.append(error)


@dataclass
class _Progress:
    advance: Advance
    position: int = 0

    def reach(self, position: int) -> None:
        self.advance(max(0, position - self.position))
        self.position = max(position, self.position)


def left_out_notice(left_out: Sequence[str]) -> str:
    more = [f"… and {len(left_out) - MAX_PROBLEMS_SHOWN:,} more."] if len(left_out) > MAX_PROBLEMS_SHOWN else []
    return "\n  ".join([f"Rows or files left out: {len(left_out):,}.", *left_out[:MAX_PROBLEMS_SHOWN], *more])


@dataclass(frozen=True)
class Corpus:
    """What is left out of it is named in a warning."""

    files: tuple[Path, ...]
    reading: Reading = AS_DETECTED
    language: Language = ENGLISH

    @property
    def size(self) -> int:
        """Bytes on disk."""
        return sum(path.stat().st_size for path in self.files)

    def digest(self) -> str:
        """A digest of the files' contents in order, whatever their names, and of how they are read."""
        try:
            parts = [file_digest(path) for path in self.files]
        except OSError as error:
            raise AnchorlensError(f"Could not read {error.filename}: {error.strerror}.") from error
        if self.reading.format is not None:
            parts.append(f" format={self.reading.format}")
        if self.reading.text_column is not None:
            parts.append(f" text_column={self.reading.text_column!r}")
        if self.reading.encoding is not None:
            parts.append(f" encoding={self.reading.encoding}")
        if self.language != ENGLISH:
            parts.append(f" language={self.language.code}")
        return hashlib.sha256("".join(parts).encode()).hexdigest()

    def paragraphs(self, advance: Advance = no_progress) -> Iterator[str]:
        return self._read(self.files, TextFile.paragraphs, advance)

    def sentences(self, advance: Advance = no_progress, left_out: list[str] | None = None) -> Iterator[str]:
        """Given a list, what is left out is added to it, and is no warning or error."""
        if left_out is None:
            return self._read(self.files, TextFile.sentences, advance)
        files = (CorpusFile.at(path, str(path)) for path in self.files)
        return read_each(files, TextFile.sentences, self.reading, self.language, left_out, advance, may_all_fail=True)

    def parts(self, count: int) -> list["Corpus"]:
        """Up to so many runs of its files."""
        step = math.ceil(len(self.files) / count)
        return [replace(self, files=self.files[start : start + step]) for start in range(0, len(self.files), step)]

    def describe(self) -> list[str]:
        """Lines that tell a user how the files are understood. Those that are read alike are described together."""
        groups: dict[tuple[str, ...], list[str]] = {}
        openings: dict[tuple[str, ...], list[str]] = {}

        def look_at(file: TextFile) -> list[None]:
            layout = file.layout()
            if layout not in openings:
                openings[layout] = list(islice(file.sentences(), SENTENCES_SHOWN))
            groups.setdefault(layout, []).append(Path(file.source.name).name)
            return [None]

        described = len(list(islice(self._read(self.files, look_at, no_progress), MAX_FILES_DESCRIBED)))
        lines = []
        for (how, *columns), names in groups.items():
            sentences = openings[how, *columns]
            subject = f"{names[0]} is" if len(names) == 1 else f"{names[0]} and {len(names) - 1:,} more are"
            lines += [f"{subject} {how}", *columns, "It begins:" if sentences else "It holds no sentences."]
            lines += [f"  {sentence}" for sentence in sentences]
            lines += filter(None, [self.language.mismatch(" ".join(sentences))])
        if described == MAX_FILES_DESCRIBED:
            lines.append(f"These are the first {MAX_FILES_DESCRIBED} files.")
        return [
            re.sub("[\0-\x1f\x7f-\x9f]", " ", line) for line in lines
        ]  # control characters would reach the terminal

    def _read(self, paths: Iterable[Path], read: Callable[[TextFile], Iterable[T]], advance: Advance) -> Iterator[T]:
        left_out: list[str] = []
        files = (CorpusFile.at(path, str(path)) for path in paths)
        yield from read_each(files, read, self.reading, self.language, left_out, advance)
        if left_out:
            warnings.warn(left_out_notice(left_out), stacklevel=1)


def find_corpus(
    sources: Iterable[str | Path],
    skip: Path | None = None,
    reading: Reading = AS_DETECTED,
    language: Language = ENGLISH,
) -> Corpus:
    """Gather files in a fixed order, each once. A folder's hidden files and those in `skip` are left out."""
    if reading.format is not None:
        get_format(reading.format)
    if reading.text_column is not None:
        reading = replace(reading, text_column=str(reading.text_column))
    files: dict[Path, Path] = {}
    for source in sources:
        found = _files_named(source)
        if skip is not None:
            found = [file for file in found if not file.resolve().is_relative_to(skip.resolve())]
        if not found:
            raise AnchorlensError(f"No corpus file was found at {source}.")
        for file in found:
            files.setdefault(file.resolve(), file)
    return Corpus(tuple(files.values()), reading, language)


def _files_named(source: str | Path) -> list[Path]:
    path = Path(source).expanduser()
    if path.exists():
        return _files_in(path)
    files = []
    for match in sorted(map(Path, glob.glob(str(path), recursive=True))):  # noqa: PTH207
        files += _files_in(match)
    return files


def _files_in(path: Path) -> list[Path]:
    if path.is_file():
        return [path]
    if not path.is_dir():
        raise AnchorlensError(f"{path} is not a file or folder. A corpus is read twice, so it cannot be a pipe.")
    return sorted(
        file for file in path.rglob("*") if file.is_file() and not is_hidden(file.relative_to(path).as_posix())
    )
