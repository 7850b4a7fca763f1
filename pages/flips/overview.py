"""The figures, the flip table and the chart. The table and the chart each pick pairs, and the later pick holds."""

from itertools import product

import streamlit as st

from anchorlens.analysis.flip_wording import change_summary, headline_figures
from anchorlens.analysis.flips import Cell, Flips
from anchorlens.analysis.wording import MEANINGS, label
from anchorlens.figures.flips import flips_figure
from anchorlens.figures.style import selected_rows
from pages.flips.state import PICKED, PLACE, Workbench
from pages.shared import charts
from pages.shared.view import View

MEASURES = {
    "binary": "The share of these pairs whose verdict matches their label.",
    "graded": "How well cosines rank these pairs as their ratings do, from −1 to 1.",
    "unlabelled": "The share of these pairs whose cosine reaches the threshold.",
}
RAW = f" Raw: {MEANINGS['raw']}"
MOVES = ((False, True), (True, False), (True, True), (False, False))
CELLS = {"_".join(map(label, cell)): Cell(*cell) for cell in product((True, False), repeat=3)}


def show(bench: Workbench) -> None:
    view, flips = bench.view, bench.flips
    left, right = st.columns([4, 5], gap="large")
    with left:
        with st.container(horizontal=True):
            for title, figure in headline_figures(flips).items():
                st.metric(title, figure, help=MEASURES[flips.pairs.kind] + RAW * title.endswith("raw"))
        if flips.pairs.kind == "binary":
            _table(view, flips)
        st.markdown(change_summary(flips))
    key = f"scatter {flips.pairs.name} {view.get('box')} {view.get('pair')}"
    charts.show(
        flips_figure(flips, view.numbers("box", 4)),
        "flips",
        "Each pair before and after",
        right,
        tools={"modeBarButtonsToRemove": ["lasso2d", "autoScale2d"]},
        key=key,
        on_select=lambda: _picked(bench, key),
        selection_mode=("points", "box"),
    )


def _picked(bench: Workbench, key: str) -> None:
    selection = st.session_state[key].selection
    if selection.box:
        edges = (edge for axis in "xy" for edge in sorted(selection.box[-1][axis]))
        bench.view.set(f"tab {PICKED}", box=",".join(f"{edge:.4f}" for edge in edges))
    elif rows := selected_rows(selection.points):
        bench.view.set("tab", pair=bench.flips.pairs.keys[rows[-1]])


def _table(view: View, flips: Flips) -> None:
    with st.container(gap="xsmall", key="flip_table"):
        titles = ("Verdict before → after", "Labelled same", "Labelled different")
        for title, column in zip(titles, st.columns(3, gap="xsmall", wrap=False), strict=True):
            column.caption(title, text_alignment="center")
        for before, after in MOVES:
            head, *columns = st.columns(3, gap="xsmall", vertical_alignment="center", wrap=False)
            head.text(f"{label(before)} → {label(after)}")
            for gold, column in zip((True, False), columns, strict=True):
                name = "_".join(map(label, cell := Cell(gold, before, after)))
                chosen = view.get("cell") == name
                column.button(
                    f"**{len(flips.in_cell(cell)):,}** {cell.outcome.removeprefix('stayed ')}",
                    key=f"cell_{name}",
                    type="primary" if chosen else "secondary",
                    width="stretch",
                    on_click=view.set,
                    args=(f"tab box show why {PLACE}",),
                    kwargs={"cell": None if chosen else name},
                )
