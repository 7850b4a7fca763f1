"""A pair's cosines against their thresholds: as HTML gauges, which draw at once, and as a chart."""

from collections.abc import Mapping, Sequence

import numpy as np

from anchorlens.bundle.scores import BIN_EDGES, Scores
from anchorlens.evaluation.comparison import Verdict
from anchorlens.evaluation.wording import label, margin_text, verdict
from anchorlens.present.escape import for_html, for_plotly
from anchorlens.present.style import NEUTRAL, SPACE_COLOURS, FigureDict, faded, figure_dict, right_margin_note
from anchorlens.recipes import RECIPES, PaperRecipe

Range = tuple[float, float]
BINS_PER_BAR = 2
TICKS = (-1, -0.5, 0, 0.5, 1)
TITLES = {"raw": "Raw cosine", "before": "Cosine before", "after": "Cosine after"}
SUBTITLES = {"raw": "As the model gives it", "after": "With the transform"}

STYLES = f"""
.al-cards {{ display: grid; gap: .75rem; grid-template-columns: repeat(auto-fit, minmax(15rem, 1fr)); }}
.al-card {{ border: 1px solid {faded(NEUTRAL, 0.35)}; border-radius: .5rem; padding: .6rem .9rem; min-width: 0; }}
.al-card header {{ display: flex; justify-content: space-between; align-items: center; gap: .5rem; }}
.al-card header small {{ display: block; }}
.al-card small, .al-small {{ opacity: .75; font-size: .85rem; }}
.al-value {{ font-size: 1.9rem; font-variant-numeric: tabular-nums; }}
.al-gauge {{ position: relative; height: 6rem; margin: 1.4rem 0 1.3rem 3.3rem; font-size: .8rem; }}
.al-gauge > * {{ position: absolute; white-space: nowrap; }}
.al-gauge > small {{ left: -3.3rem; font-size: .8rem; line-height: 1.15; }}
.al-bars {{ inset: 0; }}
.al-line {{ top: 0; bottom: 0; translate: -50%; }}
.al-line > span {{ position: absolute; bottom: 100%; padding: 0 .3rem; border-radius: .2rem; color: #14171C; }}
.al-tick {{ top: 100%; translate: -50%; opacity: .75; }}
.al-margins {{ display: grid; grid-template-columns: auto minmax(4rem, 1fr) auto; gap: .55rem .9rem;
    align-items: center; font-size: .9rem; font-variant-numeric: tabular-nums; }}
.al-track {{ position: relative; height: 1rem; }}
.al-track > i {{ position: absolute; top: 50%; translate: -50% -50%; }}
.al-matrix {{ width: 100%; table-layout: fixed; border-collapse: separate; border-spacing: 2px; font-size: .85rem; }}
.al-matrix caption {{ caption-side: top; padding: 0; color: inherit; font-weight: 600; font-size: 1rem; }}
.al-matrix :is(th, td) {{ padding: .2rem 0; text-align: center; font-weight: 400; border-radius: .2rem; }}
.al-matrix tr > :first-child {{ width: 4.2rem; text-align: left; overflow: hidden; text-overflow: ellipsis;
    white-space: nowrap; }}
"""


def cards_html(cosines: Mapping[str, float], scores: Mapping[str, Scores], recipe: str) -> str:
    """A card for each space: the cosine and, given `scores`, its verdict and its place among labelled pairs."""
    subtitles = SUBTITLES | {"before": RECIPES.get(recipe, PaperRecipe).before}
    cards = []
    for space, cosine in cosines.items():
        if not scores:
            cards.append(card_html(TITLES[space], subtitles[space], cosine))
            continue
        threshold = scores[space].threshold
        judged = f"Judged <b>{verdict(cosine, threshold)}</b>"
        margin = f"<small>{margin_text(cosine, threshold)}, {threshold:.3f}</small>"
        gauge = gauge_html(space, cosine, scores[space], cosine_range(cosines, scores))
        cards.append(card_html(TITLES[space], subtitles[space], cosine, f"{gauge}{judged}<br>{margin}"))
    return f'<div class="al-cards">{"".join(cards)}</div>'


