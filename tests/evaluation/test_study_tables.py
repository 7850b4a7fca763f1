import shutil

import numpy as np
import pandas as pd
import pytest
from scipy.stats import spearmanr

from anchorlens import AnchorlensError, Lens
from anchorlens.bundle.reading import open_bundle
from anchorlens.datasets.starter import starter_pairs
from anchorlens.evaluation.comparison import PairwiseCosines
from anchorlens.evaluation.system import System
from anchorlens.text.languages import get_language
from support import run_failing, run_json

PAIRS = starter_pairs().pairs[:60]
SAME = np.array([pair.same for pair in PAIRS])
WRONG = np.arange(60) % 4 == 0


@pytest.fixture
def frame():
    columns = {
        "sentence1": [pair.first.marked for pair in PAIRS],
        "sentence2": [pair.second.marked for pair in PAIRS],
        "label": SAME,
        "genre": ["News", "news ", "fiction"] * 20,
        "llm": np.where(SAME ^ WRONG, "Yes.", "no"),
    }
    return pd.DataFrame(columns, index=range(100, 160))


def test_flips_and_accuracy_follow_from_the_cosines_and_the_bundles_thresholds(system, frame):
    flips = Lens(system).flips(frame)
    table = Lens(system).evaluate(frame)
    right = {space: (flips[space] >= scores.threshold) == SAME for space, scores in system.reference_scores().items()}
    names = {(True, True): "right", (False, False): "wrong", (False, True): "fixed", (True, False): "broken"}
    assert flips.outcome.tolist() == [names[both] for both in zip(right["before"], right["after"], strict=True)]
    assert table.score.to_dict() == {space: right[space].mean() for space in right}
    assert ((table.low < table.score) & (table.score < table.high)).all()
    assert flips.index.equals(frame.index)
    assert flips.genre.tolist() == frame.genre.tolist()
    assert {entry["name"]: entry["pairs"] for entry in flips.attrs["slices"]}["genre: News"] == 40


def test_ratings_get_scipys_spearman(system, frame):
    rated = frame.assign(label=SAME * 2.5 + np.arange(60) / 50, llm=np.cos(np.arange(60)) * 40)
    flips = Lens(system).flips(rated, predictions="llm")
    for space, score in Lens(system).evaluate(rated, predictions="llm").score.items():
        assert score == pytest.approx(spearmanr(flips[space], rated.label).statistic)


@pytest.mark.parametrize("name", ["wic", "usim", "cosimlex1"])
def test_a_benchmark_gets_the_figures_of_the_command(system, public_data, capsys, name):
    expected = run_json(capsys, "evaluate", "--only", name)[name]
    table = Lens(system).evaluate(name.upper())
    assert table.score.to_dict() == pytest.approx({space: expected[space] for space in table.index})
    assert table.loc["after", ["gain_low", "gain_high"]].tolist() == pytest.approx(expected["gain_intervals"]["before"])


def test_predictions_are_set_against_any_space(system, frame, tmp_path):
    frame.llm.to_csv(tmp_path / "llm.csv")
    for predictions in ("llm", tmp_path / "llm.csv", SAME ^ WRONG):
        flips = Lens(system).flips(frame, predictions=predictions, space="raw")
        assert flips.outcome.isin(["fixed", "wrong"]).tolist() == WRONG.tolist()
        assert flips.outcome.isin(["fixed", "right"]).tolist() == (flips.same_raw == SAME).tolist()
    assert Lens(system).evaluate(frame, predictions="llm").score["predictions"] == 0.75


def test_scores_on_any_scale_get_a_threshold_and_missing_ones_are_left_out(system, frame):
    frame["llm"] = np.where(SAME, 700.0, 300.0) + np.arange(60)
    frame.loc[100:104, "llm"] = np.nan
    with pytest.warns(match="Of the 60 pairs, 5 have no prediction"):
        table = Lens(system).evaluate(frame, predictions="llm")
    assert (table.score["predictions"], set(table.pairs)) == (1, {55})
    assert len(Lens(system).flips(frame, predictions="llm")) == 55


@pytest.mark.parametrize(
    ("change", "more", "message"),
    [
        ({}, {"predictions": [1, 0]}, "has 2 predictions, but there are 60 pairs"),
        ({}, {"predictions": "gpt"}, "no column or file.*“genre”, “llm”"),
        ({}, {"predictions": "genre"}, "“News” on line 1"),
        ({}, {"predictions": "label"}, "read as the pairs' label"),
        ({"label": None}, {}, "no labels"),
        ({"label": True}, {"fit": True}, "at least 5 pairs"),
        ({"label": True}, {"predictions": np.arange(60) / 7}, "holds scores"),
    ],
)
def test_refusals_come_before_any_encoding(system, frame, monkeypatch, change, more, message):
    monkeypatch.setattr(System, "encode", lambda *_: pytest.fail("it was encoded"))
    with pytest.raises(AnchorlensError, match=message):
        Lens(system).evaluate(frame.assign(**change), **more)


def test_nothing_english_is_applied_silently(tiny_bundle):
    bundle = open_bundle(tiny_bundle)
    bundle.language = get_language("fr")
    system = System(bundle)
    frame = pd.DataFrame(
        {"sentence1": ["Les chevaux courent."], "sentence2": ["Les pas du cheval."], "label": ["vrai"]}
    )
    with pytest.raises(AnchorlensError, match="needs a threshold for French"):
        Lens(system).flips(frame)
    assert not PairwiseCosines(system, [PAIRS[0].first, PAIRS[0].second]).thresholds

    flips = Lens(system).flips(frame.assign(label=3.5))
    assert (flips.sentence1[0], flips.word[0]) == ("Les [chevaux] courent.", "cheval")
    assert "wordnet_senses" not in flips
    assert "WordNet is English" in flips.attrs["slices_note"]
    with pytest.warns(match="These pairs are in English"):
        Lens(system).evaluate("starter")


def test_saved_thresholds_become_the_bundles_but_never_judge_their_own_pairs(tiny_bundle, frame, tmp_path, capsys):
    folder = shutil.copytree(tiny_bundle, tmp_path / "mine")
    frame["sentence1"] += " Yes."  # or the vectors would be the stored ones, which are rounded
    frame.to_csv(tmp_path / "pairs.csv", index=False)
    command = ["evaluate", "--pairs", tmp_path / "pairs.csv", "--dtype", "float32"]
    assert "shipped bundle is never changed" in run_failing(capsys, *command, "--save")
    assert "starter pairs" in run_json(capsys, *command, "--bundle", folder)["thresholds_from"]
    saved = run_json(capsys, *command, "--bundle", folder, "--save")

    system = System(open_bundle(folder), "itself", "standardised", 0.75)
    cosines = Lens(system).flips(frame).after.to_numpy()
    threshold = PairwiseCosines(system, [PAIRS[0].first, PAIRS[0].second]).thresholds["after"]
    accuracies = [np.mean((cosines >= step / 100) == SAME) for step in range(-100, 101)]
    assert threshold == pytest.approx((np.argmax(accuracies) - 100) / 100)

    again = Lens(System(open_bundle(folder))).evaluate(frame.iloc[::-1])
    assert "cross-validation" in again.attrs["thresholds_from"]
    assert again.score["after"] == saved["spaces"]["after"]["score"]
    assert "cross-validation" in Lens(system).evaluate(frame.iloc[:20]).attrs["thresholds_from"]
    others = frame.assign(sentence2=frame.sentence2 + " No.")
    assert Lens(system).evaluate(others).attrs["thresholds_from"] == "your own pairs"
