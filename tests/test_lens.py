import numpy as np
import pytest

import anchorlens
from anchorlens.bundle.reading import open_bundle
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
    for guide, title in {"sgns": "SGNS", "glove": "GloVe", "fasttext": "fastText"}.items():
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
