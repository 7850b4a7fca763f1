"""The edge probe, on vectors where the answer is planted."""

import numpy as np
import pytest

from anchorlens.guides.table import WordTable
from anchorlens.teaching.features import SpanVectors, static_vectors
from anchorlens.teaching.probe import Probe, estimate, majority
from anchorlens.teaching.task_data import TASKS
from anchorlens.teaching.tasks import Example, Splits, Task, whole
from support import run_failing, run_json


def planted_probe(spans):
    """Only layer 1 of 3 holds each span's sign. One span is labelled with it, and a pair with whether theirs agree."""
    random = np.random.default_rng(0)
    signs = random.choice([-1, 1], size=(600, spans))
    layers = random.normal(size=(signs.size, 3, 4))
    layers[:, 1] += 3 * signs.reshape(-1, 1)
    usages = [whole(str(n)) for n in range(signs.size)]
    examples = []
    for n, row in enumerate(signs):
        examples.append(Example(tuple(usages[n * spans : (n + 1) * spans]), str(row.prod()), str(n)))
    vectors = SpanVectors({usage: n for n, usage in enumerate(usages)}, random.normal(size=(signs.size, 2)), layers)
    return Probe(Splits(examples[:300], examples[300:400], examples[400:]), vectors)


@pytest.mark.parametrize(("spans", "mix_at_output"), [(1, False), (2, False), (2, True)])
def test_the_head_finds_the_layer_that_holds_the_answer(spans, mix_at_output, monkeypatch):
    monkeypatch.setattr("anchorlens.teaching.probe.SEEDS", 1)
    score = planted_probe(spans).run(mix_at_output=mix_at_output).score
    assert score.accuracy.value > 0.95
    assert np.argmax(score.weights) == 1
    assert sum(score.weights) == pytest.approx(1)


def test_shuffled_labels_teach_nothing():
    probe = planted_probe(2)
    assert probe.run(shuffled=True).score.accuracy.value < 0.7
    assert majority(probe.splits).value == pytest.approx(0.5, abs=0.1)


def test_an_interval_is_binomial_for_independent_examples_and_wider_for_related_ones():
    values = np.repeat([0, 1] * 20, 10)
    independent = estimate(values, [Example((), "", str(n)) for n in range(400)])
    related = estimate(values, [Example((), "", str(n // 10)) for n in range(400)])
    assert independent.high - independent.low == pytest.approx(2 * 1.96 * 0.5 / 400**0.5, rel=0.15)
    assert related.high - related.low == pytest.approx(2 * 1.96 * 0.5 / 40**0.5, rel=0.15)


def test_a_static_vector_is_the_mean_of_the_known_words():
    table = WordTable.of(["red", "fox"], np.array([[2.0, 0], [0, 4]]))
    np.testing.assert_array_equal(static_vectors([whole("Red zzz fox."), whole("zzz")], table), [[1, 2], [0, 0]])


@pytest.mark.parametrize("features", ["static", "mix", "after"])
def test_the_command_probes_any_bundle(tiny_bundle, monkeypatch, capsys, features):
    examples = [Example((whole(word),), word, f"{word}{n}") for n in range(8) for word in ("the", "play", "the")]
    examples = Splits(examples, examples, examples)
    monkeypatch.setitem(TASKS, "sentiment", Task("sentiment", "", "", 0, (), "", lambda: examples))
    monkeypatch.setattr("anchorlens.teaching.probe.SEEDS", 1)
    result = run_json(capsys, "probe", "sentiment", "--bundle", tiny_bundle, "--features", features)
    assert result["accuracy"] == [1, 1, 1]
    assert result["majority"] == pytest.approx(2 / 3)
    assert (len(result["weights"]) > 1) == (features == "mix")


def test_an_output_mix_needs_a_mix(capsys):
    assert "needs --features mix" in run_failing(capsys, "probe", "roles", "--features=static", "--mix-at-output")
