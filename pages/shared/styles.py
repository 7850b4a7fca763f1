"""The styles of the app's own HTML, and a few changes to Streamlit's."""

import streamlit as st

from anchorlens.present import gauges, markup
from anchorlens.present.style import NEUTRAL, faded

_STYLES = f"""<style>
@media (min-width: 740px) {{ .stMainBlockContainer {{ padding-inline: 2rem; max-width: 120rem; }} }}
input[type=text], input[type=search], textarea {{ unicode-bidi: plaintext; }}
.st-key-sentences > * {{ flex: 1 1 max(40%, 20rem); }}
[class*="st-key-hidden_"], :has(> [class*="st-key-hidden_"]) {{ display: none; }}
.al-link {{ display: grid; gap: .3rem; }}
.al-link :is(button, input) {{ font: inherit; color: inherit; background: none; width: 100%; padding: .4rem .75rem;
    border: 1px solid {faded(NEUTRAL, 0.35)}; border-radius: .5rem; }}
.al-link button:hover {{ background: {faded(NEUTRAL, 0.14)}; }}
.al-link small:empty {{ display: none; }}
.stTabs [role="tabpanel"] {{ display: none; }}
@media (max-width: 500px) {{ .st-key-flip_table [data-testid="stColumn"] {{ min-width: 0; }} }}
@media (max-width: 640px) {{ /* one row that scrolls, so that the first screen reaches the pairs */
    [class*="st-key-row_"] {{ flex-wrap: nowrap; overflow-x: auto; }}
    [class*="st-key-row_"] > * {{ flex: 0 0 auto; min-width: 7rem; }} }}
.stMain h1 {{ padding-block: 0 .6rem; }}
.stSidebar .stExpander .stElementContainer:has([data-testid="stCaptionContainer"]):not(:first-child) {{
    margin-top: -.8rem; }}
[class*="st-key-remove_"] p {{ position: absolute; width: 1px; overflow: hidden; clip-path: inset(50%); }}
{markup.STYLES}
{gauges.STYLES}
</style>"""
_MARKED_MENU = f"<style>[data-testid=stTopNavSection] {{ background: {faded(NEUTRAL, 0.25)}; }}</style>"


def add(is_in_menu: bool) -> None:
    """Streamlit marks the current page, but not a menu that holds it."""
    st.html(_STYLES + _MARKED_MENU * is_in_menu)
