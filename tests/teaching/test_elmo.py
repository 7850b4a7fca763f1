"""The shipped small ELMo, and what the ELMo tab says of it."""

import math

import numpy as np
import pytest
import torch
from msgspec.structs import replace

from anchorlens.bundle.reading import open_bundle
from anchorlens.datasets.starter import starter_usages
from anchorlens.encoders.elmo import byte_table
from anchorlens.encoders.encoder import Encoder
from anchorlens.encoders.spec import SMALL_ELMO, shipped_model
from anchorlens.present import elmo_wording as tasks
from anchorlens.statistics import Estimate
from anchorlens.teaching import expectations as trophy
from anchorlens.teaching.expectations import chance, example_sentences, read_sentence, small_bilm
from anchorlens.teaching.figures import TaskFigures, shipped_bilm, shipped_tasks
from support import run_json


def test_each_direction_sees_only_its_own_side_and_never_the_word():
    base = read_sentence("He lives in New York with her .")
    other_word = read_sentence("He lives in New Zealand with her .")
    other_start = read_sentence("It rains in New York with her .")
    assert base.guesses["forward"][4][0].word == "York"
    for direction in ("forward", "backward"):
        assert dict(other_word.guesses[direction][4]) == pytest.approx(dict(base.guesses[direction][4]), abs=1e-5)
    assert other_start.surprise["backward"][4] == pytest.approx(base.surprise["backward"][4], abs=1e-4)
    assert other_start.surprise["forward"][4] != pytest.approx(base.surprise["forward"][4], abs=1e-4)


def test_surprise_is_the_loss_that_training_lowers():
    words = ["The", "zyzzyva", "sang"]
    model = small_bilm()
    spellings = torch.from_numpy(byte_table(words, 20))
    labels = torch.tensor([[0, *model.labels(words)]])
    forward, _ = model(spellings, torch.tensor([[0, 2, 3, 4]]), labels)
    reading = read_sentence(" ".join(words))
    assert reading.surprise["forward"].mean() * math.log(2) == pytest.approx(float(forward), abs=1e-4)
    assert reading.known[:2] == [True, False]


def test_the_examples_start_on_their_word():
    readings = [read_sentence(sentence) for sentence in example_sentences().values()]
    assert [reading.words[reading.marked] for reading in readings] == ["play"] * 2 + ["plant"] * 3


def test_a_chance_reads_plainly():
    assert [chance(1), chance(10)] == ["50%", "1 in 1,000"]


def test_the_trophy_verdict_follows_the_answers():
    def verdict(first, second):
        shares = [{"trophy": share, "suitcase": 1 - share} for share in (first, second)]
        return trophy.describe_resolutions(tuple(map(trophy.Resolution, "ab", trophy.NOUNS, shares)))

    assert "says **trophy** both times" in verdict(0.9, 0.6)
    assert "both right" in verdict(0.9, 0.1)
    assert "both **wrong**" in verdict(0.1, 0.9)


def test_the_tasks_summary_follows_the_figures():
    task = shipped_tasks().tasks["roles"]
    gains = [Estimate(0.1, 0.05, 0.2), Estimate(0.1, -0.05, 0.2), Estimate(-0.1, -0.2, -0.05)]
    figures = TaskFigures({str(n): replace(task, transform_gain=gain) for n, gain in enumerate(gains)})
    assert tasks.summary(figures).endswith("clearly helps on 1 of the 3 tasks and clearly hurts on 1.")


def test_the_shipped_model_meets_its_targets():
    figures = shipped_bilm()
    assert figures.words >= 8_000_000
    assert figures.bilm.forward < figures.trigram.forward
    assert figures.bilm.backward < figures.trigram.backward
    assert figures.senses.gain.low > 0
    files = [*shipped_model(SMALL_ELMO).iterdir(), *open_bundle(SMALL_ELMO).folder.rglob("*.*")]
    assert sum(file.stat().st_size for file in files) <= 11.5e6


def test_the_bundle_needs_no_hub_even_beside_a_folder_of_its_name(tmp_path, monkeypatch):
    monkeypatch.delattr("anchorlens.encoders.hub.fetch_model")
    monkeypatch.chdir(tmp_path)
    (tmp_path / SMALL_ELMO).mkdir()
    bundle = open_bundle(SMALL_ELMO)
    usage = starter_usages()[0].usage
    (live,) = Encoder.from_spec(bundle.encoder).encode([usage])
    stored = bundle.scores("starter").embeddings[usage.key].vector
    assert np.corrcoef(live.vector, stored)[0, 1] > 0.999


def test_the_command_reruns_a_shipped_cell(public_data, capsys):
    result = run_json(capsys, "probe", "entities", "--bundle", SMALL_ELMO, "--labels", 100)
    shipped = dict(shipped_tasks().tasks["entities"].cells["bilm"].by_labels)
    assert result["accuracy"][0] == pytest.approx(shipped[100], abs=0.01)
