"""Messages about users' text."""

from collections.abc import Iterator
from contextlib import contextmanager

import streamlit as st

from anchorlens.errors import AnchorlensError
from anchorlens.present.escape import for_markdown

MAX_TYPED = 5_000


@contextmanager
def problems_shown() -> Iterator[None]:
    """End the block with a plain message where the library raises one."""
    try:
        yield
    except AnchorlensError as error:
        st.warning(for_markdown(str(error)), icon=":material/error:")


def check_length(typed: str, name: str) -> None:
    if len(typed) > MAX_TYPED:
        raise AnchorlensError(f"{name} is too long: it has {len(typed):,} characters, and the limit is {MAX_TYPED:,}.")
