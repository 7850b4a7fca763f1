from dataclasses import replace

import numpy as np
import pytest
from scipy.stats import binomtest, spearmanr
from sklearn.metrics import roc_auc_score

from anchorlens.analysis.metrics import benchmark_score
from anchorlens.bundle.scores import SpaceScores
from anchorlens.datasets.pairs import Pair, PairSet
from anchorlens.text.usage import as_usage
from experiments.scoreboard import STUDY_BENCHMARKS, Predictions, Scoreboard, summarise


def pair_set(words, labels):
    usage = as_usage("[a]")
    pairs = [Pair(str(word), usage, usage, labels[row].item(), "test", row) for row, word in enumerate(words)]
    return PairSet("wic", tuple(pairs))


def test_it_matches_sklearn_and_scipy_and_tells_a_gain_from_noise():
    rng = np.random.default_rng(0)
    same = rng.random(400) < 0.5
    pairs = pair_set(range(400), same)
    cosines = {name: signal * (same - 0.5) + rng.normal(size=400) for name, signal in (("a", 1), ("b", 1), ("c", 3))}
    board = Scoreboard()
    for name, values in cosines.items():
        predictions = {"wic": Predictions(pairs, SpaceScores(values, 0, None, None))}
        board.add(name, predictions, ["wic", "auc"], {"before": "a"})
    assert board.systems["c"].scores["auc"] == pytest.approx(roc_auc_score(same, cosines["c"]))
    old = (cosines["a"] >= 0) == same
    new = (cosines["b"] >= 0) == same
    expected = binomtest(int((new & ~old).sum()), int((new != old).sum())).pvalue
    assert board.systems["b"].p_values["before"] == pytest.approx(expected, abs=0.06)  # words are not shared
    evidence = summarise([board.gain("b", "a", "auc"), board.gain("c", "a", "auc"), board.gain("a", "c", "wic")])
    assert (evidence.cases, evidence.clearly_for, evidence.clearly_against) == (3, 1, 1)


@pytest.mark.parametrize("name", ["auc", "scws"])
@pytest.mark.parametrize("spread", [1, 0], ids=["tied", "constant"])
def test_all_samples_at_once_score_as_each_does_alone(name, spread):
    rng = np.random.default_rng(0)
    ratings = rng.integers(5, size=120).astype(float)
    pairs = pair_set(rng.integers(30, size=120), ratings > 2 if name == "auc" else ratings)
    space = SpaceScores(spread * np.round(ratings + 2 * rng.normal(size=120)), 0, None, None)
    scored = benchmark_score(replace(STUDY_BENCHMARKS[name], split=None), pairs, space)
    for counts, value in zip(pairs.bootstrap.counts[:20], scored.values, strict=False):
        rows = np.repeat(np.arange(120), counts[pairs.bootstrap.unit_of_row].astype(int))
        if name == "auc":
            assert value == pytest.approx(roc_auc_score(pairs.same[rows], space.cosines[rows]))
        else:
            assert value == pytest.approx(spearmanr(space.cosines[rows], ratings[rows]).statistic if spread else 0)
