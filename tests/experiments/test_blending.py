import string

import pytest

from anchorlens.bundle.reading import open_bundle
from anchorlens.recipes import RECIPES
from anchorlens.results.blending_records import TaskScores, shipped_search, shipped_study
from anchorlens.text.usage import as_usage
from experiments.blending import views
from experiments.blending.search import START, greedy_search
from experiments.blending.sets import pairs_for_reporting, pairs_for_tuning
from support import run_json


def test_the_search_finds_planted_settings_and_ignores_a_tiny_gain():
    def score(recipe):
        value = -abs(recipe.topic - 0.5) - abs(recipe.form_directions - 20) / 100 + recipe.ridge / 100
        return TaskScores(value, value, value)

    chosen, trials = greedy_search(score)
    assert vars(chosen) == vars(START) | {"topic": 0.5, "form_directions": 20}
    assert [trial.setting for trial in trials if trial.kept] == ["recipe", "topic", "form_directions"]


def test_the_recipe_is_what_the_search_chose():
    assert shipped_search().chosen == vars(RECIPES["blended"])


def test_no_pair_that_is_reported_was_tuned_on(public_data):
    tuning, reporting = pairs_for_tuning(), pairs_for_reporting()
    assert {pair.line % 2 for pair in tuning["scws"].pairs} == {1}
    assert {pair.line % 2 for pair in reporting["scws"].pairs} == {0}
    assert tuning["wic"].splits == ["train", "dev"]
    assert not {"usim", "cosimlex"} & set(tuning)


@pytest.mark.parametrize("edit", ["words dropped", "short pieces"])
def test_a_second_view_marks_the_same_word_in_another_text(edit):
    words = [f"word{letter}" for letter in string.ascii_letters]
    usages = [as_usage(" ".join([*words[:n], f"[{words[n]}]", *words[n + 1 :]])) for n in (1, 2, 5, 10, 15, 18)]
    second = views.EDITS[edit](usages)
    assert len(second) > 3
    assert all(view.word == usage.word and len(view.text) < len(usage.text) for usage, view in second.items())


@pytest.mark.parametrize(("guide", "recipe"), [("sgns", "blended"), ("topics", "paper")])
def test_the_study_is_what_evaluate_gives_for_the_bundle(public_data, capsys, guide, recipe):
    study = shipped_study()
    studied = study.topics["topics/paper"] if guide == "topics" else study.models["roberta-base"].systems["blended"]
    evaluated = run_json(capsys, "evaluate", "--only", "wic", "usim", "--guide", guide, "--recipe", recipe)
    for name in ("wic", "usim"):
        assert evaluated[name]["after"] == pytest.approx(studied.scores[name], abs=0.004)
    assert open_bundle("roberta-base").default_recipe(guide) == "paper"
