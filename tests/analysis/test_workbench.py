import csv
import io
import json
from dataclasses import replace

import numpy as np
import pytest
from scipy import stats

from anchorlens.analysis.flips import Flips
from anchorlens.analysis.slices import measure, members, ranked_slices
from anchorlens.bundle.reading import open_bundle
from anchorlens.bundle.scores import SpaceScores
from anchorlens.datasets.pairfiles.reading import read_files
from anchorlens.datasets.pairs import Pair, PairSet
from anchorlens.datasets.starter import starter_pairs
from anchorlens.datasets.wordnet import sense_count
from anchorlens.text.usage import as_usage
from anchorlens.workspace.exports import selection_csv, selection_jsonl
from anchorlens.workspace.notebook import Notebook


def pair_set(labels, words=None):
    words = range(len(labels)) if words is None else words
    made = (
        Pair(str(word), as_usage(f"=[a] **{n}** <b>$"), as_usage('-[b], "c"'), label, "all", n)
        for n, (label, word) in enumerate(zip(labels, words, strict=True))
    )
    return PairSet("planted", tuple(made))


def planted(labels, before, after, thresholds=(0.5, 0.5), words=None):
    sides = zip(("before", "after"), (before, after), thresholds, strict=True)
    scores = {side: SpaceScores(np.array(cosines, float), t, None, None) for side, cosines, t in sides}
    return Flips.of(pair_set(labels, words), scores)


def test_a_flip_is_put_down_to_the_pair_the_threshold_or_both():
    flips = planted([True, True, False, None], [0.7, 0.55, 0.65, 0.4], [0.4, 0.56, 0.55, 0.45], (0.5, 0.6))
    assert [flips.cause(row) for row in range(4)] == ["the pair moved", "the threshold moved", "both moved", None]
    assert [flips.outcome(row) for row in range(4)] == ["broken", "broken", "fixed", "not flipped"]
    assert (flips.accuracy("before"), flips.accuracy("after")) == (2 / 3, 1 / 3)


def test_rated_pairs_gain_by_rank():
    flips = planted([1.0, 2.0, 3.0, 4.0, None], [0.9, 0.1, 0.2, 0.3, 0], [0.1, 0.2, 0.9, 0.8, 0])
    assert flips.changes.gains[:4].tolist() == [75, 25, 0, 0]
    assert flips.with_outcome("gained").most_moved_first().rows.tolist() == [0, 1]


def test_a_sample_depends_on_the_seed_and_not_on_the_order():
    flips = planted([True] * 50, np.zeros(50), np.zeros(50))
    drawn = flips.sample(5, 1).rows.tolist()
    assert drawn == replace(flips, rows=flips.rows[::-1]).sample(5, 1).rows.tolist() != flips.sample(5, 2).rows.tolist()


def test_an_interval_is_students_with_one_pair_a_word_and_repeats_do_not_narrow_it():
    labels, before, after = np.random.default_rng(0).random((3, 60))
    flips = planted(labels.tolist(), before, after)
    expected = stats.ttest_1samp(flips.changes.gains, 0)
    copies = planted(labels.tolist() * 5, *np.tile([before, after], 5), words=[*range(60)] * 5)
    for found in (measure("", flips), measure("", copies)):
        assert (found.low, found.high, found.chance) == pytest.approx(
            (*expected.confidence_interval(), expected.pvalue)
        )


def test_noise_seldom_stands_out_and_a_planted_slice_leads():
    rng, alarms = np.random.default_rng(0), 0
    pairs, slices = pair_set([True] * 1000), {f"slice {n}": np.arange(1000) % 20 == n for n in range(20)}
    for _ in range(40):
        scores = {side: SpaceScores(rng.random(1000), 0.5, None, None) for side in ("before", "after")}
        alarms += any(found.stands_out for found in ranked_slices(Flips.of(pairs, scores), slices))
    scores["after"].cosines[slices["slice 7"]] = scores["after"].cosines[:3] = 1
    scores["before"].cosines[:3] = 0
    ranked = ranked_slices(Flips.of(pairs, scores), slices | {"tiny": np.arange(1000) < 3})
    assert alarms <= 4
    assert (ranked[0].name, ranked[0].stands_out, ranked[-1].name, ranked[-1].gain) == ("slice 7", True, "tiny", 100)


def test_each_facet_puts_every_pair_in_one_slice():
    bundle, pairs = open_bundle("roberta-base"), starter_pairs()
    slices = members(pairs, bundle.anchors, bundle.scores("starter").subword_counts)
    for facet in ("Frequency", "WordNet senses", "Word form", "Subwords", "Sentence length"):
        assert (sum(held for name, held in slices.items() if name.startswith(facet)) == 1).all()
    assert "giraffe" in {pairs.pairs[row].word for row in np.flatnonzero(slices["WordNet senses: 1"])}
    assert (sense_count("bank", "noun"), sense_count("Bank"), sense_count("qwxz")) == (10, 18, 0)


def test_exports_hold_the_text_as_typed_and_read_back(tmp_path):
    flips, notebook = planted([True, False], [0.4, 0.4], [0.6, 0.6]), Notebook(tmp_path)
    notebook.retag(flips.pairs.pairs[0], ["@tag"])
    exports = [write(flips, notebook, {"dataset": "x"}) for write in (selection_csv, selection_jsonl)]
    row, record = (
        next(csv.DictReader(io.StringIO(exports[0].decode("utf-8-sig")))),
        json.loads(exports[1].split(b"\n")[0]),
    )
    assert (record["sentence1"], record["tags"], record["outcome"]) == ("=a **0** <b>$", ["@tag"], "fixed")
    assert (row["sentence1"], row["tags"], row["margin_before"], row["dataset"]) == (
        "'=a **0** <b>$",
        "'@tag",
        "-0.1",
        "x",
    )
    assert [read_files({"x": data}).pairs.digest for data in exports] == [flips.pairs.digest] * 2
