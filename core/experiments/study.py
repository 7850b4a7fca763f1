"""From stored cosines to the long table of results. It needs the datasets, and no model."""

from collections.abc import Mapping, Sequence
from functools import cache
from itertools import compress, product

import numpy as np

from anchorlens.bundle.reading import Bundle, open_bundle
from anchorlens.bundle.scores import Scores
from anchorlens.datasets.benchmarks import BENCHMARKS, Benchmark
from anchorlens.datasets.pairs import PairSet
from anchorlens.datasets.rated import SCWS
from anchorlens.datasets.wic import PAPER_PAIRS, WIC
from anchorlens.datasets.wordnet import sense_count
from anchorlens.evaluation.flips import Flips, FlipTableCell
from anchorlens.evaluation.metrics import measure
from anchorlens.evaluation.thresholds import fit_threshold
from anchorlens.evaluation.wording import label
from anchorlens.io.files import write_file
from anchorlens.io.spreadsheet import as_csv
from anchorlens.present.published import INTER_WORD, PAPER_BENCHMARKS, WITHIN_WORD
from anchorlens.present.results import BEFORE, MAIN, PAPER_ENCODERS, Figures, Row, after, read_results, results_path
from anchorlens.statistics import Estimate, Resampled
from experiments.bundles import BUNDLES, STATIC_GUIDES, benchmark_pairs
from experiments.controls import Cosines, stored_controls

MEASURED = BENCHMARKS | {"auc": Benchmark("", WIC, "auc"), "scws_even": Benchmark("", SCWS, "spearman")}


def store(figures: Figures) -> None:
    """Put these in the shipped table, in place of all that it has for the same models."""
    models = {row.model for row, _ in figures}
    kept = {key: figure for key, figure in read_results().items() if key[0].model not in models}
    lines = []
    for (row, benchmark), figure in (figures | kept).items():
        lines.append([*row, benchmark, *(round(value, 6) for value in (figure.value, figure.low, figure.high))])
    header = [*Row._fields, "benchmark", "value", "low", "high"]
    write_file(results_path(), as_csv(header, lines).replace("\r", "").encode())


class Scoreboard:
    """Systems' scores with their bootstrap samples, from which any difference gets an interval."""

    def __init__(self) -> None:
        self.figures: Figures = {}
        self._samples: dict[Row, dict[str, Resampled]] = {}

    def add(self, model: str, cosines: Cosines) -> None:
        """Score a model's systems, and set each against those of the usual baselines that are among them."""
        for system, by_dataset in cosines.items():
            self._samples[Row(model, system)] = _measure_all(by_dataset)
        for system in cosines:
            recipe = system.split("/")[2] if system.startswith("after/") else "paper"
            baselines = {"raw": "raw", "before": f"before/{recipe}"}
            if system in (after(recipe="blended"), after("topics")):
                baselines["paper"] = after()
            for benchmark, score in self._samples[Row(model, system)].items():
                self.figures[Row(model, system), benchmark] = Estimate(score.value)
                for role, baseline in baselines.items():
                    if baseline in cosines and baseline != system:
                        gain = self.gain(model, system, baseline, benchmark)
                        self.figures[Row(model, system, role), benchmark] = gain.estimate()
                        if benchmark == "wic":
                            self.figures[Row(model, system, role), "wic_p"] = Estimate(gain.p_value)

    def gain(self, model: str, system: str, baseline: str, benchmark: str) -> Resampled:
        return self._samples[Row(model, system)][benchmark] - self._samples[Row(model, baseline)][benchmark]


def _measure_all(by_dataset: Mapping[str, np.ndarray]) -> dict[str, Resampled]:
    """A pair that a control cannot score has NaN. An anchor is the same in both contexts, so it has no CoSimLex-I."""
    scores = {}
    for name, benchmark in MEASURED.items():
        cosines = by_dataset.get(benchmark.dataset.name)
        if cosines is None or (name == "cosimlex1" and np.isnan(cosines).any()):
            continue
        pairs = _subset(benchmark.dataset.name, tuple(np.isfinite(cosines)))
        rows = pairs.rows_in(benchmark.split)
        if name == "scws_even":
            rows = np.flatnonzero([pair.line % 2 == 0 for pair in pairs.pairs])
        scores[name] = measure(pairs, fit_threshold(pairs, cosines[np.isfinite(cosines)]), benchmark.metric, rows)
    return scores


@cache
def _subset(dataset: str, keep: tuple[bool, ...]) -> PairSet:
    """Cached, because bootstrap samples are drawn once for each PairSet object."""
    pairs = benchmark_pairs()[dataset]
    return pairs if all(keep) else PairSet(dataset, tuple(compress(pairs.pairs, keep)))


