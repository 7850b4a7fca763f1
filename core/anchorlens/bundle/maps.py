"""Aligned UMAP layouts of the anchors. UMAP is slow to start and unsafe in threads, so this runs only at build time."""

import warnings
from dataclasses import dataclass

import numpy as np
from msgspec.structs import replace

from anchorlens.bundle.manifest import part_path, write_bundle_manifest
from anchorlens.bundle.reading import MAP_ALPHA, MAP_NEIGHBOURS, Bundle
from anchorlens.io.files import locked
from anchorlens.io.progress import progress_bar
from anchorlens.io.stored import write_arrays
from anchorlens.transform import Preparation
from anchorlens.vectors import neighbour_graph, principal_axes, unit

UMAP_NEIGHBOURS = 15


@dataclass(frozen=True, eq=False)
class Layout:
    """Each row's place in the plane, and its nearest rows in the full space, itself first."""

    places: np.ndarray
    nearest: np.ndarray


def write_maps(bundle: Bundle) -> None:
    """Add maps to a bundle, which can be used meanwhile.

    Each layout starts from the one before it: the first recipe's before, then after, then the guide.
    """
    count = sum(len(info.recipes) for info in bundle.guides.values())
    befores: dict[str, Layout] = {}
    with locked(bundle.folder), progress_bar("Drawing maps", count, " sets") as bar:
        for guide, info in bundle.guides.items():
            in_guide = None
            for recipe in info.recipes:
                if recipe not in befores:
                    start = befores["paper"].places if befores else None
                    befores[recipe] = lay_out(bundle.preparation(recipe)(bundle.anchors.vectors), start)
                in_guide = write_map(bundle, guide, recipe, befores[recipe], in_guide)
                bar.update()
        write_bundle_manifest(bundle.folder, replace(bundle.manifest, maps=True))


def write_map(bundle: Bundle, guide: str, recipe: str, before: Layout, guide_places: np.ndarray | None) -> np.ndarray:
    """Returns the guide's places. No recipe changes the guide, so the next one takes them, and only turns them."""
    transform = bundle.transform(guide, recipe, MAP_ALPHA)
    after = lay_out(transform.after(bundle.anchors.vectors), before.places)

    rows, guide_vectors = bundle.guide_table(guide).shared_with(bundle.anchors.words)
    if guide_places is None:
        prepared = Preparation.paper(guide_vectors)(guide_vectors)
        guide_places = lay_out(prepared, after.places[rows]).places
    in_guide = np.full_like(after.places, np.nan)
    in_guide[rows] = aligned(guide_places, after.places[rows])

    arrays = {
        "before": before.places,
        "after": after.places,
        "guide": in_guide,
        "change": neighbourhood_change(before, after),
    }
    halved = {name: values.astype(np.float16) for name, values in arrays.items()}
    write_arrays(part_path(bundle.folder, "maps", guide, recipe), halved)
    return guide_places


def lay_out(vectors: np.ndarray, start: np.ndarray | None = None) -> Layout:
    """A UMAP layout on exact cosine neighbours. With `start`, it begins there and is aligned to it."""
    nearest, distances = neighbour_graph(vectors, min(UMAP_NEIGHBOURS, len(vectors) - 1))
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")  # UMAP warns that a seeded fit is serial and cannot place new points
        from umap import UMAP

        places = UMAP(
            n_neighbors=nearest.shape[1],
            min_dist=0.1,
            n_epochs=300,
            metric="cosine",
            init=_principal_plane(vectors) if start is None else start,
            precomputed_knn=(nearest.copy(), distances),
            force_approximation_algorithm=True,  # or small inputs ignore the given neighbours
            random_state=0,
        ).fit_transform(vectors)
    if start is not None:
        return Layout(aligned(places, start), nearest)
    centred = places - places.mean(0)
    return Layout(centred / centred.std(), nearest)


def aligned(places: np.ndarray, onto: np.ndarray) -> np.ndarray:
    """`places` turned, mirrored and shifted to lie closest to `onto`, at the same size."""
    from scipy.linalg import orthogonal_procrustes

    moving = places - places.mean(0)
    fixed = onto - onto.mean(0)
    rotation, _ = orthogonal_procrustes(moving, fixed)
    scale = fixed.std() / (moving.std() or 1)
    return moving @ rotation * scale + onto.mean(0)


def neighbourhood_change(before: Layout, after: Layout) -> np.ndarray:
    """The share of each word's nearest neighbours that are new."""
    old = before.nearest[:, 1 : MAP_NEIGHBOURS + 1]
    new = after.nearest[:, 1 : MAP_NEIGHBOURS + 1]
    kept = (new[:, :, None] == old[:, None, :]).any(2)
    return 1 - kept.mean(1)


def _principal_plane(vectors: np.ndarray) -> np.ndarray:
    rows = unit(vectors)
    return (rows - rows.mean(0)) @ principal_axes(rows, 2)
