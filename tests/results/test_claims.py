import numpy as np
import pytest

from anchorlens.results.claims import CLAIMS, judge_claims
from anchorlens.utils.statistics import Resampled
from experiments.scoreboard import summarise


@pytest.mark.parametrize(
    ("first", "others", "verdict"),
    [(1, 1, "holds"), (1, -1, "holds in part"), (0, -1, "does not hold"), (0, 0, "within noise")],
)
def test_a_verdict_follows_the_intervals(first, others, verdict):
    shifts = {}
    for sentences in CLAIMS.values():
        shifts.update(dict.fromkeys(sentences, others))
    shifts["within-word"] = first
    noise = np.r_[0, np.linspace(0.5, -0.5, 100)]
    evidence = {name: summarise([Resampled(shift + noise, units=100)]) for name, shift in shifts.items()}
    assert judge_claims(evidence)[0].verdict == verdict
