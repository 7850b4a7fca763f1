"""Uploaded files of pairs and of predictions, kept as they came, with their scores under each bundle."""

import hashlib
import shutil
import threading
from collections.abc import Callable, Mapping
from contextlib import suppress
from dataclasses import dataclass, field, replace
from pathlib import Path

from cachetools import LRUCache, cached

from anchorlens.bundle.reading import Bundle
from anchorlens.bundle.scores import PairScores
from anchorlens.datasets.pair_files import WIDEST, Files, PairFile, read_files
from anchorlens.datasets.pairs import PairSet
from anchorlens.datasets.predictions import Predictions, cells_of, from_cells
from anchorlens.datasets.published import main_file
from anchorlens.errors import AnchorlensError
from anchorlens.evaluation.thresholds import predicted_scores
from anchorlens.io.files import write_file
from anchorlens.io.source import FileLimits, Source
from anchorlens.io.stored import ManifestFormat
from anchorlens.text.languages import ENGLISH, Language
from anchorlens.workspace.hosting import OWNER, VisitorLimits, asked_to_share

MANIFEST = "upload.json"
NAME_PREFIX = "own-"
REMEMBERED_FILES = 16 if asked_to_share() else 4  # guests' files are many, and small


@dataclass(frozen=True)
class UploadManifest:
    """`columns` has the user's corrections: for a role, its column's name, or "" for none."""

    files: tuple[str, ...]
    columns: dict[str, str] = field(default_factory=dict)


UPLOAD_FORMAT = ManifestFormat("upload", 2, UploadManifest)


@dataclass(frozen=True)
class Upload:
    """Its folder is named by a digest of the files, and they by number, so no user's text is part of a path."""

    folder: Path
    names: tuple[str, ...]
    columns: tuple[tuple[str, str], ...] = ()  # not a dict, because caches are keyed on an upload

    @property
    def name(self) -> str:
        return self.folder.name

    @property
    def title(self) -> str:
        return main_file(self.names)

    def files(self) -> Files:
        """The kept copies, if they are still what was uploaded."""
        with suppress(OSError):
            files = {name: (self.folder / str(number)).read_bytes() for number, name in enumerate(self.names)}
            if _name_for(files) == self.name:
                return files
        raise AnchorlensError(f"The kept copy of {self.title} is gone or damaged. Upload it again.")

    def read(self, language: Language = ENGLISH, limits: FileLimits = WIDEST) -> PairFile:
        return _read_once(self, language, limits, self.files)

    def correct(
        self, columns: Mapping[str, str], language: Language = ENGLISH, limits: FileLimits = WIDEST
    ) -> "Upload":
        """Keep these corrections in place of any earlier ones, if the file can be read with them."""
        corrected = replace(self, columns=tuple(columns.items()))
        corrected.read(language, limits)
        UPLOAD_FORMAT.write(self.folder / MANIFEST, UploadManifest(self.names, dict(columns)))
        return corrected

    def scores_path(self, bundle: Bundle) -> Path:
        return self.folder / f"{bundle.fingerprint}.safetensors"

    def scores(self, bundle: Bundle) -> PairScores | None:
        """Scores that cannot be read are only to be made again."""
        with suppress(AnchorlensError):
            return PairScores.load(self.scores_path(bundle))
        return None

    def remove(self) -> None:
        shutil.rmtree(self.folder, ignore_errors=True)
        remove_predictions(self.folder.parents[1], self.name)


@cached(LRUCache(REMEMBERED_FILES), key=lambda *given: given[:3], condition=threading.Condition())
def _read_once(upload: Upload, language: Language, limits: FileLimits, files: Callable[[], Files]) -> PairFile:
    """Checking a file and then showing it is one reading, even if a second thread asks meanwhile."""
    return read_files(files(), upload.name, limits, dict(upload.columns), language)


def kept_uploads(workspace: Path) -> dict[str, Upload]:
    """By name, oldest first."""
    found = {}
    for folder in sorted(workspace.glob(f"uploads/{NAME_PREFIX}*"), key=_uploaded_at):
        with suppress(AnchorlensError):
            manifest = UPLOAD_FORMAT.read(folder / MANIFEST)
            main_file(manifest.files)  # a damaged manifest may list no files
            found[folder.name] = Upload(folder, manifest.files, tuple(manifest.columns.items()))
    return found


