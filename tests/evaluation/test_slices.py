import numpy as np
import pytest
from scipy import stats

from anchorlens.bundle.scores import Scores
from anchorlens.evaluation.flips import Flips
from anchorlens.evaluation.slices import ranked_slices
from support.planted import planted_flips, planted_pairs


def test_an_interval_is_students_with_one_pair_a_word_and_repeats_do_not_narrow_it():
    labels, before, after = np.random.default_rng(0).random((3, 60))
    flips = planted_flips(labels.tolist(), before, after)
    expected = stats.ttest_1samp(flips.changes.gains, 0)
    copies = planted_flips(labels.tolist() * 5, *np.tile([before, after], 5), words=[*range(60)] * 5)
    for gain in (flips.gain(), copies.gain()):
        assert (gain.estimate().low, gain.estimate().high) == pytest.approx(expected.confidence_interval(), abs=0.6)
        assert gain.p_value == pytest.approx(expected.pvalue, abs=0.03)


def test_noise_seldom_stands_out_and_a_planted_slice_leads():
    rng, alarms = np.random.default_rng(0), 0
    pairs, slices = planted_pairs([True] * 1000), {f"slice {n}": np.arange(1000) % 20 == n for n in range(20)}
    for _ in range(40):
        scores = {side: Scores(rng.random(1000), 0.5, None, None) for side in ("before", "after")}
        alarms += any(result.significant for result in ranked_slices(Flips.of(pairs, scores), slices))
    scores["after"].cosines[slices["slice 7"]] = scores["after"].cosines[:3] = 1
    scores["before"].cosines[:3] = 0
    ranked = ranked_slices(Flips.of(pairs, scores), slices | {"tiny": np.arange(1000) < 3})
    assert alarms <= 4
    assert (ranked[0].name, ranked[0].significant, ranked[-1].name, ranked[-1].gain) == ("slice 7", True, "tiny", 100)
