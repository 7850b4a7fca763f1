"""Every test and interval under a true null, with words and documents shared. 5% is right, and 8% is the limit."""

from dataclasses import replace

import numpy as np
import pytest
from scipy import stats

from anchorlens import statistics
from anchorlens.bundle.scores import Scores
from anchorlens.evaluation.flips import Flips
from anchorlens.evaluation.metrics import measure, score_estimate
from anchorlens.evaluation.slices import ranked_slices
from anchorlens.evaluation.thresholds import with_held_out_thresholds
from anchorlens.words.change import Group, measure_change, rank_words
from support.planted import planted_pairs

TRIALS = 500
LIMIT = 0.08
# Pairs for each word.
DESIGNS = {
    "few words": [30] * 10,
    "like DWUG": [16] * 23,
    "like WiC": [1] * 150 + [3] * 30 + [20] * 6,
    "one word holds a quarter": [50] + [1] * 150,
}


@pytest.fixture(autouse=True)
def fewer_samples(monkeypatch):
    """A standard error needs no more, and a rougher one only raises the error rates."""
    monkeypatch.setattr(statistics, "RESAMPLES", 200)
    monkeypatch.setattr(statistics, "SHUFFLES", 199)


def two_systems(rng, words, truth, gain=0.0):
    """Equally good, unless `gain` says otherwise. Each is better at some words than at others."""
    for extra in (0, gain):
        skill = 1 + extra + 0.6 * rng.normal(size=words.max() + 1)[words]
        offset = 0.5 * rng.normal(size=words.max() + 1)[words]
        yield Scores(np.tanh((skill * truth + offset + rng.normal(size=len(words))) / 5), 0.0, None, None)


def design(sizes, rng, rated=False):
    words = np.repeat(np.arange(len(sizes)), sizes)
    truth = rng.normal(size=len(words)) if rated else rng.choice([-0.5, 0.5], len(words))
    return planted_pairs(truth.tolist() if rated else (truth > 0).tolist(), words=words.tolist()), words, truth


@pytest.mark.parametrize("name", DESIGNS)
@pytest.mark.parametrize("metric", ["accuracy", "fitted accuracy", "auc", "spearman"])
def test_a_gain_between_equal_systems_is_seldom_significant_and_a_score_is_inside_its_interval(name, metric):
    rng = np.random.default_rng(0)
    pairs, words, truth = design(DESIGNS[name], rng, rated=metric == "spearman")
    gains, scores = [], []
    for _ in range(TRIALS):
        sides = list(two_systems(rng, words, truth))
        if metric == "fitted accuracy":
            sides = [with_held_out_thresholds(pairs, side) for side in sides]
        old, new = (measure(pairs, side, metric.split()[-1], pairs.rows_in(None)) for side in sides)
        gains.append(new - old)
        scores += [score_estimate(score, metric.split()[-1]) for score in (old, new)]
    assert all(gain.has_interval for gain in gains)
    assert np.mean([gain.p_value < 0.05 for gain in gains]) <= LIMIT
    assert all((gain.p_value < 0.05) == (gain.estimate().low * gain.estimate().high > 0) for gain in gains)
    true_score = np.mean([score.value for score in scores])
    assert np.mean([not score.low <= true_score <= score.high for score in scores]) <= LIMIT


@pytest.mark.parametrize("metric", ["accuracy", "fitted accuracy", "auc", "spearman"])
def test_a_planted_gain_is_found(metric):
    rng = np.random.default_rng(0)
    pairs, words, truth = design(DESIGNS["like DWUG"], rng, rated=metric == "spearman")
    sides = list(two_systems(rng, words, truth, gain=1.5))
    if metric == "fitted accuracy":
        sides = [with_held_out_thresholds(pairs, side) for side in sides]
    old, new = (measure(pairs, side, metric.split()[-1], pairs.rows_in(None)) for side in sides)
    assert (new - old).estimate().low > 0


