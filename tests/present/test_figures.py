import base64

import numpy as np

from anchorlens.bundle.scores import Scores
from anchorlens.datasets.pairs import PairSet
from anchorlens.datasets.starter import starter_pairs
from anchorlens.evaluation.flips import SIDES, Flips
from anchorlens.present.flips import flips_figure
from support.planted import starter_scores


def numbers(packed):
    return np.frombuffer(base64.b64decode(packed["bdata"]), packed["dtype"])


def test_the_scatter_has_each_pair_once_at_its_cosines(system):
    scores = starter_scores(system)
    traces = flips_figure(Flips.of(starter_pairs(), scores)).data[:2]
    assert sorted(row for trace in traces for row in trace.customdata) == list(range(len(starter_pairs().pairs)))
    for trace in traces:
        np.testing.assert_allclose(trace.y, scores["after"].cosines[list(trace.customdata)], atol=1e-6)


def test_a_crowded_scatter_is_thinned_but_keeps_its_outliers():
    pairs, rng = PairSet("many", starter_pairs().pairs * 50), np.random.default_rng(0)
    scores = {side: Scores(rng.normal(0.5, 0.03, len(pairs.pairs)), 0.5, None, None) for side in SIDES}
    scores["before"].cosines[7] = scores["after"].cosines[8] = -0.2
    drawn = [row for trace in flips_figure(Flips.of(pairs, scores)).data[:2] for row in trace.customdata]
    assert ({7, 8} <= set(drawn), len(drawn) < 2000) == (True, True)
