"""Uploaded files of pairs, kept as they came, with their scores under each bundle."""

import hashlib
import shutil
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass, field, replace
from pathlib import Path

from anchorlens.bundle.reading import Bundle
from anchorlens.bundle.scores import StoredScores
from anchorlens.datasets.pairfiles.companions import main_file
from anchorlens.datasets.pairfiles.reading import Files, read_files
from anchorlens.datasets.pairfiles.rows import PairFile
from anchorlens.errors import AnchorlensError
from anchorlens.utils.files import atomic_folder
from anchorlens.utils.manifests import ManifestFormat
from anchorlens.workspace.hosting import OWNER, VisitorLimits

MANIFEST = "upload.json"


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

    def read(self) -> PairFile:
        try:
            files = {name: (self.folder / str(n)).read_bytes() for n, name in enumerate(self.names)}
        except OSError as error:
            raise AnchorlensError(f"The kept copy of {self.title} is gone. Upload it again.") from error
        return read_files(files, self.name, columns=dict(self.columns))

    def correct(self, columns: Mapping[str, str]) -> "Upload":
        """Keep these corrections in place of any earlier ones, if the file can be read with them."""
        corrected = replace(self, columns=tuple(columns.items()))
        corrected.read()
        UPLOAD_FORMAT.write(self.folder / MANIFEST, UploadManifest(self.names, dict(columns)))
        return corrected

    def scores_path(self, bundle: Bundle) -> Path:
        return self.folder / f"{bundle.fingerprint}.safetensors"

    def scores(self, bundle: Bundle) -> StoredScores | None:
        """Scores that cannot be read are only to be made again."""
        with suppress(AnchorlensError):
            return StoredScores.load(self.scores_path(bundle))
        return None

    def remove(self) -> None:
        shutil.rmtree(self.folder, ignore_errors=True)


def kept_uploads(workspace: Path) -> dict[str, Upload]:
    """By name, oldest first."""
    found = {}
    for path in sorted(workspace.glob(f"uploads/own-*/{MANIFEST}"), key=lambda path: path.stat().st_mtime):
        with suppress(AnchorlensError):
            manifest = UPLOAD_FORMAT.read(path)
            main_file(manifest.files)  # a damaged manifest may list no files
            found[path.parent.name] = Upload(path.parent, manifest.files, tuple(manifest.columns.items()))
    return found


def keep_upload(
    workspace: Path, files: Files, allowed: VisitorLimits = OWNER, columns: Mapping[str, str] | None = None
) -> Upload:
    """Keep files that can be read. The same content is kept once."""
    name = _name_for(files)
    kept = kept_uploads(workspace)
    if name in kept:
        return kept[name].correct(columns) if columns else kept[name]
    if len(kept) >= allowed.uploads:
        raise AnchorlensError(f"{allowed.uploads} files are kept already, which is the limit. Remove one first.")
    manifest = UploadManifest(tuple(files), dict(columns or {}))
    read_files(files, limits=allowed.file, columns=manifest.columns)
    folder = workspace / "uploads" / name
    with atomic_folder(folder) as scratch:
        for number, data in enumerate(files.values()):
            (scratch / str(number)).write_bytes(data)
        UPLOAD_FORMAT.write(scratch / MANIFEST, manifest)
    return Upload(folder, manifest.files, tuple(manifest.columns.items()))


def _name_for(files: Files) -> str:
    digests = sorted(hashlib.sha256(data).digest() for data in files.values())
    digest = hashlib.sha256(b"".join(digests)).hexdigest()
    return f"own-{digest[:12]}"
