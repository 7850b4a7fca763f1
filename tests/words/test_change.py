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
    vectors = np.random.default_rng(0).normal(size=(12, 6)) + 0.7 * (np.arange(12) < 6)[:, None]
    distances = cdist(vectors, vectors, "cosine")

    def novelty(first, second):
        def mean_gap(own, other):
            in_own = np.sort(distances[np.ix_(own, own)])[:, 1:3]  # two are to five as three are to six
            return np.sort(distances[np.ix_(own, other)])[:, :3].mean() - in_own.mean()

        return max(mean_gap(first, second), mean_gap(second, first))

    exact = permutation_test((np.arange(6), np.arange(6, 12)), novelty, alternative="greater", n_resamples=np.inf)
    change = measure_change(rows(0, 6), rows(6, 12), vectors.__getitem__)
    within = (pdist(vectors[:6], "cosine").mean() + pdist(vectors[6:], "cosine").mean()) / 2
    assert change.score == pytest.approx(distances[:6, 6:].mean())
    assert change.difference == pytest.approx(change.score - within)
    assert change.novelty == pytest.approx(exact.statistic)
    assert change.p_value == pytest.approx(exact.pvalue, abs=0.02)


@pytest.mark.parametrize(("first", "per_document"), [(200, 1), (40, 1), (200, 8)])
def test_novelty_is_near_0_with_no_change_whatever_the_sizes_and_documents(first, per_document):
    rng = np.random.default_rng(0)
    vectors = rng.normal(size=(400, 8)) + 2 * np.repeat(rng.normal(size=(400 // per_document, 8)), per_document, 0)
    change = measure_change(rows(0, first, per_document), rows(first, 400, per_document), vectors.__getitem__)
    assert abs(change.novelty) < 0.06 * change.score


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
    assert planted.change.direction == "gained"
    assert {int(row) for row in planted.change.unmatched} <= set(range(65, 80))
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
    vectors = lens.embed([usage.replace("[mice]", "[mouse]").replace("[Mice]", "[mouse]") for usage in mice])
    assert change.score == pytest.approx(cdist(vectors[:6], vectors[6:], "cosine").mean(), abs=1e-5)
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