def card_html(title: str, subtitle: str, cosine: float, body: str = "") -> str:
    heading = f"<div><b>{title}</b><small>{subtitle}</small></div>"
    return f'<div class="al-card"><header>{heading}<span class="al-value">{cosine:.3f}</span></header>{body}</div>'


def cosine_range(cosines: Mapping[str, float], scores: Mapping[str, Scores]) -> Range:
    """One range for every space, which holds this pair, the thresholds and all but a few reference pairs."""
    cumulative = np.cumsum(sum(space.same + space.different for space in scores.values()), axis=None)
    lowest_reference = BIN_EDGES[np.searchsorted(cumulative, 0.002 * cumulative[-1])]
    thresholds = [space.threshold for space in scores.values()]
    return min(lowest_reference, *cosines.values(), *thresholds, 0) - 0.04, 1.02


def gauge_html(space: str, cosine: float, scores: Scores, shown: Range) -> str:
    """A cosine against its space's threshold, over same-sense pairs (upwards) and different-sense pairs (downwards)."""
    colour = SPACE_COLOURS[space]
    same = _bar_shares(scores.same)
    different = _bar_shares(scores.different)
    scale = 48 / max(same.max(), different.max(), 1e-9)
    place = _percent(cosine, shown)
    parts = [
        _bars(scale * same, shown, faded(colour, 0.6)),
        _bars(-scale * different, shown, faded(NEUTRAL, 0.4)),
        '<small style="bottom:56%">same<br>sense</small><small style="top:56%">different<br>sense</small>',
        f'<div class="al-line" style="left:{_percent(scores.threshold, shown)}%;border-left:2px dashed"></div>',
        f'<div class="al-line" style="left:{place}%;width:3px;background:{colour}">'
        f'<span style="translate:-{place}%;background:color-mix(in srgb,{colour} 55%,white)">this pair</span></div>',
    ]
    for tick in TICKS:
        if tick >= shown[0]:
            parts.append(f'<span class="al-tick" style="left:{_percent(tick, shown)}%">{tick}</span>')
    description = f"The cosine {cosine:.3f} and the threshold {scores.threshold:.3f}, among same and different pairs"
    return f'<div class="al-gauge" role="img" aria-label="{description}">{"".join(parts)}</div>'


def _percent(cosine: float, shown: Range) -> float:
    low, high = shown
    return round(100 * float(cosine - low) / float(high - low), 1)


def _bar_shares(counts: np.ndarray) -> np.ndarray:
    return counts.reshape(-1, BINS_PER_BAR).sum(axis=1) / max(counts.sum(), 1)


def _bars(heights: np.ndarray, shown: Range, colour: str) -> str:
    """One box cut to a histogram's outline. Heights are percentages of the gauge, from its middle."""
    edges = [_percent(edge, shown) for edge in BIN_EDGES[::BINS_PER_BAR].tolist()]
    corners = ["0% 50%"]
    for left, right, height in zip(edges, edges[1:], heights.tolist(), strict=False):
        if right > 0:
            corners += [f"{left}% {50 - height:.1f}%", f"{right}% {50 - height:.1f}%"]
    corners.append(f"{edges[-1]}% 50%")
    return f'<div class="al-bars" style="background:{colour};clip-path:polygon({",".join(corners)})"></div>'


def margins_html(verdicts: Sequence[Verdict]) -> str:
    """One line for each space: its threshold as a tick, and the pair's cosine as a dot."""
    values = [value for one in verdicts for value in (one.cosine, one.threshold)]
    shown = (min(values) - 0.02, max(values) + 0.02)
    rows = []
    for one in verdicts:
        colour = SPACE_COLOURS[one.space]
        dot = _percent(one.cosine, shown)
        tick = _percent(one.threshold, shown)
        rows.append(
            f'<span>{for_html(one.title)}</span><div class="al-track" title="Threshold {one.threshold:.3f}">'
            f'<i style="left:{(dot + tick) / 2:.1f}%;width:{abs(dot - tick):.1f}%;height:5px;'
            f'background:{faded(colour, 0.4)}"></i>'
            f'<i style="left:{tick}%;height:1rem;border-left:2px solid"></i>'
            f'<i style="left:{dot}%;padding:.4rem;border-radius:50%;background:{colour}"></i></div>'
            f"<span>{one.cosine:.3f}, {label(one.same)}</span>"
        )
    return f'<div class="al-margins">{"".join(rows)}</div>'


