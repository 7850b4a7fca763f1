"""The metrics, the flip table and the chart. The table and the chart each select pairs, and the later choice holds."""

from collections.abc import Sequence

import streamlit as st

from anchorlens.evaluation.flips import Flips, FlipTableCell
from anchorlens.evaluation.wording import MEANINGS, label
from anchorlens.present.escape import for_markdown
from anchorlens.present.flip_wording import change_details, headline_metrics
from anchorlens.present.flips import flips_figure
from anchorlens.present.style import selected_rows
from pages.flips.state import LIST_POSITION, SELECTION, Workbench, open_pair
from pages.shared import charts
from pages.shared.view import View, widget_value

METRIC_HELP = {
    "binary": "The share of these pairs whose verdict matches their label.",
    "graded": "How well cosines rank these pairs as their ratings do, from −1 to 1.",
    "unlabelled": "The share of these pairs whose cosine reaches the threshold.",
}
TABLE_HEADINGS = ("Labelled same", "Labelled different")
TABLE_ROWS = ((False, True), (True, False), (True, True), (False, False))  # judged same before, and after


def show(workbench: Workbench, notes: Sequence[str], is_wide: bool) -> None:
    """`notes` are plain sentences about what is compared, and how."""
    flips = workbench.flips
    chart, figures = st.columns(2, gap="large") if is_wide else (st.container(), st.container())
    with chart:
        _show_chart(workbench.view, flips)
    with figures:
        _show_metrics(flips)
        if flips.pairs.kind == "binary":
            _show_table(workbench.view, flips)
        st.caption(f"{change_details(flips)} {for_markdown(' '.join(notes))}")


def _show_metrics(flips: Flips) -> None:
    with st.container(horizontal=True):
        for title, value in headline_metrics(flips).items():
            explanation = METRIC_HELP[flips.pairs.kind]
            if title.endswith("raw"):
                explanation += f" Raw: {MEANINGS['raw']}"
            st.metric(title, value, help=explanation)


def _show_table(view: View, flips: Flips) -> None:
    with st.container(gap="xsmall", key="flip_table"):
        first = "Predicted → model" if flips.changes.before_is_predicted else "Before → after"
        for heading, column in zip((first, *TABLE_HEADINGS), st.columns(3, gap="xsmall", wrap=False), strict=True):
            column.caption(heading, text_alignment="center")
        for before, after in TABLE_ROWS:
            verdicts, same, different = st.columns(3, gap="xsmall", vertical_alignment="center", wrap=False)
            verdicts.text(f"{label(before)} → {label(after)}")
            with same:
                _show_cell(view, flips, FlipTableCell(True, before, after))
            with different:
                _show_cell(view, flips, FlipTableCell(False, before, after))


def _show_cell(view: View, flips: Flips, cell: FlipTableCell) -> None:
    selected = view.get("cell") == cell.name
    st.button(
        f"**{len(flips.in_cell(cell)):,}** {cell.outcome.removeprefix('stayed ')}",
        key=f"cell_{cell.name}",
        type="primary" if selected else "secondary",
        width="stretch",
        on_click=view.set,
        kwargs={"clears": f"tab box show why {LIST_POSITION}", "cell": None if selected else cell.name},
    )


def _show_chart(view: View, flips: Flips) -> None:
    key = f"scatter {flips.pairs.name} {view.get('box')} {view.get('pair')}"
    charts.show(
        flips_figure(flips, view.numbers("box", 4)),
        "flips",
        "Each pair before and after",
        tools={"modeBarButtonsToRemove": ["lasso2d", "autoScale2d"]},
        key=key,
        on_select=lambda: _on_select(view, flips, key),
        selection_mode=("points", "box"),
    )


def _on_select(view: View, flips: Flips, key: str) -> None:
    """A box selects the pairs in it, and a click opens one."""
    selection = widget_value(key).selection
    if selection.box:
        box = selection.box[-1]
        edges = sorted(box["x"]) + sorted(box["y"])
        view.set(clears=f"tab {SELECTION}", box=",".join(f"{edge:.4f}" for edge in edges))
    elif rows := selected_rows(selection.points):
        view.set("tab")
        open_pair(view, flips, rows[-1])
