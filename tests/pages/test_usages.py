"""The Senses and Change pages' messages and limits, without a browser."""

import pytest

from anchorlens.bundle.reading import open_bundle
from anchorlens.encoders.service import ModelService, model_service
from anchorlens.io.paths import workspace_folder
from anchorlens.workspace import hosting, texts


@pytest.fixture
def tiny_model_ready(tiny_bundle, monkeypatch):
    monkeypatch.setenv("ANCHORLENS_BUNDLES", str(tiny_bundle))
    model_service(open_bundle(tiny_bundle).encoder).encoder()


def test_both_worked_examples_need_no_model(visited, monkeypatch):
    monkeypatch.setattr(ModelService, "start", lambda *_, **__: pytest.fail("the model was asked for"))
    assert "12 usages of “play” form 3 senses" in visited("senses").markdown[0].value
    assert "2 of 7 words differ" in visited("change").markdown[0].value


def test_a_corpus_with_an_absent_word_a_rare_word_and_a_group_of_one(visited, tiny_model_ready, tmp_path):
    for name, text in {"old": "A dog sat.\nA rare cat.", "new": "Dogs bark.\nThe dog ran.\nMy dog ate."}.items():
        (tmp_path / "books" / name).mkdir(parents=True)
        (tmp_path / "books" / name / "a.txt").write_text(text)
    address = {"from": "a corpus", "corpus": texts.remember_corpus(workspace_folder(), str(tmp_path / "books"))}
    assert "No form of “zeppelin”" in visited("senses", word="zeppelin", **address).warning[0].value
    assert "only 1 usage of “cat”" in visited("senses", word="cat", **address).warning[0].value
    assert "The group “old” has only 1 usage" in visited("senses", word="dog", **address).info[0].value
    ranked = visited("change", words="dog", rank="1", **address)
    assert "too few" in ranked.info[0].value


def test_a_guest_has_no_corpus_and_smaller_limits(visited, tiny_model_ready, monkeypatch):
    monkeypatch.setenv(hosting.SHARED_VARIABLE, "1")
    assert visited("senses", **{"from": "a corpus"}).selectbox("senses_from").value == "starter usages"
    pasted = "\n".join(f"A dog {number}." for number in range(300))
    app = visited("senses", **{"from": "pasted sentences", "pasted": pasted})
    assert any("200 usages are drawn evenly from all 300" in caption.value for caption in app.caption)
