"""The five benchmarks at one place of the slider between word and topic, as plain HTML in the gauges' styles."""

from collections.abc import Sequence

from anchorlens.figures.style import NEUTRAL, SPACE_COLOURS, faded
from anchorlens.results.blending import SLIDER_BASELINE
from anchorlens.results.blending_records import SliderStop
from anchorlens.results.gains import BENCHMARK_TITLES
from anchorlens.results.numbers import gain_on, score_on
from anchorlens.results.published import PAPER_BENCHMARKS

ASKS = {
    "usim": "one word",
    "wic": "one word",
    "cosimlex1": "two words",
    "cosimlex2": "two words",
    "scws": "two words",
}


def benchmarks_html(stops: Sequence[SliderStop], chosen: SliderStop) -> str:
    """A line for each benchmark. All share one scale, which holds every stop, so that only the dots move."""
    ends = [0.0]
    for stop in stops:
        for name in PAPER_BENCHMARKS:
            gain = stop.result.gains[SLIDER_BASELINE][name]
            ends += [gain.low, gain.high]

    def percent(gain: float) -> float:
        return round(100 * (gain - min(ends)) / (max(ends) - min(ends)), 1)

    colour = SPACE_COLOURS["after"]
    rows = []
    for name in PAPER_BENCHMARKS:
        gain = chosen.result.gains[SLIDER_BASELINE][name]
        low = percent(gain.low)
        high = percent(gain.high)
        paper = percent(stops[0].result.gains[SLIDER_BASELINE][name].value)
        number = gain_on(name, gain)
        gain_text = f"<b>{number.value_text}</b>" if number.significant else number.value_text
        rows.append(
            f'<span>{BENCHMARK_TITLES[name]} <span class="al-small">{ASKS[name]}</span></span>'
            f'<div class="al-track" title="{number}">'
            f'<i style="left:{(low + high) / 2}%;width:{high - low}%;height:5px;background:{faded(colour, 0.4)}"></i>'
            f'<i style="left:{percent(0)}%;height:1.6rem;border-left:2px solid {SPACE_COLOURS["before"]}"></i>'
            f'<i style="left:{paper}%;padding:.35rem;border-radius:50%;border:2px solid {NEUTRAL}"></i>'
            f'<i style="left:{percent(gain.value)}%;padding:.4rem;border-radius:50%;background:{colour}"></i></div>'
            f"<span>{score_on(name, chosen.result.scores[name])} ({gain_text})</span>"
        )
    return f'<div class="al-margins">{"".join(rows)}</div>'
