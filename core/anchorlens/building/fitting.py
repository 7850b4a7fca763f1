"""From an anchor run and guides to a finished bundle."""

import re
from collections.abc import Callable, Mapping
from pathlib import Path

from anchorlens.anchors.run import AnchorRun
from anchorlens.benchmarks.scoring import looked_up, score_bundle
from anchorlens.building.output import replacing_bundle
from anchorlens.bundle.manifest import BundleManifest, GuideInfo, is_bundle
from anchorlens.bundle.reading import open_bundle, shipped_bundles
from anchorlens.bundle.writing import Compact, MatchedGuide, write_bundle
from anchorlens.datasets.starter import starter_pairs
from anchorlens.encoders.cache import CachedEncoder
from anchorlens.errors import AnchorlensError
from anchorlens.guides.reading import read_table
from anchorlens.guides.table import WordTable
from anchorlens.recipes import RECIPES
from anchorlens.transform import check_enough_words

DEFAULT_KEEP = 10_000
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
    tell: Callable[[str], None] = lambda message: None,
) -> BundleManifest:
    """Write a bundle with its starter scores, and return its manifest. An old bundle at `out` stays until then."""
    with replacing_bundle(out) as scratch:
        guides = []
        for name, source in sources.items():
            recipes = ["paper"] if compact and name in compact.paper_only else list(RECIPES)
            guide = match_guide(run, name, source, terms.get(name), recipes)
            _check_shared_words(run, guide, tell)
            guides.append(guide)
        pairs = starter_pairs()
        embeddings = CachedEncoder(run.encoder, device, dtype).encode(pairs.usages, "the starter pairs")
        bundle = write_bundle(scratch, run, guides, keep, maps, command, compact)
        bundle.save_scores(pairs.name, score_bundle(bundle, pairs, looked_up(embeddings)))
    return bundle.manifest


def match_guide(run: AnchorRun, name: str, source: str, terms: str | None, recipes: list[str]) -> MatchedGuide:
    """A guide's vectors for the words of a run."""
    if not re.fullmatch(r"[a-z0-9][a-z0-9_.-]{0,39}", name):
        raise AnchorlensError(
            f"{name!r} cannot name a guide. Use up to 40 letters, digits, dots, dashes or underscores."
        )
    table, known_terms = _open_guide(source)
    rows, vectors = table.shared_with(run.words)
    info = GuideInfo(source, terms or known_terms, len(table.rows), vectors.shape[1], len(rows), recipes)
    return MatchedGuide(name, rows, vectors, info)


def _open_guide(source: str) -> tuple[WordTable, str | None]:
    """A guide, and its terms if they are known. Beyond what `read_guide` takes, `BUNDLE:GUIDE` names a bundle's."""
    bundle_name, _, guide = source.rpartition(":")
    names_a_bundle = bundle_name in shipped_bundles() or is_bundle(Path(bundle_name))
    if bundle_name and names_a_bundle and not Path(source).exists():
        bundle = open_bundle(bundle_name)
        return bundle.guide_table(guide), bundle.guides[guide].terms
    return read_table(source), None


def _check_shared_words(run: AnchorRun, guide: MatchedGuide, tell: Callable[[str], None]) -> None:
    shared = len(guide.rows)
    width = run.vectors.shape[1]
    tell(f"{guide.name} shares {shared:,} of the {len(run.words):,} anchors' words.")
    try:
        check_enough_words(shared, width)
    except AnchorlensError as error:
        raise AnchorlensError(f"Guide {guide.name}: {error}") from error
    if shared < WORDS_A_DIMENSION * width:
        tell(f"That is few for {width:,} dimensions: the transform may not carry over to other words.")
