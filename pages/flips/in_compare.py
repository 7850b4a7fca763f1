"""Opening a pair on the Compare page, under the systems that were chosen here."""

import streamlit as st

from anchorlens.datasets.pairs import Pair
from anchorlens.evaluation.sides import Side
from pages import compare
from pages.flips.state import Workbench
from pages.shared import sentences, sidebar

ICON = ":material/compare_arrows:"


def show_buttons(workbench: Workbench, row: int) -> None:
    """Compare shows one system, so two sides that no one system has get a button each."""
    sides = {name: loaded.side for name, loaded in workbench.sides.items()}
    if not sides:
        return
    both = sides["after"].system_with(sides.get("before", sides["after"]))
    buttons = {"Open in Compare": both} if both else {f"Open {name.title()} in Compare": sides[name] for name in sides}
    pair = workbench.flips.pairs.pairs[row]
    for title, side in buttons.items():
        st.button(title, key=f"{title} {row}", icon=ICON, on_click=_open, args=(workbench, pair, side))


def _open(workbench: Workbench, pair: Pair, side: Side) -> None:
    if any(workbench.view.get(name) for name in workbench.sides):
        # The sidebar is about to change, and a side that follows it must still be the same on the way back.
        for name, loaded in workbench.sides.items():
            workbench.view.set("", **{name: str(loaded.side)})
        sidebar.choose(bundle=side.bundle_name, guide=side.guide, recipe=side.recipe, alpha=side.alpha)
    sentences.fill([pair.first.marked, pair.second.marked])
    st.switch_page(compare.route())
