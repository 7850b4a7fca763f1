import numpy as np
import pytest

from anchorlens.evaluation.wording import group_answer, group_notice, pair_answer, pair_notice


@pytest.mark.parametrize(
    ("same", "after", "phrases"),
    [
        (True, 0.7, ["0.15 the right way", "from wrong to right"]),
        (True, 0.5, ["0.05 the wrong way", "wrong both times"]),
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


@pytest.mark.parametrize(
    ("after", "headline", "ending"),
    [
        (0.9, "Judged the same sense.", "Without the transform, they were judged different."),
        (0.6, "Judged the same sense, narrowly.", "Without the transform, they were judged different."),
        (0.3, "Judged different senses.", "The transform did not change this verdict."),
    ],
)
def test_the_answer_follows_the_numbers(after, headline, ending):
    answer = pair_answer({"before": 0.45, "after": after}, {"before": 0.5, "after": 0.6})
    assert answer == (headline, ending)


def test_the_answer_for_a_group_counts_pairs_once():
    after = np.array([[1, 0.2, 0.9], [0.2, 1, 0.4], [0.9, 0.4, 1]])
    headline, reason = group_answer({"before": np.eye(3), "after": after}, {"before": 0.5, "after": 0.5})
    assert headline == "Judged the same sense: 1 of the 3 pairs."
    assert "1 and 3 are the most alike, and 1 and 2 the least. The transform changed 1 of" in reason
