"""An explanation as HTML: sentences with shaded words, and bars for the largest dimensions."""

from collections.abc import Mapping, Sequence

from anchorlens.present.escape import for_html
from anchorlens.present.style import BROKEN, FIXED, NEUTRAL, SPACE_COLOURS, faded
from anchorlens.present.tables import Number
from anchorlens.words.explanation import Concentration, Explanation, WordEffect

MIN_FULL_SHADE = 0.05  # so that where no word matters, none looks as if it did
SHOWN_AROUND = 60  # characters beyond the words that were tried

STYLES = f"""<style>
.al-why ruby {{ ruby-position: under; }}
.al-why rt {{ font-size: .7rem; opacity: .75; padding: .3em .15em 0; }}
.al-why span {{ border-radius: .25em; padding: 0 .1em; }}
.al-why .al-apart {{ border-bottom: 2px dotted {BROKEN}; }}
.al-share {{ display: grid; grid-template-columns: auto 1fr auto; gap: .25rem .6rem; align-items: center;
    font-size: .9rem; font-variant-numeric: tabular-nums; }}
.al-share div {{ position: relative; height: .8rem; border-radius: .2rem; background: {faded(NEUTRAL, 0.12)}; }}
.al-share i {{ position: absolute; inset: 0 auto 0 0; border-radius: .2rem; }}
</style>"""


def shaded_sentences(explanation: Explanation, space: str) -> str:
    """Before and after share one scale of shades, so that they can be compared."""
    falls = [abs(fall) for effect in explanation.effects for fall in (effect.before, effect.after)]
    full_shade = max([MIN_FULL_SHADE, *falls])
    html = ""
    for number, usage in enumerate(explanation.usages, 1):
        pieces = [(usage.start, usage.end, f"<mark>{for_html(usage.word)}</mark>")]
        for effect in explanation.effects:
            if effect.sentence == number:
                pieces.append((effect.start, effect.end, _shaded_word(effect, space, full_shade)))
        html += f'<p class="al-usage al-why" dir="auto">{_joined(usage.text, sorted(pieces))}</p>'
    return html


def _shaded_word(effect: WordEffect, space: str, full_shade: float) -> str:
    fall = getattr(effect, space)
    strength = abs(fall) / full_shade
    colour = faded(FIXED if fall > 0 else BROKEN, round(0.6 * strength, 2))
    style_class = ' class="al-apart"' if fall < 0 and strength > 0.2 else ""
    word = f'<span{style_class} style="background: {colour}">{for_html(effect.word)}</span>'
    return f"<ruby>{word}<rt>{Number(fall)}</rt></ruby>"


def _joined(text: str, pieces: Sequence[tuple[int, int, str]]) -> str:
    """The text, with each (start, end, HTML) in place of its characters."""
    position = max(0, pieces[0][0] - SHOWN_AROUND)
    html = "…" if position else ""
    for start, end, piece in pieces:
        html += for_html(text[position:start]) + piece
        position = end
    html += for_html(text[position : position + SHOWN_AROUND])
    return html + "…" if position + SHOWN_AROUND < len(text) else html


def dimension_bars(concentrations: Mapping[str, Concentration]) -> str:
    """A pale bar for each space's cosine, and a solid one for its largest dimensions' part."""
    rows = ""
    for space, part in concentrations.items():
        colour = SPACE_COLOURS[space]
        bars = _bar(part.cosine, faded(colour, 0.35)) + _bar(part.largest, colour)
        rows += f"<b>{space.title()}</b><div>{bars}</div><span>{part.largest:.2f} of {part.cosine:.2f}</span>"
    return f'<div class="al-share">{rows}</div>'


def _bar(value: float, colour: str) -> str:
    return f'<i style="width: {max(value, 0):.1%}; background: {colour}"></i>'
