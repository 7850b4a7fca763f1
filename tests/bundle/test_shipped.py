"""The shipped bundle against figures measured with a separate, plain fp32 script."""

import numpy as np
import pytest

from anchorlens.bundle.reading import open_bundle, shipped_bundles
from anchorlens.datasets.starter import starter_pairs
from anchorlens.datasets.wic import WIC
from anchorlens.evaluation.system import System
from anchorlens.io.paths import assets_folder
from anchorlens.vectors import paired_cosines
from anchorlens.words.neighbours import nearest_in_guide
from support import run_json

# WiC accuracy on train, dev and test.
EXPECTED = {
    ("sgns", "paper", "raw"): (69.6, 68.7, 64.0),
    ("sgns", "paper", "before"): (70.2, 68.3, 65.2),
    ("sgns", "paper", "after"): (69.5, 68.3, 66.3),
    ("glove", "paper", "after"): (69.4, 68.7, 66.2),
    ("fasttext", "paper", "after"): (69.0, 66.1, 66.4),
    ("sgns", "standardised", "before"): (70.9, 69.1, 67.1),
    ("sgns", "standardised", "after"): (70.7, 69.4, 67.1),
}


def test_it_is_built_at_full_size_with_credit():
    bundle = open_bundle("roberta-base")
    totals = bundle.manifest.totals
    assert totals.words >= 30_000
    assert totals.tokens >= 500_000
    assert len(bundle.encoder.revision) == 40
    assert list(bundle.guides) == ["sgns", "glove", "fasttext", "topics"]
    assert all(about.terms and bundle.maps(name, "standardised") for name, about in bundle.guides.items())


@pytest.mark.parametrize(("name", "other"), [("roberta-large", "bert"), ("bert-large-cased", "roberta")])
def test_a_large_bundle_has_every_guide_with_its_rows(name, other):
    bundle = open_bundle(name)
    assert bundle.manifest.totals.tokens >= 250_000
    assert list(bundle.guides) == ["sgns", "glove", "fasttext", other]
    for guide in bundle.guides:
        assert "son" in [word for word, _ in nearest_in_guide(System(bundle, guide), "daughter", 10)]
        assert bundle.maps(guide, bundle.recipes(guide)[-1])


def test_the_default_comes_first_and_together_they_are_small():
    folders = shipped_bundles()
    assert next(iter(folders)) == "roberta-base"
    shipped = [*folders.values(), assets_folder() / "models"]
    assert sum(file.stat().st_size for folder in shipped for file in folder.rglob("*.*")) <= 95e6


@pytest.mark.parametrize(("guide", "recipe", "space"), EXPECTED)
def test_wic_scores_are_as_expected(public_data, capsys, guide, recipe, space):
    wic = run_json(capsys, "evaluate", "--only", "wic", "--guide", guide, "--recipe", recipe)["wic"]
    accuracy = wic["detail"][space]["accuracy"]
    assert wic[space] == accuracy["test"]
    np.testing.assert_allclose(100 * np.array(list(accuracy.values())), EXPECTED[guide, recipe, space], atol=1.5)


@pytest.mark.parametrize(
    ("guide", "recipe", "expected"),
    [
        (
            "sgns",
            "paper",
            {
                "raw": (0.533, 0.763, 0.709, 0.616),
                "before": (0.541, 0.740, 0.660, 0.651),
                "after": (0.603, 0.775, 0.712, 0.731),
            },
        ),
        ("glove", "paper", {"after": (0.613, 0.766, 0.699, 0.723)}),
        ("fasttext", "paper", {"after": (0.565, 0.767, 0.693, 0.712)}),
        ("sgns", "standardised", {"before": (0.614, 0.752, 0.690, 0.682), "after": (0.633, 0.773, 0.710, 0.729)}),
    ],
)
def test_graded_scores_are_as_expected(public_data, capsys, guide, recipe, expected):
    results = run_json(capsys, "evaluate", "--guide", guide, "--recipe", recipe)
    assert list(results) == ["usim", "wic", "cosimlex1", "cosimlex2", "scws"]
    for space, scores in expected.items():
        np.testing.assert_allclose([results[name][space] for name in results if name != "wic"], scores, atol=0.01)


def assert_live_agrees(encoder, pairs):
    rows = np.random.default_rng(0).choice(len(pairs.pairs), 60, replace=False)
    sides = [[getattr(pairs.pairs[row], side) for row in rows] for side in ("first", "second")]
    first, second = (np.array([embedding.vector for embedding in encoder.encode(side)]) for side in sides)
    older = (("sgns", "paper", 0.5), ("fasttext", "standardised", 0.75), ("glove", "paper", 1))
    for settings in (*older, ("topics", "paper", 0.5), ("sgns", "blended", 0.5)):
        system = System(open_bundle("roberta-base"), *settings)
        for space in ("raw", "before", "after"):
            stored = system.stored_scores(pairs).systems[system.key(space)]
            live = paired_cosines(system.into(space, first), system.into(space, second))
            np.testing.assert_allclose(live, stored.cosines[rows], atol=1e-4)


def test_a_live_encoding_agrees_with_the_stored_wic_cosines(public_data, roberta):
    assert_live_agrees(roberta, WIC.load())


def test_a_live_encoding_agrees_with_the_stored_starter_cosines(roberta):
    assert_live_agrees(roberta, starter_pairs())
