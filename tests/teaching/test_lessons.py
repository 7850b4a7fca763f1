import numpy as np
import pytest
from gensim.models import KeyedVectors
from gensim.test.utils import datapath
from scipy.spatial.distance import pdist

import anchorlens
from anchorlens import AnchorlensError
from anchorlens.datasets.starter import starter_usages
from anchorlens.encoders.service import model_service
from anchorlens.statistics import Resampled
from anchorlens.teaching import layers
from anchorlens.teaching.analogies import SharedVocabulary, parse_analogy
from anchorlens.teaching.spread import KINDS, SINGLE_SENSE, Spread, spread_findings, spreads
from anchorlens.teaching.usages import EncodedUsages, encode_starter_usages
from anchorlens.teaching.walkthrough import Walkthrough
from anchorlens.vectors import cosine_matrix, paired_cosines


def test_the_walkthrough_is_the_real_transform(system):
    walkthrough = Walkthrough(system.bundle, "sgns")
    np.testing.assert_allclose(cosine_matrix(walkthrough.rotated), cosine_matrix(walkthrough.guide), atol=0.01)
    expected = anchorlens.load(alpha=0.3).embed(walkthrough.sentences["play"])
    np.testing.assert_allclose(walkthrough.transformed(walkthrough.usages["play"], 0.3), expected, atol=1e-5)
    assert abs(walkthrough.measures.unrotated_cosine) < 0.05 < 0.3 < walkthrough.measures.rotated_cosine
    assert [direction.stretch for direction in walkthrough.directions(0)] == pytest.approx([1] * 729, abs=1e-4)


def test_analogies_and_simlex_match_gensim(system):
    vocabulary = SharedVocabulary(system)
    theirs = KeyedVectors(300)
    theirs.add_vectors(vocabulary.words, vocabulary.vectors["guide"])
    expected = theirs.most_similar(["king", "woman"], ["man"], topn=8)
    expected = [(word, cosine) for word, cosine in expected if word not in ("King", "Man", "Woman")][:5]
    assert [word for word, _ in vocabulary.solve_analogy("king − man + woman")["guide"]] == [
        word for word, _ in expected
    ]
    accuracy, _ = theirs.evaluate_word_analogies(datapath("questions-words.txt"), case_insensitive=False)
    *kinds, simlex = vocabulary.task_results
    assert np.average(
        [kind.by_space["guide"] for kind in kinds], weights=[kind.covered for kind in kinds]
    ) == pytest.approx(accuracy, abs=1e-3)
    assert simlex.by_space["guide"] == pytest.approx(
        theirs.evaluate_word_pairs(datapath("simlex999.txt"), case_insensitive=False)[1][0], abs=1e-3
    )
    with pytest.raises(AnchorlensError, match="three words"):
        vocabulary.solve_analogy("king - man")


@pytest.mark.parametrize("typed", ["king + woman - man", "-man+king+woman", "king − man ＋ woman = ?"])
def test_an_analogys_terms_may_come_in_any_order(typed):
    assert parse_analogy(typed) == ["king", "man", "woman"]


def test_a_wrong_answer_is_said(system):
    found = {"guide": [anchorlens.load().neighbours("king", k=1)[0]._replace(word="prince")]}
    assert SharedVocabulary(system).answer_summary("Woman + king - man", found).endswith("but guide gives *prince*.")


def test_the_spread_matches_scipy(system):
    words = {x.word: encode_starter_usages(system, x.word) for x in starter_usages()[::4]}
    single = [
        pdist(system.into("after", w.vectors), "cosine").mean() for w in words.values() if len(set(w.senses)) == 1
    ]
    found = spreads(system)[SINGLE_SENSE]
    assert (found.after, found.words) == (pytest.approx(np.mean(single), abs=1e-5), len(single))


@pytest.mark.parametrize(("change", "phrase"), [(-1, "as the paper says"), (1, "**against**"), (0, "within noise")])
def test_the_spreads_verdict_follows_the_numbers(change, phrase):
    resampled = Resampled(change + np.r_[0, np.linspace(-0.1, 0.1)], units=20)
    assert phrase in spread_findings(dict.fromkeys(KINDS, Spread(1, 1 + change, resampled, 20)))[0]


def test_a_flat_word_has_a_map(system):
    plant = encode_starter_usages(system, "plant")
    flat = EncodedUsages(plant.usages[:3], "aaa", plant.vectors[[0, 0, 0]])
    assert np.isfinite(flat.projections(system)["after"]).all()


def test_the_stored_layers_are_the_models_and_their_fitted_mix_is_the_bundles_vector(system, roberta):
    spec, pair = system.bundle.encoder, tuple(layers.example_pair())
    stored, fitted = layers.stored_layers(spec, pair), layers.fitted_weights(spec)
    np.testing.assert_allclose(stored.cosines, layers.encode_layers(model_service(spec), pair).cosines, atol=1e-4)
    expected = anchorlens.load().compare(*(usage.marked for usage in pair)).after
    assert paired_cosines(*system.into("after", stored.mixed(fitted, 1))) == pytest.approx(expected, abs=2e-3)
    assert [layers.is_fitted(spec, *mix) for mix in ((fitted / 2, 1), (fitted, 2), (fitted + 1, 1))] == [
        True,
        False,
        False,
    ]
