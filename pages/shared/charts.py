"""Showing charts."""

from functools import cache
from typing import Any

import plotly.graph_objects as go
import plotly.io
import streamlit as st

from anchorlens.figures.style import FigureDict


class _UnvalidatedFigure(go.Figure):
    """Hands a dict to Streamlit as it is. Given the dict itself, Streamlit has Plotly validate and copy all of it.

    In paired runs, that took 2.1 times the CPU time for the whole Map page, and 1.2 times for Compare.
    """

    def __init__(self, figure: FigureDict) -> None:
        super().__init__(layout={"template": {}})
        layout = {"template": _streamlit_template()} | figure["layout"]
        self._figure_dict = figure | {"layout": layout}

    def to_dict(self) -> FigureDict:
        return self._figure_dict


@cache
def _streamlit_template() -> FigureDict:
    return plotly.io.templates["streamlit"].to_plotly_json()


def show(
    figure: go.Figure | FigureDict, name: str, alt: str, where: Any = st, tools: FigureDict | None = None, **more: Any
) -> None:
    """The toolbar's camera saves `name`.svg. It is the only tool, unless `tools` sets others."""
    config = {"displaylogo": False, "toImageButtonOptions": {"format": "svg", "filename": name}}
    config |= tools or {"modeBarButtons": [["toImage"]]}
    if isinstance(figure, dict):
        figure = _UnvalidatedFigure(figure)
    where.plotly_chart(figure, config=config, alt=alt, **more)
