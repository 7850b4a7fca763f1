"""Buttons that step back and forth through a list."""

from collections.abc import Sequence

import streamlit as st

from pages.shared.view import View


def step_button(title: str, icon: str, view: View, name: str, options: Sequence[str], index: int) -> None:
    """It sets the view's choice `name` to the option at `index`, and is disabled if there is none.

    A second click may come before the page is redrawn, so each steps from wherever the view then is.
    """

    def position() -> int:
        return options.index(view.choice(name, options, options[0]))

    distance = index - position()

    def step() -> None:
        target = min(max(position() + distance, 0), len(options) - 1)
        view.set("", **{name: options[target]})

    st.button(title, icon=icon, disabled=not 0 <= index < len(options), on_click=step)
