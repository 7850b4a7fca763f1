"""Showing charts."""

from typing import Any

import plotly.graph_objects as go
import streamlit as st

from anchorlens.present.style import FigureDict


def show(
    figure: go.Figure | FigureDict, name: str, alt: str, where: Any = st, tools: FigureDict | None = None, **more: Any
) -> None:
    """The toolbar's camera saves `name`.svg. It is the only tool, unless `tools` sets others."""
    config = {"displaylogo": False, "toImageButtonOptions": {"format": "svg", "filename": name}}
    config |= tools or {"modeBarButtons": [["toImage"]]}
    where.plotly_chart(figure, config=config, alt=alt, **more)
