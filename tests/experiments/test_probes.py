import numpy as np
import pytest
from sklearn.linear_model import RidgeClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

from anchorlens.results.probe_findings import layers_verdict
from anchorlens.results.shipped import shipped_figures
from experiments import pos_probe, sense_probe
from experiments.treebank import load_treebank
from experiments.tuning_sets import Instance


def planted(count=600):
    """Three layers of noise, with the label in the middle one."""
    rng = np.random.default_rng(0)
    tags, layered = rng.integers(3, size=count), rng.normal(size=(count, 3, 20)).astype(np.float32)
    layered[:, 1, :3] += 3 * np.eye(3)[tags]
    return layered, tags


@pytest.mark.parametrize("count", [12, 300])
def test_the_linear_probe_matches_sklearn(count):
    layered, tags = planted()
    parts = layered[:count, 1], tags[:count], layered[300:, 1], tags[300:]
    theirs = make_pipeline(StandardScaler(), RidgeClassifier(alpha=20)).fit(*parts[:2]).score(*parts[2:])
    assert pos_probe.probe_accuracy(*parts) == pytest.approx(theirs)


def test_both_probes_and_mixes_find_a_planted_layer():
    layered, tags = planted()
    found = pos_probe.by_layer(layered[:300], tags[:300], layered[300:], tags[300:])
    assert (np.argmax(found["mix"]), found["accuracy"][1] > 0.9 > 0.5 > found["accuracy"][0]) == (1, True)
    asked = sense_probe.questions(
        [Instance("w", "N", frozenset({str(t)}), str(n % 6), None) for n, t in enumerate(tags)]
    )
    assert (
        sense_probe.answered(asked, layered[:, 1]).mean()
        > 0.9
        > 0.5
        > sense_probe.answered(asked, layered[:, 0]).mean()
    )
    assert sense_probe.learnt_mix(asked, layered)[1] > 0.8


def test_the_test_document_is_left_out():
    instances = [Instance("w", "N", frozenset(sense), document, None) for sense, document in ("a1", "b1", "b2", "c3")]
    first = sense_probe.questions(instances)[0]
    assert (first.rows, first.examples, first.right.tolist()) == ([0, 1], [[2], [3]], [[False, False], [True, False]])


def test_the_treebanks_sentences_come_out_as_written(public_data):
    from support import PUBLIC_DATA

    lines = (PUBLIC_DATA / "ud-ewt/en_ewt-ud-test.conllu").read_text(encoding="utf-8").split("\n")
    written = {" ".join(line.removeprefix("# text = ").split()) for line in lines if line.startswith("# text = ")}
    assert {usage.text for usage, _ in load_treebank()[1]} == written


def test_shuffled_labels_fall_to_the_baseline_in_the_shipped_figures():
    pos, sense = (shipped_figures("probes")[task] for task in ("pos", "sense"))
    assert max(pos["shuffled"]) < pos["baseline"] + 0.02 < 0.8 < min(pos["accuracy"])
    assert sense["chance"] < np.mean(sense["shuffled"]) <= max(sense["shuffled"]) < sense["baseline"]


def test_disagreement_with_the_textbook_is_said():
    low, high = ({"accuracy": layers, "mix": layers} for layers in ([1, 0], [0, 1]))
    assert "That agrees" in layers_verdict({"pos": low, "sense": high})
    assert "**disagrees**" in layers_verdict({"pos": high, "sense": low})
