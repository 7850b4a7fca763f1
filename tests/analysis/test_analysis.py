import itertools

import numpy as np
import pytest
from gensim.models import KeyedVectors
from scipy.stats import binomtest

import anchorlens
from anchorlens.analysis.flip_wording import change_summary
from anchorlens.analysis.flips import OUTCOMES, Cell, Flips
from anchorlens.analysis.maps import usage_focus
from anchorlens.analysis.neighbours import Neighbourhood
from anchorlens.analysis.system import System
from anchorlens.analysis.wording import group_notice, pair_notice
from anchorlens.bundle.reading import open_bundle
from anchorlens.datasets.starter import starter_pairs
from anchorlens.text.usage import as_usage
from anchorlens.utils.statistics import mcnemar


@pytest.fixture(scope="module")
def system():
    return System(open_bundle("roberta-base"))


@pytest.mark.parametrize("space", ["raw", "before", "after"])
def test_neighbours_match_gensim(system, space):
    anchors = system.bundle.anchors
    expected = KeyedVectors(768)
    expected.add_vectors(anchors.words, system.into(space, anchors.vectors))
    words, cosines = zip(*anchorlens.load().neighbours("play", space=space), strict=True)
    assert list(words) == [word for word, _ in expected.most_similar("play")]
    np.testing.assert_allclose(cosines, [cosine for _, cosine in expected.most_similar("play")], atol=1e-5)


def test_the_maps_colour_is_the_share_of_neighbours_gained(system):
    anchors, maps = system.bundle.anchors, system.bundle.maps("sgns", "paper")
    for word in ("play", "bank", "daughter", "Paris"):
        near = Neighbourhood.of_word(system, word)
        assert len(near.gained) == len(near.lost) == round(10 * maps.change[anchors.rows[word]])


def test_maps_are_aligned_and_a_usage_lands_by_its_nearest_anchors(system):
    anchors, maps = system.bundle.anchors, system.bundle.maps("sgns", "paper")
    before, after = maps.places["before"], maps.places["after"]
    assert np.median(np.linalg.norm(after - before, axis=1)) < 0.3 * np.median(
        np.linalg.norm(after[::-1] - before, axis=1)
    )
    row = anchors.rows["daughter"]
    focus = usage_focus(system, maps, as_usage("[daughter]"), anchors.vectors[row])
    assert np.linalg.norm(focus.places["after"] - after[row]) < 0.05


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


def test_the_flip_table_matches_a_count_by_hand(system):
    scores, pairs = system.scores("starter"), starter_pairs()
    flips, before, after = Flips.of(pairs, scores), scores["before"], scores["after"]
    rows = zip(pairs.pairs, before.cosines, after.cosines, strict=True)
    cells = [Cell(pair.same, old >= before.threshold, new >= after.threshold) for pair, old, new in rows]
    for cell in itertools.starmap(Cell, itertools.product([True, False], repeat=3)):
        assert flips.in_cell(cell).rows.tolist() == [row for row, found in enumerate(cells) if found == cell]
    counts = {outcome: len(flips.with_outcome(outcome)) for outcome in OUTCOMES}
    assert (
        counts["fixed"] == sum(c.before != c.gold == c.after for c in cells) == sum(c.outcome == "fixed" for c in cells)
    )
    assert counts["broken"] == sum(c.before == c.gold != c.after for c in cells)
    assert (counts["fixed"] - counts["broken"]) / len(cells) == pytest.approx(
        flips.accuracy("after") - flips.accuracy("before")
    )
    assert f"{counts['fixed']} fixed and {counts['broken']} broken" in change_summary(flips)
    assert {pairs.pairs[row].word for row in flips.matching(" GIRAFFE").rows} == {"giraffe"}


@pytest.mark.parametrize(("fixed", "broken"), [(0, 3), (5, 5), (234, 273), (153, 99)])
def test_mcnemar_matches_scipy(fixed, broken):
    assert mcnemar(fixed, broken) == pytest.approx(binomtest(fixed, fixed + broken).pvalue)


@pytest.mark.parametrize(
    ("same", "after", "phrases"),
    [
        (True, 0.7, ["rises from 0.450 to 0.700", "0.15 the right way", "from wrong to right"]),
        (True, 0.5, ["rises from 0.450 to 0.500", "0.05 the wrong way", "wrong both times"]),
        (False, 0.7, ["0.15 the wrong way", "from right to wrong"]),
        (False, 0.55, ["hardly moves", "right both times"]),
    ],
)
def test_what_to_notice_follows_the_numbers(same, after, phrases):
    notice = pair_notice(same, {"before": 0.45, "after": after}, {"before": 0.5, "after": 0.6})
    assert [phrase for phrase in phrases if phrase not in notice] == []


def test_a_notice_says_when_senses_draw_closer():
    before, after = (np.array([[1, a, b], [a, 1, b], [b, b, 1]]) for a, b in ((0.6, 0.2), (0.7, 0.5)))
    assert group_notice(list("xxy"), {"before": before, "after": after}).endswith("falls from 0.40 to 0.20.")
