"""A page to hand on: one HTML file of the app's own figures, which needs no server or network."""

import json
from collections.abc import Iterable, Mapping, Sequence
from importlib.metadata import version
from itertools import combinations
from typing import TYPE_CHECKING, Any

from anchorlens.bundle.reading import MAP_ALPHA
from anchorlens.errors import AnchorlensError
from anchorlens.evaluation.comparison import PairwiseCosines
from anchorlens.evaluation.flips import Flips
from anchorlens.evaluation.system import System
from anchorlens.evaluation.wording import bundle_summary, guide_title, pair_answer
from anchorlens.present import concordance, gauges, markup
from anchorlens.present.browser import sources
from anchorlens.present.escape import for_html
from anchorlens.present.map_points import USUAL_POINTS, map_marks, map_points
from anchorlens.present.style import SPACE_COLOURS
from anchorlens.present.sweep import sweep_figure, sweep_summary, sweep_table
from anchorlens.words.maps import Focus, change_sentence
from anchorlens.words.word_study import WordStudy

if TYPE_CHECKING:
    import pandas as pd

MAX_BYTES = 8_000_000
MAX_PAIRS = 500
_NO_NETWORK = (
    "default-src 'none'; script-src 'unsafe-inline' 'unsafe-eval'; style-src 'unsafe-inline'; img-src data: blob:"
)
# The variables are those by which the components take the app's theme.
_STYLES = """
:root { --st-primary-color: #4F52C9; --st-background-color: #FFF; --st-secondary-background-color: #F3F4F8;
    --st-text-color: #1D2230; --st-border-color: #868E9B59; --st-base-radius: .5rem; color-scheme: light dark; }
@media (prefers-color-scheme: dark) { :root { --st-primary-color: #7377EA; --st-background-color: #12151C;
    --st-secondary-background-color: #1E232E; --st-text-color: #E8EAF0; } }
body { max-width: 68rem; margin: auto; padding: 1rem; font: 15px/1.5 system-ui, sans-serif;
    color: var(--st-text-color); background: var(--st-background-color); }
section > * + *, footer { margin-top: .75rem; }
footer { border-top: 1px solid var(--st-border-color); overflow-wrap: anywhere; }
"""


def page(sections: Iterable[str], made_by: Iterable[str]) -> str:
    """`made_by` are plain lines about the model and its settings."""
    lines = "<br>".join(map(for_html, [f"Made with Anchorlens {version('anchorlens')}.", *made_by]))
    html = (
        '<!doctype html><html lang="en"><meta charset="utf-8"><title>Anchorlens</title>'
        '<meta name="viewport" content="width=device-width, initial-scale=1">'
        f'<meta http-equiv="Content-Security-Policy" content="{_NO_NETWORK}">'
        f"<style>{_STYLES}{markup.STYLES}{gauges.STYLES}</style>{concordance.STYLES}"
        f'<body>{"".join(sections)}<footer><p class="al-small">{lines}</p></footer></body></html>'
    )
    if (size := len(html.encode())) > MAX_BYTES:
        raise AnchorlensError(
            f"The page would have {size / 1e6:.1f} MB, and the limit is 8. Save its parts one by one."
        )
    return html


def origin(system: System) -> list[str]:
    settings = f"The guide {guide_title(system.guide)}, the recipe {system.recipe} and alpha {system.alpha:g}."
    return [f"The bundle {system.bundle.name}. {settings}", *bundle_summary(system.bundle, system.guide)]


def sentences_section(pairwise: PairwiseCosines) -> str:
    """Each pair of the usages, with its gauges."""
    usages = pairwise.usages
    parts = [gauges.matrices_html(pairwise.matrices, [usage.word for usage in usages])] if len(usages) > 2 else []
    for first, second in combinations(range(len(usages)), 2):
        cosines = pairwise.cosines(first, second)
        parts.append(f"<div>{markup.usage_html(usages[first])}{markup.usage_html(usages[second])}</div>")
        if pairwise.thresholds:
            parts.append(markup.answer_html(*pair_answer(cosines, pairwise.thresholds)))
        parts.append(gauges.cards_html(cosines, pairwise.reference_scores, pairwise.system.recipe))
    return _section("Is it the same sense?", parts)


def map_section(system: System, focus: Focus) -> str:
    data = {
        "pointsId": "map",
        "points": map_points(system),
        "marks": map_marks(system, focus),
        "colouring": "region",
        "count": USUAL_POINTS,
        "lassoed": [],
        "state": {"at": "", "zoom": "", "frame": "", "lasso": ""},
    }
    parts = [f"<p>{for_html(change_sentence(focus))} The picture is for strength {MAP_ALPHA}.</p>"]
    parts += [markup.usage_html(focus.usage)] if focus.usage else []
    parts += [_component("map", data), f"<div>{markup.neighbourhood_html(focus.neighbourhood)}</div>"]
    return _section("Where do the words move?", parts)


def pairs_section(flips: Flips, title: str, tags: Mapping[str, list[str]], notes: Mapping[str, list[str]]) -> str:
    parts = [f"<p>These are the first {MAX_PAIRS}.</p>"] if len(flips) > MAX_PAIRS else []
    for row in flips.rows[:MAX_PAIRS].tolist():
        key = flips.pairs.keys[row]
        written = "".join(f'<p class="al-note" dir="auto">{for_html(note)}</p>' for note in notes.get(key, []))
        parts.append(f'<div class="al-card">{markup.pair_html(flips, row, tags.get(key, []))}{written}</div>')
    return _section(f"{title} ({len(flips):,})", parts)


def sweep_section(table: "pd.DataFrame") -> str:
    figure = sweep_figure(table).update_layout(template="plotly_white")
    chart = figure.to_html(full_html=False, config={"displayModeBar": False})
    listed = sweep_table(table)
    parts = [markup.answer_html("", sweep_summary(table)), chart, listed.html(), f"<p>{for_html(listed.note)}</p>"]
    return _section("Which model, layer and method is best?", parts)


def senses_section(study: WordStudy, names: Sequence[str], space: str) -> str:
    senses = study.senses(names, space)
    colours = concordance.colours_of([sense.name for sense in senses])
    data = concordance.concordance_data(study, senses, names, colours, [""] * len(names))
    data |= {"space": space, "spaceColour": SPACE_COLOURS[space], "picked": []}
    cards = [f'<div class="al-card">{concordance.sense_html(study, one, colours[one.name])}</div>' for one in senses]
    parts = [_component("concordance", data), f'<div class="al-cards">{"".join(cards)}</div>']
    return _section(f"The senses of “{study.concordance.word}”", parts)


def _section(title: str, parts: Iterable[str]) -> str:
    return f"<section><h2>{for_html(title)}</h2>{''.join(parts)}</section>"


def _component(name: str, data: Mapping[str, Any]) -> str:
    """Mounted as the app mounts it, with nothing to send its requests to. Buttons that need an answer are hidden."""
    code = sources(name)
    styles = f"<style>{code['css']} button:is([name=lasso], [name=list]) {{ display: none; }}</style>"
    safe_data = json.dumps(data).replace("<", "\\u003c")
    script = code["js"].replace("export default function ", "function mount")
    parent = f'document.getElementById("{name}").shadowRoot'
    call = f"mount({{ parentElement: {parent}, data: {safe_data}, setStateValue() {{}} }});"
    return (
        f'<div id="{name}"><template shadowrootmode="open">{styles}{code["html"]}</template></div>'
        f'<script type="module">{script}\n{call}</script>'
    )