def stored_scores(bundle: Bundle, dataset: str) -> dict[str, Scores]:
    stored = bundle.scores(dataset)
    assert stored, f"{bundle.name} is not scored on {dataset}"
    return stored.systems


def bundle_cosines(bundle: Bundle) -> Cosines:
    """The very cosines that the app shows."""
    by_dataset = {dataset: stored_scores(bundle, dataset) for dataset in benchmark_pairs()}
    return {key: {dataset: scores[key].cosines for dataset, scores in by_dataset.items()} for key in by_dataset["wic"]}


def write_results() -> None:
    board = Scoreboard()
    for name in BUNDLES:
        board.add(name, bundle_cosines(open_bundle(name)))
    for model, cosines in stored_controls().items():
        board.add(model, cosines)
    for name in PAPER_ENCODERS:
        board.figures |= _wic_details(name)
    for name, cases in _evidence(board).items():
        row = Row("claims/", name)
        board.figures[row, "mean"] = Resampled.mean_of(cases).estimate()
        board.figures[row, "cases"] = Estimate(len(cases))
        board.figures[row, "in favour"] = Estimate(sum(case.value > 0 for case in cases))
    store(board.figures)


def _wic_flips(model: str, guide: str) -> Flips:
    scores = stored_scores(open_bundle(model), "wic")
    return Flips.of(benchmark_pairs()["wic"], {"before": scores[BEFORE], "after": scores[after(guide)]})


def _wic_details(model: str) -> Figures:
    """What the paper reports of its flips on train and dev, and of its two pairs."""
    flips = _wic_flips(model, "sgns")
    pairs = flips.pairs
    train_and_dev = flips.where(pairs.split != "test")
    figures = {}
    for verdict, gold in product((True, False), repeat=2):
        kind = f"{label(not verdict)} → {label(verdict)}, {'right' if verdict == gold else 'wrong'}"
        figures[Row(model, after()), kind] = Estimate(
            len(train_and_dev.in_cell(FlipTableCell(gold, not verdict, verdict)))
        )
    groups = {f"{label(same)} pairs": train_and_dev.where(pairs.same == same) for same in (True, False)}
    for word, paper_pair in PAPER_PAIRS.items():
        wanted = paper_pair.among(pairs.pairs)
        groups[f"{word} pair"] = flips.where(np.array([pair is wanted for pair in pairs.pairs]))
    for (group, chosen), (side, system) in product(groups.items(), {"before": BEFORE, "after": after()}.items()):
        figures[Row(model, system), group] = Estimate(float(chosen.cosines(side).mean()))
    return figures


def _evidence(board: Scoreboard) -> dict[str, list[Resampled]]:
    """By the names in `present.claims`, differences that are above 0 if the claim is true."""
    cases: dict[str, list[Resampled]] = {}

    def compare(name: str, model: str, system: str, baseline: str, benchmarks: Sequence[str]) -> None:
        cases.setdefault(name, []).extend(board.gain(model, system, baseline, benchmark) for benchmark in benchmarks)

    for model, guide in product(PAPER_ENCODERS, STATIC_GUIDES):
        compare("within-word", model, after(guide), BEFORE, WITHIN_WORD)
        compare("inter-word", model, after(guide), BEFORE, INTER_WORD)
        compare("over raw", model, after(guide), "raw", PAPER_BENCHMARKS)
        if guide != "fasttext":
            compare("fasttext", model, after("fasttext"), after(guide), PAPER_BENCHMARKS)
        flips = _wic_flips(model, guide)
        rise = flips.cosines("after") - flips.cosines("before")
        cases.setdefault("drawn together", []).append(_one_sense_less_several(flips.pairs, rise, flips.pairs.same))
        cases.setdefault("gain from one sense", []).append(
            _one_sense_less_several(flips.pairs, flips.changes.gains / 100)
        )
    for model in PAPER_ENCODERS:
        compare("contextual", model, BEFORE, after("bert" if model == MAIN else "roberta"), INTER_WORD)
        compare("concatenation", f"{model}/controls", BEFORE, "concatenated/fasttext", PAPER_BENCHMARKS)
        compare("centring", model, BEFORE, "raw", PAPER_BENCHMARKS)
    for guide in STATIC_GUIDES:
        compare("lemmas", f"{MAIN}/lemmas", after(guide), BEFORE, WITHIN_WORD)
        compare("anchors", f"{MAIN}/anchors", after(guide), BEFORE, INTER_WORD)
    return cases


def _one_sense_less_several(pairs: PairSet, values: np.ndarray, among: np.ndarray | bool = True) -> Resampled:
    senses = np.array([sense_count(pair.word, pair.pos) for pair in pairs.pairs])
    one, several = (
        pairs.bootstrap.mean(values, np.flatnonzero(chosen & among)) for chosen in (senses == 1, senses > 1)
    )
    return one - several
