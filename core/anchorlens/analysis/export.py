"""Anchors in other tools' formats."""

from collections.abc import Iterable, Sequence
from pathlib import Path

import numpy as np

from anchorlens.analysis.system import System
from anchorlens.anchors.run import is_run, read_run
from anchorlens.bundle.reading import open_bundle
from anchorlens.errors import AnchorlensError
from anchorlens.recipes import recipe_named
from anchorlens.utils.files import atomic_file


def anchors_in(
    source: str, space: str | None, guide: str | None, recipe: str, alpha: float
) -> tuple[str, list[str], np.ndarray]:
    """The space used, the words and the vectors: all of a run's anchors, or those that a bundle keeps."""
    if not is_run(Path(source)):
        system, space = System(open_bundle(source), guide, recipe, alpha), space or "after"
        return space, system.bundle.anchors.words, system.into(space, system.bundle.anchors.vectors)
    if space == "after" or guide:
        raise AnchorlensError(f"{source} is a run, which has no transform yet. Fit it, and export the bundle.")
    run = read_run(Path(source))
    return (
        space or "raw",
        run.words,
        recipe_named(recipe).prepare(run)(run.vectors) if space == "before" else run.vectors,
    )


def write_anchors(path: Path, words: Sequence[str], vectors: np.ndarray) -> list[Path]:
    """Write word2vec text or, for a .tsv name, the Projector's two files. Returns the paths."""
    projector = path.suffix.lower() == ".tsv"
    row = ("\t" if projector else " ").join(["%.7g"] * vectors.shape[1])
    numbers = (row % tuple(vector.tolist()) for vector in vectors)
    if not projector:
        lines = (f"{word} {vector}" for word, vector in zip(words, numbers, strict=True))
        return [_write(path, lines, header=f"{len(words)} {vectors.shape[1]}\n")]
    # The Projector expects no header in a metadata file of one column.
    return [_write(path, numbers), _write(path.with_suffix(".metadata.tsv"), words)]


def _write(path: Path, lines: Iterable[str], header: str = "") -> Path:
    with atomic_file(path) as scratch, scratch.open("w", encoding="utf-8", newline="\n") as file:
        file.write(header)
        file.writelines(f"{line}\n" for line in lines)
    return path
