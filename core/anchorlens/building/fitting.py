"""From an anchor run and guides to a finished bundle."""

import re
from collections.abc import Callable, Mapping
from pathlib import Path

from anchorlens.anchors.run import AnchorRun
from anchorlens.benchmarks.scoring import looked_up, score_bundle
from anchorlens.bundle.manifest import BundleManifest, GuideInfo, is_bundle
from anchorlens.bundle.reading import open_bundle, shipped_bundles
from anchorlens.bundle.writing import Compact, MatchedGuide, write_bundle
from anchorlens.datasets.starter import starter_pairs
from anchorlens.encoders.cache import CachedEncoder
from anchorlens.errors import AnchorlensError
from anchorlens.guides.reading import read_table
from anchorlens.recipes import RECIPES
from anchorlens.utils.files import atomic_folder

_BUNDLE_ENTRIES = re.compile(r"bundle\.json|anchors\.safetensors|guides|recipes|transforms|maps|scores|\.DS_Store")


def share_guide(
    run: AnchorRun, name: str, source: str, terms: str | None = None, recipes: list[str] | None = None
) -> MatchedGuide:
    """Match a guide to a run's words. Beyond what `read_guide` takes, `BUNDLE:GUIDE` names a bundle's guide."""
    if not re.fullmatch(r"[a-z0-9][a-z0-9_.-]{0,39}", name):
        raise AnchorlensError(
            f"{name!r} cannot name a guide. Use up to 40 letters, digits, dots, dashes or underscores."
        )
    holder, _, inner = source.rpartition(":")
    if holder and not Path(source).exists() and (holder in shipped_bundles() or is_bundle(Path(holder))):
        bundle = open_bundle(holder)
        table, terms = bundle.guide_table(inner), terms or bundle.guides[inner].terms
    else:
        table = read_table(source)
    places, vectors = table.shared_with(run.words)
    info = GuideInfo(source, terms, len(table.rows), vectors.shape[1], len(places), recipes or list(RECIPES))
    return MatchedGuide(name, places, vectors, info)


def build_bundle(
    run: AnchorRun,
    sources: Mapping[str, str],
    out: Path,
    *,
    terms: Mapping[str, str],
    keep: int = 10_000,
    maps: bool = True,
    device: str = "auto",
    dtype: str = "auto",
    command: str = "",
    compact: Compact | None = None,
    tell: Callable[[str], None] = lambda message: None,
) -> BundleManifest:
    """Write a bundle with its starter scores, and return its manifest. An old bundle at `out` stays until then."""
    if out.exists():
        entries = [entry.name for entry in out.iterdir()] if out.is_dir() else None
        if entries is None or (entries and not (is_bundle(out) and all(map(_BUNDLE_ENTRIES.fullmatch, entries)))):
            raise AnchorlensError(
                f"{out} exists and holds something other than a bundle. Choose a new or empty folder."
            )
    guides = []
    for name, source in sources.items():
        guides.append(
            guide := share_guide(
                run, name, source, terms.get(name), ["paper"] if compact and name in compact.paper_only else None
            )
        )
        tell(f"{name} shares {len(guide.rows):,} of the {len(run.words):,} anchors' words.")
        if run.vectors.shape[1] < len(guide.rows) < 3 * run.vectors.shape[1]:
            tell(
                f"That is few for {run.vectors.shape[1]:,} dimensions: the transform may not carry over to other words."
            )
    pairs = starter_pairs()
    embeddings = CachedEncoder(run.encoder, device, dtype).encode(pairs.usages, "the starter pairs")
    with atomic_folder(out) as scratch:
        bundle = write_bundle(scratch, run, guides, keep, maps, command, compact)
        bundle.save_scores(pairs.name, score_bundle(bundle, pairs, looked_up(embeddings)))
    return bundle.manifest
