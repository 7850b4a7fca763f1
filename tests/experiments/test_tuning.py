import pytest
from msgspec.structs import replace

from anchorlens.results.records import TuningScores, Variant
from anchorlens.results.shipped import SEARCH_FILE, shipped_results
from experiments.tuning import STEPS, search


def objective(value):
    return TuningScores(0, 0, 0, value)


def test_the_search_finds_a_planted_best():
    best = Variant(True, 0.125, 0.5, False, "glove", 0.75)

    def score(variant):
        return objective(sum(getattr(variant, name) == getattr(best, name) for name in STEPS))

    assert search([score]).chosen == best


@pytest.mark.parametrize("leader", STEPS["guide_whitening"])
def test_the_smallest_lead_wins_a_step(leader):
    def score(variant):
        return objective(0.6 + 1e-6 * (variant.guide_whitening == leader))

    assert search([score]).chosen == Variant(guide_whitening=leader, alpha=STEPS["alpha"][0])


def test_a_replay_of_the_recorded_trials_ends_at_the_reported_recipe():
    """A replay that left the recorded path would ask for a variant that was never scored, and fail."""
    recorded = SEARCH_FILE.read()
    scores = {}
    earlier_choices = Variant()
    for setting in STEPS:
        for trial in recorded.trials:
            if trial.setting == setting:
                scores[replace(earlier_choices, **{setting: trial.value})] = trial.scores
        earlier_choices = replace(earlier_choices, **{setting: getattr(recorded.chosen, setting)})
    assert search([scores.__getitem__]) == recorded == shipped_results().search
