"""Adding the topic guide and the recipe `blended` to a shipped bundle, from the sample that they were studied on.

The bundle's other transforms, maps and scores stay as they are.
"""

from dataclasses import replace

import msgspec
import numpy as np

from anchorlens.anchors.run import AnchorRun
from anchorlens.benchmarks.scoring import looked_up, score_bundle
from anchorlens.building.guides import TOPICS
from anchorlens.bundle.manifest import write_bundle_manifest
from anchorlens.bundle.maps import UMAP_NEIGHBOURS, Layout, lay_out, write_map
from anchorlens.bundle.reading import Bundle
from anchorlens.bundle.writing import COMPACT_TYPES, MatchedGuide, write_preparation, write_transform
from anchorlens.datasets.pairs import PairSet
from anchorlens.encoders.spec import Embedding
from anchorlens.guides.table import WordTable
from anchorlens.lessons.topics import TOPIC_GUIDE, WORD_GUIDE
from anchorlens.utils.vectors import neighbour_graph
from experiments.blending.sample import Sample

OLDER_RECIPES = ["paper", "standardised"]


def add_blended(bundle: Bundle, run: AnchorRun, table: WordTable) -> Bundle:
    """For the word guide alone, to keep the bundle small."""
    info = msgspec.structs.replace(bundle.guides[WORD_GUIDE], recipes=[*OLDER_RECIPES, "blended"])
    guide = MatchedGuide(WORD_GUIDE, *table.shared_with(run.words), info)
    prepare = write_preparation(bundle.folder, run, "blended")
    write_transform(bundle.folder, run, guide, "blended", prepare, COMPACT_TYPES)
    bundle = _with_guide(bundle, guide)
    before = lay_out(prepare(bundle.anchors.vectors), _places(bundle, "standardised", "before"))
    write_map(bundle, WORD_GUIDE, "blended", before, _guide_places(bundle))
    return bundle


def add_topics(bundle: Bundle, run: AnchorRun, table: WordTable) -> Bundle:
    words = bundle.guides[WORD_GUIDE]
    rows, vectors = table.shared_with(run.words)
    info = msgspec.structs.replace(
        words,
        source=TOPICS + words.source,
        shared=len(rows),
        recipes=OLDER_RECIPES,
        rows_in=words.rows_in or f"{bundle.name}:{WORD_GUIDE}",
        topics=True,
    )
    guide = MatchedGuide(TOPIC_GUIDE, rows, vectors, info)
    for recipe in OLDER_RECIPES:
        write_transform(bundle.folder, run, guide, recipe, bundle.preparation(recipe), COMPACT_TYPES)
    bundle = _with_guide(bundle, guide)
    for recipe in OLDER_RECIPES:
        nearest, _ = neighbour_graph(bundle.preparation(recipe)(bundle.anchors.vectors), UMAP_NEIGHBOURS)
        before = Layout(_places(bundle, recipe, "before"), nearest)
        write_map(bundle, TOPIC_GUIDE, recipe, before, _guide_places(bundle))
    return bundle


def add_scores(bundle: Bundle, sample: Sample, pairs: PairSet) -> None:
    """Score the systems that the two functions above add."""
    stored = bundle.scores(pairs.name)
    assert stored is not None
    vectors = sample.mix(sample.encode(pairs.usages, pairs.name), bundle.encoder.layers)
    embeddings = {usage: Embedding(vector, ()) for usage, vector in zip(pairs.usages, vectors, strict=True)}
    scored = score_bundle(bundle, pairs, looked_up(embeddings)).systems
    added = {key: space for key, space in scored.items() if is_fitted_on_usages(key)}
    bundle.save_scores(pairs.name, replace(stored, systems=stored.systems | added))


def is_fitted_on_usages(system_key: str) -> bool:
    return not {"blended", TOPIC_GUIDE}.isdisjoint(system_key.split("/"))


def _with_guide(bundle: Bundle, guide: MatchedGuide) -> Bundle:
    guides = bundle.guides | {guide.name: guide.info}
    write_bundle_manifest(bundle.folder, msgspec.structs.replace(bundle.manifest, guides=guides))
    return Bundle(bundle.folder)


def _places(bundle: Bundle, recipe: str, view: str) -> np.ndarray:
    maps = bundle.maps(WORD_GUIDE, recipe)
    assert maps is not None
    return maps.places[view]


def _guide_places(bundle: Bundle) -> np.ndarray:
    rows, _ = bundle.guide_table(WORD_GUIDE).shared_with(bundle.anchors.words)
    return _places(bundle, "paper", "guide")[rows]
