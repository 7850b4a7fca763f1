"""A bundle as one zip file, or on the Hugging Face hub. Either is unpacked into the cache, and opened there."""

import hashlib
import re
import shutil
import zipfile
import zlib
from collections.abc import Collection
from pathlib import Path, PurePosixPath

from anchorlens.bundle.manifest import ANCHORS, MANIFEST, is_bundle
from anchorlens.errors import AnchorlensError, first_sentence
from anchorlens.io.files import atomic_file, atomic_folder, file_digest
from anchorlens.io.paths import cache_folder
from anchorlens.io.stored import check_output_file

HUB = "hf://"
MAX_BYTES = 2_000_000_000
MAX_FILES = 2000
KINDS = ("guides", "recipes", "transforms", "maps", "scores")
PATTERNS = (MANIFEST, ANCHORS, *(f"{kind}/*.safetensors" for kind in KINDS))
_PART = re.compile(rf"{re.escape(MANIFEST)}|{re.escape(ANCHORS)}|({'|'.join(KINDS)})/\w[\w.+-]*\.safetensors")


def unpacked_folder() -> Path:
    return cache_folder() / "bundles"


def is_packed(name: str | Path) -> bool:
    return str(name).startswith(HUB) or (str(name).lower().endswith(".zip") and Path(name).expanduser().is_file())


def write_archive(folder: Path, out: Path) -> None:
    """Only the bundle's own files are packed, whatever else is in its folder."""
    check_output_file(out)
    with atomic_file(out) as scratch, zipfile.ZipFile(scratch, "w", strict_timestamps=False) as archive:
        for path in sorted(path for pattern in PATTERNS for path in folder.glob(pattern)):
            archive.write(path, path.relative_to(folder).as_posix(), zipfile.ZIP_DEFLATED)


def unpacked(name: str | Path) -> Path:
    """The folder is named as the file or the repository is."""
    if str(name).startswith(HUB):
        return _from_hub(str(name).removeprefix(HUB).strip("/"))
    path = Path(name).expanduser()
    _check_size(path.name, [path.stat().st_size])
    folder = unpacked_folder() / file_digest(path)[:16] / (path.stem.strip(".") or "bundle")
    if not is_bundle(folder):
        try:
            with zipfile.ZipFile(path) as archive:
                _extract(archive, path.name, folder)
        except (zipfile.BadZipFile, zlib.error, EOFError, RuntimeError) as error:
            raise AnchorlensError(f"{path.name} is damaged, or is no zip file: {first_sentence(error)}.") from error
    return folder


def _extract(archive: zipfile.ZipFile, name: str, folder: Path) -> None:
    """The bundle may lie in a folder of the archive. zipfile reads no more of a file than its stated size."""
    _check_size(name, [member.file_size for member in archive.infolist()])
    members = [PurePosixPath(member.replace("\\", "/")) for member in archive.namelist()]
    if any(member.is_absolute() or ".." in member.parts for member in members):
        raise AnchorlensError(f"{name} names a file outside its own folder, so it is not opened.")
    tops = [member.parent for member in members if member.name == MANIFEST]
    if len(tops) != 1:
        raise AnchorlensError(f"{name} should hold one bundle, with its {MANIFEST}, and holds {len(tops)}.")
    with atomic_folder(folder) as scratch:
        for member, info in zip(members, archive.infolist(), strict=True):
            if member.is_relative_to(tops[0]) and _PART.fullmatch(part := str(member.relative_to(tops[0]))):
                (scratch / part).parent.mkdir(exist_ok=True)
                with archive.open(info) as source, (scratch / part).open("wb") as target:
                    shutil.copyfileobj(source, target)


def _from_hub(repository: str) -> Path:
    """Each commit gets a folder. With no network, the one that was fetched last is opened."""
    from huggingface_hub import HfApi, snapshot_download
    from huggingface_hub.errors import HFValidationError, RepositoryNotFoundError

    name = f"{HUB}{repository}"
    commits = unpacked_folder() / hashlib.sha256(name.encode()).hexdigest()[:16]
    try:
        info = HfApi().model_info(repository, files_metadata=True, timeout=10)
        sizes = {file.rfilename: file.size or 0 for file in info.siblings or [] if _PART.fullmatch(file.rfilename)}
        if MANIFEST not in sizes:
            raise AnchorlensError(f"{name} is no bundle: it has no {MANIFEST}.")
        _check_size(name, sizes.values())
        folder = commits / str(info.sha) / repository.rpartition("/")[2]
        if not is_bundle(folder):
            with atomic_folder(folder) as scratch:
                snapshot_download(repository, revision=info.sha, local_dir=scratch, allow_patterns=list(sizes))
        return folder
    except AnchorlensError:
        raise
    except (HFValidationError, RepositoryNotFoundError) as error:
        raise AnchorlensError(f"The hub has no repository {name}. If it is private, run: hf auth login") from error
    except Exception as error:  # the hub and its HTTP client share no base class
        if fetched := [folder for folder in commits.glob("*/[!.]*") if is_bundle(folder)]:
            return max(fetched, key=lambda folder: folder.stat().st_mtime_ns)
        raise AnchorlensError(f"{name} could not be fetched: {first_sentence(error)}.") from error


def _check_size(name: str, sizes: Collection[int]) -> None:
    if len(sizes) > MAX_FILES or sum(sizes) > MAX_BYTES:
        raise AnchorlensError(f"{name} is over the limit for a bundle: {MAX_BYTES / 1e9:g} GB in {MAX_FILES:,} files.")
