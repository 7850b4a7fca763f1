"""A word's senses as the browser draws them: the concordance's data, shares by group, and a ranking's bars."""

from collections import Counter
from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np

from anchorlens.present.escape import for_html, for_plotly
from anchorlens.present.markup import chip_row, shortened, usage_html
from anchorlens.present.style import CATEGORIES, NEUTRAL, FigureDict, faded, figure_dict, intervals
from anchorlens.statistics import Estimate
from anchorlens.words.word_study import Groups, Sense, WordStudy

COLOURS = tuple(colour for colour in CATEGORIES if colour != NEUTRAL)
NO_VALUE = "(none)"
CONTEXT = 220  # characters on each side of the word
MIN_LABELLED_SHARE = 0.08
TYPICAL_USAGES = 2
NO_DEFINITION = "No one definition in the dictionary fits these usages."

STYLES = f"""<style>
.al-dot {{ display: inline-block; width: .7em; height: .7em; border-radius: 50%; margin-right: .35em; }}
.al-shares {{ display: grid; grid-template-columns: fit-content(30%) 1fr auto; gap: .3rem .6rem; align-items: center;
    overflow-wrap: anywhere; font-size: .9rem; }}
.al-shares > div {{ display: flex; gap: 1px; border-radius: .25rem; overflow: hidden; }}
.al-shares i {{ font-style: normal; font-size: .8rem; line-height: 1.5rem; height: 1.5rem; text-align: center; }}
.al-key > span {{ margin-right: 1rem; font-size: .85rem; overflow-wrap: anywhere; }}
.al-rank {{ display: grid; grid-template-columns: minmax(2rem, 3fr) repeat(4, minmax(3.2rem, 1fr)); gap: .6rem;
    align-items: center; text-align: right; font-variant-numeric: tabular-nums; font-size: .9rem; }}
.al-rank > div {{ height: .8rem; border-radius: .2rem; background: {faded(NEUTRAL, 0.12)}; }}
.al-rank i {{ display: block; height: 100%; border-radius: .2rem; }}
@media (max-width: 500px) {{
    .al-rank {{ grid-template-columns: repeat(4, minmax(0, 1fr)); gap: .2rem; font-size: .75rem; }}
    .al-rank > :first-child {{ display: none; }}
}}
</style>"""


def colours_of(values: Sequence[str]) -> dict[str, str]:
    """For distinct values, in order. When the colours run out, the rest are grey."""
    colours = dict.fromkeys(values, NEUTRAL)
    colours.update(zip(filter(None, values), COLOURS, strict=False))
    return colours


def dot(colour: str) -> str:
    return f'<span class="al-dot" style="background: {colour}"></span>'


def sense_html(study: WordStudy, sense: Sense, colour: str) -> str:
    share = len(sense.rows) / len(study.usages)
    size = "1 usage" if len(sense.rows) == 1 else f"{len(sense.rows):,} usages"
    html = f'<p class="al-usage">{dot(colour)}<b>{for_html(sense.name)}</b><br><small>{size}, {share:.0%}</small></p>'
    if study.meanings.dictionary and sense.definition != sense.name:
        html += f'<p class="al-usage"><i>{for_html(sense.definition or NO_DEFINITION)}</i></p>'
    html += chip_row("Nearest", sense.anchors)
    return html + "".join(usage_html(study.usages[row], context=70) for row in sense.rows[:TYPICAL_USAGES])


def concordance_data(
    study: WordStudy, senses: Sequence[Sense], values: Sequence[str], colours: Mapping[str, str], notes: Sequence[str]
) -> dict[str, Any]:
    """Each usage is coloured by its entry in `values`, and has its entry in `notes` beside it.

    Lines go sense by sense, the most typical first.
    """
    sizes = Counter(values)
    kinds = [{"name": value or NO_VALUE, "colour": colour, "size": sizes[value]} for value, colour in colours.items()]
    kind_of = {value: index for index, value in enumerate(colours)}
    lines = []
    for sense in senses:
        for row in sense.rows:
            parts = shortened(study.usages[row], CONTEXT)
            lines.append({"row": row, "parts": parts, "kind": kind_of[values[row]], "note": notes[row][:CONTEXT]})
    return {"sample": study.digest, "kinds": kinds, "lines": lines, "places": _in_unit_square(study.places)}


