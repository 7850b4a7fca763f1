import csv
import io
from dataclasses import asdict

import numpy as np
import pytest
from scipy.stats import binomtest
from sklearn.metrics import roc_auc_score

from anchorlens.anchors.run import AnchorRun
from anchorlens.bundle.scores import SpaceScores
from anchorlens.datasets.pairs import Pair, PairSet
from anchorlens.guides.table import WordTable
from anchorlens.results import findings
from anchorlens.results.formatting import Entry, Table
from anchorlens.text.usage import as_usage
from experiments import controls
from experiments.significance import Ledger, summary
from experiments.tuning import FROZEN, STEPS, search, tuning_pairs
from experiments.tuning_sets import read_wsd, sense_pairs
from experiments.variants import Variant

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


def test_removing_top_components_takes_out_a_planted_direction():
    rows = np.random.default_rng(0).normal(size=(5000, 8)) * [30, *[1] * 7]
    spread = (rows @ dict(controls.guideless_maps(rows))["top removed"]).std(0)
    np.testing.assert_allclose(spread, [0, *[1] * 7], atol=0.05)


def test_the_ledger_matches_sklearn_and_scipy_and_tells_a_gain_from_noise():
    rng, usage = np.random.default_rng(0), as_usage("[a]")
    same = rng.random(400) < 0.5
    pairs = PairSet("wic", tuple(Pair(str(n), usage, usage, bool(s), "test", n) for n, s in enumerate(same)))
    cosines = {name: signal * (same - 0.5) + rng.normal(size=400) for name, signal in (("a", 1), ("b", 1), ("c", 3))}
    ledger = Ledger()
    for name, values in cosines.items():
        ledger.add(name, {"wic": (pairs, SpaceScores(values, 0, None, None))}, ["wic", "auc"], before="a")
    assert ledger.systems["c"]["scores"]["auc"] == pytest.approx(roc_auc_score(same, cosines["c"]))
    old, new = ((cosines[name] >= 0) == same for name in "ab")
    expected = binomtest(int((new & ~old).sum()), int((new != old).sum())).pvalue
    assert ledger.systems["b"]["mcnemar"]["before"] == pytest.approx(expected)
    found = summary([ledger.gain("b", "a", "auc"), ledger.gain("c", "a", "auc"), ledger.gain("a", "c", "wic")])
    assert (found["cases"], found["clearly_for"], found["clearly_against"]) == (3, 1, 1)


@pytest.mark.parametrize(
    ("first", "others", "verdict"),
    [(1, 1, "holds"), (1, -1, "holds in part"), (0, -1, "does not hold"), (0, 0, "within noise")],
)
def test_a_verdict_follows_the_intervals(first, others, verdict):
    names = [name for parts in findings.CLAIMS.values() for name in parts]
    shifts = dict.fromkeys(names, others) | {names[0]: first}
    evidence = {name: summary([shift + np.linspace(0.5, -0.5, 100)]) for name, shift in shifts.items()}
    assert findings.claims({"evidence": evidence})[0].verdict == verdict


def test_the_search_finds_a_planted_best():
    best = asdict(Variant(True, 0.125, 0.5, False, "glove", 0.75))

    class Planted:
        def __getitem__(self, variant):
            return {"objective": sum(getattr(variant, name) == best[name] for name in STEPS)}

    assert search([Planted()])["chosen"] == best


@pytest.mark.parametrize(("lead", "kept"), [(0.0002, 0.25), (0.002, 0.0)])
def test_rounding_alone_does_not_overturn_the_frozen_recipe(lead, kept):
    class Close:
        def __getitem__(self, variant):
            return {"objective": 0.6 + lead * (variant.guide_whitening == 0)}

    assert search([Close()])["chosen"] == asdict(FROZEN) | {"guide_whitening": kept}


def test_tuning_never_sees_wics_test_split(public_data):
    assert tuning_pairs()["wic"].splits == ["train", "dev"]
    assert tuning_pairs()["wsd"].same.mean() == 0.5


def test_wsd_instances_become_balanced_pairs():
    sentences = "".join(
        f'<sentence><wf>word{n}</wf><instance id="t{n}" lemma="bank" pos="NOUN">banks</instance></sentence>'
        for n in range(3)
    )
    instances = read_wsd(f'<corpus><text id="d">{sentences}</text></corpus>'.encode(), b"t0 a b\nt1 b\nt2 c\n")
    same, different = sense_pairs(instances).pairs
    assert (same.first.marked, same.second.marked, same.label) == ("word0 [banks]", "word1 [banks]", True)
    assert (different.second.marked, different.label) == ("word2 [banks]", False)


def test_a_table_in_each_format():
    rows = [
        ["=a_b & <c>", Entry.of("wic", 0.019, 0.001, 0.034)],
        ["d", Entry.of("usim", -0.25, signed=True)],
        ["e", None],
    ]
    table = Table("Gains", ["System", "Gain, %"], rows, "A note.")
    assert "| =a_b & <c> | **+1.9** (+0.1, +3.4) |\n| d | −.250 |\n| e |  |" in table.markdown()
    assert "<td>=a_b &amp; &lt;c&gt;</td><td><b>+1.9</b>" in table.html()
    assert r"=a\_b \& $<$c$>$ & \textbf{+1.9} (+0.1, +3.4) \\" in table.latex()
    assert list(csv.reader(io.StringIO(table.csv()))) == [
        ["System", "Gain, %", "Gain, % low", "Gain, % high"],
        ["'=a_b & <c>", "1.9", "0.1", "3.4"],
        ["d", "-0.25", "", ""],
        ["e", "", "", ""],
    ]
