"""A card for each sense, and the ways to rename, merge and correct them."""

from collections.abc import Callable, Sequence
from functools import partial

import streamlit as st

from anchorlens.errors import AnchorlensError
from anchorlens.present import concordance as figures
from anchorlens.present import report
from anchorlens.present.escape import for_markdown
from anchorlens.text.words import label_key
from anchorlens.words.word_study import Sense, WordStudy
from anchorlens.workspace.corrections import MAX_NAME, SenseBook
from pages.shared import tables, visitor
from pages.shared.view import View, widget_value
from pages.words import concordance

CARDS_A_ROW = 3
MAX_CARDS = 24
STATE = "sense corrections"
KEPT_HELP = (
    "Once you correct a sense, each usage keeps its name under any model or setting. Switch this off to see the "
    "senses as found, and to change their number."
)


class _State:
    """After each save the boxes get new keys, so that none is saved twice."""

    def __init__(self) -> None:
        self.round = 0
        self.failure = ""


class Corrections:
    """`are_shown` says whether the senses on the page are the user's own."""

    def __init__(self, view: View, study: WordStudy) -> None:
        self._view = view
        self._study = study
        self._book = SenseBook(visitor.workspace())
        self._kept = self._book.names(study.usages)
        self._forms = set(map(label_key, study.concordance.forms))
        self._state = st.session_state.setdefault(STATE, _State())
        self.are_shown = bool(self._kept) and view.get("mine") != "0"
        self._can_edit = self.are_shown or not self._kept  # hidden corrections must not be written over

    def names(self, space: str, count: int | None) -> list[str]:
        if self.are_shown:
            return self._study.corrected_names(space, self._kept)
        return self._study.found_names(space, count)

    def show_selection(self, names: Sequence[str], senses: Sequence[Sense]) -> None:
        rows = concordance.picked_rows(self._view, self._study)
        if not rows or not self._can_edit:
            return
        label = "Move this usage to" if len(rows) == 1 else f"Move these {len(rows):,} usages to"
        key = self._key("move")
        st.selectbox(
            label,
            [sense.name for sense in senses],
            index=None,
            placeholder="Choose a sense",
            key=key,
            on_change=lambda: self._save(names, rows, widget_value(key)),
            width=220,
        )
        box = self._key("new_sense")  # in the list, Enter would take the first sense that is like it
        st.text_input(
            "Or to a new one",
            key=box,
            on_change=lambda: self._save(names, rows, widget_value(box)),
            max_chars=MAX_NAME,
            width=180,
        )

    def show_senses(self, names: Sequence[str], senses: Sequence[Sense], space: str, csv: Callable[[], str]) -> None:
        with st.container(horizontal=True, vertical_alignment="center"):
            st.subheader("Your senses" if self.are_shown else "The senses", anchor=False)
            if self._kept:
                self._view.toggle(st.toggle, "Use my corrections", "mine", default=True, help=KEPT_HELP)
                with st.popover("Start again", type="tertiary", icon=":material/undo:", key=self._key("again")):
                    st.button(
                        f"Delete all my corrections to “{for_markdown(self._study.concordance.word)}”",
                        on_click=self._forget,
                    )
            tables.download_csv(csv, "senses")
            section = partial(report.senses_section, self._study, names, space)
            tables.download_page(lambda: report.page([section()], report.origin(self._study.system)), "senses")
        if self._state.failure:
            st.warning(for_markdown(self._state.failure), icon=":material/error:")
            self._state.failure = ""

        colours = figures.colours_of([sense.name for sense in senses])
        for start in range(0, min(len(senses), MAX_CARDS), CARDS_A_ROW):
            columns = st.columns(min(max(len(senses), 2), CARDS_A_ROW))
            for index, column in zip(range(start, len(senses)), columns, strict=False):
                with column.container(border=True, gap="xsmall", height="stretch", key=f"sense_{index}"):
                    st.html(figures.sense_html(self._study, senses[index], colours[senses[index].name]))
                    if self._can_edit:
                        self._show_editor(names, senses, index)

    def _show_editor(self, names: Sequence[str], senses: Sequence[Sense], index: int) -> None:
        sense = senses[index]
        name_key = self._key(f"name_{index}")
        with st.popover("Rename or merge", type="tertiary", icon=":material/edit:", key=self._key(f"edit_{index}")):
            with st.form(self._key(f"form_{index}"), border=False):
                st.text_input("New name", placeholder=sense.name, max_chars=MAX_NAME, key=name_key)
                st.form_submit_button(
                    "Rename", on_click=lambda: self._save(names, sense.rows, widget_value(name_key), True)
                )
            for other_index, other in enumerate(senses[:MAX_CARDS]):
                if other is not sense:
                    st.button(
                        f"Merge into “{for_markdown(other.name)}”",
                        key=self._key(f"merge_{index}_{other_index}"),
                        on_click=self._save,
                        args=(names, sense.rows, other.name, True),
                        type="tertiary",
                        icon=":material/merge:",
                    )

    def _key(self, name: str) -> str:
        return f"senses_{name}_{self._study.digest}_{self._state.round}"

    def _save(self, names: Sequence[str], rows: Sequence[int], name: str | None, is_whole_sense: bool = False) -> None:
        if name is None:
            return
        try:
            visitor.check_room(sum(len(usage.text) for usage in self._study.usages))
            self._book.correct(self._study.usages, names, rows, name, self._forms if is_whole_sense else ())
        except AnchorlensError as error:
            self._state.failure = str(error)
            return
        self._state.round += 1
        self._view.set("picked mine colour")

    def _forget(self) -> None:
        try:
            self._book.forget(self._forms)
        except AnchorlensError as error:
            self._state.failure = str(error)
        self._state.round += 1
        self._view.set("mine")
