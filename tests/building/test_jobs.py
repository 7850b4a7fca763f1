import subprocess
import time
from dataclasses import replace
from types import SimpleNamespace

import numpy as np
import pytest

from anchorlens import AnchorlensError
from anchorlens.anchors.run import read_run
from anchorlens.building import estimate, process, sources
from anchorlens.building.catalogue import offered_bundles
from anchorlens.building.job import BuildJob, Extraction
from anchorlens.bundle.reading import Bundle
from anchorlens.utils.paths import builds_folder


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

    BuildJob("borrower", str(job.run), job.guides).save()
    process.remove(job)
    assert (job.bundle.exists(), job.run.exists()) == (False, True)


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
        return estimate.estimate(BuildJob("a", asked, {"sgns": "roberta-base:sgns"})).parts["anchors"]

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
