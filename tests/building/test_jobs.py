import shutil
import subprocess
import time
from dataclasses import replace
from itertools import permutations
from types import SimpleNamespace

import numpy as np
import pytest

from anchorlens import AnchorlensError
from anchorlens.anchors.run import read_run
from anchorlens.building import estimate, process, sources
from anchorlens.building.catalogue import offered_bundles
from anchorlens.building.choices import ModelChoices, propose
from anchorlens.building.job import BuildJob, Extraction
from anchorlens.building.shapes import shape_of
from anchorlens.bundle.reading import Bundle
from anchorlens.utils.paths import builds_folder
from support.models import LAYERS, WIDTH


def until(job, wanted=lambda status: status.state != "running"):
    deadline = time.monotonic() + 240
    while not wanted(status := process.status_of(job)):
        assert time.monotonic() < deadline, (status, (job.folder / process.LOG).read_text())
        time.sleep(0.05)
    return status


def test_a_build_is_killed_cancelled_resumed_and_given_more_guides(tiny_model, corpus_file, guide_file, tmp_path):
    corpus = tmp_path / "corpus.txt"
    corpus.write_bytes(corpus_file.read_bytes())
    job = BuildJob(
        "mine", Extraction(str(tiny_model()), str(corpus), 300, 50_000), {"one": str(guide_file)}, maps=False
    )
    process.start(job)
    with pytest.raises(AnchorlensError, match="mine is being built"):
        process.start(replace(job, name="other"))
    process.cancel(job)
    assert until(job).state == "cancelled"

    process.start(job)
    until(job, lambda _: job.has_anchors)
    process._STARTED[job.folder].kill()
    assert until(job).state == "killed"
    assert list(builds_folder().rglob("*.partial*")) == []
    anchors = read_run(job.run).vectors
    corpus.unlink()  # so no later step can extract again
    process.start(job)
    assert until(job).state == "done"
    assert (offered_bundles()["mine"], "mine" in offered_bundles(built=False)) == (job.bundle.resolve(), False)

    (tmp_path / "few.txt").write_text("the 1 2\na 3 4\n")
    process.start(job := job.with_guides(sources.guide_sources([f'"{tmp_path / "few.txt"}"'])))
    assert "Guide few: The fit is underdetermined" in until(job).message
    assert list(Bundle(job.bundle).guides) == ["one"]
    process.start(job := job.with_guides(sources.guide_sources(["roberta-base:sgns"])))
    assert (until(job).state, list(Bundle(job.bundle).guides)) == ("done", ["one", "sgns"])
    np.testing.assert_array_equal(read_run(job.run).vectors, anchors)


def lender(tiny_run):
    job = BuildJob("lender", Extraction("model", "corpus", 300, 5000), {"a": "b"})
    job.save()
    shutil.copytree(tiny_run, job.run)
    return job


@pytest.mark.parametrize("order", list(permutations(range(3))))
def test_a_run_goes_with_the_last_build_that_uses_it_and_a_users_own_stays(tiny_run, order):
    owner = lender(tiny_run)
    as_anchors = BuildJob("as-anchors", str(owner.run), {"a": "b"})
    as_guide = BuildJob("as-guide", str(tiny_run), {"a": str(owner.run)})
    as_anchors.save()
    as_guide.save()
    for index in order:
        assert owner.has_anchors
        assert sources.name_for_model("lender") == "lender-2"
        process.remove([owner, as_anchors, as_guide][index])
    assert not owner.run.exists()
    assert as_guide.has_anchors


def test_edited_settings_drop_the_anchors_only_if_they_change_them(tiny_run, monkeypatch):
    monkeypatch.setattr(subprocess, "Popen", lambda *_, **__: SimpleNamespace(poll=lambda: 0))
    monkeypatch.setattr(process, "_STARTED", {})
    job = lender(tiny_run)
    process.start(replace(job, guides={"c": "d"}))
    assert job.has_anchors

    larger = replace(job, anchors=replace(job.anchors, words=400))
    (borrower := BuildJob("borrower", str(job.run), job.guides)).save()
    with pytest.raises(AnchorlensError, match="Another build uses the anchors"):
        process.start(larger)
    process.remove(borrower)
    assert job.has_anchors
    process.start(larger)
    assert not job.run.exists()


@pytest.mark.parametrize("family", ["bert", "xlnet", "distilbert", "gpt2", "t5", "gemma3"])
def test_a_models_shape_is_read_from_its_configuration(tiny_model, family):
    assert shape_of(str(tiny_model(family))) == (LAYERS, WIDTH)


