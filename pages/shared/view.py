"""Every choice that a visitor makes lives in a `View`, and the address mirrors it, so a link opens the same view.
Typed text is kept by the browser's tab, and the address has only an id for it.

A view reads the address when it is first opened, and after Back or Forward. At other times it writes the address,
because the one that the browser sends may be a click behind. A page keeps its view while the visitor is elsewhere.
"""

import math
import secrets
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from functools import wraps
from typing import Any, TypeVar
from urllib.parse import parse_qsl

import streamlit as st
from cachetools import LRUCache
from streamlit.runtime.scriptrunner import get_script_run_ctx

from pages.shared import address, browser, text, visitor

T = TypeVar("T")
SETTINGS = "settings"  # the sidebar's view, which is in every page's address
OPEN_VIEWS = "open views"
PUBLISHED = "published address"
TYPED_ID = "typed"  # in the address, it stands for the text that the tab keeps
NOT_IN_ADDRESS = "This address does not hold the text that was typed. **Copy link** makes one that does."
# The choices that hold a visitor's own text. Histories and proxies' logs keep addresses, so these stay out.
TYPED = frozenset(
    "s1 s2 s3 s4 s5 s6 s7 s8 a b sentence word words pasted analogy q tag notebook "  # noqa: SIM905
    "open model run corpus guides name".split()
)


@dataclass
class TypedTexts:
    """The visitor's own text, by the ids that have stood in the address. `is_new` says that the tab just sent some."""

    by_id: LRUCache[str, dict[str, str]] = field(default_factory=lambda: LRUCache(30))
    is_new: bool = False

    @classmethod
    def of_session(cls) -> "TypedTexts":
        return st.session_state.setdefault("typed texts", cls())

    def id_of(self, values: dict[str, str]) -> str:
        known = next((typed_id for typed_id, kept in list(self.by_id.items()) if kept == values), None)
        typed_id = known or secrets.token_hex(4)
        self.by_id[typed_id] = values
        return typed_id


def widget_value(key: str) -> Any:
    """For callbacks. Any other read of the session ends a callback if a second click has come, and loses the first."""
    return st.session_state.to_dict().get(key)


def begin() -> None:
    """Before any view opens. If the address stands for text that only the tab has, the run ends and waits for it."""
    texts = TypedTexts.of_session()
    typed_id = st.query_params.get(TYPED_ID)
    is_missing = bool(typed_id) and typed_id not in texts.by_id
    guest = visitor.for_browser()
    answer = browser.connect(typed_id if is_missing else None, guest)
    if guest.get("isLeaving"):
        st.stop()
    if not is_missing:
        return
    if not isinstance(answer, dict) or answer.get("id") != typed_id:
        st.stop()
    values = answer.get("values")
    if not isinstance(values, dict):
        values = {}
        st.toast(NOT_IN_ADDRESS, icon=":material/link_off:", duration="long")
    texts.by_id[str(typed_id)] = {name: value for name, value in values.items() if isinstance(value, str)}
    texts.is_new = True


def finish(place: str = "page") -> None:
    """After a page, or a part of one: write the address, and give the tab the text that it stands for."""
    typed = publish()
    texts = TypedTexts.of_session()
    texts.is_new = False
    params, left_out = address.to_params(typed)
    typed_id = texts.id_of(typed) if typed else None
    browser.keep_typed(place, {"id": typed_id, "values": typed, "params": params, "isTooLong": bool(left_out)})


def publish() -> dict[str, str]:
    """Write the sidebar's and the open page's choices to the address. Returns those that an id stands for there."""
    views = st.session_state.get(OPEN_VIEWS, {}).values()
    owned = {TYPED_ID, *(name for view in views for name in view.names)}
    values = {name: view.values[name] for view in views for name in view.names if name in view.values}
    params, _ = address.to_params({name: value for name, value in values.items() if name not in TYPED})
    typed = {name: value for name, value in values.items() if name in TYPED}
    if typed:
        params[TYPED_ID] = TypedTexts.of_session().id_of(typed)
    current = st.query_params.to_dict()
    others = {name: value for name, value in current.items() if name.removesuffix(address.COMPRESSED) not in owned}
    st.session_state[PUBLISHED] = params | others
    if params | others != current:
        st.query_params.from_dict(params | others)
    return typed


