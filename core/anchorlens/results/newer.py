"""Models newer than the paper's, and languages other than English: their records, tables and verdicts."""

from functools import cache

from msgspec import Struct

from anchorlens.results.gains import BENCHMARK_TITLES, verdict_on
from anchorlens.results.numbers import Number, gain_on, score_on
from anchorlens.results.published import PAPER_BENCHMARKS
from anchorlens.results.records import EncoderSetup, Estimate, SystemResult
from anchorlens.results.rendering import Cell, Table
from anchorlens.results.shipped import FiguresFile
from anchorlens.text.languages import get_language


class ModelResult(Struct, frozen=True):
    """`systems` are raw, before and after, with SGNS under the paper's recipe."""

    setup: EncoderSetup
    echo: bool
    systems: dict[str, SystemResult]


class LanguageResult(Struct, frozen=True):
    """Held-out accuracy on MCL-WiC by space, and the gain in it over raw and over before."""

    language: str
    guide: str
    recipe: str
    anchors: int
    accuracy: dict[str, float]
    gains: dict[str, Estimate]


class EchoResult(Struct, frozen=True):
    """AUC on WiC dev, on vectors centred on their own mean."""

    model: str
    once: float
    twice: float
    gain: Estimate


class NewerResults(Struct, frozen=True):
    models: dict[str, ModelResult] = {}
    languages: list[LanguageResult] = []
    echo: EchoResult | None = None


NEWER_FILE = FiguresFile("newer", NewerResults)


@cache
def shipped_newer() -> NewerResults:
    return NEWER_FILE.read()


def models_table(newer: NewerResults) -> Table:
    rows: list[list[Cell]] = []
    for name, model in newer.models.items():
        for space, system in model.systems.items():
            rows.append([f"{name}: {space}", *[_score(system, benchmark) for benchmark in PAPER_BENCHMARKS]])
        for baseline in ("raw", "before"):
            gains = [_gain(model, baseline, benchmark) for benchmark in PAPER_BENCHMARKS]
            rows.append([f"{name}: gain over {baseline}", *gains])
    setups = "; ".join(_setup_text(name, model) for name, model in newer.models.items())
    note = f"SGNS under the paper's recipe at alpha 0.5. {setups}. Intervals are 95%, and bold ones leave out 0."
    return Table("Newer models", ["System", *[BENCHMARK_TITLES[name] for name in PAPER_BENCHMARKS]], rows, note)


def model_verdicts(newer: NewerResults) -> list[str]:
    """Against before, since most of the gain over raw vectors needs no guide."""
    verdicts = []
    for name, model in newer.models.items():
        gains = {benchmark: _gain(model, "before", benchmark) for benchmark in PAPER_BENCHMARKS}
        verdicts.append(f"Against centred vectors, the transform makes **{name}** {verdict_on(gains)}.")
    return verdicts


def languages_table(newer: NewerResults) -> Table:
    rows: list[list[Cell]] = []
    for result in newer.languages:
        row: list[Cell] = [
            f"{get_language(result.language).name}, {result.guide}, {result.recipe}",
            Number(result.anchors, 0),
        ]
        row += [score_on("wic", accuracy) for accuracy in result.accuracy.values()]
        row += [gain_on("wic", gain) for gain in result.gains.values()]
        rows.append(row)
    note = (
        "xlm-roberta-base on MCL-WiC's development sets: accuracy in percent, with thresholds cross-validated. Anchors "
        "come from a small treebank of each language. French also chose the default, so only Chinese is a fresh "
        "test. Intervals are 95%, and bold ones leave out 0."
    )
    header = ["Language, guide and recipe", "Anchors", "Raw", "Before", "After", "Over raw", "Over before"]
    return Table("French and Chinese", header, rows, note)


def echo_verdict(echo: EchoResult) -> str:
    return (
        f"A causal model cannot see what follows a word. On WiC dev, {echo.model}'s centred vectors have an AUC of "
        f"{Number(echo.once)} when it is given each sentence once, and {Number(echo.twice)} when it is given it twice: "
        f"a difference of {gain_on('auc', echo.gain)}."
    )


def _score(system: SystemResult, benchmark: str) -> Number | None:
    if benchmark not in system.scores:
        return None
    return score_on(benchmark, system.scores[benchmark])


def _gain(model: ModelResult, baseline: str, benchmark: str) -> Number | None:
    gains = model.systems["after"].gains[baseline]
    if benchmark not in gains:
        return None
    return gain_on(benchmark, gains[benchmark])


def _setup_text(name: str, model: ModelResult) -> str:
    setup = model.setup
    text = f"{name} has {setup.words:,} anchors from {setup.tokens:,} tokens, at layers {setup.layers}"
    if model.echo:
        text += ", with each text given twice"
    return text
