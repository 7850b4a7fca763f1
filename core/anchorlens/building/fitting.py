"""From an anchor run and guides to a finished bundle."""

import re
import warnings
from collections.abc import Mapping
from pathlib import Path

import numpy as np
from msgspec.structs import replace

from anchorlens.anchors.run import AnchorRun, RunTotals, is_run, read_run
from anchorlens.benchmarks.scoring import looked_up, score_bundle
from anchorlens.building.guides import Guide, Tell, make_guide, with_named_topics
from anchorlens.building.output import replacing_bundle
from anchorlens.building.saved_scores import carry_over
from anchorlens.bundle.manifest import BundleManifest, GuideInfo, is_bundle, read_bundle_manifest
from anchorlens.bundle.reading import open_bundle, shipped_bundles
from anchorlens.bundle.writing import Compact, MatchedGuide, write_bundle
from anchorlens.datasets.starter import starter_pairs
from anchorlens.encoders.cache import CachedEncoder
from anchorlens.errors import AnchorlensError
from anchorlens.recipes import RECIPES
from anchorlens.recipes.usages import moments_of
from anchorlens.transform import check_enough_words

DEFAULT_KEEP = 10_000
ODD_LENGTH = 3
WORDS_A_DIMENSION = 3  # with fewer shared words than this, a fit is weak


def build_bundle(
    run: AnchorRun,
    sources: Mapping[str, str],
    out: Path,
    *,
    terms: Mapping[str, str],
    keep: int = DEFAULT_KEEP,
    maps: bool = True,
    device: str = "auto",
    dtype: str = "auto",
    command: str = "",
    compact: Compact | None = None,
    opened: Mapping[str, Guide] | None = None,
    tell: Tell = lambda message: None,
    default_recipe: str | None = None,
) -> BundleManifest:
    """Write a bundle with its starter scores, and return its manifest. An old bundle at `out` stays until then.

    `opened` has the guides that were read already, by name. The old bundle's saved scores are kept, and so is its
    default recipe unless another is given.
    """
    with replacing_bundle(out) as scratch:
        _name_odd_anchors(run)
        guides = []
        for name, source in with_named_topics(sources).items():
            check_guide_name(name)
            guide = opened[name] if opened and name in opened else make_guide(source, run, tell)
            rows, vectors = guide.table.shared_with(run.words)
            info = GuideInfo(
                source=source,
                terms=terms.get(name) or guide.terms,
                words=len(guide.table.rows),
                width=vectors.shape[1],
                shared=len(rows),
                recipes=["paper"] if compact and name in compact.paper_only else _recipes_for(run, guide),
                topics=guide.topics,
            )
            guides.append(MatchedGuide(name, rows, vectors, info))
            _check_guide(run, guides[-1], tell)
        pairs = starter_pairs()
        encoder = CachedEncoder(run.encoder, device, dtype)
        embeddings = encoder.encode(pairs.usages, "the starter pairs")
        bundle = write_bundle(scratch, run, guides, keep, maps, command, compact, default_recipe or _recipe_of(out))
        bundle.save_scores(pairs.name, score_bundle(bundle, pairs, looked_up(embeddings)))
        carry_over(out, bundle, encoder)
    return bundle.manifest


def _recipe_of(folder: Path) -> str:
    return read_bundle_manifest(folder).default_recipe if is_bundle(folder) else "paper"


def _recipes_for(run: AnchorRun, guide: Guide) -> list[str]:
    """A recipe that is fitted on usages pulls towards the topic already, so a topic guide does not get it."""
    with_usages = run.moments is not None and not guide.topics
    return [name for name, recipe in RECIPES.items() if with_usages or not recipe.needs_usages]


def anchors_to_fit(source: str | Path) -> AnchorRun:
    """A finished run, or the anchors that a bundle keeps. Those serve a new guide with no new extraction."""
    folder = Path(source).expanduser()
    if is_run(folder) or not (is_bundle(folder) or str(source) in shipped_bundles()):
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


def check_guide_name(name: str) -> None:
    if not re.fullmatch(r"[a-z0-9][a-z0-9_.-]{0,39}", name):
        raise AnchorlensError(
            f"{name!r} cannot name a guide. Use up to 40 letters, digits, dots, dashes or underscores."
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


def _check_guide(run: AnchorRun, guide: MatchedGuide, tell: Tell) -> None:
    shared = len(guide.rows)
    width = run.vectors.shape[1]
    tell(f"{guide.name} shares {shared:,} of the {len(run.words):,} anchors' words.")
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
