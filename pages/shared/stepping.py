"""Buttons that step back and forth through a list."""

from collections.abc import Sequence

import streamlit as st

from pages.shared.view import View


def step_button(title: str, icon: str, view: View, name: str, options: Sequence[str], index: int) -> None:
    """It sets the view's choice `name` to the option at `index`, and is disabled if there is none."""
    option = options[index] if 0 <= index < len(options) else None
    st.button(title, icon=icon, disabled=option is None, on_click=view.set, kwargs={name: option})
