"""The shipped figures against the bundles, the docs, the paper, and a separate, plain fp32 script."""

import numpy as np
import pytest

from anchorlens.results import published
from anchorlens.results.gains import gain_of
from anchorlens.results.published import PAPER_BENCHMARKS
from anchorlens.results.shipped import shipped_probes, shipped_results
from anchorlens.results.systems import MAIN, after, before, encoders_with_controls, raw, rival_guide, tuned
from experiments.docs import fill_blocks, generated_blocks
from support import ROOT, run_json

RESULTS = shipped_results()
# Usim, WiC test, CoSimLex-I, CoSimLex-II and SCWS, from the plain script.
EXPECTED = {
    "roberta-large/raw": (0.641, 0.672, 0.771, 0.748, 0.647),
    before("roberta-large"): (0.645, 0.697, 0.787, 0.727, 0.699),
    after("roberta-large", "sgns"): (0.671, 0.697, 0.798, 0.743, 0.752),
    after("roberta-large", "glove"): (0.674, 0.690, 0.800, 0.725, 0.739),
    after("roberta-large", "fasttext"): (0.636, 0.685, 0.792, 0.718, 0.728),
    before("roberta-large", "standardised"): (0.649, 0.694, 0.786, 0.733, 0.707),
    after("roberta-large", "sgns", "standardised"): (0.672, 0.699, 0.799, 0.748, 0.749),
}
TOLERANCES = (0.01, 0.015, 0.01, 0.01, 0.01)


def scores(system):
    return np.array([RESULTS.systems[system].scores[benchmark] for benchmark in PAPER_BENCHMARKS])


@pytest.mark.parametrize("system", EXPECTED)
def test_roberta_large_is_as_expected(system):
    np.testing.assert_array_less(np.abs(scores(system) - EXPECTED[system]), TOLERANCES)


def test_berts_before_is_near_the_published_one():
    theirs = [published.SCORES["bert-large-cased"]["none"][benchmark] for benchmark in PAPER_BENCHMARKS]
    np.testing.assert_allclose(scores(before("bert-large-cased")), theirs, rtol=0, atol=0.02)


@pytest.mark.parametrize("encoder", encoders_with_controls(RESULTS))
def test_a_shuffled_guide_loses_the_gain(encoder):
    assert scores(f"{encoder}/shuffled/sgns")[-1] < scores(before(encoder))[-1] < scores(after(encoder, "sgns"))[-1]


@pytest.mark.parametrize("encoder", RESULTS.encoders)
def test_they_are_what_evaluate_gives_for_the_bundle(public_data, capsys, encoder):
    evaluated = run_json(capsys, "evaluate", "--bundle", encoder, "--recipe", "standardised")
    system = after(encoder, "sgns", "standardised")
    np.testing.assert_allclose([evaluated[name]["after"] for name in PAPER_BENCHMARKS], scores(system), atol=1e-5)
    shipped = RESULTS.systems[system].gains["raw"]["scws"]
    np.testing.assert_allclose(evaluated["scws"]["gain_intervals"]["raw"], (shipped.low, shipped.high), atol=1e-5)


@pytest.mark.parametrize("encoder", encoders_with_controls(RESULTS))
def test_the_searchs_recipe_lost_as_the_docs_say(encoder):
    assert scores(tuned(encoder)).mean() < scores(after(encoder, rival_guide(RESULTS.search.chosen))).mean()


@pytest.mark.parametrize("encoder", encoders_with_controls(RESULTS))
def test_what_the_docs_say_helps(encoder):
    gains = {name: gain_of(RESULTS, after(encoder, "sgns"), "raw", name) for name in PAPER_BENCHMARKS}
    assert (scores(after(encoder, "sgns")) - scores(raw(encoder))).argmax() == PAPER_BENCHMARKS.index("scws")
    assert 0 < gains["wic"].value < 4
    assert gains["scws"].significant
    assert not gains["cosimlex2"].significant


def test_what_the_docs_say_does_not_help():
    centring = scores(before(MAIN)) - scores(raw(MAIN))
    transform = scores(after(MAIN, "sgns")) - scores(raw(MAIN))
    share_from_centring = dict(zip(PAPER_BENCHMARKS, centring / transform, strict=True))
    assert 0.5 < share_from_centring["wic"] < 1
    assert 0.4 < share_from_centring["scws"] < 0.6
    harmed_by_appending = scores(f"{MAIN}/concatenated/sgns") < scores(raw(MAIN))
    assert harmed_by_appending.tolist() == [benchmark != "scws" for benchmark in PAPER_BENCHMARKS]
    assert (scores(f"{MAIN}/alone/sgns") < scores(raw(MAIN))).all()


@pytest.mark.parametrize("name", ["README.md", "docs/results.md", "docs/probes.md"])
def test_the_docs_hold_them(name):
    document = (ROOT / name).read_text(encoding="utf-8")
    assert "<!-- end -->" in document
    assert fill_blocks(document, generated_blocks(RESULTS, shipped_probes())) == document
