"""A corpus: files, folders and globs, streamed as sentences."""

import glob
import hashlib
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path

from anchorlens.errors import AnchorlensError
from anchorlens.text.formats import paragraphs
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
            yield from paragraphs(path, advance)

    def sentences(self, advance: Callable[[int], object] = lambda _: None) -> Iterator[str]:
        for paragraph in self.paragraphs(advance):
            yield from sentences_of(paragraph)


def find_corpus(sources: Iterable[str | Path], skip: Path | None = None) -> Corpus:
    """Gather files in a fixed order, each once. A folder's hidden files and those in `skip` are left out."""
    files: dict[Path, Path] = {}
    for source in sources:
        named = Path(source).expanduser()
        matches = [named] if named.exists() else map(Path, glob.glob(str(named), recursive=True))  # noqa: PTH207
        found = [file for match in sorted(matches) for file in _files_in(match)]
        if skip is not None:
            found = [file for file in found if not file.resolve().is_relative_to(skip.resolve())]
        if not found:
            raise AnchorlensError(f"No corpus file was found at {source}.")
        for file in found:
            files.setdefault(file.resolve(), file)
    return Corpus(tuple(files.values()))


def _files_in(path: Path) -> list[Path]:
    if path.is_file():
        return [path]
    if not path.is_dir():
        raise AnchorlensError(f"{path} is not a file or folder. A corpus is read twice, so it cannot be a pipe.")
    return sorted(
        file
        for file in path.rglob("*")
        if file.is_file() and not any(part.startswith(".") for part in file.relative_to(path).parts)
    )