def _in_unit_square(places: Mapping[str, np.ndarray]) -> dict[str, list[list[float]]]:
    """In one frame that holds both spaces."""
    points = np.vstack(list(places.values()))
    middle = (points.min(axis=0) + points.max(axis=0)) / 2
    size = np.maximum(np.ptp(points, axis=0), 1e-3)
    return {space: ((xy - middle) / size + 0.5).astype(float).round(3).tolist() for space, xy in places.items()}


def shares_html(counts: Mapping[str, Counter[str]], colours: Mapping[str, str]) -> str:
    """A bar for each group, divided among the senses."""
    rows = ""
    for group, senses in counts.items():
        total = senses.total()
        parts = "".join(_share(name, senses[name], total, colours[name]) for name in colours if senses[name])
        rows += f"<b>{for_html(group)}</b><div>{parts}</div><small>{total:,}</small>"
    key = " ".join(f"<span>{dot(colour)}{for_html(name)}</span>" for name, colour in colours.items())
    return f'<div class="al-shares">{rows}</div><div class="al-key">{key}</div>'


def _share(name: str, count: int, total: int, colour: str) -> str:
    share = count / total
    text = f"{share:.0%}" if share >= MIN_LABELLED_SHARE else ""
    title = f"{for_html(name)}: {count:,} of {total:,}"
    return f'<i style="width: {share:.2%}; background: {faded(colour, 0.65)}" title="{title}">{text}</i>'


def timeline_figure(groups: Groups, shares: Mapping[str, Sequence[Estimate]], colours: Mapping[str, str]) -> FigureDict:
    """A point's `customdata` counts through the senses, and through the periods within each."""
    starts = np.array(list(groups.starts.values()), float)
    nudge = 0.01 * np.ptp(starts)  # so that the senses' intervals do not hide each other
    traces = []
    for number, (name, estimates) in enumerate(shares.items()):
        values, lows, highs = np.clip([(one.value, one.low, one.high) for one in estimates], 0, 1).T
        traces.append(
            {
                "type": "scatter",
                "name": for_plotly(name),
                "x": starts + nudge * (number - (len(shares) - 1) / 2),
                "y": values,
                "error_y": intervals(values, lows, highs, faded(colours[name], 0.5)),
                "customdata": list(range(number * len(starts), (number + 1) * len(starts))),
                "mode": "lines+markers",
                "marker": {"color": colours[name], "size": 10},
                "hovertemplate": "%{y:.0%}",
            }
        )
    ticks = [f"{for_plotly(period)}<br>({groups.of_usage.count(period)})" for period in groups.starts]
    xaxis = {"tickvals": starts, "ticktext": ticks, "fixedrange": True, "title": {"text": "Period (usages)"}}
    yaxis = {"tickformat": ".0%", "range": (-0.04, 1.04), "fixedrange": True, "title": {"text": "Share of usages"}}
    return figure_dict(traces, 340, xaxis=xaxis, yaxis=yaxis, showlegend=True)


def ranking_line(cells: Sequence[str], share: float | None = None, colour: str = NEUTRAL) -> str:
    """A bar of this share of the width, if any, and then the cells, which are HTML."""
    bar = "<span></span>"
    if share is not None:
        bar = f'<div><i style="width: {max(share, 0):.1%}; background: {colour}"></i></div>'
    spans = "".join(f"<span>{cell}</span>" for cell in cells)
    return f'<div class="al-rank">{bar}{spans}</div>'
