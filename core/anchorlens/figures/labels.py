"""Choosing labels that do not overlap."""

from collections.abc import Sequence

import numpy as np

# A label's size as a share of the plot, for a plot about 480 pixels wide and 450 high.
CHARACTER_WIDTH = 0.016
LINE_HEIGHT = 0.06
FIRST_LABEL_SCALE = 1.5  # it may be drawn larger


def non_overlapping(texts: Sequence[str], places: np.ndarray, limit: int) -> list[int]:
    """The indices of the first labels, up to `limit`, that lie inside the plot and clear of each other in every view.

    `places` has shape (labels, views, 2), with the plot running from 0 to 1. The first label is always kept.
    """
    widths = (np.array([len(text) for text in texts]) + 2) * CHARACTER_WIDTH
    heights = np.full(len(texts), LINE_HEIGHT)
    widths[0] *= FIRST_LABEL_SCALE
    heights[0] *= FIRST_LABEL_SCALE

    from_centre = np.abs(places - 0.5)
    past_sides = from_centre[..., 0] > 0.5 - widths[:, None] / 2
    past_top_or_bottom = from_centre[..., 1] > 0.5 - LINE_HEIGHT
    outside = (past_sides | past_top_or_bottom).any(axis=1)

    kept = [0]
    for label in range(1, len(texts)):
        if len(kept) == limit:
            break
        if outside[label]:
            continue
        distances = np.abs(places[kept] - places[label])
        overlap_in_x = distances[..., 0] < (widths[kept, None] + widths[label]) / 2
        overlap_in_y = distances[..., 1] < heights[kept, None]
        if not (overlap_in_x & overlap_in_y).any():
            kept.append(label)
    return kept
