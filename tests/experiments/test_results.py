"""The shipped figures against the datasets, `evaluate`, the paper and the docs."""

import numpy as np
import pytest
from scipy.stats import spearmanr

from anchorlens.building.guides import built_recipe, default_guides
from anchorlens.bundle.reading import shipped_bundles
from anchorlens.datasets.rated import USIM
from anchorlens.present import published
from anchorlens.present.claims import CLAIMS, judge_claims
from anchorlens.present.published import PAPER_BENCHMARKS
from anchorlens.present.results import BASE, BEFORE, MAIN, PAPER_ENCODERS, Row, after, shipped
from anchorlens.statistics import Estimate
from anchorlens.text.languages import get_language
from experiments.controls import stored_controls
from experiments.docs import fill_blocks
from experiments.study import Scoreboard
from support import ROOT, run_json
from support.reference import normalised


def scores(model, system, baseline=""):
    return np.array([shipped()[Row(model, system, baseline), benchmark].value for benchmark in PAPER_BENCHMARKS])


@pytest.mark.parametrize("model", PAPER_ENCODERS)
def test_our_baseline_is_near_the_published_one(model):
    np.testing.assert_allclose(scores(model, BEFORE), list(published.SCORES[model]["none"].values()), atol=0.03)


@pytest.mark.parametrize("model", shipped_bundles())
def test_they_are_what_evaluate_gives(public_data, capsys, model):
    evaluated = run_json(capsys, "evaluate", "--bundle", model)
    np.testing.assert_allclose(
        [evaluated[name]["after"] for name in PAPER_BENCHMARKS], scores(model, after()), atol=1e-6
    )
    gain = shipped()[Row(model, after(), "raw"), "scws"]
    np.testing.assert_allclose(evaluated["scws"]["gain_intervals"]["raw"], (gain.low, gain.high), atol=1e-6)


def test_usim_comes_out_the_same_from_the_dataset_and_the_model(public_data, roberta):
    pairs = USIM.load()
    vector_of = dict(zip(pairs.usages, (one.vector for one in roberta.encode(pairs.usages)), strict=True))
    first, second = (
        normalised(np.array([vector_of[getattr(pair, side)] for pair in pairs.pairs])) for side in ("first", "second")
    )
    expected = spearmanr((first * second).sum(1), pairs.labels).statistic
    assert shipped()[Row(BASE, "raw"), "usim"].value == pytest.approx(expected, abs=1e-4)


def test_the_controls_follow_from_their_stored_cosines(public_data):
    model = f"{MAIN}/anchors"
    board = Scoreboard()
    board.add(model, stored_controls()[model])
    assert board.figures
    for key, figure in board.figures.items():
        assert shipped()[key].value == pytest.approx(figure.value, abs=1e-6)


def test_what_the_docs_say_in_words():
    for model in (BASE, *PAPER_ENCODERS):
        assert scores(model, after(), "raw").argmax() == PAPER_BENCHMARKS.index("scws")
        assert scores(f"{model}/controls", "shuffled/sgns", "before")[-1] < 0
        assert (scores(f"{model}/controls", "alone/sgns", "raw")[:-1] < 0).all()
    french = {
        row.system: gain.value for (row, name), gain in shipped().items() if name == "French" and row.baseline == "raw"
    }
    guides = default_guides(get_language("fr"))
    assert max(french, key=french.get) == after(next(iter(guides)), built_recipe(guides))


@pytest.mark.parametrize(
    ("first", "others", "verdict"),
    [(1, 1, "holds"), (1, -1, "holds in part"), (0, -1, "does not hold"), (0, 0, "within noise")],
)
def test_a_claims_verdict_follows_the_intervals(first, others, verdict):
    figures = dict(shipped())
    for name in next(iter(CLAIMS.values())):
        mean = first if name == "within-word" else others
        figures[Row("claims/", name), "mean"] = Estimate(mean, mean - 0.5, mean + 0.5)
    assert judge_claims(figures)[0].verdict == verdict


def test_the_docs_hold_them():
    for path in (ROOT / "README.md", *ROOT.glob("docs/*.md")):
        document = path.read_text(encoding="utf-8")
        assert fill_blocks(document) == document
