"""A page's choices, kept for the visit and mirrored in the address, so that a link opens the same view."""

import math
from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Any, TypeVar

import streamlit as st

T = TypeVar("T")
MAX_VALUE = 500


@dataclass
class View:
    """Values are text. Those from the address are user input, so each is checked where it is read."""

    page: str
    names: tuple[str, ...]
    values: dict[str, str] = field(default_factory=dict)
    _published: dict[str, str] = field(default_factory=dict)

    @classmethod
    def open(cls, page: str, names: str) -> "View":
        """`names` are the page's names in the address, with spaces between them."""
        view = st.session_state.setdefault(f"view of {page}", cls(page, tuple(names.split())))
        in_address = {name: st.query_params[name][:MAX_VALUE] for name in view.names if name in st.query_params}
        if in_address and view.values == view._published:  # no widget has just changed, so the address rules
            view.values = in_address
        view.publish()
        return view

    def publish(self) -> None:
        """Write the choices to the address."""
        in_address = {name: value for name, value in st.query_params.items() if name in self.names}
        for name in in_address:
            if name not in self.values:
                del st.query_params[name]
        changed = {name: value for name, value in self.values.items() if in_address.get(name) != value}
        if changed:
            st.query_params.update(changed)
        self._published = dict(self.values)

    def get(self, name: str) -> str:
        return self.values.get(name, "")

    def choice(self, name: str, options: Iterable[T], default: T) -> T:
        for option in options:
            if str(option) == self.values.get(name):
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
        """None, False or "" removes a choice, and so does being named in `clears`."""
        for name in clears.split():
            self.values.pop(name, None)
        for name, value in changes.items():
            if value is None or value is False or value == "":
                self.values.pop(name, None)
            elif isinstance(value, float):
                self.values[name] = f"{value:g}"
            else:
                self.values[name] = str(value)[:MAX_VALUE]

    def bound(self, name: str, value: object, clears: str = "") -> dict[str, Any]:
        """The arguments that make a widget show `value`, and write its changes here."""
        key = f"{self.page}_{name}"
        if key not in st.session_state or st.session_state[key] != value:
            st.session_state[key] = value

        def save() -> None:
            self.set(clears, **{name: st.session_state[key]})

        return {"key": key, "on_change": save}

    def select(self, widget: Any, label: str, name: str, options: Iterable[T], clears: str = "", **more: Any) -> T:
        """Draw a widget that picks one of the options, by default the first."""
        listed = list(options)
        chosen = self.choice(name, listed, listed[0])
        widget(label, listed, **self.bound(name, chosen, clears), **more)
        return chosen

    def tabs(self, *titles: str) -> str:
        """Draw a row of tabs, and return the open one's title. What follows is its content."""
        chosen = self.choice("tab", titles, titles[0])
        st.tabs(titles, **self.bound("tab", chosen))
        return chosen
