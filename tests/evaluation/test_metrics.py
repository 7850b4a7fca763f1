import numpy as np
import pytest
from scipy.stats import spearmanr
from sklearn.metrics import roc_auc_score

from anchorlens.bundle.scores import Scores
from anchorlens.datasets.pairs import Pair, PairSet
from anchorlens.evaluation.metrics import measure
from anchorlens.text.usage import as_usage


def pair_set(words, labels):
    usage = as_usage("[a]")
    pairs = [Pair(str(word), usage, usage, labels[row].item(), "test", row) for row, word in enumerate(words)]
    return PairSet("wic", tuple(pairs))


@pytest.mark.parametrize("name", ["auc", "spearman"])
@pytest.mark.parametrize("spread", [1, 0], ids=["tied", "constant"])
def test_all_samples_at_once_score_as_each_does_alone(name, spread):
    rng = np.random.default_rng(0)
    ratings = rng.integers(5, size=120).astype(float)
    pairs = pair_set(rng.integers(30, size=120), ratings > 2 if name == "auc" else ratings)
    space = Scores(spread * np.round(ratings + 2 * rng.normal(size=120)))
    scored = measure(pairs, space, name, np.arange(120))
    for counts, value in zip(pairs.bootstrap.counts[:20], scored.values, strict=False):
        rows = np.repeat(np.arange(120), counts[pairs.bootstrap.unit_of_row].astype(int))
        if name == "auc":
            assert value == pytest.approx(roc_auc_score(pairs.same[rows], space.cosines[rows]))
        else:
            assert value == pytest.approx(spearmanr(space.cosines[rows], ratings[rows]).statistic if spread else 0)
