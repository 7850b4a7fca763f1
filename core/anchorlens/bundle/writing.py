"""Fitting a run's anchors to guides, and writing the transforms, anchors and maps of a bundle."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from importlib.metadata import version
from pathlib import Path
from typing import Any

import numpy as np

from anchorlens.anchors.run import AnchorRun
from anchorlens.bundle.maps import Layout, lay_out, neighbourhood_change
from anchorlens.bundle.packing import pack, pack_named, unpack_named
from anchorlens.bundle.reading import (
    ANCHORS,
    MANIFEST,
    MAP_ALPHA,
    VERSION,
    Bundle,
    part_path,
)
from anchorlens.errors import AnchorlensError
from anchorlens.files import Arrays, write_arrays, write_manifest
from anchorlens.progress import progress_bar
from anchorlens.recipes import RECIPES
from anchorlens.transform import Preparation, Transform
from anchorlens.vectors import paired_cosines

FEWEST_KEPT = 16  # a map needs neighbours


@dataclass(frozen=True, eq=False)
class SharedGuide:
    """A guide's vectors for the anchors at `places`, and what the manifest says of it."""

    name: str
    places: np.ndarray
    vectors: np.ndarray
    about: dict[str, Any]


@dataclass(frozen=True)
class Compact:
    """What keeps the shipped bundles small, besides factors in int8.

    `lenders` names, for a guide, where a shipped bundle holds its rows already: `BUNDLE:GUIDE`, or `BUNDLE` for its
    anchors. The guides in `paper_only` get no other recipe.
    """

    lenders: Mapping[str, str]
    paper_only: Sequence[str]


def write_bundle(
    folder: Path,
    run: AnchorRun,
    guides: Sequence[SharedGuide],
    keep: int,
    maps: bool,
    command: str,
    compact: Compact | None = None,
) -> Bundle:
    """Fit on all of a run's anchors, and keep the `keep` most frequent."""
    keep = min(max(keep, FEWEST_KEPT), len(run.words))
    about = {
        guide.name: guide.about | {"recipes": ["paper"] if compact and guide.name in compact.paper_only else [*RECIPES]}
        for guide in guides
    }
    for recipe in RECIPES:
        _write_recipe(folder, run, recipe, [g for g in guides if recipe in about[g.name]["recipes"]], bool(compact))
    counts = {"counts": run.counts[:keep], "contexts": run.contexts[:keep]}
    write_arrays(folder / ANCHORS, pack(run.vectors[:keep]) | counts, {"words": run.words[:keep]})
    for guide in guides:
        kept = guide.places < keep
        if kept.sum() < min(FEWEST_KEPT, len(guide.places)):
            raise AnchorlensError(f"The guide {guide.name} has only {kept.sum()} of the {keep} kept words. Keep more.")
        words = [run.words[place] for place in guide.places[kept]]
        write_arrays(part_path(folder, "guides", guide.name), pack(guide.vectors[kept]), {"words": words})
    manifest = {
        "anchorlens": version("anchorlens"),
        "command": command,
        "run": run.provenance,
        "width": run.vectors.shape[1],
        "kept": keep,
        "maps": maps,
        "guides": about,
    }
    write_manifest(folder / MANIFEST, "bundle", VERSION, manifest)
    if maps:
        _write_maps(Bundle(folder))
    if compact:
        for name, lender in compact.lenders.items():
            part_path(folder, "guides", name).unlink()
            about[name]["rows_in"] = lender
        write_manifest(folder / MANIFEST, "bundle", VERSION, manifest)
    return Bundle(folder)


def _write_recipe(folder: Path, run: AnchorRun, name: str, guides: Sequence[SharedGuide], compact: bool) -> None:
    prepare = RECIPES[name].prepare(run)
    stored = {part: values.astype(np.float32) for part, values in vars(prepare).items()}
    write_arrays(part_path(folder, "recipes", name), stored)
    for guide in guides:
        try:
            transform = RECIPES[name].fit(run, prepare, guide.places, guide.vectors)
        except AnchorlensError as error:
            raise AnchorlensError(f"Guide {guide.name}: {error}") from error
        factors = _small_factors(transform, prepare(run.vectors[:1000]), compact)
        write_arrays(part_path(folder, "transforms", guide.name, name), factors)


def _small_factors(transform: Transform, probes: np.ndarray, compact: bool) -> Arrays:
    """P's factors in the smallest types that leave the probes in place. An ill-conditioned fit needs fp32."""
    for kinds in [("int8", "int8"), ("float16", "int8")] * compact + [("float16", "float16")]:
        with np.errstate(over="ignore", invalid="ignore"):
            stored = pack_named(left=(transform.left, kinds[0]), right=(transform.right, kinds[1]))
            rounded = replace(transform, **unpack_named(stored))
            if paired_cosines(rounded.pulled(probes), transform.pulled(probes)).min() > 0.9999:
                return stored
    return pack_named(left=(transform.left, "float32"), right=(transform.right, "float32"))


def _write_maps(bundle: Bundle) -> None:
    """Each layout starts from the one before it: the first recipe's before, then after, then the guide."""
    anchors = bundle.anchors
    befores: dict[str, Layout] = {}
    with progress_bar("Drawing maps", sum(len(bundle.recipes(g)) for g in bundle.guides), " sets") as bar:
        for guide in bundle.guides:
            places, vectors = bundle.guide_table(guide).shared_with(anchors.words)
            own = Preparation.paper(vectors)(vectors)
            for recipe in bundle.recipes(guide):
                transform = bundle.transform(guide, recipe, MAP_ALPHA)
                if recipe not in befores:
                    start = befores["paper"].places if befores else None
                    befores[recipe] = lay_out(transform.before(anchors.vectors), start)
                after = lay_out(transform.after(anchors.vectors), befores[recipe].places)
                in_guide = np.full_like(after.places, np.nan)
                in_guide[places] = lay_out(own, after.places[places]).places
                made = {
                    "before": befores[recipe].places,
                    "after": after.places,
                    "guide": in_guide,
                    "change": neighbourhood_change(befores[recipe], after),
                }
                small = {name: values.astype(np.float16) for name, values in made.items()}
                write_arrays(part_path(bundle.folder, "maps", guide, recipe), small)
                bar.update()
