import numpy as np
import pytest
from scipy.spatial.distance import cdist, pdist
from scipy.stats import permutation_test

import anchorlens
from anchorlens import AnchorlensError
from anchorlens.datasets.starter import starter_usages
from anchorlens.words.change import Group, measure_change, rank_words, unmeasured_notice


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
    assert (rare.change, rare.counts) == (None, (1, 8))
    assert planted.change.p_value <= planted.corrected_p <= 2 * planted.change.p_value + 0.001


def test_too_few_documents_give_the_figures_and_no_p_value():
    vectors = np.random.default_rng(0).normal(size=(80, 8))
    ranking = rank_words({"bank": (rows(0, 40, 10), rows(40, 80))}, vectors.__getitem__)
    change = ranking[0].change
    assert change.score == pytest.approx(cdist(vectors[:40], vectors[40:], "cosine").mean())
    assert np.isnan([change.p_value, ranking[0].corrected_p]).all()
    assert "at least 5 documents in each group, and these come from 4 and 40" in unmeasured_notice(ranking)


def test_the_lens_compares_two_lists():
    mice = [labelled.usage.marked for labelled in starter_usages() if labelled.word == "mouse"]
    lens = anchorlens.load()
    change = lens.change(mice[:6], mice[6:])
    assert change.score == pytest.approx(cdist(lens.embed(mice[:6]), lens.embed(mice[6:]), "cosine").mean(), abs=1e-5)
    assert change.p_value < 0.01 < lens.change(mice[::2], mice[1::2]).p_value
    with pytest.raises(AnchorlensError, match="second group has only 1 usage"):
        lens.change(mice, mice[:1])


def test_found_usages_keep_their_files_together(tiny_bundle, tmp_path):
    for name in "ab":
        (tmp_path / name).write_text("\n".join(f"The plane {name} {number} flew." for number in range(9)))
    lens = anchorlens.load(tiny_bundle)
    groups = [anchorlens.find_usages(tmp_path / name, "plane") for name in "ab"]
    with pytest.warns(UserWarning, match="these come from 1 and 1"):
        assert np.isnan(lens.change(*groups).p_value)
    assert lens.change(*groups, independent=True).documents == (9, 9)
