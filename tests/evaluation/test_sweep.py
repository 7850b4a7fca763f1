import numpy as np
import pandas as pd
import pytest
from scipy.stats import spearmanr
from sklearn.decomposition import PCA

import anchorlens
from anchorlens import AnchorlensError
from anchorlens.datasets.starter import starter_pairs
from anchorlens.encoders.encoder import Encoder
from anchorlens.evaluation.methods import METHODS
from anchorlens.statistics import Bootstrap, as_good_as_best
from support import run_failing, run_json
from support.models import Plain
from support.reference import normalised

PAIRS = starter_pairs().pairs[:120]
SAME = np.array([pair.same for pair in PAIRS])
RATINGS = SAME * 2 + np.arange(120) / 50


def frame(labels):
    return pd.DataFrame(
        {
            "sentence1": [p.first.marked + " So." for p in PAIRS],
            "sentence2": [p.second.marked for p in PAIRS],
            "label": labels,
        }
    )


def planted(seed, signal):
    """Vectors whose pairs are nearer if they are labelled same."""
    vectors = np.random.default_rng(seed).normal(size=(120, 2, 30))
    vectors[SAME, 1] += signal * vectors[SAME, 0]
    return vectors


def test_raw_rows_equal_plain_transformers_and_a_second_call_uses_the_cache(tiny_model, monkeypatch):
    model = tiny_model("roberta")
    table = anchorlens.sweep(frame(RATINGS), [model], ["2-4", "1"], ["raw", "centred"]).set_index(["layers", "method"])
    plain = Plain(model)
    for name, layers in (("2-4", (2, 3, 4)), ("1", (1,))):
        first = np.array([plain.vector(p.first.text + " So.", p.first.start, p.first.end, layers) for p in PAIRS])
        second = np.array([plain.vector(p.second.text, p.second.start, p.second.end, layers) for p in PAIRS])
        expected = spearmanr((normalised(first) * normalised(second)).sum(1), RATINGS).statistic
        assert table.score[name, "raw"] == pytest.approx(expected, abs=1e-3)
    monkeypatch.setattr(Encoder, "run", lambda *_: pytest.fail("the model ran again"))
    assert len(anchorlens.sweep(frame(RATINGS), [model], "each")) == 5 * 5


@pytest.mark.parametrize("labels", [SAME, RATINGS], ids=["labelled", "rated"])
def test_a_bundles_rows_equal_evaluate(tiny_bundle, labels):
    table = anchorlens.sweep(frame(labels), [tiny_bundle]).set_index("method")
    evaluated = anchorlens.load(tiny_bundle, "random", "standardised").evaluate(frame(labels), fit=labels is SAME)
    for method, space in (("raw", "raw"), ("random/standardised", "after")):
        found = table.loc[method, ["score", "low", "high"]].tolist()
        assert found == pytest.approx(evaluated.loc[space, ["score", "low", "high"]].tolist(), abs=1e-4)


def test_the_methods_agree_with_scikit_learn():
    rows = np.random.default_rng(0).normal(size=(2000, 6)) * [4, 3, 2, 2, 2, 2] + 5
    pca = PCA(1).fit(rows)
    np.testing.assert_allclose(
        METHODS["all-but-the-top"](rows), rows - pca.inverse_transform(pca.transform(rows)), atol=1e-8
    )
    np.testing.assert_allclose(METHODS["standardised"](rows).std(0), 1)
    np.testing.assert_allclose(np.corrcoef(METHODS["whitened"](rows).T), np.eye(6), atol=1e-6)
    assert np.ptp(np.log(METHODS["whitened"](rows).std(0))) < 0.01


def test_own_vectors_functions_and_predictions_are_systems(tmp_path, capsys):
    frame(SAME).assign(llm=np.where(SAME ^ (np.arange(120) % 4 == 0), "yes", "no")).to_csv(
        tmp_path / "p.csv", index=False
    )
    np.save(tmp_path / "good.npy", planted(0, 3).reshape(240, 30))
    np.save(tmp_path / "noise.npy", planted(1, 0))
    flags = [
        f"--vectors=noise={tmp_path / 'noise.npy'}",
        f"--vectors=good={tmp_path / 'good.npy'}",
        "--predictions",
        "llm=llm",
    ]
    result = run_json(capsys, "sweep", tmp_path / "p.csv", *flags, "--method", "raw")
    noise, good, llm = result["rows"]
    assert [row["ties_best"] for row in result["rows"]] == [False, True, False]
    assert good["gain_low"] > 0.3
    assert noise["gain"] == 0
    assert llm["score"] == 0.75
    assert result["choosing"]["score"] == good["score"]
    methods = {"first two": lambda rows: rows[:, :2], "raw": "raw"}
    narrow, whole = anchorlens.sweep(frame(SAME), vectors={"v": planted(0, 1)}, methods=methods).score
    assert narrow < whole


def test_choosing_among_noise_is_not_flattered():
    tables = [
        anchorlens.sweep(frame(SAME), vectors={str(n): planted(20 * seed + n, 0) for n in range(20)}, methods="raw")
        for seed in range(8)
    ]
    assert np.mean([table.score.max() for table in tables]) > 0.56
    assert np.mean([table.attrs["choosing"]["score"] for table in tables]) < 0.54


@pytest.mark.parametrize("copies", [2, 10])
def test_copies_with_independent_noise_are_seldom_told_apart(copies):
    rng = np.random.default_rng(0)
    words = np.repeat(np.arange(40), 6)
    bootstrap = Bootstrap(words)
    told_apart = 0
    for _ in range(400):
        chance = 0.7 + 0.12 * rng.normal(size=(copies, 40))[:, words]  # each copy has its own luck with each word
        told_apart += not as_good_as_best([bootstrap.mean(rng.random(240) < row) for row in chance]).all()
    assert told_apart / 400 <= 0.08


def test_bad_input_is_refused_before_encoding_and_a_broken_model_is_named(tiny_model, tmp_path, monkeypatch, capsys):
    with pytest.warns(match="absent is left out"):
        assert len(anchorlens.sweep(frame(SAME), [tmp_path / "absent", tiny_model()])) == 5
    monkeypatch.setattr(Encoder, "run", lambda *_: pytest.fail("the model ran"))
    for arguments, message in [
        ({"layers": ["1", "9"]}, "Layer 9 is out of range"),
        ({"layers": "top"}, "Layers are given as"),
        ({"methods": ["white"]}, "no method 'white'"),
        ({"vectors": {"v": np.ones((239, 4))}}, "For 120 pairs they need"),
        ({"predictions": {"p": [1, 0]}}, "has 2 predictions"),
    ]:
        with pytest.raises(AnchorlensError, match=message):
            anchorlens.sweep(frame(SAME), [tiny_model("gpt2")], **arguments)
    assert "Give a model" in run_failing(capsys, "sweep", "starter")
