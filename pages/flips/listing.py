"""The list of selected pairs, and its download."""

import math

import numpy as np
import streamlit as st

from anchorlens.evaluation.flips import Flips
from anchorlens.workspace.exports import Columns, provenance, selection_csv, selection_jsonl
from pages.flips import detail, filters, in_compare
from pages.flips.state import SELECTION, Workbench
from pages.shared.view import View, widget_value

PAGE_SIZE = 10
EXPORTED_CHOICES = ("split", "slice", "show", "cell", "box", "why", "tag", "noted", "q", "sample", "seed")


def show(workbench: Workbench) -> None:
    view = workbench.view
    tags = workbench.notebook.tags()
    notes = workbench.notebook.notes()
    chosen = filters.ask(view, workbench.flips, tags)
    selection = chosen.apply(workbench.flips, tags, notes)

    if (open_row := _open_row(view, selection)) is not None:
        detail.show(workbench, selection, open_row)
        return
    _show_heading(workbench, selection, chosen.title)
    if not selection:
        st.caption("No pair matches.")
        return

    cards = st.container(key="pairs", gap="xsmall")
    start = (_choose_page(view, len(selection)) - 1) * PAGE_SIZE
    for row in selection.rows[start : start + PAGE_SIZE].tolist():
        key = selection.pairs.pairs[row].key
        with cards.container(border=True, horizontal=True, vertical_alignment="center"):
            detail.show_summary(selection, row, tags.get(key, []), len(notes.get(key, [])))
            st.button("Study", key=f"study_{row}", icon=":material/search:", on_click=view.set, kwargs={"pair": key})
            in_compare.show_buttons(workbench, row)


def _open_row(view: View, selection: Flips) -> int | None:
    """A pair outside the selection opens too, if both sides have something to say of it."""
    if not view.get("pair"):
        return None
    rows = Flips(selection.changes, np.flatnonzero(selection.changes.scored)).with_keys([view.get("pair")]).rows
    return int(rows[0]) if len(rows) else None


def _choose_page(view: View, pair_count: int) -> int:
    page_count = math.ceil(pair_count / PAGE_SIZE)
    page = int(view.number("page", 1, 1, page_count))
    if page_count > 1:
        key = f"page {page} of {page_count}"
        st.pagination(page_count, default=page, key=key, on_change=lambda: view.set(page=widget_value(key)))
    return page


def _show_heading(workbench: Workbench, selection: Flips, title: str) -> None:
    view = workbench.view
    with st.container(horizontal=True, vertical_alignment="center"):
        order = "In the sample's order." if view.get("sample") else "Those that moved furthest come first."
        st.subheader(f"{title} ({len(selection):,})", anchor=False, help=order)
        if view.get("cell") or view.get("box"):
            st.button("Clear selection", icon=":material/close:", type="tertiary", on_click=view.set, args=(SELECTION,))
        if selection:
            _show_downloads(workbench, selection, title)


def _show_downloads(workbench: Workbench, selection: Flips, title: str) -> None:
    """A file is made only when its button is pressed."""
    view = workbench.view
    choices = [f"{name}: {view.get(name)}" for name in EXPORTED_CHOICES if view.get(name)]
    description = "; ".join([title, *choices])

    def origin() -> Columns:
        return provenance(selection, workbench.sides, workbench.dataset_title, description, workbench.given)

    def make_csv() -> bytes:
        return selection_csv(selection, workbench.notebook, origin())

    def make_jsonl() -> bytes:
        return selection_jsonl(selection, workbench.notebook, origin())

    icon = ":material/download:"
    st.download_button("CSV", make_csv, "pairs.csv", on_click="ignore", icon=icon, type="tertiary")
    st.download_button("JSON Lines", make_jsonl, "pairs.jsonl", on_click="ignore", icon=icon, type="tertiary")
