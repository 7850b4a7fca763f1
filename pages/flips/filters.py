"""The filters above the list of pairs, and the selection that they leave."""

from collections.abc import Mapping
from dataclasses import dataclass
from itertools import product

import streamlit as st

from anchorlens.evaluation.flips import CAUSES, Flips, FlipTableCell
from anchorlens.evaluation.wording import label
from anchorlens.workspace.notebook import Note
from pages.flips.state import LIST_POSITION
from pages.flips.widgets import distinct_titles
from pages.shared.view import View

MAX_SAMPLE = 10**6
MAX_SEED = 10**6
OUTCOME_OPTIONS = {
    "binary": ("flipped", "fixed", "broken", "stayed wrong", "stayed right", "all"),
    "graded": ("gained", "lost", "all"),
    "unlabelled": ("all", "flipped", "not flipped"),
}
OUTCOME_TITLES = {
    "gained": "Largest gains",
    "lost": "Largest losses",
    "stayed wrong": "Pairs that stayed wrong",
    "stayed right": "Pairs that stayed right",
}
CAUSE_HELP = (
    "**The pair moved**: it would flip even at the old threshold. **The threshold moved**: it would not, and its "
    "old cosine would flip at the new threshold. **Both moved**: neither alone is enough."
)

TagsByPair = Mapping[str, list[str]]
NotesByPair = Mapping[str, list[Note]]


@dataclass(frozen=True)
class Filters:
    """One that is empty, None or 0 lets every pair through."""

    outcome: str
    cell: FlipTableCell | None
    box: list[float] | None
    cause: str
    tag: str
    noted: bool
    query: str
    sample_size: int
    seed: int

    @property
    def title(self) -> str:
        if self.box:
            return "Selected in the chart"
        if cell := self.cell:
            return f"Labelled {label(cell.gold)}, judged {label(cell.before)} → {label(cell.after)}"
        if self.outcome == "all" and (self.query or self.tag or self.noted or self.cause):
            return "Matching pairs"
        return OUTCOME_TITLES.get(self.outcome, f"{self.outcome.capitalize()} pairs")

    def apply(self, flips: Flips, tags: TagsByPair, notes: NotesByPair) -> Flips:
        if self.outcome == "flipped":
            flips = flips.flipped()
        elif self.outcome != "all":
            flips = flips.with_outcome(self.outcome)
        if self.cell:
            flips = flips.in_cell(self.cell)
        if self.box:
            flips = flips.in_box(*self.box)
        if self.cause:
            flips = flips.with_cause(self.cause)
        if self.tag:
            flips = flips.with_keys(key for key in tags if self.tag in tags[key])
        if self.noted:
            flips = flips.with_keys(notes)
        if self.query:
            written = {key: "\n".join(note.text for note in notes[key]) for key in notes}
            flips = flips.matching(self.query, written)
        if self.sample_size:
            return flips.sample(self.sample_size, self.seed)
        return flips.most_moved_first()


def ask(view: View, flips: Flips, tags: TagsByPair) -> Filters:
    if not any(view.get("tag") in of_pair for of_pair in tags.values()):
        view.set("tag")
    cell = _selected_cell(view)
    box = view.numbers("box", 4)
    query = view.get("q")
    options = OUTCOME_OPTIONS[flips.pairs.kind]
    # A search, a tag or a selection is over all pairs, unless the visitor says otherwise.
    default = "all" if cell or box or query or view.get("tag") or view.get("noted") else options[0]
    outcome = view.choice("show", options, default)
    with st.container(horizontal=True, vertical_alignment="bottom", key="row_of_filters"):
        st.selectbox("Show", options, width=140, **view.bound("show", outcome, f"cell {LIST_POSITION}"))
        cause = "" if flips.changes.graded or flips.changes.before_is_predicted else _choose_cause(view)
        tag = _choose_tag(view, tags)
        st.text_input(
            "Search", type="search", placeholder="Words, sentences and notes", **view.bound("q", query, LIST_POSITION)
        )
        noted = view.toggle(st.checkbox, "With a note", "noted", clears=LIST_POSITION)
        sample_size, seed = _choose_sample(view)
    return Filters(outcome, cell, box, cause, tag, noted, query, sample_size, seed)


def _selected_cell(view: View) -> FlipTableCell | None:
    for gold, before, after in product((True, False), repeat=3):
        cell = FlipTableCell(gold, before, after)
        if cell.name == view.get("cell"):
            return cell
    return None


def _choose_cause(view: View) -> str:
    titles = {"": "any cause"} | {cause: cause for cause in CAUSES}
    return view.select(
        st.selectbox, "Why", "why", titles, LIST_POSITION, format_func=titles.get, help=CAUSE_HELP, width=190
    )


def _choose_tag(view: View, tags: TagsByPair) -> str:
    titles = {"": "any or none"}
    for pair_tags in tags.values():
        titles |= {tag: tag for tag in pair_tags}
    titles = distinct_titles(titles)
    return view.select(st.selectbox, "Tag", "tag", titles, LIST_POSITION, format_func=titles.get, width=140)


def _choose_sample(view: View) -> tuple[int, int]:
    """Its size and its seed."""
    size = int(view.number("sample", 0, 0, MAX_SAMPLE))
    seed = int(view.number("seed", 0, 0, MAX_SEED))
    view.in_menu("sample", "seed")
    with st.popover(f"Sample of {size:,}" if size else "Sample", icon=":material/casino:"):
        st.number_input(
            "Pairs to draw at random, or 0 for all", 0, MAX_SAMPLE, step=10, **view.bound("sample", size, LIST_POSITION)
        )
        st.number_input("Seed", 0, MAX_SEED, **view.bound("seed", seed, LIST_POSITION))
    return size, seed
