import numpy as np
import pytest

from anchorlens.text.usage import as_usage
from anchorlens.words.maps import find_regions, moved_most, rows_inside, usage_focus
from anchorlens.words.neighbours import Neighbourhood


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


def test_a_planted_region_is_named_by_the_words_at_its_centre_in_the_full_space():
    rng = np.random.default_rng(0)
    cluster = np.arange(300) % 3 == 0  # 100 words lie around (2, 1), and 200 around (0, 0)
    places = rng.normal(0, 0.02, (300, 2)) + np.outer(cluster, [2, 1])
    vectors = rng.normal(0, 0.3, (300, 16)) + np.eye(16)[cluster.astype(int)]
    words = [f"{number:04}" for number in range(300)]
    for row, word in {3: "horse", 6: "horses", 9: "cow", 4: "red", 5: "blue", 7: "absent"}.items():
        words[row] = word
        vectors[row] = np.eye(16)[int(cluster[row])] + 0.01 * row * np.eye(16)[15]
    places[7] = np.nan
    larger, smaller = find_regions(words, places, vectors)
    assert set(larger.words) == {"red", "blue"}
    assert sorted(word[:5] for word in smaller.words) == ["cow", "horse"]
    assert (smaller.x, smaller.y) == pytest.approx((2, 1), abs=0.01)


def test_a_lasso_holds_the_points_inside_a_shape_with_a_notch():
    places = np.random.default_rng(0).uniform(-1, 3, (2000, 2))
    places[::7] = np.nan
    x, y = places.T
    corners = np.array([[0, 0], [2, 0], [2, 2], [1, 1], [0, 2]])
    expected = (x > 0) & (x < 2) & (y > 0) & (y < 1 + abs(x - 1))
    assert rows_inside(places, corners) == np.flatnonzero(expected).tolist()


def test_the_starting_words_gain_at_least_half_of_their_neighbours(system):
    words = moved_most(system, system.bundle.maps("sgns", "paper"), 6)
    assert len(set(words) - system.language.stop_words) == 6
    assert min(len(Neighbourhood.of_word(system, word).gained) for word in words) >= 5
