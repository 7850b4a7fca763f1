"""Showing users' text, and messages that may quote it, as text."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from itertools import pairwise

import streamlit as st

from anchorlens.errors import AnchorlensError
from anchorlens.present.escape import for_html, for_markdown
from anchorlens.text.subwords import readable_subwords
from anchorlens.text.usage import Usage
from anchorlens.words.neighbours import Neighbour, Neighbourhood

MAX_TYPED = 5_000
SHOWN_CONTEXT = 160
MAX_SUBWORDS = 24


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


def shortened(usage: Usage, context: int = SHOWN_CONTEXT) -> tuple[str, str, str]:
    """The usage's parts, with at most `context` characters on each side of the word."""
    left, word, right = usage.parts
    if len(left) > context:
        left = "…" + left[-context:]
    if len(right) > context:
        right = right[:context] + "…"
    return left, word, right


def usage_html(usage: Usage, context: int = SHOWN_CONTEXT) -> str:
    left, _, _ = shortened(usage, context)
    _, _, right = shortened(usage.each_part()[-1], context)
    edges = [edge for span in usage.spans for edge in span]
    pieces = [for_html(usage.text[start:end]) for start, end in pairwise(edges)]
    pieces[::2] = [f"<mark>{part}</mark>" for part in pieces[::2]]
    return f'<p class="al-usage" dir="auto">{for_html(left)}{"".join(pieces)}{for_html(right)}</p>'


def chip_row(title: str, entries: Sequence[str | Neighbour], marked: Sequence[str] = (), mark: str = "") -> str:
    """A titled row of words, each with its cosine if it has one. Those in `marked` get the mark "lost" or "gained"."""
    chips = "".join(_chip(entry, marked, mark) for entry in entries)
    return f'<div class="al-row"><b>{for_html(title)}</b><div dir="auto">{chips or "none"}</div></div>'


def subwords_html(usage: Usage, subwords: Sequence[str]) -> str:
    pieces = readable_subwords(subwords, usage.text)
    row = chip_row("Subwords", pieces[:MAX_SUBWORDS])
    if len(pieces) != len(subwords):
        row += f"<small>The model reads this as {len(subwords)} pieces, some smaller than a letter.</small>"
    return row


def _chip(entry: str | Neighbour, marked: Sequence[str], mark: str) -> str:
    if isinstance(entry, Neighbour):
        word = entry.word
        content = f"{for_html(word)}<small>{entry.cosine:.2f}</small>"
    else:
        word = entry
        content = for_html(word)
    if word in marked:
        return f'<span class="al-chip al-{mark}" title="{mark}">{content}</span>'
    return f'<span class="al-chip">{content}</span>'


def neighbourhood_html(neighbourhood: Neighbourhood) -> str:
    before = chip_row("Before", neighbourhood.before, marked=neighbourhood.lost, mark="lost")
    after = chip_row("After", neighbourhood.after, marked=neighbourhood.gained, mark="gained")
    return before + after
