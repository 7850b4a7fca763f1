"""Uploaded files of pairs, kept as they came, with their scores under each bundle."""

import hashlib
import shutil
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from anchorlens.bundle.reading import Bundle
from anchorlens.bundle.scores import StoredScores
from anchorlens.datasets.pairfiles.reading import Files, PairFile, read_files
from anchorlens.errors import AnchorlensError
from anchorlens.utils.files import atomic_folder
from anchorlens.utils.manifests import ManifestFormat
from anchorlens.workspace.hosting import OWNER, VisitorLimits

MANIFEST = "upload.json"


@dataclass(frozen=True)
class UploadManifest:
    files: tuple[str, ...]


UPLOAD_FORMAT = ManifestFormat("upload", 1, UploadManifest)


@dataclass(frozen=True)
class Upload:
    """Its folder is named by a digest of the files, and they by number, so no user's text is part of a path."""

    folder: Path
    names: tuple[str, ...]

    @property
    def name(self) -> str:
        return self.folder.name

    @property
    def title(self) -> str:
        return min(self.names, key=lambda name: "gold" in name.lower())

    def read(self) -> PairFile:
        try:
            files = {name: (self.folder / str(n)).read_bytes() for n, name in enumerate(self.names)}
        except OSError as error:
            raise AnchorlensError(f"The kept copy of {self.title} is gone. Upload it again.") from error
        return read_files(files, self.name)

    def scores_path(self, bundle: Bundle) -> Path:
        return self.folder / f"{bundle.fingerprint}.safetensors"

    def scores(self, bundle: Bundle) -> StoredScores | None:
        """Scores that cannot be read are only to be made again."""
        with suppress(AnchorlensError):
            return StoredScores.load(self.scores_path(bundle))
        return None

    def remove(self) -> None:
        shutil.rmtree(self.folder, ignore_errors=True)


def kept_uploads(desk: Path) -> dict[str, Upload]:
    """By name, oldest first."""
    found = {}
    for path in sorted(desk.glob(f"uploads/own-*/{MANIFEST}"), key=lambda path: path.stat().st_mtime):
        with suppress(AnchorlensError):
            found[path.parent.name] = Upload(path.parent, UPLOAD_FORMAT.read(path).files)
    return found


def keep_upload(desk: Path, files: Files, allowed: VisitorLimits = OWNER) -> Upload:
    """Keep files that can be read. The same content is kept once."""
    digest = hashlib.sha256(b"".join(sorted(hashlib.sha256(data).digest() for data in files.values())))
    name, kept = f"own-{digest.hexdigest()[:12]}", kept_uploads(desk)
    if name in kept:
        return kept[name]
    if len(kept) >= allowed.uploads:
        raise AnchorlensError(f"{allowed.uploads} files are kept already, which is the limit. Remove one first.")
    read_files(files, limits=allowed.file)
    with atomic_folder(desk / "uploads" / name) as scratch:
        for number, data in enumerate(files.values()):
            (scratch / str(number)).write_bytes(data)
        UPLOAD_FORMAT.write(scratch / MANIFEST, UploadManifest(tuple(files)))
    return Upload(desk / "uploads" / name, tuple(files))
