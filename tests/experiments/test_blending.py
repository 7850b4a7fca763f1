import string

import pytest

from anchorlens.bundle.reading import open_bundle, shipped_bundles
from anchorlens.recipes import RECIPES
from anchorlens.results.blending import second_search_verdict
from anchorlens.results.blending_records import BlendSearch, TaskScores, shipped_search, shipped_study
from anchorlens.results.gains import against_published_best
from anchorlens.results.published import BEST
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


def assert_evaluate_gives(capsys, studied, *flags):
    evaluated = run_json(capsys, "evaluate", *flags, "--only", "wic", "usim", "cosimlex1", "cosimlex2")
    for name, result in evaluated.items():
        assert result["after"] == pytest.approx(studied.scores[name], abs=0.004)
    assert len(evaluated) == 4


@pytest.mark.parametrize("bundle", ["roberta-base", "roberta-large", "bert-large-cased", "modernbert-base"])
def test_blended_in_a_bundle_scores_as_in_the_study(public_data, capsys, bundle):
    studied = shipped_study().models[bundle].systems["blended"]
    assert_evaluate_gives(capsys, studied, "--bundle", bundle, "--recipe", "blended")


def test_the_topic_guide_in_the_bundle_scores_as_in_the_study(public_data, capsys):
    assert_evaluate_gives(capsys, shipped_study().topics["topics/paper"], "--guide", "topics")


@pytest.mark.parametrize("name", shipped_bundles())
def test_a_bundle_has_blended_if_it_clearly_wins_there_and_still_opens_with_the_papers_recipe(name):
    bundle = open_bundle(name)
    gain = shipped_study().models[name].systems["blended"].gains["paper"]["mean"]
    assert ("blended" in bundle.recipes("sgns")) == (gain.low > 0)
    assert {bundle.default_recipe(guide) for guide in bundle.guides} == {"paper"}


def test_a_second_search_that_chooses_otherwise_is_reported():
    chosen = {"topic": 0.25, "form_directions": 60}
    assert "the same settings" in second_search_verdict(BlendSearch(chosen, [], chosen))
    otherwise = second_search_verdict(BlendSearch(chosen, [], chosen | {"form_directions": 20}))
    assert otherwise.endswith("otherwise: “20 directions of word form are damped”.")


def test_scores_are_set_against_the_papers_best_and_a_tie_reaches_it():
    scores = {"usim": 0.756, "wic": 0.69, "cosimlex1": BEST["cosimlex1"], "cosimlex2": 0.757, "scws": 0.766}
    verdict = against_published_best("ours", scores)
    assert "ours is at or above it on Usim (+.100), CoSimLex-I (+.000)," in verdict
    assert "and below it on WiC (−1.1)." in verdict
