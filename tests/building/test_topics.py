import shutil

import numpy as np
import pytest

import anchorlens
from anchorlens.anchors.run import MOMENTS, read_run
from anchorlens.building.guides import needs_run, topic_source
from anchorlens.bundle.reading import open_bundle
from anchorlens.recipes import RECIPES, fit_topics
from support import run_failing, run_json


def fit(run, out, *guides):
    return ["fit", run, "--guide", *guides, "--out", out, "--no-maps", "--dtype", "float32"]


def test_a_topic_guide_may_name_a_file_another_guide_or_the_model(tiny_run, guide_file, tmp_path, capsys):
    guides = [f"file=topics:{guide_file}", f"words={guide_file}", "named=topics:words", "own=topics:model"]
    run_json(capsys, *fit(tiny_run, tmp_path, *guides))
    bundle = open_bundle(tmp_path)
    assert (bundle.word_guides, bundle.default_guide) == (["words"], "file")
    assert bundle.recipes("file") == ["paper", "standardised"]
    assert bundle.recipes("words") == ["paper", "standardised", "blended"]

    run = read_run(tiny_run)
    rows, vectors = bundle.guide_table("words").shared_with(run.words)
    expected = {
        ("file", "paper"): fit_topics(run, RECIPES["paper"].prepare(run), rows, vectors),
        ("words", "blended"): RECIPES["blended"].fit(run, RECIPES["blended"].prepare(run), rows, vectors),
    }
    expected["named", "paper"] = expected["file", "paper"]
    for (guide, recipe), transform in expected.items():
        stored = anchorlens.load(tmp_path, guide, recipe).transform
        np.testing.assert_allclose(stored.after(run.vectors), transform.after(run.vectors), atol=0.02)


def test_a_run_from_an_earlier_release_gets_the_older_recipes_and_no_topics(tiny_run, guide_file, tmp_path, capsys):
    old = shutil.copytree(tiny_run, tmp_path / "old")
    (old / MOMENTS).unlink()
    out = tmp_path / "bundle"
    assert "Extract the anchors again" in run_failing(capsys, *fit(old, out, f"topics=topics:{guide_file}"))
    run_json(capsys, *fit(old, out, f"words={guide_file}"))
    assert open_bundle(out).recipes("words") == ["paper", "standardised"]


def test_what_a_topic_source_names():
    assert topic_source("topics:sgns") == topic_source("topics:roberta-base:sgns") == "roberta-base:sgns"
    assert topic_source("roberta-base:sgns") is None
    assert needs_run("topics:corpus")
    for source in ("topics:", "topics:topics:sgns"):
        with pytest.raises(anchorlens.AnchorlensError, match="names no word vectors"):
            topic_source(source)
