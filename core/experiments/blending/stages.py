"""The stages of `make results` for the topic guide and the recipe `blended`."""

import sys

from anchorlens.bundle.reading import DEFAULT_BUNDLE, open_bundle
from anchorlens.datasets.starter import starter_pairs
from anchorlens.recipes import RECIPES
from anchorlens.results.blending_records import BLEND_SEARCH_FILE, BLEND_STUDY_FILE
from experiments.blending import shipping
from experiments.blending.sample import Sample
from experiments.blending.search import BASE_SAMPLE, search
from experiments.blending.study import study
from experiments.inputs import DATASETS, benchmark_pairs, whole_guide
from experiments.stages import GUIDE_SOURCES


def search_blended() -> None:
    found = search(whole_guide(GUIDE_SOURCES["sgns"]))
    BLEND_SEARCH_FILE.write(found)
    if found.chosen != vars(RECIPES["blended"]):
        sys.exit(f"The search chose {found.chosen}. Make those the defaults of BlendedRecipe, and go on.")


def ship_blended(encoder: str) -> None:
    """Only the default bundle has room for the topic guide too."""
    guide = whole_guide(GUIDE_SOURCES["sgns"])
    sample = BASE_SAMPLE if encoder == DEFAULT_BUNDLE else Sample.in_own_layers(encoder)
    run = sample.whole_run()
    bundle = open_bundle(encoder)
    if encoder == DEFAULT_BUNDLE:
        bundle = shipping.add_topics(bundle, run, guide)
    bundle = shipping.add_blended(bundle, run, guide)
    for pairs in (starter_pairs(), *map(benchmark_pairs, DATASETS)):
        shipping.add_scores(bundle, sample, pairs)


def study_blended() -> None:
    BLEND_STUDY_FILE.write(study(BLEND_SEARCH_FILE.read(), whole_guide(GUIDE_SOURCES["sgns"])))