@pytest.mark.parametrize("rated", [False, True])
def test_slices_seldom_stand_out_even_when_one_word_fills_one(rated):
    rng = np.random.default_rng(0)
    pairs, words, truth = design([150, 25] + [2] * 120, rng, rated)
    masks = {f"part {n}": words % 4 == n for n in range(4)} | {"rare": words > 90}
    found = []
    for _ in range(TRIALS):
        before, after = two_systems(rng, words, truth)
        found.append(
            {one.name: one for one in ranked_slices(Flips.of(pairs, {"before": before, "after": after}), masks)}
        )
    assert not found[0]["part 0"].has_interval
    assert found[0]["part 2"].has_interval
    assert np.mean([any(one.significant for one in trial.values()) for trial in found]) <= LIMIT


def test_a_perfect_score_on_few_pairs_does_not_look_certain():
    pairs = planted_pairs([True] * 30)
    score = measure(pairs, Scores(np.ones(30), 0.5, None, None), "accuracy", pairs.rows_in(None))
    score = score_estimate(score, "accuracy")
    assert score.high == 1
    assert stats.binom.pmf(30, 30, score.low) < 0.15


def test_the_interval_of_a_mean_is_students_and_repeats_do_not_narrow_it(monkeypatch):
    monkeypatch.setattr(statistics, "RESAMPLES", 20_000)
    values = np.random.default_rng(0).normal(0.3, size=25)
    expected = stats.ttest_1samp(values, 0)
    mean = statistics.Bootstrap([*range(25)] * 4).mean(np.tile(values, 4))
    assert (mean.estimate().low, mean.estimate().high) == pytest.approx(expected.confidence_interval(), abs=0.005)
    assert mean.p_value == pytest.approx(expected.pvalue, rel=0.05)


def test_thresholds_are_fitted_again_on_each_sample_as_a_plain_loop_would():
    rng = np.random.default_rng(0)
    pairs, words, truth = design([6] * 20, rng)
    side = with_held_out_thresholds(pairs, next(two_systems(rng, words, truth)))
    resampled = measure(pairs, side, "accuracy", pairs.rows_in(None))
    units = pairs.bootstrap.unit_of_row
    right = (side.cosines >= np.arange(-100, 101)[:, None] / 100) == pairs.same
    for sample in range(5):
        drawn = pairs.bootstrap.counts[sample, units]
        total = 0
        for fold in range(5):
            best = (right @ (drawn * (units % 5 != fold))).argmax()
            total += right[best] @ (drawn * (units % 5 == fold))
        assert resampled.values[sample] == pytest.approx(total / drawn.sum())


def two_groups(rng, shift=0.0):
    """Usages of one document are alike, and documents are of very different lengths. Vectors stand in for usages."""
    groups = []
    for side in range(2):
        documents = np.repeat(np.arange(7), rng.integers(1, 20, 7))
        vectors = rng.normal(size=(len(documents), 8)) + rng.normal(size=(7, 8))[documents] + side * shift
        groups.append(Group(list(vectors), documents.tolist()))
    return groups


def test_change_between_random_halves_is_seldom_significant():
    rng = np.random.default_rng(0)
    trials = [two_groups(rng) for _ in range(TRIALS)]
    assert np.mean([measure_change(*groups, np.array).p_value < 0.05 for groups in trials]) <= LIMIT
    by_usage = [[replace(group, documents=range(len(group.usages))) for group in groups] for groups in trials[:20]]
    assert np.mean([measure_change(*groups, np.array).p_value < 0.05 for groups in by_usage]) > 0.5


def test_a_ranking_seldom_has_any_significant_word_and_finds_a_planted_one():
    rng = np.random.default_rng(0)
    rankings = [rank_words({str(word): two_groups(rng) for word in range(4)}, np.array) for _ in range(300)]
    assert np.mean([any(ranked.is_significant for ranked in ranking) for ranking in rankings]) <= LIMIT
    groups = {str(word): two_groups(rng) for word in range(8)} | {"planted": two_groups(rng, shift=3)}
    assert [ranked.word for ranked in rank_words(groups, np.array) if ranked.is_significant] == ["planted"]
