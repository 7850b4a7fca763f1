"""The styles of the app's own HTML, and a few changes to Streamlit's."""

import streamlit as st

from anchorlens.present import gauges
from anchorlens.present.style import BROKEN, FIXED, NEUTRAL, SPACE_COLOURS, faded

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
[class*="st-key-hidden_"], :has(> [class*="st-key-hidden_"]) {{ display: none; }}
.al-link {{ display: grid; gap: .3rem; }}
.al-link :is(button, input) {{ font: inherit; color: inherit; background: none; width: 100%; padding: .4rem .75rem;
    border: 1px solid {faded(NEUTRAL, 0.35)}; border-radius: .5rem; }}
.al-link button:hover {{ background: {faded(NEUTRAL, 0.14)}; }}
.al-link small:empty {{ display: none; }}
.stTabs [role="tabpanel"] {{ display: none; }}
@media (max-width: 500px) {{ .st-key-flip_table [data-testid="stColumn"] {{ min-width: 0; }} }}
.stMain h1 {{ padding-block: 0 .6rem; }}
.stSidebar .stExpander .stElementContainer:has([data-testid="stCaptionContainer"]):not(:first-child) {{
    margin-top: -.8rem; }}
.al-answer {{ margin: 0 0 .75rem; padding: .6rem .9rem; border-radius: .5rem; font-size: 1.05rem;
    background: rgba(115,119,234,.13); overflow-wrap: anywhere; }}
.al-answer .al-small {{ display: block; margin-top: .2rem; }}
p.al-small {{ margin: .5rem 0 0; }}
.al-matrices {{ margin-bottom: 0; align-items: start; }}
.al-details {{ display: flex; flex-wrap: wrap; gap: 1rem 2.5rem; }}
.al-details > :first-child {{ flex: 3 1 24rem; min-width: 0; }}
.al-details > :last-child {{ flex: 2 1 18rem; }}
.al-details h3 {{ font-size: 1.1rem; font-weight: 600; margin: 0; padding: 0; }}
.al-details p.al-small {{ margin: 0 0 .6rem; }}
.al-details .al-card {{ margin-bottom: .6rem; }}
{gauges.STYLES}
</style>"""


def add() -> None:
    st.html(_STYLES)
