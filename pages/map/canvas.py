"""The map itself: a canvas that scripts draw. Moving about on it does not wait for the server."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache
from typing import Any
from uuid import uuid4

import numpy as np
import streamlit as st

from anchorlens.bundle.reading import VIEWS, Bundle
from anchorlens.evaluation.system import System
from anchorlens.present.browser import sources
from anchorlens.present.map_points import map_marks, map_points
from anchorlens.words.maps import Focus
from pages.shared.view import View, widget_value

KEY = "map_canvas"
POINTS_SENT = "map points sent"
SET_BY_CANVAS = ("word", "at", "zoom", "frame", "lasso")
MAX_CORNERS = 100
MAX_COORDINATE = 1000
MIN_FRAME = 1e-3
SOURCES: dict[str, Any] = sources("map")


_component = st.components.v2.component("anchorlens_map", **SOURCES, isolate_styles=False)


@dataclass(frozen=True, eq=False)
class Lasso:
    """A shape that was drawn in one of the views."""

    view: str
    corners: np.ndarray


def lasso_in(view: View) -> Lasso | None:
    """The address has the view's name and then each corner's x and y, with commas between them."""
    name, *parts = view.get("lasso").split(",")
    try:
        corners = np.array(parts, float).reshape(-1, 2)
    except ValueError:
        return None
    if name in VIEWS and 3 <= len(corners) <= MAX_CORNERS and (np.abs(corners) < MAX_COORDINATE).all():
        return Lasso(name, corners)
    return None


def show(view: View, system: System, focus: Focus, colouring: str, count: int, lassoed: Sequence[int]) -> None:
    """A visitor's browser is sent each set of points once. It asks again if it has lost them."""
    points = _points(system.bundle, system.guide, system.recipe)
    sent = st.session_state.setdefault(POINTS_SENT, set())
    request = st.session_state.get(KEY, {}).get("request") or {}
    data = {
        "pointsId": points["id"],
        "points": None if points["id"] in sent else points,
        "marks": map_marks(system, focus),
        "colouring": colouring,
        "count": count,
        "lassoed": list(lassoed),
        "state": _state(view),
        "answered": request.get("number"),
    }
    _component(key=KEY, data=data, on_request_change=lambda: _apply_request(view), on_missing_change=sent.clear)
    sent.add(points["id"])


@lru_cache(maxsize=16)
def _points(bundle: Bundle, guide: str, recipe: str) -> dict[str, Any]:
    return map_points(System(bundle, guide, recipe)) | {"id": uuid4().hex}


def _state(view: View) -> dict[str, str]:
    """The canvas's own choices, as they are in the address, or empty where that has nonsense."""
    return {
        "at": view.choice("at", VIEWS[1:], ""),
        "zoom": view.choice("zoom", ["1"], ""),
        "frame": view.get("frame") if _is_frame(view.numbers("frame", 4)) else "",
        "lasso": view.get("lasso") if lasso_in(view) else "",
    }


def _is_frame(numbers: list[float] | None) -> bool:
    if numbers is None or max(map(abs, numbers)) >= MAX_COORDINATE:
        return False
    left, bottom, right, top = numbers
    return right - left > MIN_FRAME and top - bottom > MIN_FRAME


def _apply_request(view: View) -> None:
    changes = widget_value(KEY)["request"]["changes"]
    view.set(**{name: changes[name] for name in SET_BY_CANVAS if name in changes})
