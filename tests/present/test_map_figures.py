import base64

import numpy as np
import plotly.graph_objects as go

from anchorlens.bundle.reading import open_bundle
from anchorlens.evaluation.system import System
from anchorlens.present.map import FRAMES_PER_MOVE, map_figure
from anchorlens.present.style import non_overlapping
from anchorlens.words.maps import word_focus


def test_the_animation_stops_at_each_stored_map():
    system = System(open_bundle("roberta-base"))
    maps = system.bundle.maps("sgns", "paper")
    figure = go.Figure(map_figure(system.bundle.anchors, maps, word_focus(system, maps, "play"), 500))
    for frame, view in zip(figure.frames[::FRAMES_PER_MOVE], ("before", "after", "guide"), strict=True):
        xs = np.frombuffer(base64.b64decode(frame.data[0].x["bdata"]), "f4")
        np.testing.assert_array_equal(xs, maps.places[view][:500, 0])


def test_labels_that_meet_in_any_view_are_dropped():
    places = np.array([[[0.5, 0.5]] * 2, [[0.2, 0.2], [0.51, 0.5]], [[0.2, 0.8]] * 2, [[1.5, 0.5]] * 2])
    assert non_overlapping(["one", "two", "six", "ten"], places, 9) == [0, 2]
