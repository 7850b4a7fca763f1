import shutil
import time
from itertools import permutations

import numpy as np
import pytest
from msgspec.structs import replace

from anchorlens import AnchorlensError
from anchorlens.anchors.run import read_run
from anchorlens.building.preview import preview, shape_of
from anchorlens.building.request import BuildRequest
from anchorlens.bundle.reading import Bundle
from anchorlens.io.paths import builds_folder
from anchorlens.workspace import builds, jobs
from anchorlens.workspace.builds import Build
from anchorlens.workspace.hosting import offered_bundles
from support.models import LAYERS, WIDTH


def until(build, wanted=lambda status: status.state != "running"):
    deadline = time.monotonic() + 240
    while not wanted(status := build.status()):
        assert time.monotonic() < deadline, (status, jobs.log_of(build.folder))
        time.sleep(0.05)
    return status


def test_a_build_is_killed_cancelled_resumed_and_given_more_guides(tiny_model, corpus_file, guide_file, tmp_path):
    corpus = shutil.copy(corpus_file, tmp_path / "corpus.txt")
    asked = BuildRequest(
        "",
        str(tiny_model()),
        corpus=(str(corpus),),
        language="en",
        words=300,
        guides={"one": str(guide_file)},
        maps=False,
    )
    build = Build("mine", asked)
    build.start()
    with pytest.raises(AnchorlensError, match="mine is still running"):
        Build("other", asked).start()
    jobs.cancel(build.folder)
    assert until(build).state == "cancelled"

    build.start()
    until(build, lambda _: build.has_anchors)
    jobs._STARTED[build.folder].kill()
    assert until(build).state == "killed"
    assert list(builds_folder().rglob("*.partial*")) == []
    anchors = read_run(build.run).vectors
    corpus.unlink()  # so no later step can extract again
    build.start()
    assert until(build).state == "done"
    assert offered_bundles()["mine"] == build.bundle.resolve()
    assert "mine" not in offered_bundles(built=False)

    (tmp_path / "few.txt").write_text("the 1 2\na 3 4\n")
    build = build.with_guides(builds.guide_sources([f'"{tmp_path / "few.txt"}"']))
    build.start()
    assert "Guide few: The fit is underdetermined" in until(build).message
    assert list(Bundle(build.bundle).guides) == ["one"]
    build = build.with_guides(builds.guide_sources(["roberta-base:sgns"]))
    build.start()
    assert until(build).state == "done"
    assert list(Bundle(build.bundle).guides) == ["one", "sgns"]
    np.testing.assert_array_equal(read_run(build.run).vectors, anchors)


def saved(name, **fields):
    build = Build(name, BuildRequest("", **fields))
    build.save()
    return build


@pytest.fixture
def first(tiny_run):
    build = saved("first", model="model")
    shutil.copytree(tiny_run, build.run)
    return build


@pytest.mark.parametrize("order", list(permutations(range(3))))
def test_a_run_goes_with_the_last_build_that_uses_it_and_a_users_own_stays(first, tiny_run, order):
    as_anchors = saved("as-anchors", anchors=str(first.run))
    as_guide = saved("as-guide", anchors=str(tiny_run), guides={"a": str(first.run)})
    for index in order:
        assert first.has_anchors
        assert builds.name_for_model("first") == "first-2"
        [first, as_anchors, as_guide][index].remove()
    assert not first.run.exists()
    assert as_guide.has_anchors


def test_edited_settings_drop_the_anchors_only_if_they_change_them(first):
    saved("first", model="model", guides={"c": "d"})
    assert first.has_anchors
    second = saved("second", anchors=str(first.run))
    with pytest.raises(AnchorlensError, match="Another build uses the anchors"):
        saved("first", model="model", words=400)
    second.remove()
    assert first.has_anchors
    saved("first", model="model", words=400)
    assert not first.run.exists()


@pytest.mark.parametrize("family", ["bert", "xlnet", "distilbert", "gpt2", "t5", "gemma3"])
def test_a_models_shape_is_read_from_its_configuration(tiny_model, family):
    assert shape_of(str(tiny_model(family))) == (LAYERS, WIDTH)


@pytest.mark.parametrize(
    ("choices", "message"),
    [
        ({"words": 768}, "768 words are too few"),
        ({"max_tokens": 500}, "500 tokens are too few"),
        ({"corpus": ("small.txt",), "language": "en"}, "too small: it has 4 different words"),
        ({"corpus": ("nowhere/*.txt",)}, "No corpus file"),
        ({"language": "fr"}, "built-in corpora are English"),
        ({"model": "nobody/nothing"}, "nobody/nothing could not be loaded"),
        ({"anchors": str(offered_bundles()["roberta-base"]), "guides": {"a": "corpus"}}, "does not keep its corpus"),
    ],
)
def test_a_build_that_must_fail_is_refused(tmp_path, monkeypatch, choices, message):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr("huggingface_hub.constants.HF_HUB_OFFLINE", True)
    (tmp_path / "small.txt").write_text("the cat and the dog and 12")
    with pytest.raises(AnchorlensError, match=message):
        preview(replace(BuildRequest("", "roberta-base"), **choices))


def test_a_french_corpus_gets_its_language_and_no_english_guide(tiny_model, tmp_path):
    text = "Les avocats plaident demain devant le tribunal. Cet avocat est trop mûr pour notre salade de ce soir."
    (tmp_path / "fr.txt").write_text(text, encoding="utf-8")
    found = preview(BuildRequest("", str(tiny_model()), corpus=(str(tmp_path / "fr.txt"),)))
    assert found.summary["Language"] == "French, as guessed from the corpus"
    assert list(found.request.guides.values()) == ["topics:model", "model"]
    assert "at most 18 anchors, so the fit will be weak" in found.warnings[0]


@pytest.mark.parametrize(
    ("check", "message"),
    [
        (lambda: Build("../up", BuildRequest("")), "A bundle's name"),
        (lambda: builds.free_name("RoBERTa base"), "named roberta-base already"),
        (lambda: builds.model_source("--device cuda"), "neither"),
        (lambda: builds.guide_sources(["nowhere.vec"]), "no file or folder"),
        (lambda: builds.guide_sources([]), "at least one"),
    ],
)
def test_bad_choices_are_refused_before_anything_starts(check, message):
    with pytest.raises(AnchorlensError, match=message):
        check()
