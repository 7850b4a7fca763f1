"""Usages and lists of words as HTML, in which users' text stays text."""

from collections.abc import Mapping, Sequence
from itertools import pairwise

from anchorlens.evaluation.flips import Flips
from anchorlens.present.escape import for_html
from anchorlens.present.flip_wording import pair_line
from anchorlens.present.style import BROKEN, FIXED, NEUTRAL, SPACE_COLOURS, faded
from anchorlens.text.subwords import readable_subwords
from anchorlens.text.usage import Usage
from anchorlens.words.neighbours import Neighbour, Neighbourhood
from anchorlens.words.tagging import Tag

SHOWN_CONTEXT = 160
MAX_SUBWORDS = 24
OUTCOME_STYLES = {"fixed": "good", "gained": "good", "broken": "bad", "lost": "bad"}
STYLES = f"""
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
"""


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
    return _row(title, chips or "none")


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


def answer_html(headline: str, reason: str = "", notice: str = "") -> str:
    small = f'<span class="al-small">{for_html(notice)}</span>' if notice else ""
    return f'<p class="al-answer" role="status"><b>{for_html(headline)}</b> {for_html(reason)}{small}</p>'


def pair_html(flips: Flips, row: int, tags: Sequence[str] = (), context: int = SHOWN_CONTEXT) -> str:
    """Its sentences, outcome, tags and figures."""
    pair = flips.pairs.pairs[row]
    outcome = flips.outcome(row)
    html = usage_html(pair.first, context) + usage_html(pair.second, context)
    html += f'<span class="al-chip al-{OUTCOME_STYLES.get(outcome, "plain")}">{outcome}</span>'
    html += "".join(f'<span class="al-chip al-tag">{for_html(tag)}</span>' for tag in tags)
    html += f" <small>{for_html(pair_line(flips, row))}</small>"
    return html + f"<br><small>{for_html(pair.doubt)}</small>" if pair.doubt else html


def tags_html(usages: Sequence[Usage], tags: Mapping[str, Sequence[Tag]]) -> str:
    """A card for each usage, with its likeliest definition in each space."""
    cards = ""
    for row, usage in enumerate(usages):
        found = {space: of_space[row].entry for space, of_space in tags.items()}
        lines = {
            space.title(): entry.definition if entry else "Not in the dictionary" for space, entry in found.items()
        }
        rows = "".join(_row(space, for_html(line)) for space, line in lines.items())
        cards += f'<div class="al-card al-definitions">{usage_html(usage)}{rows}</div>'
    return f'<div class="al-cards">{cards}</div>'


def _row(title: str, html: str) -> str:
    return f'<div class="al-row"><b>{for_html(title)}</b><div dir="auto">{html}</div></div>'
