"""Writing a bundle into a folder that may hold an older one, and a user's own files beside it.

Only the files that a valid manifest of ours lists are ever replaced or removed.
"""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from anchorlens.bundle.manifest import ANCHORS, BUNDLE_FORMAT, MANIFEST, is_bundle, part_path
from anchorlens.bundle.reading import OWN_PAIRS
from anchorlens.datasets.benchmarks import PAIR_DATASETS
from anchorlens.errors import AnchorlensError
from anchorlens.io.files import (
    check_writable,
    locked,
    remove_abandoned_scratch,
    remove_if_empty,
    scratch_folder,
    visible_entries,
    writing,
)
from anchorlens.io.stored import ManifestFormat, check_outside_stored_folders

SUBFOLDERS = ("guides", "recipes", "transforms", "maps", "scores")
SCORED_PAIRS = ("starter", OWN_PAIRS, *PAIR_DATASETS)
JOURNAL = ".anchorlens-replacing.json"


@dataclass(frozen=True)
class Journal:
    """Stands in for the manifest while files are swapped, so that a kill leaves no bundle that is half of each."""

    files: list[str]


JOURNAL_FORMAT = ManifestFormat("journal", 1, Journal)


@contextmanager
def replacing_bundle(folder: Path) -> Iterator[Path]:
    """Lock the folder, and yield a scratch one to write the new bundle in. The old one stays until that is whole."""
    check_bundle_folder(folder)
    with locked(folder), writing(folder), scratch_folder(folder) as scratch:
        yield scratch
        _install(scratch, folder)


def remove_bundle(folder: Path) -> None:
    """Delete a bundle's own files, and its folders unless they hold something else."""
    remove_abandoned_scratch(folder)
    for file in _own_files(folder):
        (folder / file).unlink()
    (folder / JOURNAL).unlink(missing_ok=True)
    remove_if_empty(*[folder / name for name in SUBFOLDERS], folder)


def check_bundle_folder(folder: Path) -> None:
    check_outside_stored_folders(folder)
    names = {entry.name for entry in visible_entries(folder)}
    check_writable(folder)
    if _own_files(folder) or (folder / JOURNAL).is_file():
        names -= {MANIFEST, ANCHORS, *SUBFOLDERS}
    if names:
        raise AnchorlensError(
            f"{folder} holds something other than a bundle, such as {min(names)}. Choose a new or empty folder."
        )


def _own_files(folder: Path) -> set[str]:
    """The files that are there, and that the manifest or an interrupted swap lists. Names are relative."""
    try:
        if (folder / JOURNAL).is_file():
            listed = set(JOURNAL_FORMAT.read(folder / JOURNAL).files)
        elif is_bundle(folder):
            listed = _listed_files(folder)
        else:
            return set()
    except AnchorlensError:
        return set()
    return listed & _present_files(folder)


def _listed_files(folder: Path) -> set[str]:
    manifest = BUNDLE_FORMAT.read(folder / MANIFEST)
    here = Path()
    paths = [here / MANIFEST, here / ANCHORS]
    paths += [part_path(here, "scores", name) for name in SCORED_PAIRS]
    for guide, info in manifest.guides.items():
        if info.rows_in is None:
            paths.append(part_path(here, "guides", guide))
        for recipe in info.recipes:
            paths.append(part_path(here, "recipes", recipe))
            paths.append(part_path(here, "transforms", guide, recipe))
            paths.append(part_path(here, "maps", guide, recipe))
    return {path.as_posix() for path in paths}


def _present_files(folder: Path) -> set[str]:
    paths = [*folder.glob("*"), *folder.glob("*/*")]
    return {path.relative_to(folder).as_posix() for path in paths if path.is_file()}


def _install(scratch: Path, folder: Path) -> None:
    old_files = _own_files(folder)
    new_files = _own_files(scratch)
    if in_the_way := (new_files - old_files) & _present_files(folder):
        raise AnchorlensError(f"{folder / min(in_the_way)} is not the bundle's own, and would be lost. Move it.")

    JOURNAL_FORMAT.write(folder / JOURNAL, Journal(sorted(old_files | new_files)))
    for file in new_files:
        (folder / file).parent.mkdir(exist_ok=True)
    (folder / MANIFEST).unlink(missing_ok=True)
    for file in old_files - new_files:
        (folder / file).unlink()
    for file in new_files - {MANIFEST}:
        (scratch / file).replace(folder / file)
    (scratch / MANIFEST).replace(folder / MANIFEST)
    (folder / JOURNAL).unlink()
    remove_if_empty(*[folder / name for name in SUBFOLDERS])
