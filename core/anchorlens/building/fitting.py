"""From an anchor run and guides to a finished bundle."""

import warnings
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from msgspec.structs import replace

from anchorlens.anchors.run import AnchorRun, RunTotals, is_run, read_run
from anchorlens.building.guides import Guide, make_guide
from anchorlens.building.request import BuildRequest
from anchorlens.building.saved_scores import carry_over
from anchorlens.bundle.manifest import GuideInfo, is_bundle, read_bundle_manifest
from anchorlens.bundle.reading import Bundle, names_a_bundle, open_bundle
from anchorlens.bundle.replacing import replacing_bundle
from anchorlens.bundle.writing import MatchedGuide, write_bundle
from anchorlens.datasets.starter import starter_pairs
from anchorlens.encoders.cache import CachedEncoder
from anchorlens.errors import AnchorlensError
from anchorlens.evaluation.scoring import looked_up, score_bundle
from anchorlens.io.progress import note
from anchorlens.recipes import RECIPES, moments_of
from anchorlens.transform import check_enough_words

ODD_LENGTH = 3
WORDS_A_DIMENSION = 3  # with fewer shared words than this, a fit is weak


@dataclass(frozen=True)
class Compact:
    """What keeps a shipped bundle small, besides factors in int8: each guide's recipes and `rows_in`."""

    recipes: Mapping[str, list[str]]
    rows_in: Mapping[str, str]


def fit_bundle(
    run: AnchorRun,
    request: BuildRequest,
    opened: Mapping[str, Guide],
    cache: CachedEncoder,
    compact: Compact | None = None,
) -> Bundle:
    """Write a bundle with its starter scores, and no maps yet. An old bundle in its place stays until then.

    `opened` has the guides that were read already, by name. The old bundle's saved scores are kept, and so is its
    default recipe unless another is given.
    """
    out = Path(request.out)
    with replacing_bundle(out) as scratch:
        _name_odd_anchors(run)
        guides = []
        for name, source in request.guides.items():
            guide = opened.get(name) or make_guide(source, run)
            rows, vectors = guide.table.shared_with(run.words)
            info = GuideInfo(
                source=source,
                terms=request.terms.get(name) or guide.terms,
                words=len(guide.table.rows),
                width=vectors.shape[1],
                shared=len(rows),
                recipes=compact.recipes[name] if compact else _recipes_for(run, guide),
                rows_in=compact.rows_in.get(name) if compact else None,
                topics=guide.topics,
            )
            guides.append(MatchedGuide(name, rows, vectors, info))
            _check_guide(run, guides[-1])
        pairs = starter_pairs()
        embeddings = cache.encode(pairs.usages, "the starter pairs")
        recipe = request.recipe or _recipe_of(out)
        bundle = write_bundle(scratch, run, guides, request.keep, request.command, bool(compact), recipe)
        bundle.save_scores(pairs.name, score_bundle(bundle, pairs, looked_up(embeddings)))
        carry_over(out, bundle, cache)
    return Bundle(out)


def _recipe_of(folder: Path) -> str:
    return read_bundle_manifest(folder).default_recipe if is_bundle(folder) else "paper"


def _recipes_for(run: AnchorRun, guide: Guide) -> list[str]:
    """A recipe that is fitted on usages pulls towards the topic already, so a topic guide does not get it."""
    with_usages = run.moments is not None and not guide.topics
    return [name for name, recipe in RECIPES.items() if with_usages or not recipe.needs_usages]


def anchors_to_fit(source: str | Path) -> AnchorRun:
    """A finished run, or the anchors that a bundle keeps. Those serve a new guide with no new extraction."""
    folder = Path(source).expanduser()
    if is_run(folder) or not names_a_bundle(str(source)):
        return read_run(folder)
    bundle = open_bundle(source)
    anchors = bundle.anchors
    standardised = bundle.preparation("standardised")
    totals = RunTotals(len(anchors.words), int(anchors.contexts.sum()), bundle.manifest.totals.tokens)
    return AnchorRun(
        words=anchors.words,
        vectors=anchors.vectors,
        counts=anchors.counts,
        contexts=anchors.contexts,
        usage_mean=standardised.shift,
        usage_sd=standardised.scale,
        manifest=replace(bundle.manifest.run, totals=totals),
    )


def _name_odd_anchors(run: AnchorRun) -> None:
    """An anchor far longer or shorter than the rest says more about the model's quirks than about its word."""
    lengths = np.linalg.norm(run.vectors, axis=1)
    typical = np.median(lengths)
    odd = np.flatnonzero((lengths > ODD_LENGTH * typical) | (lengths < typical / ODD_LENGTH))
    if len(odd):
        words = ", ".join(run.words[row] for row in odd[:10])
        warnings.warn(
            f"{len(odd):,} of the anchors are over {ODD_LENGTH} times longer or shorter than the typical one, "
            f"so do not trust them. The commonest are: {words}.",
            stacklevel=1,
        )


def _check_guide(run: AnchorRun, guide: MatchedGuide) -> None:
    shared = len(guide.rows)
    width = run.vectors.shape[1]
    note(f"{guide.name} shares {shared:,} of the {len(run.words):,} anchors' words.")
    try:
        if guide.info.topics:
            moments_of(run)
        check_enough_words(shared, width)
    except AnchorlensError as error:
        raise AnchorlensError(f"Guide {guide.name}: {error}") from error
    if shared < WORDS_A_DIMENSION * width:
        warnings.warn(
            f"The guide {guide.name} shares only {shared:,} words with the anchors, which is few for {width:,} "
            "dimensions: the transform may not carry over to other words.",
            stacklevel=1,
        )
