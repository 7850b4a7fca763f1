import numpy as np
import pytest

import anchorlens
from anchorlens.transform import Preparation, fit_prepared
from anchorlens.vectors import cosine_matrix
from support.reference import normalised, scipy_fit


@pytest.mark.parametrize("guide_width", [5, 12, 20])
@pytest.mark.parametrize("alpha", [0, 0.25, 0.5, 1])
def test_fit_matches_scipy(guide_width, alpha):
    rng = np.random.default_rng(guide_width)
    anchors, guide, unseen = (
        rng.normal(2, 1, (3000, 12)),
        rng.normal(1, 1, (3000, guide_width)),
        rng.normal(2, 1, (9, 12)),
    )
    centre, m = scipy_fit(anchors, slice(None), guide, alpha)
    transform = anchorlens.fit(anchors, guide, alpha)
    before = normalised(unseen) - centre
    np.testing.assert_allclose(transform.before(unseen), before, atol=1e-10)
    # Past the anchors' width, the rotation is free to choose its axes; lengths and angles are fixed.
    np.testing.assert_allclose(transform.after(unseen)[:, :12], (before @ m)[:, :12], atol=1e-9)
    np.testing.assert_allclose(cosine_matrix(transform.after(unseen)), cosine_matrix(before @ m), atol=1e-9)


def test_anchors_are_centred_on_all_words_shared_or_not():
    rng = np.random.default_rng(0)
    anchors, guide = rng.normal(1, 1, (200, 8)), rng.normal(size=(60, 4))
    anchors[60:] += 3
    centre, m = scipy_fit(anchors, slice(60), guide, 0.5)
    transform = fit_prepared(Preparation.paper(anchors), anchors[:60], guide)
    np.testing.assert_allclose(transform.after(anchors), (normalised(anchors) - centre) @ m, atol=1e-9)


def test_a_rotated_copy_as_guide_changes_nothing_and_a_shuffled_one_does():
    rng = np.random.default_rng(0)
    anchors, unseen = rng.normal(size=(200, 8)), rng.normal(size=(20, 8))
    guide = anchors @ np.linalg.qr(rng.normal(size=(8, 8)))[0]
    planted, shuffled = anchorlens.fit(anchors, guide), anchorlens.fit(anchors, rng.permutation(guide))
    np.testing.assert_allclose(planted.after(unseen), planted.before(unseen), atol=1e-10)
    assert not np.allclose(shuffled.after(unseen), shuffled.before(unseen), atol=0.1)


def test_one_vector_gives_what_its_row_gives():
    rng = np.random.default_rng(1)
    transform, rows = (
        anchorlens.fit(rng.normal(size=(50, 4)), rng.normal(size=(50, 3))),
        rng.normal(size=(2, 4)),
    )
    np.testing.assert_allclose(transform.after(rows[0].tolist()), transform.after(rows)[0])


def test_duplicate_anchors_are_regularised_with_a_warning():
    rng = np.random.default_rng(0)
    anchors, guide = (np.tile(rng.normal(size=(4, width)), (10, 1)) for width in (12, 5))
    with pytest.warns(UserWarning, match="span only 3 of 12"):
        assert np.abs(anchorlens.fit(anchors, guide).after(rng.normal(size=12))).max() < 5


@pytest.mark.parametrize(
    ("anchors", "guide", "alpha", "message"),
    [
        (np.eye(8), np.eye(8), 0.5, "underdetermined: 8 shared words for 8"),
        (np.ones((20, 2)), np.ones((19, 2)), 0.5, "one row for each word"),
        (np.full((20, 2), np.nan), np.ones((20, 2)), 0.5, "NaN"),
        (np.arange(40).reshape(20, 2), np.ones((20, 2)), 1.5, "from 0 to 1"),
        ([["a"]], [[1]], 0.5, "array of numbers"),
    ],
)
def test_bad_input_names_the_cause(anchors, guide, alpha, message):
    with pytest.raises(anchorlens.AnchorlensError, match=message):
        anchorlens.fit(anchors, guide, alpha)
