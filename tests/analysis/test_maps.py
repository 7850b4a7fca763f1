import numpy as np

from anchorlens.analysis.maps import usage_focus
from anchorlens.analysis.neighbours import Neighbourhood
from anchorlens.text.usage import as_usage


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
