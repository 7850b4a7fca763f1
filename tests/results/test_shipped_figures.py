"""The shipped figures against the bundles, the docs, the paper, and a separate, plain fp32 script."""

from dataclasses import asdict

import numpy as np
import pytest

from anchorlens.results import published
from anchorlens.results.shipped import LARGE, after, before, shipped_figures
from anchorlens.results.tables import chosen_system
from experiments import docs as documents
from experiments.tuning import FROZEN
from support import ROOT, run_json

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


def scores(system):
    return np.array([shipped_figures()["systems"][system]["scores"][key] for key in published.COLUMNS])


@pytest.mark.parametrize("system", EXPECTED)
def test_roberta_large_is_as_expected(system):
    assert (scores(system) >= np.subtract(EXPECTED[system], (0.01, 0.015, 0.01, 0.01, 0.01))).all()


def test_berts_before_is_near_the_published_one():
    assert (scores(before(LARGE[1])) >= np.array([*published.SCORES[LARGE[1]]["none"].values()]) - 0.02).all()


def test_a_shuffled_guide_loses_the_gain():
    for encoder in shipped_figures()["encoders"]:
        assert scores(f"{encoder}/shuffled/sgns")[-1] < scores(before(encoder))[-1] < scores(after(encoder, "sgns"))[-1]


@pytest.mark.parametrize("encoder", shipped_figures()["encoders"])
def test_they_are_what_evaluate_gives_for_the_bundle(public_data, capsys, encoder):
    found = run_json(capsys, "evaluate", "--bundle", encoder, "--recipe", "standardised")
    system = after(encoder, "sgns", "standardised")
    np.testing.assert_allclose([found[key]["after"] for key in published.COLUMNS], scores(system), atol=1e-5)
    shipped = shipped_figures()["systems"][system]["gains"]["raw"]["scws"][1:]
    np.testing.assert_allclose(found["scws"]["gain_intervals"]["raw"], shipped, atol=1e-5)


def test_the_searchs_recipe_lost_as_the_page_and_the_docs_say():
    assert shipped_figures()["search"]["chosen"] == asdict(FROZEN)
    for encoder in shipped_figures()["encoders"]:
        assert scores(chosen_system(encoder)).mean() < scores(after(encoder, "glove")).mean()


@pytest.mark.parametrize("name", ["README.md", "docs/results.md", "docs/probes.md"])
def test_the_docs_hold_them(name):
    document = (ROOT / name).read_text(encoding="utf-8")
    assert "<!-- end -->" in document
    made = documents.blocks(shipped_figures()) | documents.probe_blocks(shipped_figures("probes"))
    assert documents.filled(document, made) == document
