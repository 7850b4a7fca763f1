from dataclasses import replace

import numpy as np
import pytest
import torch

import anchorlens
from anchorlens.recipes import RECIPES, BlendedRecipe
from support.planted_usages import NOISE, TOPIC, WORD

PLAIN = BlendedRecipe(topic=0, form_directions=0, power=1, strength=1)


def fitted(recipe, run, guide):
    return recipe.fit(run, recipe.prepare(run), np.arange(len(run.words)), guide)


@pytest.mark.parametrize("topic", [0, 0.5, 1])
def test_it_finds_the_planted_word_and_topic_in_the_asked_proportion(planted, topic):
    transform = fitted(replace(PLAIN, topic=topic), planted.run(), planted.guide)
    word, context, noise = (np.linalg.norm(transform.left[block]) for block in (WORD, TOPIC, NOISE))
    assert context / word == pytest.approx(topic, abs=0.07)
    assert noise < 0.05 * word


def test_it_is_weighted_least_squares_on_the_usages_themselves(planted):
    run = planted.run()
    transform = fitted(replace(PLAIN, topic=0.5), run, planted.guide)
    weights = run.contexts[planted.plan.word] ** -0.5
    standardised = (planted.vectors - run.usage_mean) / run.usage_sd / np.sqrt(planted.vectors.shape[1])
    design = np.column_stack([standardised, np.ones(len(weights))]) * np.sqrt(weights)[:, None]
    targets = (planted.guide[planted.plan.word] + 0.5 * planted.topics) * np.sqrt(weights)[:, None]
    expected = np.linalg.lstsq(design, targets)[0][:-1]
    np.testing.assert_allclose(transform.left, expected, atol=0.02)


def test_a_planted_direction_of_form_is_damped_and_no_other(planted):
    capitalised = np.array([word[0].isupper() for word in planted.plan.vocabulary.words])[planted.plan.word]
    vectors = np.column_stack([planted.vectors, capitalised])
    prepare = replace(PLAIN, form_directions=1).prepare(planted.run(vectors))
    lengths = np.linalg.norm(prepare.damped(np.eye(vectors.shape[1])), axis=1)
    assert lengths[-1] < 0.25
    assert lengths[:-1].min() > 0.99


def test_words_with_no_other_forms_get_no_damping(planted):
    run = planted.run()
    unrelated = replace(run, words=[chr(0x4E00 + index) for index in range(len(run.words))])
    assert RECIPES["blended"].prepare(unrelated).damping is None


def test_the_power_evens_out_the_pulls_and_keeps_their_total(planted):
    run = planted.run()
    uneven = planted.guide * np.geomspace(1, 0.1, planted.guide.shape[1], dtype=np.float32)
    spreads = {}
    for power in (1, 0.5):
        transform = fitted(replace(PLAIN, power=power), run, uneven)
        standardised = (planted.vectors - run.usage_mean) / run.usage_sd
        spreads[power] = np.linalg.svd(standardised @ transform.left, compute_uv=False)
    assert np.ptp(np.log(spreads[0.5])) == pytest.approx(np.ptp(np.log(spreads[1])) / 2, rel=0.1)
    assert np.linalg.norm(spreads[0.5]) == pytest.approx(np.linalg.norm(spreads[1]), rel=0.05)


def test_the_damping_survives_a_file_and_torch(planted, tmp_path):
    transform = fitted(RECIPES["blended"], planted.run(), planted.guide)
    assert transform.prepare.damping is not None
    transform.save(tmp_path / "blended.safetensors")
    expected = transform.after(planted.vectors[:20])
    loaded = anchorlens.load_transform(tmp_path / "blended.safetensors")
    np.testing.assert_allclose(loaded.after(planted.vectors[:20]), expected, atol=1e-6)
    np.testing.assert_allclose(transform.to_torch()(torch.tensor(planted.vectors[:20])), expected, atol=1e-5)
