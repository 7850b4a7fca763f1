import itertools
from dataclasses import replace

import numpy as np
import pytest

from anchorlens.datasets.starter import starter_pairs
from anchorlens.evaluation.flips import OUTCOMES, Flips, FlipTableCell
from anchorlens.present.flip_wording import change_summary
from support.planted import planted_flips, starter_scores


def test_the_flip_table_matches_a_count_by_hand(system):
    scores, pairs = starter_scores(system), starter_pairs()
    flips, before, after = Flips.of(pairs, scores), scores["before"], scores["after"]
    rows = zip(pairs.pairs, before.cosines, after.cosines, strict=True)
    cells = [FlipTableCell(pair.same, old >= before.threshold, new >= after.threshold) for pair, old, new in rows]
    for cell in itertools.starmap(FlipTableCell, itertools.product([True, False], repeat=3)):
        assert flips.in_cell(cell).rows.tolist() == [row for row, found in enumerate(cells) if found == cell]
    counts = {outcome: len(flips.with_outcome(outcome)) for outcome in OUTCOMES}
    assert (
        counts["fixed"] == sum(c.before != c.gold == c.after for c in cells) == sum(c.outcome == "fixed" for c in cells)
    )
    assert counts["broken"] == sum(c.before == c.gold != c.after for c in cells)
    assert (counts["fixed"] - counts["broken"]) / len(cells) == pytest.approx(
        flips.accuracy("after") - flips.accuracy("before")
    )
    assert f"{counts['fixed']} from wrong to right (fixed), and {counts['broken']} from right" in change_summary(flips)
    assert {pairs.pairs[row].word for row in flips.matching(" GIRAFFE").rows} == {"giraffe"}


def test_a_sample_depends_on_the_seed_and_not_on_the_order():
    flips = planted_flips([True] * 50, np.zeros(50), np.zeros(50))
    drawn = flips.sample(5, 1).rows.tolist()
    assert drawn == replace(flips, rows=flips.rows[::-1]).sample(5, 1).rows.tolist() != flips.sample(5, 2).rows.tolist()
