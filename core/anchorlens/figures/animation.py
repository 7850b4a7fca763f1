"""The map's movement from view to view: where points are in each frame, and the controls that play it."""

from collections.abc import Iterable

import numpy as np

from anchorlens.bundle.reading import VIEWS
from anchorlens.figures.style import NEUTRAL, FigureDict, faded

FRAMES_PER_MOVE = 8
FRAMES = range(2 * FRAMES_PER_MOVE + 1)
FRAME_MILLISECONDS = 90

_BELOW_PLOT = {"x": 0, "xanchor": "left", "y": -0.05, "yanchor": "top", "bordercolor": NEUTRAL}


def places_at(paths: np.ndarray, frame: int) -> np.ndarray:
    """Eased between views. `paths` has shape (points, views, 2)."""
    view, frames_since = divmod(frame, FRAMES_PER_MOVE)
    if frames_since == 0:
        return paths[:, view].astype(np.float32)
    progress = (1 - np.cos(np.pi * frames_since / FRAMES_PER_MOVE)) / 2
    places = (1 - progress) * paths[:, view] + progress * paths[:, view + 1]
    return places.astype(np.float32)


def nearest_view(frame: int) -> str:
    return VIEWS[round(frame / FRAMES_PER_MOVE)]


def play_button() -> FigureDict:
    """It plays both moves, with a pause between them."""
    pause = [FRAMES_PER_MOVE] * FRAMES_PER_MOVE
    frames = [*FRAMES[:FRAMES_PER_MOVE], *pause, *FRAMES[FRAMES_PER_MOVE:]]
    return {
        "type": "buttons",
        "buttons": [{"label": "▶ Play", **_animate(frames, FRAME_MILLISECONDS)}],
        "showactive": False,
        "pad": {"t": 6},
        "bgcolor": faded(NEUTRAL, 0.15),
        **_BELOW_PLOT,
    }


def frame_slider() -> FigureDict:
    steps = []
    for frame in FRAMES:
        label = nearest_view(frame).title() if frame % FRAMES_PER_MOVE == 0 else ""
        steps.append({"label": label, "value": str(frame), **_animate([frame], 0)})
    return {
        "steps": steps,
        "len": 1,
        "pad": {"l": 90},
        "currentvalue": {"visible": False},
        "ticklen": 0,
        "minorticklen": 0,
        "bgcolor": faded(NEUTRAL, 0.5),
        **_BELOW_PLOT,
    }


def _animate(frames: Iterable[int], milliseconds: int) -> FigureDict:
    options = {"mode": "immediate", "frame": {"duration": milliseconds, "redraw": True}, "transition": {"duration": 0}}
    return {"method": "animate", "args": [[str(frame) for frame in frames], options]}
