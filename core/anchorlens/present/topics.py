"""The five benchmarks at one place of the slider between word and topic, as plain HTML in the gauges' styles."""

from anchorlens.present.published import WITHIN_WORD
from anchorlens.present.results import BASE, HELD_OUT, TITLES, Row, number, shipped, verdict
from anchorlens.present.style import NEUTRAL, SPACE_COLOURS, faded

SHARES = [step / 10 for step in range(11)]


def slider_row(share: float, baseline: str = "") -> Row:
    return Row(f"{BASE}/topic", f"share/{share:g}", baseline)


def slider_answer(share: float) -> str:
    pull = f"Pulled {1 - share:.0%} towards their word and {share:.0%} towards their topic"
    ends = {0.0: "Pulled towards their own word, as in the paper", 1.0: "Pulled towards their sentence's topic"}
    return f"{ends.get(share, pull)}, vectors are {verdict(slider_row(share, 'before'), HELD_OUT)}."


def benchmarks_html(share: float) -> str:
    """A line for each benchmark. All share one scale, which holds every stop, so that only the dots move."""
    gains = {(stop, name): shipped()[slider_row(stop, "before"), name] for stop in SHARES for name in HELD_OUT}
    lowest = min(0, *(gain.low for gain in gains.values()))
    highest = max(0, *(gain.high for gain in gains.values()))

    def percent(gain: float) -> float:
        return round(100 * (gain - lowest) / (highest - lowest), 1)

    colour = SPACE_COLOURS["after"]
    rows = []
    for name in HELD_OUT:
        gain = gains[share, name]
        low = percent(gain.low)
        high = percent(gain.high)
        shown = number(slider_row(share, "before"), name)
        assert shown
        gain_text = f"<b>{shown.value_text}</b>" if shown.significant else shown.value_text
        asks = "one word" if name in WITHIN_WORD[:2] else "two words"
        rows.append(
            f'<span>{TITLES[name].partition(",")[0]} <span class="al-small">{asks}</span></span>'
            f'<div class="al-track" title="{shown}">'
            f'<i style="left:{(low + high) / 2}%;width:{high - low}%;height:5px;background:{faded(colour, 0.4)}"></i>'
            f'<i style="left:{percent(0)}%;height:1.6rem;border-left:2px solid {SPACE_COLOURS["before"]}"></i>'
            f'<i style="left:{percent(gains[0, name].value)}%;padding:.35rem;'
            f'border-radius:50%;border:2px solid {NEUTRAL}"></i>'
            f'<i style="left:{percent(gain.value)}%;padding:.4rem;border-radius:50%;background:{colour}"></i></div>'
            f"<span>{number(slider_row(share), name)} ({gain_text})</span>"
        )
    return f'<div class="al-margins">{"".join(rows)}</div>'
