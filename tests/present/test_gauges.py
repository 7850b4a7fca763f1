import re

import numpy as np
import pytest

from anchorlens.bundle.reading import open_bundle
from anchorlens.datasets.starter import starter_pairs
from anchorlens.evaluation.system import System
from anchorlens.present.gauges import gauge_html, matrices_html
from support.planted import starter_scores


def test_a_gauge_places_the_cosine_the_threshold_and_the_known_pairs():
    scores = starter_scores(System(open_bundle("roberta-base")))["after"]
    html = gauge_html("after", 0.2, scores, (-1, 1))
    lines = [float(left) / 50 - 1 for left in re.findall(r'al-line" style="left:([\d.]+)%', html)]
    assert lines == pytest.approx([scores.threshold, 0.2], abs=0.001)

    same = starter_pairs().same
    for outline, rows, sign in zip(re.findall(r"polygon\((.*?)\)", html), (same, ~same), (1, -1), strict=True):
        x, y = np.array(re.findall(r"(-?[\d.]+)% ([\d.]+)%", outline), dtype=float).T
        heights = sign * (50 - y)
        assert heights.min() == 0
        assert np.average(x / 50 - 1, weights=heights) == pytest.approx(scores.cosines[rows].mean(), abs=0.005)


def test_the_change_matrix_is_after_less_before_and_words_stay_text():
    html = matrices_html({"before": np.full((2, 2), 0.25), "after": np.full((2, 2), 0.75)}, ["<b>x", "y"])
    assert re.findall(r">([+.\d]+)</td>", html) == [".25", ".25", ".75", ".75", "+.50", "+.50"]
    assert "1 <bdi>&lt;b&gt;x</bdi>" in html
