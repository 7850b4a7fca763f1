"""A system's gains over a baseline, ours and published, and what their intervals say."""

from collections.abc import Mapping, Sequence

from anchorlens.benchmarks.table import BENCHMARKS
from anchorlens.results import published
from anchorlens.results.numbers import Number, gain_on, score_on
from anchorlens.results.published import PAPER_BENCHMARKS
from anchorlens.results.records import Results
from anchorlens.results.systems import before

BENCHMARK_TITLES = {name: BENCHMARKS[name].title for name in PAPER_BENCHMARKS} | {"auc": "WiC AUC"}


def gain_of(results: Results, system: str, baseline: str, benchmark: str) -> Number | None:
    """None where the system was not fitted, or not scored on the benchmark."""
    if system not in results.systems:
        return None
    if system.endswith("/raw") and baseline == "before":  # only the reverse is stored
        centred = results.systems[before(system.removesuffix("/raw"))]
        return gain_on(benchmark, centred.gains["raw"][benchmark].negated())
    gains = results.systems[system].gains.get(baseline, {})
    if benchmark not in gains:
        return None
    return gain_on(benchmark, gains[benchmark])


def score_differences(new: Mapping[str, float], old: Mapping[str, float]) -> dict[str, float]:
    return {benchmark: new[benchmark] - old[benchmark] for benchmark in new if benchmark in old}


def published_gains(encoder: str) -> dict[str, dict[str, float]]:
    """By guide or control, over the paper's own baseline. It is empty for an encoder that the paper lacks."""
    if encoder not in published.SCORES:
        return {}
    rows = published.SCORES[encoder] | {"alone": published.FASTTEXT_ALONE}
    return {name: score_differences(row, rows["none"]) for name, row in rows.items()}


def against_published_best(system: str, scores: Mapping[str, float]) -> str:
    """Where one system's five scores stand against the paper's best in each column."""
    columns: dict[str, list[str]] = {"at or above it": [], "below it": []}
    for benchmark, gap in score_differences(scores, published.BEST).items():
        side = "at or above it" if gap >= 0 else "below it"
        columns[side].append(f"{BENCHMARK_TITLES[benchmark]} ({score_on(benchmark, gap, signed=True)})")
    sides = ", and ".join(f"{side} on {in_words(titles)}" for side, titles in columns.items() if titles)
    return (
        f"Against the paper's best score in each column, {system} is {sides}. Those bests come from five systems, "
        "and our guides differ from the paper's, so this compares set-ups and not only recipes."
    )


def gain_verdict(results: Results, system: str, baseline: str) -> str:
    """On which of the five benchmarks a system is clearly better or worse."""
    return verdict_on({benchmark: gain_of(results, system, baseline, benchmark) for benchmark in PAPER_BENCHMARKS})


def verdict_on(gains: Mapping[str, Number | None]) -> str:
    titles_by_verdict: dict[str, list[str]] = {"clearly better": [], "clearly worse": [], "within noise": []}
    for benchmark, gain in gains.items():
        if gain:
            titles_by_verdict[_verdict(gain)].append(BENCHMARK_TITLES[benchmark])
    return "; ".join(f"{verdict} on {in_words(titles)}" for verdict, titles in titles_by_verdict.items() if titles)


def _verdict(gain: Number) -> str:
    if not gain.significant:
        return "within noise"
    return "clearly better" if gain.value > 0 else "clearly worse"


def in_words(items: Sequence[str]) -> str:
    """A list as a sentence holds it: "a, b and c"."""
    if not items:
        return "none"
    if len(items) == 1:
        return items[0]
    return f"{', '.join(items[:-1])} and {items[-1]}"
