"""The selection: its filters, its list, and its download."""

import math
from collections.abc import Callable
from functools import partial

import streamlit as st

from anchorlens.analysis.flips import CAUSES, Flips
from anchorlens.analysis.wording import label
from anchorlens.workspace.exports import provenance, selection_csv, selection_jsonl
from anchorlens.workspace.notebook import Notebook
from pages.flips import detail
from pages.flips.overview import CELLS
from pages.flips.state import PICKED, PLACE, Workbench

PAGE_SIZE = 10
SHOWN = {
    "binary": ("flipped", "fixed", "broken", "stayed wrong", "stayed right", "all"),
    "graded": ("gained", "lost", "all"),
    "unlabelled": ("all", "flipped", "not flipped"),
}
WHY = (
    "**The pair moved**: it would flip even at the old threshold. **The threshold moved**: it would not, and its "
    "old cosine would flip at the new threshold. **Both moved**: neither alone is enough."
)
FILTERS = ("split", "slice", "show", "cell", "box", "why", "tag", "q", "sample", "seed")


def show(bench: Workbench) -> None:
    view = bench.view
    title, listed = _filter(bench)
    keys = bench.flips.pairs.keys if view.get("pair") else []
    if view.get("pair") in keys:
        detail.show(bench, listed, keys.index(view.get("pair")))
        return
    with st.container(horizontal=True, vertical_alignment="center"):
        order = "In the sample's order." if view.get("sample") else "Those that moved furthest come first."
        st.subheader(f"{title} ({len(listed):,})", anchor=False, help=order)
        if view.get("cell") or view.get("box"):
            st.button("Clear selection", icon=":material/close:", type="tertiary", on_click=view.set, args=(PICKED,))
        if len(listed):
            _downloads(bench, listed, title)
    if not len(listed):
        st.caption("No pair matches.")
        return
    cards, pages = st.container(key="pairs", gap="xsmall"), math.ceil(len(listed) / PAGE_SIZE)
    number, tags = int(view.number("page", 1, 1, pages)), bench.notebook.tags()
    if pages > 1:
        turned = f"page {number} of {pages}"
        st.pagination(pages, default=number, key=turned, on_change=lambda: view.set(page=st.session_state[turned]))
    for row in listed.rows[(number - 1) * PAGE_SIZE : number * PAGE_SIZE].tolist():
        key = listed.pairs.pairs[row].key
        with cards.container(border=True, horizontal=True, vertical_alignment="center"):
            detail.summary(listed, row, tags.get(key, []))
            st.button("Study", key=f"study_{row}", icon=":material/search:", on_click=view.set, kwargs={"pair": key})
            detail.compare_button(listed, row)


def _filter(bench: Workbench) -> tuple[str, Flips]:
    view, listed, tags = bench.view, bench.flips, bench.notebook.tags()
    cell, box, query = CELLS.get(view.get("cell")), view.numbers("box", 4), view.get("q")
    options = SHOWN[listed.pairs.kind]
    # A search, a tag or a pick is over all pairs, unless the visitor says otherwise.
    shown = view.choice("show", options, "all" if cell or box or query or view.get("tag") else options[0])
    with st.container(horizontal=True, vertical_alignment="bottom"):
        st.selectbox("Show", options, width=140, **view.bound("show", shown, f"cell {PLACE}"))
        why = ""
        if not listed.changes.graded:
            causes = {"": "any cause"} | {cause: cause for cause in CAUSES[1:]}
            why = view.select(st.selectbox, "Why", "why", causes, PLACE, format_func=causes.get, help=WHY, width=190)
        names = {"": "any or none"} | {tag: tag for found in tags.values() for tag in found}
        tag = view.select(st.selectbox, "Tag", "tag", names, PLACE, format_func=names.get, width=140)
        st.text_input("Search", type="search", placeholder="Words and sentences", **view.bound("q", query, PLACE))
        size, seed = (int(view.number(name, 0, 0, 10**6)) for name in ("sample", "seed"))
        with st.popover(f"Sample of {size:,}" if size else "Sample", icon=":material/casino:"):
            st.number_input(
                "Pairs to draw at random, or 0 for all", 0, 10**6, step=10, **view.bound("sample", size, PLACE)
            )
            st.number_input("Seed", 0, 10**6, **view.bound("seed", seed, PLACE))

    title = "Matching pairs" if shown == "all" and (query or tag or why) else f"{shown.capitalize()} pairs"
    if shown != "all":
        listed = listed.flipped() if shown == "flipped" else listed.with_outcome(shown)
        title = {"gained": "Largest gains", "lost": "Largest losses"}.get(shown, title)
        title = f"Pairs that {shown}" if shown.startswith("stayed") else title
    if cell:
        title = f"Labelled {label(cell.gold)}, judged {label(cell.before)} → {label(cell.after)}"
        listed = listed.in_cell(cell)
    if box:
        title, listed = "Selected in the chart", listed.in_box(*box)
    listed = listed.with_cause(why) if why else listed
    listed = listed.with_keys(key for key, found in tags.items() if tag in found) if tag else listed
    listed = listed.matching(query) if query else listed
    return title, listed.sample(size, seed) if size else listed.most_moved_first()


def _downloads(bench: Workbench, listed: Flips, title: str) -> None:
    sides = {name: (scored.side, scored.bundle) for name, scored in bench.sides.items()}
    selection = "; ".join([title, *(f"{name}: {bench.view.get(name)}" for name in FILTERS if bench.view.get(name))])

    def made(write: Callable[[Flips, Notebook, dict], bytes]) -> bytes:
        return write(listed, bench.notebook, provenance(listed, sides, bench.title, selection))

    for name, ending, write in (("CSV", "csv", selection_csv), ("JSON Lines", "jsonl", selection_jsonl)):
        st.download_button(
            name,
            partial(made, write),
            f"pairs.{ending}",
            on_click="ignore",
            icon=":material/download:",
            type="tertiary",
        )