@pytest.mark.parametrize(
    ("choices", "message"),
    [
        ({"words": 768}, "768 words are too few"),
        ({"max_tokens": 500}, "500 tokens are too few"),
        ({"corpus": "small.txt"}, "too small: it has 4 different words"),
        ({"language": "fr"}, "built-in corpora are English"),
        ({"model": "nobody/nothing"}, "nobody/nothing could not be loaded"),
    ],
)
def test_a_job_that_must_fail_is_refused(tmp_path, monkeypatch, choices, message):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr("huggingface_hub.constants.HF_HUB_OFFLINE", True)
    (tmp_path / "small.txt").write_text("the cat and the dog and 12")
    with pytest.raises(AnchorlensError, match=message):
        propose("mine", replace(ModelChoices("roberta-base"), **choices), (), True, ())


def test_a_french_corpus_gets_its_language_and_no_english_guide(tiny_model, tmp_path):
    corpus = tmp_path / "fr.txt"
    corpus.write_text(
        "Les avocats plaident demain devant le tribunal. Cet avocat est trop mûr pour notre salade de ce soir.",
        encoding="utf-8",
    )
    proposal = propose("mine", ModelChoices(str(tiny_model()), corpus=str(corpus)), (), True, ())
    assert proposal.summary["Language"] == "French, as guessed from the corpus"
    assert list(proposal.job.guides.values()) == ["topics:model", "model"]
    assert "at most 18 anchors, so the fit will be weak" in proposal.warnings[0]


def test_a_shipped_bundles_anchors_take_a_guide_of_ones_own_but_have_no_corpus(guide_file):
    shipped = str(offered_bundles()["roberta-base"])
    commands = propose("mine", shipped, (str(guide_file),), True, ()).job.commands()
    assert [words[:2] for words in commands.values()] == [["fit", shipped]]
    for source in ("corpus", "topics:roberta-base:sgns"):
        with pytest.raises(AnchorlensError, match="does not keep its corpus"):
            propose("mine", shipped, (source,), True, ())


def test_a_model_that_cannot_be_downloaded_is_named(corpus_file, monkeypatch):
    monkeypatch.setenv("HF_HUB_OFFLINE", "1")
    process.start(job := BuildJob("mine", Extraction("nobody/nothing", str(corpus_file), 300, 5000), {"a": "b"}))
    status = until(job)
    assert (status.state, "Check the name, and that huggingface.co can be reached" in status.message) == (
        "failed",
        True,
    )


@pytest.mark.parametrize(
    ("check", "message"),
    [
        (lambda: BuildJob("../up", "run", {}), "A bundle's name"),
        (lambda: sources.free_name("RoBERTa base"), "named roberta-base already"),
        (lambda: sources.model_source("--device cuda"), "neither"),
        (lambda: sources.corpus_source("nowhere/*.txt"), "No corpus file"),
        (lambda: sources.guide_sources(["nowhere.vec"]), "no file or folder"),
        (lambda: sources.guide_sources([]), "at least one"),
    ],
)
def test_bad_choices_are_refused_before_anything_starts(check, message):
    with pytest.raises(AnchorlensError, match=message):
        check()


def test_the_estimate_follows_the_models_arithmetic(monkeypatch):
    monkeypatch.setattr(estimate, "operations_a_second", lambda: 1e11 / estimate.SHARE_OF_PEAK)

    def seconds(tokens):
        asked = Extraction("roberta-large", "wikipedia", 8000, tokens)
        return estimate.estimate(BuildJob("a", asked, {"sgns": "roberta-base:sgns"}), shape_of(asked.model)).parts[
            "anchors"
        ]

    assert seconds(2_000_000) - seconds(1_000_000) == pytest.approx(2 * 302e6 * 1e6 / 1e11, rel=0.01)
    assert seconds(10**9) == seconds(10**8)  # the corpus runs out


def test_on_windows_a_build_gets_a_process_group_and_console_of_its_own(monkeypatch):
    monkeypatch.setattr(process, "sys", SimpleNamespace(platform="win32", executable="python"))
    monkeypatch.setattr(subprocess, "CREATE_NEW_PROCESS_GROUP", 0x200, raising=False)
    monkeypatch.setattr(subprocess, "CREATE_NO_WINDOW", 0x8000000, raising=False)
    monkeypatch.setattr(subprocess, "Popen", lambda command, **options: options)
    monkeypatch.setattr(process, "_STARTED", {})
    process.start(job := BuildJob("mine", "run", {"a": "b"}))
    assert process._STARTED[job.folder]["creationflags"] == 0x8000200
