"""The ELMo tab."""

import pytest

from anchorlens.teaching.task_data import TASKS


def said(app):
    return " ".join(element.value for element in app.markdown)


def test_a_click_on_a_repeated_word_picks_that_one(visited):
    app = visited("layers", tab="ELMo", sentence="the cat saw the *dog*", at="0")
    first = said(app)
    words = app.get_by_key("layers_at")
    assert len(set(words.options)) == 7
    words.set_value(3).run()
    assert "**the**" in first
    assert "**the**" in said(app)
    assert said(app) != first


@pytest.mark.parametrize(("sentence", "message"), [("word " * 61, "the limit here is 60"), ("a [b", "do not pair up")])
def test_a_bad_sentence_gets_a_message(visited, sentence, message):
    assert message in visited("layers", tab="ELMo", sentence=sentence).warning[0].value


@pytest.mark.parametrize(
    ("part", "words"),
    [("The model", "a hundredth"), ("Memory", "places back"), ("Six tasks", "6 tasks"), ("The trophy", "The model")],
)
def test_each_part_says_what_it_found(visited, part, words):
    assert words in said(visited("layers", tab="ELMo", part=part))


@pytest.mark.parametrize("task", TASKS)
def test_each_task_has_its_curves_and_weights(visited, task):
    app = visited("layers", tab="ELMo", part="Six tasks", task=task)
    assert len(app.get("plotly_chart")) == 3
    assert ("A second mix" in said(app)) == (task == "entailment")
