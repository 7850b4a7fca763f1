import numpy as np
import pytest

from anchorlens.analysis.wording import group_notice, pair_notice


@pytest.mark.parametrize(
    ("same", "after", "phrases"),
    [
        (True, 0.7, ["rises from 0.450 to 0.700", "0.15 the right way", "from wrong to right"]),
        (True, 0.5, ["rises from 0.450 to 0.500", "0.05 the wrong way", "wrong both times"]),
        (False, 0.7, ["0.15 the wrong way", "from right to wrong"]),
        (False, 0.55, ["hardly moves", "right both times"]),
    ],
)
def test_what_to_notice_follows_the_numbers(same, after, phrases):
    notice = pair_notice(same, {"before": 0.45, "after": after}, {"before": 0.5, "after": 0.6})
    assert [phrase for phrase in phrases if phrase not in notice] == []


def test_a_notice_says_when_senses_draw_closer():
    before, after = (np.array([[1, a, b], [a, 1, b], [b, b, 1]]) for a, b in ((0.6, 0.2), (0.7, 0.5)))
    assert group_notice(list("xxy"), {"before": before, "after": after}).endswith("falls from 0.40 to 0.20.")
