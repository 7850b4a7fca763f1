"""Showing users' text, and messages that may quote it, as text."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager

import streamlit as st

from anchorlens.analysis.neighbours import Neighbour, Neighbourhood
from anchorlens.errors import AnchorlensError
from anchorlens.figures.escape import for_html, for_markdown
from anchorlens.figures.style import BROKEN, FIXED, NEUTRAL, SPACE_COLOURS, faded
from anchorlens.text.usage import Usage

MAX_TYPED = 5_000
SHOWN_CONTEXT = 160

_STYLES = f"""<style>
@media (min-width: 740px) {{ .stMainBlockContainer {{ padding-inline: 2.5rem; max-width: 100rem; }} }}
input[type=text], input[type=search], textarea {{ unicode-bidi: plaintext; }}
.al-chip {{ unicode-bidi: isolate; }}
.al-usage {{ margin: 0 0 .2rem; overflow-wrap: anywhere; white-space: pre-wrap; }}
.al-usage mark {{ background: rgba(115,119,234,.25); color: inherit; font-weight: 600;
    padding: 0 .2em; border-radius: .25em; }}
.al-row {{ display: flex; flex-wrap: wrap; gap: 0 .5rem; align-items: baseline; margin: .15rem 0; }}
.al-row > b {{ flex: 0 0 4.4rem; font-size: .85rem; }}
.al-row > div {{ flex: 1 1 16rem; }}
.al-chip {{ overflow-wrap: anywhere; display: inline-block; margin: .1rem .25rem .1rem 0; padding: 0 .45rem;
    border-radius: .4rem; background: {faded(NEUTRAL, 0.14)}; border: 1px solid transparent; font-size: .9rem; }}
.al-chip small {{ opacity: .7; margin-left: .3em; }}
.al-lost {{ background: {faded(SPACE_COLOURS["before"], 0.2)}; border: 1px dashed {SPACE_COLOURS["before"]}; }}
.al-gained {{ background: {faded(SPACE_COLOURS["after"], 0.2)}; border-color: {SPACE_COLOURS["after"]}; }}
.al-good {{ background: {faded(FIXED, 0.25)}; }}
.al-bad {{ background: {faded(BROKEN, 0.25)}; }}
.al-tag {{ background: none; border-color: {NEUTRAL}; }}
.al-note {{ white-space: pre-wrap; overflow-wrap: anywhere; margin: 0; }}
.al-near {{ display: flex; gap: .6rem; align-items: baseline; }}
.al-near p {{ flex: 1; }}
.al-table {{ overflow-x: auto; }}
.al-table table {{ width: 100%; border-collapse: collapse; font-variant-numeric: tabular-nums; }}
.al-table :is(th, td) {{ padding: .25rem .5rem; text-align: right; white-space: nowrap; vertical-align: top;
    border-bottom: 1px solid {faded(NEUTRAL, 0.25)}; }}
.al-table :is(th, td):first-child {{ text-align: left; white-space: normal; min-width: 11rem; }}
.al-table small {{ display: block; opacity: .7; font-size: .75rem; }}
.al-published {{ font-style: italic; background: {faded(NEUTRAL, 0.1)}; }}
.st-key-sentences > * {{ flex: 1 1 max(40%, 20rem); }}
.st-key-hidden, :has(> .st-key-hidden) {{ display: none; }}
.stTabs [role="tabpanel"] {{ display: none; }}
@media (max-width: 500px) {{ .st-key-flip_table [data-testid="stColumn"] {{ min-width: 0; }} }}
</style>"""


def add_styles() -> None:
    st.html(_STYLES)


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
    left, word, right = shortened(usage, context)
    return f'<p class="al-usage" dir="auto">{for_html(left)}<mark>{for_html(word)}</mark>{for_html(right)}</p>'


def chip_row(title: str, entries: Sequence[str | Neighbour], marked: Sequence[str] = (), mark: str = "") -> str:
    """A titled row of words, each with its cosine if it has one. Those in `marked` get the mark "lost" or "gained"."""
    chips = "".join(_chip(entry, marked, mark) for entry in entries)
    return f'<div class="al-row"><b>{for_html(title)}</b><div>{chips or "none"}</div></div>'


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
