"""Fitting a run's anchors to guides, and writing the transforms and anchors of a bundle."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from importlib.metadata import version
from pathlib import Path

import numpy as np

from anchorlens.anchors.run import AnchorRun
from anchorlens.bundle.manifest import (
    ANCHORS,
    BundleManifest,
    GuideInfo,
    pack,
    pack_named,
    part_path,
    unpack_named,
    write_bundle_manifest,
)
from anchorlens.bundle.reading import Bundle
from anchorlens.errors import AnchorlensError
from anchorlens.io.stored import Arrays, write_arrays
from anchorlens.recipes import RECIPES, fit_topics
from anchorlens.transform import Preparation, Transform
from anchorlens.vectors import paired_cosines

MIN_KEPT = 16  # a map needs neighbours
# Number types for a transform's two factors, smallest first.
HALF_TYPES = [("float16", "float16")]
COMPACT_TYPES = [("int8", "int8"), ("float16", "int8"), *HALF_TYPES]
MIN_ROUNDED_COSINE = 0.9999


@dataclass(frozen=True, eq=False)
class MatchedGuide:
    """A guide's vectors for the anchors at `rows`, and what the manifest says of it."""

    name: str
    rows: np.ndarray
    vectors: np.ndarray
    info: GuideInfo


def write_bundle(
    folder: Path,
    run: AnchorRun,
    guides: Sequence[MatchedGuide],
    keep: int,
    command: str,
    compact: bool = False,
    default_recipe: str = "paper",
) -> Bundle:
    """Fit on all of a run's anchors, and keep the `keep` most frequent."""
    keep = min(max(keep, MIN_KEPT), len(run.words))
    factor_types = COMPACT_TYPES if compact else HALF_TYPES
    for recipe in RECIPES:
        if fitted_guides := [guide for guide in guides if recipe in guide.info.recipes]:
            prepare = _write_preparation(folder, run, recipe)
            for guide in fitted_guides:
                _write_transform(folder, run, guide, recipe, prepare, factor_types)
    _write_anchors(folder, run, keep)
    for guide in guides:
        if guide.info.rows_in is None:
            _write_guide(folder, run, guide, keep)

    manifest = BundleManifest(
        anchorlens=version("anchorlens"),
        command=command,
        run=run.manifest,
        width=run.vectors.shape[1],
        kept=keep,
        maps=False,
        guides={guide.name: guide.info for guide in guides},
        default_recipe=default_recipe,
    )
    write_bundle_manifest(folder, manifest)
    return Bundle(folder)


def _write_anchors(folder: Path, run: AnchorRun, keep: int) -> None:
    arrays = pack(run.vectors[:keep])
    arrays["counts"] = run.counts[:keep]
    arrays["contexts"] = run.contexts[:keep]
    write_arrays(folder / ANCHORS, arrays, {"words": run.words[:keep]})


def _write_guide(folder: Path, run: AnchorRun, guide: MatchedGuide, keep: int) -> None:
    kept = guide.rows < keep
    if kept.sum() < min(MIN_KEPT, len(guide.rows)):
        raise AnchorlensError(f"The guide {guide.name} has only {kept.sum()} of the {keep} kept words. Keep more.")
    words = [run.words[row] for row in guide.rows[kept]]
    write_arrays(part_path(folder, "guides", guide.name), pack(guide.vectors[kept]), {"words": words})


def _write_preparation(folder: Path, run: AnchorRun, recipe: str) -> Preparation:
    prepare = RECIPES[recipe].prepare(run)
    stored = {part: values.astype(np.float32) for part, values in prepare.arrays.items()}
    write_arrays(part_path(folder, "recipes", recipe), stored)
    return prepare


def _write_transform(
    folder: Path,
    run: AnchorRun,
    guide: MatchedGuide,
    recipe: str,
    prepare: Preparation,
    factor_types: list[tuple[str, str]],
) -> None:
    fit = fit_topics if guide.info.topics else RECIPES[recipe].fit
    try:
        transform = fit(run, prepare, guide.rows, guide.vectors)
    except AnchorlensError as error:
        raise AnchorlensError(f"Guide {guide.name}: {error}") from error
    factors = _smallest_factors(transform, prepare(run.vectors[:1000]), factor_types)
    write_arrays(part_path(folder, "transforms", guide.name, recipe), factors)


def _smallest_factors(transform: Transform, sample: np.ndarray, factor_types: list[tuple[str, str]]) -> Arrays:
    """P's factors in the first types that leave the sample in place. An ill-conditioned fit needs fp32."""
    exact = transform.pulled(sample)
    for left_type, right_type in factor_types:
        with np.errstate(over="ignore", invalid="ignore"):
            stored = pack_named(left=(transform.left, left_type), right=(transform.right, right_type))
            factors = unpack_named(stored)
            rounded = replace(transform, left=factors["left"], right=factors["right"])
            if paired_cosines(rounded.pulled(sample), exact).min() > MIN_ROUNDED_COSINE:
                return stored
    return pack_named(left=(transform.left, "float32"), right=(transform.right, "float32"))
