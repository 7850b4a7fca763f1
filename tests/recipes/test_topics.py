from dataclasses import replace

import numpy as np
import pytest

from anchorlens.anchors.run import topic_word_range
from anchorlens.errors import AnchorlensError
from anchorlens.recipes import RECIPES, fit_topics
from anchorlens.vectors import cosine_matrix
from support.planted_usages import NOISE, TOPIC, WORD, other_words


@pytest.mark.parametrize("batches", [1, 37])
def test_the_moments_are_those_of_a_plain_loop_however_usages_are_batched(planted, batches):
    vectors = planted.vectors + 5
    run = planted.run(vectors, batches)
    weights = run.contexts[planted.plan.word] ** -0.5
    weights /= weights.sum()
    centred = vectors - weights @ vectors
    topics = np.zeros((len(run.words), vectors.shape[1]))
    topic_words = {run.words[index] for index in topic_word_range(run.counts)}
    for usage, others in enumerate(other_words(planted.plan, topic_words)):
        topics[others] += weights[usage] * centred[usage] / np.sqrt(max(len(others), 1))

    assert topic_words == set(run.words) - {"the"}
    np.testing.assert_allclose(run.moments.mean, weights @ vectors, atol=1e-4)
    np.testing.assert_allclose(run.moments.covariance, np.cov(vectors.T, aweights=weights, bias=True), atol=1e-3)
    np.testing.assert_allclose(run.moments.word_weights, np.bincount(planted.plan.word, weights), rtol=1e-3)
    np.testing.assert_allclose(run.moments.topics, topics, atol=1e-6)


def agreement(transform, vectors, topics):
    """How closely the cosines between pulled usages follow those between their topics."""
    pulled = transform.pulled(transform.before(vectors[:300]))
    pairs = np.triu_indices(300, 1)
    return np.corrcoef(cosine_matrix(pulled)[pairs], cosine_matrix(topics[:300] - topics.mean(0))[pairs])[0, 1]


@pytest.mark.parametrize("recipe", ["paper", "standardised"])
@pytest.mark.parametrize("common_part", [0, 3])
def test_the_planted_topic_is_recovered_and_a_shuffled_guide_loses_it(planted, recipe, common_part):
    vectors = planted.vectors.copy()
    vectors[:, NOISE] += common_part  # as in real models, whose raw cosines are all near 1
    run = planted.run(vectors)
    rows = np.arange(len(run.words))
    prepare = RECIPES[recipe].prepare(run)

    transform = fit_topics(run, prepare, rows, planted.guide)
    pull = np.linalg.norm(transform.left, axis=1)
    assert agreement(transform, vectors, planted.topics) > 0.97
    assert pull[TOPIC].min() > 5 * max(pull[WORD].max(), pull[NOISE].max())

    shuffled = fit_topics(run, prepare, rows, np.random.default_rng(0).permutation(planted.guide))
    assert np.linalg.norm(shuffled.left[TOPIC]) < 0.3 * np.linalg.norm(transform.left[TOPIC])
    by_word = RECIPES[recipe].fit(run, prepare, rows, planted.guide)
    assert agreement(by_word, vectors, planted.topics) < 0.2


def test_a_guide_with_half_the_words_pulls_as_hard(planted):
    run = planted.run()
    prepare = RECIPES["standardised"].prepare(run)
    rows = np.arange(len(run.words))
    whole, half = (fit_topics(run, prepare, rows[::step], planted.guide[::step]) for step in (1, 2))
    assert np.linalg.norm(half.left) == pytest.approx(np.linalg.norm(whole.left), rel=0.1)


def test_no_usages_or_no_topic_words_are_refused(planted):
    run = planted.run()
    prepare = RECIPES["paper"].prepare(run)
    with pytest.raises(AnchorlensError, match="Extract the anchors again"):
        fit_topics(replace(run, moments=None), prepare, np.arange(len(run.words)), planted.guide)
    with pytest.raises(AnchorlensError, match="no usage has a topic"):
        fit_topics(run, prepare, np.array([0]), planted.guide[:1])
