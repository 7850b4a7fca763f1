"""Version 2 of the run, the bundle and the build job holds version 1's numbers, with a language and a prompt."""

from pathlib import Path

import pytest

import anchorlens
from anchorlens.anchors.run import CorpusLocation, read_run
from anchorlens.building.job import BuildJob, Extraction
from anchorlens.bundle.reading import open_bundle

V1 = Path(__file__).parent / "v1"
V2 = Path(__file__).parent / "v2"


@pytest.mark.parametrize(("folder", "expected"), [(V1, ("en", False, None)), (V2, ("fr,zh", True, "<t> {word} </t>"))])
def test_the_language_and_the_prompt_are_as_stored_and_an_old_one_is_english(folder, expected):
    run, bundle = read_run(folder / "run"), open_bundle(folder / "bundle")
    assert (run.manifest.language, run.encoder.echo, run.encoder.template) == expected
    assert (bundle.language.code, bundle.encoder.echo, bundle.encoder.template) == expected


def test_the_numbers_are_version_1s():
    assert (read_run(V2 / "run").vectors == read_run(V1 / "run").vectors).all()
    assert anchorlens.load(V2 / "bundle").neighbours("wordaa") == anchorlens.load(V1 / "bundle").neighbours("wordaa")


def test_the_corpus_and_the_job_are_known():
    assert read_run(V2 / "run").corpus == CorpusLocation(["corpus.csv"], "csv", "body")
    job = BuildJob.load(V2 / "desk/builds/orders/mine")
    assert job.anchors == Extraction("example/random", "corpus.csv", 40, 400, language="fr")