def page_fragment(draw: Callable[[], None]) -> Callable[[], None]:
    """A part of a page that is redrawn alone when one of its own widgets changes."""

    @st.fragment
    @wraps(draw)
    def fragment() -> None:
        with text.problems_shown():
            draw()
        finish(draw.__name__)

    return fragment


def _browser_is_behind() -> bool:
    """Whether this run was asked for before the browser had the latest address."""
    context = get_script_run_ctx()
    sent = parse_qsl(context.query_string if context else "", keep_blank_values=True)
    return dict(sent) != widget_value(PUBLISHED)


def _went_back_or_forward() -> bool:
    context = get_script_run_ctx()
    return context is not None and context.is_history_navigation


def _as_text(value: object) -> str:
    return f"{value:g}" if isinstance(value, float) else str(value)


@dataclass
class View:
    """Values are text. Those from the address are user input, so each is checked where it is read."""

    page: str
    names: tuple[str, ...] = ()
    values: dict[str, str] = field(default_factory=dict)
    _replaced: dict[str, object] = field(default_factory=dict)  # by key, values that a widget may still report
    _renewals: dict[str, int] = field(default_factory=dict)  # by name, how often a widget was made anew

    @classmethod
    def of(cls, page: str) -> "View":
        """Another page's view, to set its choices before switching to it."""
        return st.session_state.setdefault(f"view of {page}", cls(page))

    @classmethod
    def open(cls, page: str, names: str) -> "View":
        """`names` are the page's names in the address, with spaces between them."""
        is_new = f"view of {page}" not in st.session_state
        params = st.query_params.to_dict()
        view = cls.of(page)
        view.names = tuple(names.split())
        texts = TypedTexts.of_session()
        if is_new or texts.is_new or _went_back_or_forward():
            typed = texts.by_id.get(params.get(TYPED_ID, ""), {})
            view.values = address.from_params(params | typed, view.names)
        if page == SETTINGS:  # it opens first in every run
            st.session_state[OPEN_VIEWS] = {page: view}
        else:
            st.session_state.setdefault(OPEN_VIEWS, {})[page] = view
            publish()
        return view

    @classmethod
    def peek(cls, page: str, name: str) -> str:
        """One of a page's choices, before its view opens."""
        if f"view of {page}" in st.session_state and not _went_back_or_forward():
            return cls.of(page).get(name)
        return st.query_params.get(name, "")

    def get(self, name: str, default: str = "") -> str:
        return self.values.get(name, default)

    def choice(self, name: str, options: Iterable[T], default: T) -> T:
        for option in options:
            if self.values.get(name) in (str(option), _as_text(option)):
                return option
        return default

    def numbers(self, name: str, count: int) -> list[float] | None:
        """None unless the value is exactly `count` finite numbers, with commas between them."""
        try:
            numbers = [float(part) for part in self.get(name).split(",")]
        except ValueError:
            return None
        if len(numbers) != count or not all(math.isfinite(number) for number in numbers):
            return None
        return numbers

    def number(self, name: str, default: float, low: float, high: float) -> float:
        numbers = self.numbers(name, 1)
        number = numbers[0] if numbers else default
        return min(max(number, low), high)

    def set(self, clears: str = "", **changes: object) -> None:
        """None, False or "" removes a choice, and so does being named in `clears`. It is safe in a callback."""
        for name in clears.split():
            self.values.pop(name, None)
        for name, value in changes.items():
            if value is None or value is False or value == "":
                self.values.pop(name, None)
            else:
                self.values[name] = _as_text(value)

    def in_menu(self, *names: str) -> None:
        """Say, before drawing them, that these choices' widgets are in a popover.

        A closed popover hears of no new value, so the browser would go on to report the old one as a choice. Such a
        widget gets a new key whenever something else changes its value.
        """
        for name in names:
            self._renewals.setdefault(name, 0)

    def renew(self, *names: str) -> None:
        """Make these choices' widgets anew. Whatever the old ones still report is dropped."""
        for name in names:
            self._renewals[name] = self._renewals.get(name, 0) + 1

    def key(self, name: str, value: object, is_text: bool = False) -> str:
        """The key of a widget that shows `value`.

        The value is sent with every run. A slow browser may skip a run, and the widget would then start on its first
        option and report that as a choice. A text box that has the value is left alone, since someone may be typing.
        """
        if name in self._renewals and st.session_state.get(self._latest_key(name), value) != value:
            self._renewals[name] += 1
        key = self._latest_key(name)
        if is_text and st.session_state.get(key) == value and not _browser_is_behind():
            self._replaced.pop(key, None)
            return key
        shown = st.session_state.get(key, value)
        if shown != value:
            self._replaced[key] = shown
        elif key in self._replaced and not _browser_is_behind():
            del self._replaced[key]
        st.session_state[key] = value
        return key

    def _latest_key(self, name: str) -> str:
        if self._renewals.get(name):
            return f"{self.page}_{name}_{self._renewals[name]}"
        return f"{self.page}_{name}"

    def linked(self, name: str, value: object, save: Callable[[Any], None], is_text: bool = False) -> dict[str, Any]:
        """The arguments that make a widget show `value`, and call `save` with each value that the visitor gives it.

        After a button has changed a widget's value, a quick second click still carries the old one. That is no choice.
        """
        key = self.key(name, value, is_text)

        def on_change() -> None:
            if key != self._latest_key(name):  # Streamlit calls back for a widget that has gone, too
                return
            reported = widget_value(key)
            was_replaced = key in self._replaced and self._replaced[key] == reported
            if not (was_replaced and _browser_is_behind()):
                save(reported)

        return {"key": key, "on_change": on_change}

    def bound(self, name: str, value: object, clears: str = "") -> dict[str, Any]:
        """The arguments that make a widget show `value`, and write its changes here."""
        return self.linked(name, value, lambda chosen: self.set(clears, **{name: chosen}))

    def select(
        self,
        widget: Any,
        label: str,
        name: str,
        options: Iterable[T],
        clears: str = "",
        default: T | None = None,
        **more: Any,
    ) -> T:
        """Draw a widget that picks one of the options. With no `default`, it starts on the first."""
        listed = list(options)
        chosen = self.choice(name, listed, listed[0] if default is None else default)
        widget(label, options=listed, **self.bound(name, chosen, clears), **more)
        return chosen

    def text(self, widget: Any, label: str, name: str, default: str = "", clears: str = "", **more: Any) -> str:
        """Draw a box for text. One that is emptied stays empty, even if it has a default."""
        typed = self.get(name, default)

        def save(new_text: str | None) -> None:
            self.set(f"{clears} {name}")
            if (new_text or "") != default:
                self.values[name] = new_text or ""

        widget(label, **self.linked(name, typed, save, is_text=True), **more)
        return typed

    def toggle(self, widget: Any, label: str, name: str, default: bool = False, clears: str = "", **more: Any) -> bool:
        """Draw a toggle or a checkbox. It is 1 or 0 in the address."""
        is_on = self.get(name, str(int(default))) not in ("0", "")

        def save(now_on: bool) -> None:
            self.set(clears, **{name: None if now_on == default else int(now_on)})

        widget(label, **self.linked(name, is_on, save), **more)
        return is_on

    def tabs(self, *titles: str) -> str:
        """Draw a row of tabs, and return the open one's title. What follows is its content."""
        chosen = self.choice("tab", titles, titles[0])
        st.tabs(titles, **self.bound("tab", chosen))
        return chosen
