"""A visitor's uploaded texts, kept as they came, and the corpora that the owner has named."""

import hashlib
import re
import shutil
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import lru_cache
from itertools import count
from pathlib import Path, PurePosixPath

from anchorlens.datasets.collection import Collection
from anchorlens.datasets.corpus import CorpusFile
from anchorlens.errors import AnchorlensError
from anchorlens.io.files import atomic_folder, write_file
from anchorlens.io.source import FileLimits
from anchorlens.io.stored import ManifestFormat
from anchorlens.text.languages import Language
from anchorlens.text.words import in_natural_order
from anchorlens.workspace import hosting

MANIFEST = "text.json"
CONTENT = "content"


@dataclass(frozen=True)
class TextLimits:
    """What one visitor may ask for. `usages` are of one word, and `ranked_usages` of one word in one group."""

    file: FileLimits
    files: int
    unpacked: int | None
    usages: int
    ranked_words: int
    ranked_usages: int


OWNER = TextLimits(hosting.OWNER.file, 1000, None, 2000, 500, 200)
GUEST = TextLimits(hosting.GUEST.file, 30, 20_000_000, 200, 10, 25)


@dataclass(frozen=True)
class _Named:
    name: str


TEXT_FORMAT = ManifestFormat("text", 1, _Named)
CORPUS_FORMAT = ManifestFormat("corpus-name", 1, _Named)


def kept_texts(workspace: Path) -> dict[str, CorpusFile]:
    """By key, in the order of their names."""
    by_name = {}
    for manifest in workspace.glob(f"texts/[!.]*/{MANIFEST}"):
        with suppress(AnchorlensError):
            name = TEXT_FORMAT.read(manifest).name
            content = manifest.with_name(CONTENT)
            by_name[name] = CorpusFile.at(content, name) if content.exists() else CorpusFile(content, name, 0, 0)
    return {by_name[name].path.parent.name: by_name[name] for name in in_natural_order(by_name)}


def keep_text(workspace: Path, name: str, content: bytes, language: Language, limits: TextLimits) -> str:
    """Keep a file that can be read, and return its key. Its folder is named by a digest, never by the user's text."""
    key = _key_of(name, content)
    kept = kept_texts(workspace)
    folder = workspace / "texts" / key
    if folder.exists():  # the same file again, which mends whatever was damaged
        write_file(folder / CONTENT, content)
        if key not in kept:
            TEXT_FORMAT.write(folder / MANIFEST, _Named(_unused_name(name, [file.name for file in kept.values()])))
        return key
    if len(content) > limits.file.size:
        raise AnchorlensError(f"{name} is over {limits.file.size // 10**6} MB, which is the limit.")
    if len(kept) >= limits.files:
        raise AnchorlensError(f"{limits.files:,} texts are kept already, which is the limit. Delete some first.")
    name = _unused_name(name, [file.name for file in kept.values()])
    with atomic_folder(folder) as scratch:
        (scratch / CONTENT).write_bytes(content)
        as_collection([CorpusFile.at(scratch / CONTENT, name)], language, limits).check()
        TEXT_FORMAT.write(scratch / MANIFEST, _Named(name))
    return key


def _unused_name(name: str, used: Sequence[str]) -> str:
    """A second mine.csv is "mine (2).csv"."""
    if name not in used:
        return name
    suffix = PurePosixPath(name).suffix
    numbered = (f"{name.removesuffix(suffix)} ({number}){suffix}" for number in count(2))
    return next(candidate for candidate in numbered if candidate not in used)


@lru_cache(maxsize=2 * OWNER.files)
def check_whole(file: CorpusFile) -> None:
    """Refuse a kept text that is no longer what was uploaded. A changed file is checked anew."""
    unnumbered = re.sub(r" \(\d+\)(?=(\.[^./]+)?$)", "", file.name)
    with suppress(OSError):
        content = file.path.read_bytes()
        if any(_key_of(name, content) == file.path.parent.name for name in (file.name, unnumbered)):
            return
    raise AnchorlensError(f"The kept copy of {file.name} is gone or damaged. Upload it again.")


def _key_of(name: str, content: bytes) -> str:
    return _digest(name.encode() + b"\0" + content)


def as_collection(files: Sequence[CorpusFile], language: Language, limits: TextLimits) -> Collection:
    """The files of one uploaded folder are named from inside it, so that its subfolders are the groups."""
    tops = {file.name.partition("/")[0] for file in files}
    if len(tops) == 1 and all("/" in file.name for file in files):
        files = [replace(file, name=file.name.partition("/")[2]) for file in files]
    return Collection(tuple(files), language, max_size=limits.unpacked)


def delete_text(file: CorpusFile) -> None:
    shutil.rmtree(file.path.parent, ignore_errors=True)


def remember_corpus(workspace: Path, source: str) -> str:
    """A key that stands for a path in the address, so that no link can make the app read a file."""
    key = _digest(source.encode())
    CORPUS_FORMAT.write(workspace / "corpora" / f"{key}.json", _Named(source))
    return key


def remembered_corpus(workspace: Path, key: str) -> str | None:
    for path in workspace.glob("corpora/*.json"):
        if path.stem == key:
            return CORPUS_FORMAT.read(path).name
    return None


def _digest(data: bytes) -> str:
    return hashlib.sha256(data).hexdigest()[:10]
