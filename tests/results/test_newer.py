import pytest

import anchorlens
from anchorlens.building.guides import built_recipe, default_guides
from anchorlens.bundle.reading import open_bundle
from anchorlens.results.newer import models_table, shipped_newer
from anchorlens.results.published import PAPER_BENCHMARKS
from anchorlens.text.languages import get_language


def test_the_default_for_other_languages_is_the_best_on_french_and_does_no_harm():
    french = [result for result in shipped_newer().languages if result.language == "fr"]
    best = max(french, key=lambda result: result.accuracy["after"])
    guides = default_guides(get_language("fr"))
    assert (best.guide, best.recipe) == (next(iter(guides.values())), built_recipe(guides))
    assert best.gains["before"].value > 0


def test_a_causal_model_gets_an_echo_because_that_did_better():
    newer = shipped_newer()
    assert newer.echo.twice > newer.echo.once
    assert [name for name, model in newer.models.items() if model.echo] == [newer.echo.model]


def test_each_gain_is_the_difference_of_its_scores():
    newer = shipped_newer()
    assert all(cell is not None for row in models_table(newer).rows for cell in row)
    for model in newer.models.values():
        for benchmark in PAPER_BENCHMARKS:
            difference = model.systems["after"].scores[benchmark] - model.systems["before"].scores[benchmark]
            assert model.systems["after"].gains["before"][benchmark].value == pytest.approx(difference, abs=2e-5)


def test_the_shipped_modernbert_has_the_scores_that_results_shows(public_data):
    assert open_bundle("modernbert-base").reference == "wic"
    scores = anchorlens.load("modernbert-base").evaluate("scws")["score"]
    for space, system in shipped_newer().models["modernbert-base"].systems.items():
        assert scores[space] == pytest.approx(system.scores["scws"], abs=0.002)
