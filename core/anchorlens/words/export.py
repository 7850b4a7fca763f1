"""Anchors in other tools' formats."""

from dataclasses import dataclass
from pathlib import Path

import numpy as np

from anchorlens.anchors.run import is_run, read_run
from anchorlens.bundle.reading import open_bundle
from anchorlens.errors import AnchorlensError
from anchorlens.evaluation.system import System
from anchorlens.io.files import atomic_file
from anchorlens.io.stored import check_output_file
from anchorlens.recipes import recipe_named


@dataclass(frozen=True, eq=False)
class AnchorsInSpace:
    space: str
    words: list[str]
    vectors: np.ndarray


def anchors_in(source: str, space: str | None, guide: str | None, recipe: str | None, alpha: float) -> AnchorsInSpace:
    """All of a run's anchors, by default raw, or those that a bundle keeps, by default after the transform."""
    if not is_run(Path(source)):
        system = System(open_bundle(source), guide, recipe, alpha)
        anchors = system.bundle.anchors
        space = space or "after"
        return AnchorsInSpace(space, anchors.words, system.into(space, anchors.vectors))
    if space == "after" or guide:
        raise AnchorlensError(f"{source} is a run, which has no transform yet. Fit it, and export the bundle.")
    run = read_run(Path(source))
    if space == "before":
        prepare = recipe_named(recipe or "paper").prepare(run)
        return AnchorsInSpace("before", run.words, prepare(run.vectors))
    return AnchorsInSpace("raw", run.words, run.vectors)


def write_anchors(path: Path, anchors: AnchorsInSpace) -> list[Path]:
    """Write word2vec text or, for a .tsv name, the Projector's two files. Returns the paths."""
    check_output_file(path)
    if path.suffix.lower() != ".tsv":
        _write_word2vec(path, anchors)
        return [path]
    metadata = path.with_suffix(".metadata.tsv")
    check_output_file(metadata)
    with atomic_file(path) as scratch:
        np.savetxt(scratch, anchors.vectors, fmt="%.7g", delimiter="\t")
    with atomic_file(metadata) as scratch:  # the Projector expects no header in a file of one column
        scratch.write_text("\n".join(anchors.words) + "\n", encoding="utf-8", newline="\n")
    return [path, metadata]


def _write_word2vec(path: Path, anchors: AnchorsInSpace) -> None:
    from gensim.models import KeyedVectors

    vectors = KeyedVectors(anchors.vectors.shape[1])
    vectors.add_vectors(anchors.words, anchors.vectors)
    with atomic_file(path) as scratch:
        vectors.save_word2vec_format(str(scratch))
