import re

import numpy as np
import pandas as pd
import pytest
from scipy.spatial.distance import cdist

import anchorlens
from anchorlens.bundle.reading import open_bundle
from anchorlens.cli.main import main
from anchorlens.datasets.starter import starter_usages


def test_embed_gives_the_vectors_that_compare_uses(tiny_bundle):
    lens, sentences = anchorlens.load(tiny_bundle), ["A [dog] ran.", "Two [dogs] slept."]
    a, b = lens.embed(sentences)
    assert a @ b / np.linalg.norm(a) / np.linalg.norm(b) == pytest.approx(lens.compare(*sentences).after, abs=1e-5)
    assert (lens.embed(sentences[0], "raw").shape, lens.embed([]).shape) == ((16,), (0, 16))
    assert len(lens.neighbours(sentences[0], k=3)) == 3
    with pytest.warns(UserWarning, match="cut around the word"):
        lens.embed("a " * 100 + "[dog]")


@pytest.mark.parametrize(
    ("attempt", "message"),
    [
        (lambda: anchorlens.load("nothing"), "one of: .*roberta-base"),
        (lambda: anchorlens.load(guide="elmo"), "It has: sgns, glove, fasttext"),
        (lambda: anchorlens.load(recipe="new"), "It has: paper, standardised"),
        (lambda: anchorlens.load(alpha=float("nan")), "from 0 to 1"),
        (lambda: anchorlens.load().neighbours("daugther"), "Close spellings: daughter"),
        (lambda: anchorlens.load().neighbours("play", k=0), "1 or more"),
        (lambda: anchorlens.load().neighbours("play", space="up"), "raw, before or after"),
        (lambda: anchorlens.load().neighbours(np.ones(5)), r"has shape \(768,\)"),
        (lambda: anchorlens.load().neighbours(np.zeros(768)), "all zeros"),
        (lambda: anchorlens.load().neighbours("a [play]", space="guide"), "none for a usage"),
        (lambda: anchorlens.load(guide=["sgns"]), "must be text"),
        (lambda: anchorlens.load(device="tpu"), "tpu"),
        (lambda: anchorlens.build(None, "out"), "The model must be"),
        (lambda: anchorlens.build("m", "out", layers="7-12"), "whole numbers"),
    ],
)
def test_bad_arguments_name_the_choices(attempt, message):
    with pytest.raises(anchorlens.AnchorlensError, match=message):
        attempt()


@pytest.fixture
def example():
    """Two usages whose vectors the shipped bundle stores, so no model is needed."""
    plays = [labelled.usage.marked for labelled in starter_usages() if labelled.word == "play"]
    return plays[0], plays[4]


@pytest.mark.parametrize(("recipe", "alpha"), [("paper", 0.5), ("standardised", 1)])
def test_plot_shows_the_cosines_of_compare_and_the_stored_thresholds(example, recipe, alpha):
    lens = anchorlens.load(recipe=recipe, alpha=alpha)
    stored = open_bundle("roberta-base").scores("wic").systems
    comparison = lens.compare(*example)
    cosines = {"Raw": comparison.raw, "Before": comparison.before}
    thresholds = {"Raw": stored["raw"].threshold, "Before": stored[f"before/{recipe}"].threshold}
    for guide, title in {"sgns": "SGNS", "glove": "GloVe", "fasttext": "fastText", "topics": "Topics"}.items():
        cosines[f"After, {title}"] = anchorlens.load(guide=guide, recipe=recipe, alpha=alpha).compare(*example).after
        thresholds[f"After, {title}"] = stored[f"after/{guide}/{recipe}/{alpha}"].threshold

    traces = {trace.name: trace for trace in lens.plot(*example).data}
    dots = traces["this pair"]
    ticks = traces["threshold"]
    assert dict(zip(dots.y, dots.x, strict=True)) == pytest.approx(cosines, abs=1e-5)
    assert dict(zip(ticks.y, ticks.x, strict=True)) == thresholds


def test_plot_refuses_an_alpha_without_stored_thresholds(example):
    with pytest.raises(anchorlens.AnchorlensError, match=r"only for alpha 0\.25, 0\.5, 0\.75, 1\."):
        anchorlens.load(alpha=0.3).plot(*example)


@pytest.mark.parametrize("space", ["raw", "before", "after"])
def test_a_comparison_has_the_stored_thresholds_and_their_verdicts(example, space):
    stored = open_bundle("roberta-base").scores("wic").systems
    key = {"raw": "raw", "before": "before/paper", "after": "after/sgns/paper/0.5"}[space]
    comparison = anchorlens.load().compare(*example)
    assert comparison.thresholds[space] == stored[key].threshold
    assert comparison.same[space] is (getattr(comparison, space) >= stored[key].threshold)


def test_there_is_no_verdict_at_an_alpha_without_a_threshold(example):
    comparison = anchorlens.load(alpha=0.3).compare(*example)
    assert (comparison.same["after"], comparison.thresholds["after"]) == (None, None)
    assert comparison.same["before"] is not None


def test_the_lens_says_what_it_is_made_of():
    lens = anchorlens.load()
    assert (lens.model, lens.layers, lens.language) == ("FacebookAI/roberta-base", (7, 8, 9, 10, 11, 12), "en")
    assert (len(lens.revision), len(lens.words), lens.words[0]) == (40, 10_000, "the")
    assert lens.transform.origin["layers"] == list(lens.layers)