def matrices_html(matrices: Mapping[str, np.ndarray], words: Sequence[str]) -> str:
    """Cosines between all usages before and after, on one scale, and their change."""
    before = matrices["before"]
    after = matrices["after"]
    pairs = ~np.eye(len(words), dtype=bool)
    low = min(before[pairs].min(), after[pairs].min()) - 0.01
    high = max(before[pairs].max(), after[pairs].max())
    change = after - before
    tables = [
        _matrix("Before", words, before, -(before - low) / (high - low), ".2f"),
        _matrix("After", words, after, (after - low) / (high - low), ".2f"),
        _matrix("Change", words, change, change / max(np.abs(change).max(), 0.05), "+.2f"),
    ]
    return f'<div class="al-cards al-matrices">{"".join(tables)}</div>'


def _matrix(title: str, words: Sequence[str], values: np.ndarray, shades: np.ndarray, number_format: str) -> str:
    """A shade runs from -1, the full colour of "before", to 1, that of "after"."""
    heads = "".join(f"<th>{number}</th>" for number in range(1, len(words) + 1))
    rows = [f"<tr><td></td>{heads}</tr>"]
    for row, word in enumerate(words):
        cells = [_cell(value, shade, number_format) for value, shade in zip(values[row], shades[row], strict=True)]
        cells[row] = "<td></td>"
        rows.append(f"<tr><th>{row + 1} <bdi>{for_html(word[:40])}</bdi></th>{''.join(cells)}</tr>")
    return f'<table class="al-matrix"><caption>{title}</caption>{"".join(rows)}</table>'


def _cell(value: float, shade: float, number_format: str) -> str:
    """Without the zero before the point, to fit small cells."""
    colour = faded(SPACE_COLOURS["after" if shade > 0 else "before"], round(0.05 + 0.6 * abs(float(shade)), 2))
    text = format(value, number_format).replace("0.", ".", 1)
    return f'<td style="background:{colour}" title="{value:.3f}">{text}</td>'


def guides_figure(verdicts: Sequence[Verdict]) -> FigureDict:
    """One line for each space: its threshold as a tick, and the pair's cosine as a dot."""
    titles = [for_plotly(row.title) for row in verdicts]
    colours = [SPACE_COLOURS[row.space] for row in verdicts]
    traces = []
    notes = []
    for row, title, colour in zip(verdicts, titles, colours, strict=True):
        traces.append(_margin_line(row, title, colour))
        notes.append(right_margin_note(f"{row.cosine:.3f}, {label(row.same)}", title))

    tick = {"symbol": "line-ns", "size": 16, "line": {"width": 2, "color": NEUTRAL}}
    dot = {"size": 13, "color": colours}
    traces.append(_markers("threshold", [row.threshold for row in verdicts], titles, tick))
    traces.append(_markers("this pair", [row.cosine for row in verdicts], titles, dot))
    return figure_dict(
        traces,
        110 + 34 * len(verdicts),
        margin={"r": 104},
        annotations=notes,
        xaxis={"title": {"text": "Cosine"}, "fixedrange": True},
        yaxis={"autorange": "reversed", "fixedrange": True},
    )


def _margin_line(row: Verdict, title: str, colour: str) -> FigureDict:
    return {
        "x": [row.threshold, row.cosine],
        "y": [title, title],
        "mode": "lines",
        "line": {"color": faded(colour, 0.4), "width": 5},
        "hoverinfo": "skip",
        "showlegend": False,
    }


def _markers(name: str, x: list[float], y: list[str], marker: FigureDict) -> FigureDict:
    return {"name": name, "x": x, "y": y, "mode": "markers", "marker": marker, "hovertemplate": "%{x:.3f}"}
