import pytest
from scipy.stats import binomtest

from anchorlens.analysis.flip_wording import change_details, change_summary
from anchorlens.utils.statistics import mcnemar
from support.planted import planted_flips


@pytest.mark.parametrize(("fixed", "broken"), [(0, 3), (5, 5), (234, 273), (153, 99)])
def test_mcnemar_matches_scipy(fixed, broken):
    assert mcnemar(fixed, broken) == pytest.approx(binomtest(fixed, fixed + broken).pvalue)


def test_the_summary_counts_the_flips_and_quotes_mcnemars_test():
    flips = planted_flips([True] * 12, [0.4] * 9 + [0.6] * 3, [0.6] * 9 + [0.4, 0.6, 0.6])
    assert change_summary(flips).startswith("10 of 12 verdicts flip: 9 from wrong to right (fixed), and 1 from right")
    assert f"Chance alone seldom gives that (McNemar's test, p = {binomtest(9, 10).pvalue:.2g})" in change_details(
        flips
    )
