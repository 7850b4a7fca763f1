"""Version 2's run with moments, and its bundle with `blended` and a topic guide. Both are of `planted_usages`."""

from pathlib import Path

import numpy as np
from safetensors.numpy import load_file

import anchorlens
from anchorlens.anchors.run import read_run
from anchorlens.bundle.reading import open_bundle
from anchorlens.recipes import fit_topics
from support.planted_usages import NOISE, TOPIC, WORD
from support.reference import normalised

STORED = Path(__file__).parent / "v2" / "usages"


def test_the_runs_moments_still_give_the_planted_topic():
    run = read_run(STORED / "run")
    bundle = open_bundle(STORED / "bundle")
    assert (bundle.word_guides, bundle.default_recipe("planted")) == (["planted"], "blended")
    rows, guide = bundle.guide_table("topics").shared_with(run.words)
    refitted = fit_topics(run, bundle.preparation("standardised"), rows, guide)
    for transform in (refitted, bundle.transform("topics", "standardised", 0.5)):
        word, topic, noise = (np.linalg.norm(transform.left[block]) for block in (WORD, TOPIC, NOISE))
        assert topic > 3 * max(word, noise)


def test_blended_is_prepared_as_the_docs_say():
    stored = load_file(STORED / "bundle/recipes/blended.safetensors")
    vectors = read_run(STORED / "run").vectors
    centred = normalised((vectors - stored["shift"]) / stored["scale"]) - stored["centre"]
    expected = centred - centred @ stored["damping"].T @ stored["damping"]
    before = anchorlens.load(STORED / "bundle", recipe="blended").transform.before(vectors)
    np.testing.assert_allclose(before, expected, atol=1e-5)
