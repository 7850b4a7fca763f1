"""Version 2 of the run, the bundle and the build job holds version 1's numbers, with a language and a prompt."""

from pathlib import Path

import numpy as np
import pytest

import anchorlens
from anchorlens.anchors.run import CorpusLocation, read_run
from anchorlens.bundle.reading import open_bundle
from anchorlens.datasets.collection import Collection
from anchorlens.encoders.encoder import Encoder
from anchorlens.teaching.bilm.model import load_language_model
from anchorlens.text.usage import as_usage
from anchorlens.workspace.builds import Build
from anchorlens.workspace.corrections import SenseBook
from anchorlens.workspace.texts import check_whole, kept_texts
from support.reference import normalised, scipy_fit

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
    asked = Build.load(V2 / "desk/builds/orders/mine").request
    assert asked.corpus == ("corpus.csv",)
    assert asked.language == "fr"


def test_a_saved_transform_is_still_the_fit_that_was_saved():
    rng = np.random.default_rng(0)
    anchors = rng.normal(size=(40, 8))
    centre, m = scipy_fit(anchors, list(range(40)), rng.normal(size=(40, 4)), 0.5)
    after = anchorlens.load_transform(V2 / "others/transform.safetensors").after(anchors)
    np.testing.assert_allclose(after, (normalised(anchors) - centre) @ m, atol=1e-6)


def test_a_kept_text_and_corrected_senses_open():
    (text,) = kept_texts(V2 / "others/desk").values()
    check_whole(text)
    assert Collection((text,)).search(["bank"])["bank"].usages[0].marked == "The café by the [bank] was shut."
    usages = [as_usage("A [bat] flew."), as_usage("A new [bat].")]
    assert list(SenseBook(V2 / "others/desk").names(usages).values()) == ["animal", "one"]


def test_a_trained_bilm_gives_the_vector_that_the_release_which_wrote_it_gave():
    (embedding,) = Encoder(str(V2 / "others/bilm")).encode([as_usage("The [cat] sat.")])
    np.testing.assert_allclose(embedding.vector[:3], [0.3156048, 0.29488453, 0.20073608], atol=1e-5)
    assert "cat" in load_language_model(V2 / "others/bilm").vocabulary
