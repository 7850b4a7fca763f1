"""Showing charts. Plotly's checks and copies cost more than the rest of a page, so busy pages pass plain dicts."""

from functools import cache
from typing import Any

import plotly.graph_objects as go
import plotly.io
import streamlit as st

from anchorlens.figures.style import FigureDict


class _Checked(go.Figure):
    """Streamlit checks a dict again, but takes a Figure's `to_dict` as it is."""

    def __init__(self, spec: FigureDict) -> None:
        super().__init__(layout={"template": {}})
        self._spec = spec | {"layout": {"template": _template()} | spec["layout"]}

    def to_dict(self) -> FigureDict:
        return self._spec


@cache
def _template() -> FigureDict:
    return plotly.io.templates["streamlit"].to_plotly_json()


def show(
    figure: go.Figure | FigureDict, name: str, alt: str, where: Any = st, tools: FigureDict | None = None, **more: Any
) -> None:
    """The toolbar's camera saves `name`.svg. It is the only tool, unless `tools` sets others."""
    config = {"displaylogo": False, "toImageButtonOptions": {"format": "svg", "filename": name}}
    config |= tools or {"modeBarButtons": [["toImage"]]}
    where.plotly_chart(_Checked(figure) if isinstance(figure, dict) else figure, config=config, alt=alt, **more)
