"""The list of selected pairs, and its download."""

import math

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from anchorlens.evaluation.flips import Flips
from anchorlens.present import markup, report
from anchorlens.present.escape import for_markdown
from anchorlens.present.results import in_words
from anchorlens.workspace.exports import Columns, provenance, selection_csv, selection_jsonl
from anchorlens.workspace.reports import pairs_section
from pages.flips import detail, filters
from pages.flips.state import FILTERS, SELECTION, Workbench, open_pair, open_row
from pages.shared import tables
from pages.shared.view import View, widget_value

PAGE_SIZE = 10
EXPORTED_CHOICES = ("split", "slice", "show", "cell", "box", "why", "tag", "noted", "q", "sample", "seed")


def show(workbench: Workbench, filter_place: DeltaGenerator) -> None:
    view = workbench.view
    tags = workbench.notebook.tags()
    notes = workbench.notebook.notes()
    with filter_place:
        chosen = filters.ask(view, workbench.flips, tags)
    selection = chosen.apply(workbench.flips, tags, notes)
    if view.get("pair"):
        if (opened := open_row(view, selection)) is not None:
            detail.show(workbench, selection, opened)
            return
        st.info("That pair is not among these, or one of the two systems has no value for it.", icon=":material/info:")

    _show_heading(workbench, selection, chosen.title)
    if not selection:
        st.markdown(for_markdown(f"No pair matches {in_words(_named_choices(view, chosen))}."))
        st.button(
            "Clear the filters", on_click=view.set, args=(f"slice {FILTERS} {SELECTION}",), kwargs={"show": "all"}
        )
        return
    cards = st.container(key="pairs", gap="xsmall")
    start = (_choose_page(view, len(selection)) - 1) * PAGE_SIZE
    for row in selection.rows[start : start + PAGE_SIZE].tolist():
        key = selection.pairs.keys[row]
        count = len(notes.get(key, []))
        noted = [f"{count} note" + "s" * (count > 1)] if count else []
        with cards.container(border=True, horizontal=True, vertical_alignment="center", wrap=False):
            st.html(markup.pair_html(selection, row, [*tags.get(key, []), *noted]))
            st.button("Study", key=f"study_{row}", on_click=open_pair, args=(view, selection, row))


def _named_choices(view: View, chosen: filters.Filters) -> list[str]:
    named = {"Show": chosen.outcome, "Why": chosen.cause, "Tag": chosen.tag, "Search": chosen.query[:60]}
    named |= {"Split": view.get("split"), "Slice": view.get("slice")}
    others = {"“With a note”": chosen.noted, "the table's cell": chosen.cell, "the box in the chart": chosen.box}
    listed = [f"{title} “{value}”" for title, value in named.items() if value not in ("", "all")]
    return listed + [title for title, is_on in others.items() if is_on] or ["this view"]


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

    def make_page() -> str:
        section = pairs_section(selection, title, workbench.notebook)
        return report.page([section], [f"{name.replace('_', ' ')}: {value}" for name, value in origin().items()])

    tables.download("CSV", make_csv, "pairs.csv")
    tables.download("JSON Lines", make_jsonl, "pairs.jsonl")
    tables.download_page(make_page, "flips")
