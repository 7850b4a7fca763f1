import numpy as np
import pytest
from scipy.stats import bootstrap

from anchorlens.datasets.wsd import WsdInstance
from anchorlens.teaching.figures import shipped_probes
from experiments import pos_probe, sense_probe
from experiments.pos_probe import Split, load_treebank
from support import PUBLIC_DATA


def planted(count=600):
    """Three layers of noise, with the label in the middle one."""
    rng = np.random.default_rng(0)
    tags = rng.integers(3, size=count)
    vectors = rng.normal(size=(count, 3, 20)).astype(np.float32)
    vectors[:, 1, :3] += 3 * np.eye(3)[tags]
    return Split(vectors, tags)


@pytest.mark.parametrize("count", [12, 300])
def test_the_linear_probe_matches_ridge_in_closed_form(count):
    train = planted().layer(1).subset(np.arange(count))
    test = planted().layer(1).subset(np.arange(300, 600))
    mean = train.vectors.mean(0)
    spread = train.vectors.std(0)
    x = (train.vectors - mean) / spread
    y = np.eye(3)[train.tags]
    weights = np.linalg.solve(x.T @ x + 20 * np.eye(20), x.T @ y)
    predicted = ((test.vectors - mean) / spread @ weights + y.mean(0)).argmax(1)
    assert pos_probe.probe_accuracy(train, test) == pytest.approx(np.mean(predicted == test.tags))


def test_the_pos_probe_and_its_mix_find_a_planted_layer():
    probe = pos_probe.probe_layers(planted().subset(np.arange(300)), planted().subset(np.arange(300, 600)))
    assert np.argmax(probe.mix) == 1
    assert probe.accuracy[1] > 0.9 > 0.5 > probe.accuracy[0]


def test_learning_curves_rise_with_the_labels():
    words = planted().layer(1)
    curves = pos_probe.learning_curves({"a": words.subset(np.arange(200))}, {"a": words.subset(np.arange(200, 600))})
    assert curves.labels == [30, 100, 200]
    assert curves.accuracy["a"][0] < curves.accuracy["a"][-1]


def test_the_sense_probe_and_its_mix_find_a_planted_layer():
    words = planted()
    instances = [WsdInstance("w", "N", frozenset({str(tag)}), str(row % 6), None) for row, tag in enumerate(words.tags)]
    folds = sense_probe.make_folds(instances)
    assert sense_probe.accuracy(folds, words.vectors[:, 1]) > 0.9
    assert sense_probe.accuracy(folds, words.vectors[:, 0]) < 0.5
    assert sense_probe.learn_mix(folds, words.vectors)[1] > 0.8


def test_the_test_document_is_left_out():
    instances = [
        WsdInstance("w", "N", frozenset(sense), document, None) for sense, document in ("a1", "b1", "b2", "c3")
    ]
    first = sense_probe.make_folds(instances)[0]
    assert (first.test_rows, first.rows_by_sense) == ([0, 1], [[2], [3]])
    assert first.is_right.tolist() == [[False, False], [True, False]]


def test_a_gains_interval_draws_words_and_not_usages():
    right_by_word = np.random.default_rng(0).random(100) < 0.5
    folds = [sense_probe.Fold(f"word{number}", [0] * 10, [], None) for number in range(100)]
    gain = sense_probe.accuracy_gain(folds, np.zeros(1000, bool), np.repeat(right_by_word, 10))
    expected = bootstrap([right_by_word], np.mean, method="percentile", rng=0).confidence_interval
    assert (gain.value, gain.low, gain.high) == pytest.approx((right_by_word.mean(), *expected), abs=0.02)


def test_the_treebanks_sentences_come_out_as_written(public_data):
    lines = (PUBLIC_DATA / "ud-ewt/en_ewt-ud-test.conllu").read_text(encoding="utf-8").split("\n")
    written = {" ".join(line.removeprefix("# text = ").split()) for line in lines if line.startswith("# text = ")}
    assert {word.usage.text for word in load_treebank()[1]} == written


def test_shuffled_labels_fall_to_the_baseline_in_the_shipped_figures():
    pos = shipped_probes().pos
    sense = shipped_probes().sense
    assert max(pos.shuffled) < pos.baseline + 0.02 < 0.8 < min(pos.accuracy)
    assert sense.chance < np.mean(sense.shuffled) <= max(sense.shuffled) < sense.baseline
