import numpy as np

from anchorlens.present.flip_wording import change_details, change_summary
from support.planted import planted_flips

BEFORE = [0.4] * 9 + [0.6] * 3
AFTER = [0.6] * 9 + [0.4, 0.6, 0.6]


def test_the_summary_counts_the_flips_and_says_how_sure_the_gain_is():
    flips = planted_flips([True] * 12, BEFORE, AFTER)
    assert change_summary(flips).startswith("10 of 12 verdicts flip: 9 from wrong to right (fixed), and 1 from right")
    assert "The gain is +66.7 points (95% interval +" in change_details(flips)
    assert "chance alone seldom gives" in change_details(flips)


def test_with_few_words_it_says_how_many_are_needed():
    details = change_details(planted_flips([True] * 12, BEFORE, AFTER, words=np.arange(12) % 3))
    assert "+66.7 points. An interval or a p-value needs pairs of at least 10 different words" in details
    assert "95%" not in details
