"""A corpus: files, folders and globs, streamed as sentences."""

import glob
import hashlib
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from itertools import islice
from pathlib import Path

from anchorlens.errors import AnchorlensError
from anchorlens.text.description import MAX_FILES_DESCRIBED, SENTENCES_SHOWN, Layout, describe_files
from anchorlens.text.formats.base import CorpusFile, Format
from anchorlens.text.formats.registry import detect_format, get_format
from anchorlens.text.languages import ENGLISH, Language
from anchorlens.text.words import pieces_of, sentences_of
from anchorlens.utils.files import file_digest


def _ignore(size: int) -> None:
    """For a caller that shows no progress."""


@dataclass(frozen=True)
class Corpus:
    """Files of text. `format` and `text_column` correct what would be detected in them."""

    files: tuple[Path, ...]
    format: str | None = None
    text_column: str | None = None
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
        if self.format is not None:
            parts.append(f" format={self.format}")
        if self.text_column is not None:
            parts.append(f" text_column={self.text_column!r}")
        if self.language != ENGLISH:
            parts.append(f" language={self.language.code}")
        return hashlib.sha256("".join(parts).encode()).hexdigest()

    def paragraphs(self, advance: Callable[[int], object] = _ignore) -> Iterator[str]:
        """`advance` is told the bytes read from disk."""
        return (paragraph for _, paragraph in self.numbered_paragraphs(advance))

    def numbered_paragraphs(self, advance: Callable[[int], object] = _ignore) -> Iterator[tuple[int, str]]:
        """Each with the number of its article or record in its file, or 0 in a format that has none."""
        for path in self.files:
            file = CorpusFile(path, advance, self.text_column)
            for paragraph in self._format_of(file).paragraphs(file):
                yield file.documents, paragraph

    def sentences(self, advance: Callable[[int], object] = _ignore) -> Iterator[str]:
        for path in self.files:
            yield from self._sentences_in(path, advance)

    def describe(self) -> list[str]:
        """Lines that tell a user how the files are understood: the format, the columns and the first sentences."""
        groups: dict[Layout, list[Path]] = {}
        for path in self.files[:MAX_FILES_DESCRIBED]:
            groups.setdefault(self._layout_of(path), []).append(path)
        lines = []
        for layout, paths in groups.items():
            sentences = list(islice(self._sentences_in(paths[0], _ignore), SENTENCES_SHOWN))
            lines += describe_files(paths, layout, sentences)
            if mismatch := self.language.mismatch(" ".join(sentences)):
                lines.append(mismatch)
        if self.text_column is not None and not any(layout.columns for layout in groups):
            lines.append(f"The text column “{self.text_column}” is ignored, since this format has no columns.")
        if len(self.files) > MAX_FILES_DESCRIBED:
            lines.append(f"These are the first {MAX_FILES_DESCRIBED} of {len(self.files):,} files.")
        return lines

    def _format_of(self, file: CorpusFile) -> Format:
        return detect_format(file) if self.format is None else get_format(self.format)

    def _sentences_in(self, path: Path, advance: Callable[[int], object]) -> Iterator[str]:
        file = CorpusFile(path, advance, self.text_column)
        format = self._format_of(file)
        for paragraph in format.paragraphs(file):
            if format.gives_sentences:
                yield from pieces_of(paragraph)
            else:
                yield from sentences_of(paragraph, self.language)

    def _layout_of(self, path: Path) -> Layout:
        file = CorpusFile(path, _ignore, self.text_column)
        format = self._format_of(file)
        columns = format.columns(file) if format.columns else None
        return Layout(format.title, file.encoding, columns)


def find_corpus(
    sources: Iterable[str | Path],
    skip: Path | None = None,
    format: str | None = None,
    text_column: str | None = None,
    language: Language = ENGLISH,
) -> Corpus:
    """Gather files in a fixed order, each once. A folder's hidden files and those in `skip` are left out.

    `format` is a key of `FORMATS`, and `text_column` a column's name, or its number from 1.
    """
    if format is not None:
        get_format(format)
    if text_column is not None:
        text_column = str(text_column)
    files: dict[Path, Path] = {}
    for source in sources:
        found = _files_named(source)
        if skip is not None:
            found = [file for file in found if not file.resolve().is_relative_to(skip.resolve())]
        if not found:
            raise AnchorlensError(f"No corpus file was found at {source}.")
        for file in found:
            files.setdefault(file.resolve(), file)
    return Corpus(tuple(files.values()), format, text_column, language)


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
    return sorted(file for file in path.rglob("*") if file.is_file() and not _is_hidden(file.relative_to(path)))


def _is_hidden(path: Path) -> bool:
    return any(part.startswith(".") for part in path.parts)
