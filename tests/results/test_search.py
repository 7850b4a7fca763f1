import pytest
from msgspec.structs import replace

from anchorlens.results import search
from anchorlens.results.records import Search, SearchTrial, TuningScores, Variant
from anchorlens.results.shipped import shipped_results


def test_the_closest_step_is_named_with_its_margin():
    steps = {"guide": {"sgns": 0.5, "glove": 0.6}, "alpha": {0.25: 0.1, 0.5: 0.6, 0.75: 0.598}}
    trials = []
    for setting, objectives in steps.items():
        trials += [SearchTrial(setting, value, TuningScores(0, 0, 0, score)) for value, score in objectives.items()]
    recorded = Search(Variant(guide="glove"), trials)
    assert search.step_margins(recorded) == pytest.approx({"guide": 0.1, "alpha": 0.002})
    assert "“alpha”, is decided by a margin of .00200" in search.search_table(recorded).note


def test_the_description_follows_what_was_chosen():
    results = shipped_results()
    other = replace(results, search=replace(results.search, chosen=Variant(weighted=True, guide="combined", alpha=1)))
    summary = search.search_summary(other)
    assert "weights anchors by their contexts and pulls towards the combined guide at alpha 1." in summary
    assert "whitens" not in summary
    assert "against the paper's recipe with SGNS" in search.target_verdicts(other)[1]
