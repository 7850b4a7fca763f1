"""Choosing the two systems that are compared. The one before may be another system's predictions."""

from collections.abc import Mapping
from typing import Any, NamedTuple

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from anchorlens.bundle.reading import Bundle
from anchorlens.datasets.pairs import PairSet
from anchorlens.datasets.predictions import Predictions
from anchorlens.evaluation.ranking import SEPARATOR, held_out
from anchorlens.evaluation.sides import Compared, LoadedSide, Side, sides_of
from anchorlens.present.escape import for_markdown
from anchorlens.present.sweep import row_title
from anchorlens.workspace.sweeps import Sweep
from pages.flips import predictions
from pages.flips.source import Dataset
from pages.flips.state import SELECTION, SWEEP, THRESHOLDS
from pages.flips.widgets import distinct_titles
from pages.shared import sidebar
from pages.shared.view import View

AS_IN_SIDEBAR = {"": "As in the sidebar"}
MENU_WIDTH = 420
HELP = "Compare any two: two kinds of static vectors, two methods or two models. Type to search the list."
OF_THE_SYSTEMS = f"{THRESHOLDS} {SELECTION}"


class Menu(NamedTuple):
    """The places in the Systems menu, which are not filled in this order."""

    before: DeltaGenerator
    after: DeltaGenerator
    predictions: DeltaGenerator


def choose_after(view: View, bundles: Mapping[str, Bundle], menu: Menu) -> Side:
    """Its bundle decides how the pairs are read, so it is chosen before them."""
    offered = _offered(bundles)
    with menu.after:
        key = _select(view, "after", {key: side.title for key, side in offered.items()})
    return offered.get(key) or _as_in_sidebar("after")


def choose_before(view: View, bundles: Mapping[str, Bundle], dataset: Dataset, menu: Menu) -> Side | Predictions:
    offered = _offered(bundles)
    with menu.before:
        key = _select(view, "before", predictions.titles(dataset) | {key: side.title for key, side in offered.items()})
    with menu.predictions:
        predictions.ask_for_file(view, dataset, key)
    if not key:
        return _as_in_sidebar("before")
    return offered.get(key) or predictions.read(dataset, key)


def _offered(bundles: Mapping[str, Bundle]) -> dict[str, Side]:
    offered: dict[str, Side] = {}
    for bundle_name, bundle in bundles.items():
        offered |= {str(side): side for side in sides_of(bundle_name, bundle)}
    return offered


def _select(view: View, name: str, offered: Mapping[str, str]) -> str:
    titles = distinct_titles(AS_IN_SIDEBAR | dict(offered))
    if view.get(name) not in titles:
        missing = for_markdown(view.get(name)[:60])
        view.set(name)
        st.toast(f"“{missing}” is not here for these pairs, so {name.title()} follows the sidebar.", duration="long")
    view.in_menu(name)
    return view.select(st.selectbox, name.title(), name, titles, format_func=titles.get, help=HELP, width=MENU_WIDTH)


def _as_in_sidebar(space: str) -> Side:
    system = sidebar.current_system()
    return Side(sidebar.current_bundle_name(), space, system.guide, system.recipe, system.alpha)


def load(
    view: View, before: Side | Predictions, after: Side, bundles: Mapping[str, Bundle], dataset: Dataset
) -> Compared | None:
    """Each side with its cosines for the dataset, or None while an upload has yet to be scored."""
    _forget_stale_choices(view, (view.get("before") or str(before), str(after)))
    sides = {"before": before, "after": after} if isinstance(before, Side) else {"after": after}
    # Asking may draw a button, so a bundle that both sides use is asked once.
    used = dict.fromkeys(bundles[side.bundle_name] for side in sides.values())
    stored_by_bundle = {bundle: dataset.scores(bundle) for bundle in used}
    loaded = {}
    for name, side in sides.items():
        bundle = bundles[side.bundle_name]
        stored = stored_by_bundle[bundle]
        if stored is None:
            return None
        loaded[name] = LoadedSide(side, bundle, stored)
    given = {}
    if isinstance(before, Predictions):
        given["before"] = (f"the predictions “{before.name}”", predictions.scores(dataset.pairs, before))
    return Compared(loaded, given, loaded["after"].stored.subword_counts)


def from_sweep(view: View, sweep: Sweep, pairs: PairSet, menu: Menu) -> Compared:
    """Two of a sweep's rows, which the address has by number."""
    stored = sweep.scores(pairs.digest)
    titles = [row_title(*label.rsplit(SEPARATOR, 2)) for label in stored.systems]
    given = {}
    for side, name, place in (("before", "first", menu.before), ("after", "second", menu.after)):
        view.in_menu(name)
        options: dict[str, Any] = {"format_func": titles.__getitem__, "width": MENU_WIDTH}
        row = view.select(place.selectbox, side.title(), name, range(len(titles)), SELECTION, **options)
        given[side] = (titles[row], held_out(pairs, list(stored.systems.values())[row]))
    menu.predictions.button("Leave the sweep", on_click=view.set, args=(f"{SWEEP} {SELECTION}",))
    return Compared({}, given, stored.subword_counts)


def _forget_stale_choices(view: View, systems: tuple[str, str]) -> None:
    """Dragged thresholds and selected pairs belong to the systems that they were chosen under.

    Those that came along with the new systems, as after Back, belong to these.
    """

    def choices() -> list[str]:
        return [view.get(name) for name in OF_THE_SYSTEMS.split()]

    old_systems, old_choices = st.session_state.get("compared", (systems, None))
    if systems != old_systems and choices() == old_choices:
        view.set(OF_THE_SYSTEMS)
    st.session_state.compared = (systems, choices())
