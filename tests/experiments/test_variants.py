import numpy as np
import pytest
from scipy.linalg import fractional_matrix_power, lstsq, orthogonal_procrustes

from anchorlens.anchors.run import AnchorRun
from anchorlens.guides.table import WordTable
from anchorlens.results.records import Variant
from anchorlens.utils.vectors import cosine_matrix
from experiments.variants import VARIANCE_FLOOR, combine_guides, fit_variant, whitening
from support.reference import normalised


def damped(rows, power):
    covariance = rows.T @ rows
    floor = VARIANCE_FLOOR * np.trace(covariance) / len(covariance) * np.eye(len(covariance))
    matrix = fractional_matrix_power(covariance + floor, -power)
    return matrix * np.linalg.norm(rows) / np.linalg.norm(rows @ matrix)


def test_full_whitening_evens_out_the_directions():
    rows = np.random.default_rng(0).normal(size=(2000, 6)) * [3, 2, 1, 1, 1, 1]
    assert np.linalg.cond(rows) > 2.8 > 1.05 > np.linalg.cond(rows @ whitening(rows, 0.5))


@pytest.mark.parametrize("weighted", [False, True])
def test_a_whitened_fit_matches_scipy(weighted):
    rng = np.random.default_rng(0)
    anchors, guide, unseen = (rng.normal(1, 1, (n, 6)) @ rng.normal(size=(6, 6)) for n in (300, 200, 5))
    contexts, mean, sd = rng.integers(1, 100, 300), rng.normal(size=6), rng.uniform(1, 2, 6)
    run, recipe = AnchorRun([], anchors, contexts, contexts, mean, sd, {}), Variant(True, 0.25, 0.25, weighted)
    transform = fit_variant(recipe, run, np.arange(200), guide)

    source, before = (
        normalised((rows - mean) / sd) - normalised((anchors - mean) / sd).mean(0) for rows in (anchors, unseen)
    )
    source, before = source[:200] @ damped(source, 0.25), before @ damped(source, 0.25)
    target = normalised(guide) - normalised(guide).mean(0)
    target = normalised(target @ damped(target, 0.25))
    weights = contexts[:200, None] ** (0.25 * weighted)
    source, target = weights * source, weights * (target - target.mean(0))
    m = lstsq(source, (source + target @ orthogonal_procrustes(target, source)[0]) / 2)[0]
    np.testing.assert_allclose(transform.before(unseen), before, atol=1e-8)
    np.testing.assert_allclose(cosine_matrix(transform.after(unseen)), cosine_matrix(before @ m), atol=1e-8)


def test_combining_a_guide_with_its_own_rotation_keeps_its_cosines():
    rng = np.random.default_rng(0)
    words = [f"word{number}" for number in range(50)]
    vectors = rng.normal(size=(50, 6))
    rotation, _ = np.linalg.qr(rng.normal(size=(6, 6)))
    combined = combine_guides([WordTable.of(words, vectors), WordTable.of(words[:40], vectors[:40] @ rotation)], words)
    expected = normalised(vectors[:40]) - normalised(vectors[:40]).mean(0)
    assert combined.vectors.shape == (40, 6)
    np.testing.assert_allclose(cosine_matrix(combined.vectors), cosine_matrix(expected), atol=1e-5)
