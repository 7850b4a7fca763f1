import numpy as np
import pytest
from scipy.spatial.distance import cdist, pdist
from scipy.stats import permutation_test

import anchorlens
from anchorlens import AnchorlensError
from anchorlens.analysis.change import Group, holm, measure_change, rank_words
from anchorlens.datasets.starter import starter_usages


def rows(start, stop, per_document=1):
    """Row numbers stand in for usages."""
    return Group(range(start, stop), [row // per_document for row in range(start, stop)])


def test_the_measures_match_scipy():
    vectors = np.random.default_rng(0).normal(size=(13, 6)) + 0.7 * (np.arange(13) < 6)[:, None]

    def difference(first, second):
        a, b = vectors[first], vectors[second]
        return cdist(a, b, "cosine").mean() - (pdist(a, "cosine").mean() + pdist(b, "cosine").mean()) / 2

    exact = permutation_test((np.arange(6), np.arange(6, 13)), difference, alternative="greater", n_resamples=np.inf)
    change = measure_change(rows(0, 6), rows(6, 13), vectors.__getitem__)
    assert change.score == pytest.approx(cdist(vectors[:6], vectors[6:], "cosine").mean())
    assert (change.difference, change.p_value) == (
        pytest.approx(exact.statistic),
        pytest.approx(exact.pvalue, rel=0.25),
    )


def test_p_values_are_calibrated_even_when_a_documents_usages_are_alike():
    rng = np.random.default_rng(0)
    by_document, by_usage = [], []
    for _ in range(200):
        vectors = rng.normal(size=(60, 8)) + rng.normal(size=(15, 8)).repeat(4, axis=0)
        by_document.append(measure_change(rows(0, 28, 4), rows(28, 60, 4), vectors.__getitem__, 500).p_value)
        by_usage.append(measure_change(rows(0, 28), rows(28, 60), vectors.__getitem__, 500).p_value)
    assert 0.02 <= np.mean(np.less(by_document, 0.05)) <= 0.09
    assert np.mean(np.less(by_usage, 0.05)) > 0.4


def test_a_planted_sense_comes_first_though_a_varied_word_has_the_higher_score():
    vectors = np.random.default_rng(0).normal(size=(160, 8))
    vectors[:80, 0] += 8
    vectors[65:80, 1] += 8
    groups = {"varied": (rows(80, 120), rows(120, 160)), "rare": (rows(0, 1), rows(1, 9))}
    planted, varied, rare = rank_words(groups | {"planted": (rows(0, 40), rows(40, 80))}, vectors.__getitem__)
    assert [(ranked.word, ranked.is_significant) for ranked in (planted, varied)] == [
        ("planted", True),
        ("varied", False),
    ]
    assert varied.change.score > planted.change.score
    assert (planted.corrected_p, rare.change, rare.counts) == (2 * planted.change.p_value, None, (1, 8))


def test_holms_correction():
    assert holm({"a": 0.01, "b": 0.04, "c": 0.03, "d": 0.6}) == pytest.approx(
        {"a": 0.04, "b": 0.09, "c": 0.09, "d": 0.6}
    )


def test_the_lens_compares_two_lists():
    mice = [labelled.usage.marked for labelled in starter_usages() if labelled.word == "mouse"]
    lens = anchorlens.load()
    change = lens.change(mice[:6], mice[6:])
    assert change.score == pytest.approx(cdist(lens.embed(mice[:6]), lens.embed(mice[6:]), "cosine").mean(), abs=1e-5)
    assert change.p_value < 0.01 < lens.change(mice[::2], mice[1::2]).p_value
    with pytest.raises(AnchorlensError, match="second group has only 1 usage"):
        lens.change(mice, mice[:1])
