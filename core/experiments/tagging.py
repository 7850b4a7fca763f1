"""Tagging with WordNet, on the WSD set. Each instance's lemma and part of speech are given, as is usual there."""

from functools import partial

import numpy as np

from anchorlens.bundle.reading import open_bundle
from anchorlens.bundle.scores import SPACES
from anchorlens.datasets.wordnet import open_wordnet
from anchorlens.datasets.wsd import load_wsd
from anchorlens.encoders.cache import CachedEncoder
from anchorlens.evaluation.system import System
from anchorlens.present.results import BASE, Figures, Row
from anchorlens.statistics import Bootstrap, Estimate
from anchorlens.words.tagging import Definitions, senses_of
from experiments.bundles import DTYPE
from experiments.study import store

TUNING_SET = "semeval2007"


def write_tagging() -> None:
    bundle = open_bundle(BASE)
    encode = partial(CachedEncoder(bundle.encoder, dtype=DTYPE).vectors, name="the WSD set")
    instances = [instance for instance in load_wsd() if not instance.document.startswith(TUNING_SET)]
    wordnet = open_wordnet()
    candidates = [senses_of(one.usage.word, wordnet, bundle.language, one.lemma, one.pos) for one in instances]
    raw = encode([instance.usage for instance in instances])
    by_word = Bootstrap([instance.lemma for instance in instances])
    model = f"tagging/{BASE}"

    first = [entries[0].sense in one.senses for one, entries in zip(instances, candidates, strict=True)]
    figures: Figures = {(Row(model, "first sense"), "WSD"): Estimate(float(np.mean(first)))}
    for recipe in bundle.recipes(bundle.default_guide):
        system = System(bundle, recipe=recipe)
        definitions = Definitions(system, (entry for entries in candidates for entry in entries), encode)
        scores = {}
        for space in SPACES:
            tags = [definitions.nearest(*row, space) for row in zip(candidates, raw, strict=True)]
            right = [
                bool(tag.entry and tag.entry.sense in one.senses) for tag, one in zip(tags, instances, strict=True)
            ]
            scores[space] = by_word.mean(np.array(right))
            figures[Row(model, system.key(space)), "WSD"] = Estimate(scores[space].value)
        figures[Row(model, system.key("after"), "before"), "WSD"] = (scores["after"] - scores["before"]).estimate()
    store(figures)
