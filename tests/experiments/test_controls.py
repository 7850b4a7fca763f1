import numpy as np

from anchorlens.anchors.run import AnchorRun
from anchorlens.datasets.pairs import Pair, PairSet
from anchorlens.guides.table import WordTable
from anchorlens.text.usage import as_usage
from experiments import controls

PAIRS = PairSet(
    "x",
    (
        Pair("run", as_usage("[Ran] off"), as_usage("we [run]"), 1.0, "all", 1),
        Pair("cat", as_usage("two [cats] sat"), as_usage("[yaks]"), 2.0, "all", 2, other_word="yak"),
    ),
)


def test_the_controls_swap_in_lemmas_anchors_and_static_vectors():
    swapped = [usage.marked for usage in controls.with_lemmas(PAIRS).usages]
    assert swapped == ["[Run] off", "we [run]", "two [cat] sat", "[yak]"]
    run = AnchorRun(["cat", "run"], np.eye(2), None, None, None, None, {})
    kept, anchors = controls.lemma_anchors(PAIRS, run)
    assert (kept.tolist(), anchors[:, kept].tolist()) == ([True, False], [[[0, 1]], [[0, 1]]])
    static = controls.static_vectors(PAIRS.pairs, WordTable.of(["cat", "run", "ran"], 2 * np.eye(3)), run)
    assert static.tolist() == [[[-0.5, -0.5, 1], [0.5, -0.5, 0]], [[-0.5, 0.5, 0], [0, 0, 0]]]
