import time
from dataclasses import replace

import numpy as np
import pytest

from anchorlens import AnchorlensError
from anchorlens.anchors.run import read_run
from anchorlens.building import estimate, process, sources
from anchorlens.building.catalogue import offered_bundles
from anchorlens.building.job import BuildJob, Extraction
from anchorlens.bundle.reading import Bundle


def until(order, wanted=lambda status: status.state != "running"):
    deadline = time.monotonic() + 240
    while not wanted(status := process.status_of(order)):
        assert time.monotonic() < deadline, (status, (order.folder / process.LOG).read_text())
        time.sleep(0.05)
    return status


def test_a_build_is_killed_cancelled_resumed_and_given_more_guides(tiny_model, corpus_file, guide_file, tmp_path):
    corpus = tmp_path / "corpus.txt"
    corpus.write_bytes(corpus_file.read_bytes())
    order = BuildJob(
        "mine", Extraction(str(tiny_model()), str(corpus), 300, 50_000), {"one": str(guide_file)}, maps=False
    )
    process.start(order)
    with pytest.raises(AnchorlensError, match="mine is being built"):
        process.start(replace(order, name="other"))
    process.cancel(order)
    assert until(order).state == "cancelled"

    process.start(order)
    until(order, lambda _: order.has_anchors)
    process._STARTED[order.folder].kill()
    assert until(order).state == "killed"
    anchors = read_run(order.run).vectors
    corpus.unlink()  # so no later step can extract again
    process.start(order)
    assert until(order).state == "done"
    assert (offered_bundles()["mine"], "mine" in offered_bundles(built=False)) == (order.bundle.resolve(), False)

    (tmp_path / "few.txt").write_text("the 1 2\na 3 4\n")
    process.start(order := order.with_guides(sources.guide_sources([f'"{tmp_path / "few.txt"}"'])))
    assert "Guide few: The fit is underdetermined" in until(order).said
    assert list(Bundle(order.bundle).guides) == ["one"]
    process.start(order := order.with_guides(sources.guide_sources(["roberta-base:sgns"])))
    assert (until(order).state, list(Bundle(order.bundle).guides)) == ("done", ["one", "sgns"])
    np.testing.assert_array_equal(read_run(order.run).vectors, anchors)

    BuildJob("borrower", str(order.run), order.guides).save()
    process.remove(order)
    assert (order.bundle.exists(), order.run.exists()) == (False, True)


def test_a_model_that_cannot_be_downloaded_is_named(corpus_file, monkeypatch):
    monkeypatch.setenv("HF_HUB_OFFLINE", "1")
    process.start(order := BuildJob("mine", Extraction("nobody/nothing", str(corpus_file), 300, 5000), {"a": "b"}))
    status = until(order)
    assert (status.state, "Check the name, and that huggingface.co can be reached" in status.said) == ("failed", True)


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
