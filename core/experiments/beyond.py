"""What the paper did not try: newer models, an echo, French and Chinese, the topic slider and the shipped sweep."""

import msgspec

from anchorlens.building.pipeline import build
from anchorlens.building.request import BuildRequest
from anchorlens.bundle.reading import open_bundle
from anchorlens.datasets.benchmarks import BENCHMARKS
from anchorlens.datasets.pairs import PairSet
from anchorlens.evaluation.given_pairs import open_pairs
from anchorlens.evaluation.methods import Method, centred
from anchorlens.evaluation.metrics import measure
from anchorlens.evaluation.study import study_pairs
from anchorlens.evaluation.system import System
from anchorlens.evaluation.thresholds import fit_threshold
from anchorlens.io.paths import data_folder
from anchorlens.present.results import BASE, BEFORE, Figures, Row, after
from anchorlens.present.topics import SHARES, slider_row
from anchorlens.statistics import Estimate
from anchorlens.teaching.topics import between_word_and_topic
from anchorlens.workspace.sweeps import shipped_sweep
from experiments.bundles import BUILD, DTYPE, GUIDE_SOURCES, benchmark_pairs
from experiments.controls import Cosines, encoded, swept
from experiments.study import Scoreboard, bundle_cosines, store

MODELS = {"xlm-roberta-base": "FacebookAI/xlm-roberta-base", "smollm2-135m": "HuggingFaceTB/SmolLM2-135M"}
CAUSAL = "smollm2-135m"
MULTILINGUAL = "xlm-roberta-base"
TREEBANKS = {"fr": "fr_gsd-ud-*.conllu.gz", "zh": "zh_gsdsimp-ud-*.conllu.gz"}
LANGUAGE_GUIDES = {"topics": "topics:model", "model": "model", "corpus": "corpus"}
LANGUAGE_SYSTEMS = [("topics", "standardised"), ("model", "blended"), ("model", "paper"), ("corpus", "paper")]


def score_model(name: str) -> None:
    request = BuildRequest(
        str(BUILD / "bundles" / name),
        MODELS[name],
        corpus=("wikipedia",),
        words=15_000,
        max_tokens=125_000,
        guides={"sgns": GUIDE_SOURCES["sgns"]},
        maps=False,
        benchmarks=tuple(BENCHMARKS),
        dtype=DTYPE,
    )
    cosines = bundle_cosines(build(request))
    board = Scoreboard()
    board.add(name, {system: cosines[system] for system in ("raw", BEFORE, after())})
    store(board.figures)


def score_echo() -> None:
    """The choice is made on WiC dev, which may be used for tuning."""
    pairs = PairSet("wic", tuple(pair for pair in benchmark_pairs()["wic"].pairs if pair.split == "dev"))
    scores = []
    for echo in (False, True):
        spec = msgspec.structs.replace(open_bundle(BUILD / "bundles" / CAUSAL).encoder, echo=echo)
        (cosines,) = swept(pairs, encoded(spec, pairs), {"centred": centred}).values()
        scores.append(measure(pairs, fit_threshold(pairs, cosines), "auc", pairs.rows_in(None)))
    once, twice = scores
    store({(Row(f"echo/{CAUSAL}", "twice", "once"), "auc"): (twice - once).estimate()})


def score_languages() -> None:
    folder = data_folder() / "languages"
    model = f"languages/{MULTILINGUAL}"
    figures: Figures = {}
    for code, treebank in TREEBANKS.items():
        request = BuildRequest(
            str(BUILD / "bundles" / code),
            MODELS[MULTILINGUAL],
            corpus=(str(folder / treebank),),
            language=code,
            max_tokens=50_000,
            guides=LANGUAGE_GUIDES,
            maps=False,
            dtype=DTYPE,
        )
        bundle = build(request)
        given = open_pairs(folder / f"dev.{code}-{code}.data", bundle.language)
        for guide, recipe in LANGUAGE_SYSTEMS:
            scores = study_pairs(System(bundle, guide, recipe), given, fit=True).scores
            accuracy = {
                space: measure(given.pairs, one, "accuracy", given.pairs.rows_in(None)) for space, one in scores.items()
            }
            figures[Row(model, "raw"), bundle.language.name] = Estimate(accuracy["raw"].value)
            for baseline in ("raw", "before"):
                gain = accuracy["after"] - accuracy[baseline]
                figures[Row(model, after(guide, recipe), baseline), bundle.language.name] = gain.estimate()
    store(figures)


def score_slider() -> None:
    bundle = open_bundle(BASE)
    methods: dict[str, Method] = {BEFORE: bundle.preparation("paper")}
    methods |= {slider_row(share).system: between_word_and_topic(bundle, share) for share in SHARES}
    cosines: Cosines = {system: {} for system in methods}
    for dataset, pairs in benchmark_pairs().items():
        for system, values in swept(pairs, encoded(bundle.encoder, pairs), methods).items():
            cosines[system][dataset] = values
    board = Scoreboard()
    board.add(slider_row(0).model, cosines)
    for share in SHARES:
        scores = fit_threshold(benchmark_pairs()["wic"], cosines[slider_row(share).system]["wic"])
        board.figures[slider_row(share), "threshold"] = Estimate(scores.threshold)
    store(board.figures)


def write_sweep() -> None:
    shipped_sweep().run()
