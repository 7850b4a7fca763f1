import re

import numpy as np
import pytest

import anchorlens
from anchorlens.bundle.reading import open_bundle
from anchorlens.encoders.service import ModelService
from anchorlens.present.results import Row, after, number
from anchorlens.teaching.topics import between_word_and_topic


@pytest.fixture(autouse=True)
def no_model(monkeypatch):
    monkeypatch.setattr(ModelService, "start", lambda *_, **__: pytest.fail("the model was asked for"))


def shown(app):
    return re.sub("<[^>]+>", " ", " ".join(element.proto.body for element in app.get("html")))


@pytest.mark.parametrize(("share", "guide"), [(0, "sgns"), (1, "topics")])
def test_the_sliders_ends_are_the_two_guides(share, guide):
    bundle = open_bundle("roberta-base")
    vectors = bundle.anchors.vectors[:5]
    expected = anchorlens.load(guide=guide).transform.after(vectors)
    np.testing.assert_allclose(between_word_and_topic(bundle, share).after(vectors), expected, atol=1e-5)


def test_the_slider_moves_the_benchmarks_and_the_pair_and_is_in_the_address(visited):
    app = visited("method", step="topic")
    at_word = shown(app)
    app.select_slider("method_topic").set_value(1.0).run()
    at_topic = shown(app)
    for text, guide in ((at_word, "sgns"), (at_topic, "topics")):
        assert f"{number(Row('roberta-base', after(guide)), 'wic')} (" in text
    assert len({re.search("cosine .*?,", text)[0] for text in (at_word, at_topic)}) == 2
    assert shown(visited("method", step="topic", topic="1")) == at_topic


def test_an_emptied_box_stays_empty_and_keeps_the_benchmarks(visited):
    app = visited("method", step="topic")
    app.text_input("method_s1").set_value("").run()
    assert "Sentence 1 is empty" in app.info[0].value
    assert "SCWS" in shown(app)


def test_the_steps_use_a_word_guide_when_the_sidebar_has_the_topic_guide(visited):
    app = visited("method", step="rotate", guide="topics")
    assert any("SGNS in place of the topic guide" in caption.value for caption in app.caption)
