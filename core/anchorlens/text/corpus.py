"""A corpus: files, folders and globs, streamed as sentences."""

import glob
import hashlib
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path

from anchorlens.errors import AnchorlensError
from anchorlens.text.formats.base import CorpusFile
from anchorlens.text.formats.registry import detect_format
from anchorlens.text.words import sentences_of
from anchorlens.utils.files import file_digest


@dataclass(frozen=True)
class Corpus:
    files: tuple[Path, ...]

    @property
    def size(self) -> int:
        """Bytes on disk."""
        return sum(path.stat().st_size for path in self.files)

    def digest(self) -> str:
        """A digest of the files' contents in order, whatever their names."""
        try:
            return hashlib.sha256("".join(map(file_digest, self.files)).encode()).hexdigest()
        except OSError as error:
            raise AnchorlensError(f"Could not read {error.filename}: {error.strerror}.") from error

    def paragraphs(self, advance: Callable[[int], object] = lambda _: None) -> Iterator[str]:
        """`advance` is told the bytes read from disk."""
        for path in self.files:
            file = CorpusFile(path, advance)
            yield from detect_format(file).paragraphs(file)

    def sentences(self, advance: Callable[[int], object] = lambda _: None) -> Iterator[str]:
        for paragraph in self.paragraphs(advance):
            yield from sentences_of(paragraph)


def find_corpus(sources: Iterable[str | Path], skip: Path | None = None) -> Corpus:
    """Gather files in a fixed order, each once. A folder's hidden files and those in `skip` are left out."""
    files: dict[Path, Path] = {}
    for source in sources:
        found = _files_named(source)
        if skip is not None:
            found = [file for file in found if not file.resolve().is_relative_to(skip.resolve())]
        if not found:
            raise AnchorlensError(f"No corpus file was found at {source}.")
        for file in found:
            files.setdefault(file.resolve(), file)
    return Corpus(tuple(files.values()))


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
