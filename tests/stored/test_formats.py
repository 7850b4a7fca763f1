"""What a release stored must open in every later one. Never edit a vN folder: add the next one.

v1's anchors are seed 0's first 40 x 6 normal numbers, its guide is seed 1's 40 x 4, and its maps are principal planes.
"""

import json
import shutil
from pathlib import Path

import numpy as np
import pytest

import anchorlens
from anchorlens.anchors.run import read_run
from anchorlens.building.request import BuildRequest
from anchorlens.bundle.reading import open_bundle
from anchorlens.workspace.builds import Build
from anchorlens.workspace.notebook import Notebook, notebook_names
from anchorlens.workspace.uploads import kept_uploads
from support.reference import normalised, scipy_fit

ANCHORS = np.random.default_rng(0).normal(size=(40, 6))


@pytest.fixture
def stored(tmp_path):
    return shutil.copytree(Path(__file__).parent / "v1", tmp_path / "v1")


def test_the_run_opens(stored):
    run = read_run(stored / "run")
    np.testing.assert_allclose(run.vectors, ANCHORS, atol=1e-6)
    assert (run.words[27], run.counts[0], run.encoder.layers) == ("wordbb", 45, (1, 2))


def test_the_bundle_gives_the_planted_neighbours(stored):
    centre, m = scipy_fit(ANCHORS, list(range(40)), np.random.default_rng(1).normal(size=(40, 4)), 0.5)
    after = normalised((normalised(ANCHORS) - centre) @ m)
    found = anchorlens.load(stored / "bundle").neighbours("wordaa", k=39)
    np.testing.assert_allclose([cosine for _, cosine in found], np.sort(after[1:] @ after[0])[::-1], atol=0.02)


@pytest.mark.parametrize("recipe", ["paper", "standardised"])
def test_the_bundle_has_its_maps_guide_and_scores(stored, recipe):
    assert len(anchorlens.load(stored / "bundle", recipe=recipe).plot_map("wordaa").frames) > 2
    bundle = open_bundle(stored / "bundle")
    assert bundle.guide_table("random").vectors.shape == (40, 4)
    assert np.isfinite(bundle.scores("starter").systems[f"after/random/{recipe}/0.5"].threshold)


def test_notes_stay_on_their_uploaded_pair(stored, tmp_path):
    (upload,) = kept_uploads(stored / "desk").values()
    (pair,) = upload.read().pairs.pairs
    imported = Notebook(tmp_path / "elsewhere", "Metaphors")
    assert imported.merge((stored / "notebook.json").read_bytes()) == 3
    assert notebook_names(stored / "desk") == ["Metaphors"]
    for notebook in (Notebook(stored / "desk", "Metaphors"), imported):
        assert notebook.tags() == {pair.key: ["animal", "sport"]}
        assert [note.text for note in notebook.notes()[pair.key]] == ["Clearly two senses – café $5"]
        assert json.loads(notebook.export())["pairs"][0]["sentence1"] == "A [bat] flew."


def test_the_build_order_opens(stored):
    settings = {"corpus": ("gensim-sample",), "language": "en", "words": 40, "max_tokens": 400}
    asked = BuildRequest("", "example/random", guides={"sgns": "roberta-base:sgns"}, **settings)
    assert Build.load(stored / "desk/builds/orders/mine") == Build("mine", asked)