@pytest.mark.parametrize("space", ["raw", "before", "after"])
@pytest.mark.parametrize("alpha", [0.2, 1])
def test_neighbours_of_a_vector_are_those_of_a_plain_search(tiny_bundle, space, alpha):
    lens = anchorlens.load(tiny_bundle, alpha=alpha)
    anchors = open_bundle(tiny_bundle).anchors.vectors
    if space != "raw":
        anchors = getattr(lens.transform, space)(anchors)
    vector = lens.embed("A [dog] ran.", space)
    cosines = 1 - cdist([vector], anchors, "cosine")[0]
    for query in (vector, list(vector), "A [dog] ran."):
        words, found = zip(*lens.neighbours(query, 4, space), strict=True)
        assert list(words) == [lens.words[row] for row in np.argsort(-cosines)[:4]]
        assert found == pytest.approx(np.sort(cosines)[::-1][:4], abs=1e-5)


def test_neighbours_in_the_guides_own_space():
    lens = anchorlens.load()
    table = open_bundle("roberta-base").guide_table("sgns")
    by_word = lens.neighbours("daughter", 3, "guide")
    by_vector = lens.neighbours(table.vectors[table.rows["daughter"]], 4, "guide")
    assert [word for word, _ in by_vector] == ["daughter"] + [word for word, _ in by_word]


def test_a_table_of_usages_gives_the_vectors_of_the_bracketed_texts(tiny_bundle, tmp_path):
    lens = anchorlens.load(tiny_bundle, device="cpu")
    expected = lens.embed(["A [dog] ran.", "Two [cats] slept."])
    texts = ["A dog ran.", "Two cats slept."]
    frames = [
        pd.DataFrame({"text": ["A [dog] ran.", "Two [cats] slept."]}, index=[7, 3]),
        pd.DataFrame({"sentence": texts, "start": [2, 4], "end": [5, 8]}),
        pd.DataFrame({"id": [1, 2], "context": texts, "word": ["dog", "cat"]}),
    ]
    for frame in frames:
        frame.to_csv(tmp_path / "usages.csv", index=False)
        for given in (frame, tmp_path / "usages.csv", str(tmp_path / "usages.csv")):
            assert np.allclose(lens.embed(given, device="cpu"), expected, atol=1e-6)

    command = ["embed", "--usages", str(tmp_path / "usages.csv"), "--bundle", str(tiny_bundle), "--out"]
    assert main([*command, str(tmp_path / "vectors")]) == 0
    assert np.allclose(np.load(tmp_path / "vectors"), expected, atol=1e-6)
    assert main([*command, str(tmp_path / "usages.csv")]) == 1


@pytest.mark.parametrize(
    ("usages", "message"),
    [
        (["A [dog] ran.", "No mark."], "Row 2: No word is marked"),
        (["A [dog] ran.", None], "Row 2: .* not NoneType"),
        (["A [dog] ran.", "A [cat].", "A [\u200b] b."], "Row 3: .*no subword"),
        (pd.DataFrame({"text": ["A dog.", "A cat."], "word": ["dog", "cow"]}), "Row 2: "),
        ("missing.csv", "missing.csv"),
        (7, "not int"),
    ],
)
def test_a_usage_that_cannot_be_embedded_is_named(tiny_bundle, usages, message):
    with pytest.raises(anchorlens.AnchorlensError, match=message):
        anchorlens.load(tiny_bundle).embed(usages)


def test_an_english_bundle_warns_of_chinese(tiny_bundle):
    with pytest.warns(UserWarning, match="is for English"):
        anchorlens.load(tiny_bundle).compare("我今天去[银行]取钱了。", "这家[银行]已经关门了。")


def test_the_exported_transform_is_that_of_the_lens(tiny_bundle, tmp_path):
    path = tmp_path / "transform.safetensors"
    assert main(["export", str(tiny_bundle), "--transform", str(path), "--alpha", "0.7"]) == 0
    lens = anchorlens.load(tiny_bundle, alpha=0.7)
    after = anchorlens.load_transform(path).after(lens.embed("A [dog] ran.", "raw"))
    assert np.allclose(after, lens.embed("A [dog] ran."), atol=1e-6)
    assert main(["export", str(tiny_bundle), "--transform", str(tiny_bundle / "t.safetensors")]) == 1


def test_build_gives_a_lens_on_the_new_bundle(tiny_model, corpus_file, guide_file, tmp_path, capsys):
    lens = anchorlens.build(tiny_model(), out=tmp_path / "new", corpus=corpus_file, guide=guide_file, layers=[1, 2])
    assert (lens.layers, list(open_bundle(tmp_path / "new").guides)) == ((1, 2), ["own"])
    assert "Guide: own." in capsys.readouterr().err
    assert list(lens.evaluate("starter").index) == ["raw", "before", "after"]
    assert set(lens.flips("starter")["outcome"]) <= {"fixed", "broken", "right", "wrong"}


def test_explain_senses_and_change_take_what_compare_and_embed_take(tiny_bundle):
    lens = anchorlens.load(tiny_bundle)
    assert list(lens.explain("The dog ran.", "Two dogs slept.")["word"]) == ["The", "ran", "Two", "slept"]
    usages = [labelled.usage.marked for labelled in starter_usages() if labelled.word == "play"]
    assert lens.senses(pd.DataFrame({"text": usages}), count=2)["sense"].nunique() == 2
    first, second = usages[::2], usages[1::2]
    vectors = lens.embed([re.sub(r"\[\w+\]", "[play]", usage) for usage in usages])
    distances = cdist(vectors[::2], vectors[1::2], "cosine")
    assert lens.change(first, second).score == pytest.approx(distances.mean(), abs=1e-5)
    with pytest.raises(anchorlens.AnchorlensError, match="second group: Row 2"):
        lens.change(first, [usages[0], "no mark"])