def _uploaded_at(folder: Path) -> int:
    """Its first file's time, which no correction or scoring changes."""
    with suppress(OSError):
        return (folder / "0").stat().st_mtime_ns
    return 0


def keep_upload(
    workspace: Path,
    files: Files,
    allowed: VisitorLimits = OWNER,
    columns: Mapping[str, str] | None = None,
    language: Language = ENGLISH,
) -> Upload:
    """Keep files that can be read. The same content is kept once, and mends its kept copy if that is damaged."""
    name = _name_for(files)
    kept = kept_uploads(workspace)
    earlier = kept.get(name)
    if earlier and _is_whole(earlier):
        return earlier.correct(columns, language, allowed.file) if columns else earlier
    if not earlier and len(kept) >= allowed.uploads:
        raise AnchorlensError(f"{allowed.uploads} files are kept already, which is the limit. Remove one first.")
    corrections = dict(columns or (earlier.columns if earlier else ()))
    upload = Upload(workspace / "uploads" / name, tuple(files), tuple(corrections.items()))
    _read_once(upload, language, allowed.file, lambda: files)
    for number, data in enumerate(files.values()):
        write_file(upload.folder / str(number), data)
    UPLOAD_FORMAT.write(upload.folder / MANIFEST, UploadManifest(upload.names, corrections))  # last: it lists the rest
    return upload


def _is_whole(upload: Upload) -> bool:
    try:
        upload.files()
    except AnchorlensError:
        return False
    return True


def _name_for(files: Files) -> str:
    digests = sorted(hashlib.sha256(data).digest() for data in files.values())
    digest = hashlib.sha256(b"".join(digests)).hexdigest()
    return NAME_PREFIX + digest[:12]


@dataclass(frozen=True)
class PredictionsRecord:
    """The uploaded file's name, and lines of text that hold its predictions."""

    name: str
    lines: list[str]


PREDICTIONS_FORMAT = ManifestFormat("predictions", 1, PredictionsRecord, indent=None)


@dataclass(frozen=True)
class KeptPredictions:
    """Its file is named by a digest of the lines, so a link opens the same predictions or none."""

    path: Path
    title: str

    @property
    def name(self) -> str:
        return self.path.stem

    def read(self, pairs: PairSet, file: PairFile | None) -> Predictions:
        lines = PREDICTIONS_FORMAT.read(self.path).lines
        if _digest(lines) != self.name:
            raise AnchorlensError(f"The kept copy of {self.title} is damaged. Upload it again.")
        text = "\n".join(lines)
        empty_at_end = text[len(text.rstrip()) :].count("\n")  # when it was kept, these counted as pairs
        return from_cells(self.title, cells_of(Source.of(self.title, text)), pairs, file, empty_at_end)

    def remove(self) -> None:
        self.path.unlink(missing_ok=True)


def kept_predictions(workspace: Path, pairs_name: str) -> list[KeptPredictions]:
    """Oldest first."""
    found = []
    for path in sorted(_folder(workspace, pairs_name).glob("*.json"), key=lambda path: path.stat().st_mtime_ns):
        with suppress(AnchorlensError):
            found.append(KeptPredictions(path, PREDICTIONS_FORMAT.read(path).name))
    return found


def keep_predictions(
    workspace: Path, name: str, data: bytes, pairs: PairSet, file: PairFile | None, allowed: VisitorLimits
) -> KeptPredictions:
    """Keep a file if it lines up with the pairs, and can be judged on them."""
    cells = cells_of(Source.of(name, data), allowed.file)
    predicted_scores(pairs, from_cells(name, cells, pairs, file))
    lines = ["prediction", *(row.cells[0] for row in cells)]
    path = _folder(workspace, pairs.name) / f"{_digest(lines)}.json"
    if not path.exists() and len(kept_predictions(workspace, pairs.name)) >= allowed.uploads:
        raise AnchorlensError(f"These pairs have {allowed.uploads} files of predictions, the limit. Remove one first.")
    PREDICTIONS_FORMAT.write(path, PredictionsRecord(name, lines))
    return KeptPredictions(path, name)


def remove_predictions(workspace: Path, pairs_name: str) -> None:
    shutil.rmtree(_folder(workspace, pairs_name), ignore_errors=True)


def _folder(workspace: Path, pairs_name: str) -> Path:
    return workspace / "predictions" / pairs_name


def _digest(lines: list[str]) -> str:
    return hashlib.sha256("\n".join(lines).encode()).hexdigest()[:12]
