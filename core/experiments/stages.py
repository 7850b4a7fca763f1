"""The stages of `make results`. Downloads and runs are kept in build/, and embeddings in the cache."""

import shutil
import subprocess
import sys
from dataclasses import replace
from functools import cache
from pathlib import Path
from typing import NamedTuple

from anchorlens.benchmarks.scoring import looked_up, score_bundle
from anchorlens.building.fitting import build_bundle
from anchorlens.bundle.reading import Bundle
from anchorlens.bundle.writing import Compact
from anchorlens.cli.main import main
from anchorlens.lessons.layers import save_example
from anchorlens.results.shipped import LAYER_TRIALS_FILE, PROBES_FILE, RESULTS_FILE, SEARCH_FILE
from anchorlens.results.systems import BASE, CONTEXTUAL_GUIDES, MAIN, PAPER_ENCODERS
from anchorlens.utils.paths import app_folder, assets_folder
from experiments.ablations import smaller_runs, try_layers
from experiments.docs import fill_blocks, generated_blocks
from experiments.inputs import DATASETS, EncoderInputs, benchmark_pairs, whole_guide
from experiments.run_controls import run_controls
from experiments.run_probes import run_probes
from experiments.study import WITH_CONTROLS, compute_results
from experiments.tuning import search


class Model(NamedTuple):
    repository: str
    max_tokens: int


class GuidePackage(NamedTuple):
    package: str  # on conda-forge
    path_inside: str
    terms: str


BUILD = Path("build")
DTYPE = "auto"
WORDS = 30_500
MODELS = {
    "roberta-large": Model("FacebookAI/roberta-large", 251_000),
    "bert-large-cased": Model("google-bert/bert-large-cased", 251_000),
    "roberta-base": Model("FacebookAI/roberta-base", 550_000),
}
GUIDES = {
    "sgns": GuidePackage(
        "nltk_data=2022.05.27",
        "lib/nltk_data/models/word2vec_sample/pruned.word2vec.txt",
        "Google News word2vec vectors (Mikolov et al. 2013), the 44k-word sample in nltk_data. That package states "
        "no licence; the word2vec project is Apache 2.0.",
    ),
    "glove": GuidePackage(
        "spacy-model-en_core_web_lg=3.8",
        "en_core_web_lg",
        "The vectors of spaCy en_core_web_lg 3.8 (Explosion). Its metadata says CC0; the values look like the Common "
        "Crawl GloVe vectors (Pennington et al. 2014, PDDL), with several spellings sharing a row.",
    ),
    "fasttext": GuidePackage(
        "spacy-model-en_core_web_lg=3.5",
        "en_core_web_lg",
        "The fastText vectors of spaCy en_core_web_lg 3.5, trained by Explosion, CC0. They are not Facebook's.",
    ),
}
GUIDE_SOURCES = {name: (BUILD / "guides" / name / guide.path_inside).as_posix() for name, guide in GUIDES.items()}


def download() -> None:
    _run_command("data", *DATASETS, "wsd", "ud-ewt", "wikipedia")
    for name, guide in GUIDES.items():
        _install_package(guide.package, BUILD.resolve() / "guides" / name)


def extract_anchors(encoder: str) -> None:
    model = MODELS[encoder]
    flags = ["--out", _run_folder(encoder), "--words", WORDS, "--max-tokens", model.max_tokens, "--dtype", DTYPE]
    _run_command("anchors", "wikipedia", "--model", model.repository, *flags)


def search_recipes() -> None:
    """BERT takes no part, so it shows whether the recipe carries over to another model."""
    scorers = [_inputs(encoder).variant_scorer() for encoder in (BASE, MAIN)]
    SEARCH_FILE.write(search(scorers))


def fit_bundle(encoder: str) -> None:
    sources = dict(GUIDE_SOURCES)
    terms = {name: guide.terms for name, guide in GUIDES.items()}
    lenders = {}
    if encoder != BASE:
        lenders = {name: f"{BASE}:{name}" for name in GUIDES}
    if encoder in CONTEXTUAL_GUIDES:
        guide = CONTEXTUAL_GUIDES[encoder]
        (other,) = set(PAPER_ENCODERS) - {encoder}
        sources[guide] = _run_folder(other).as_posix()
        terms[guide] = f"The anchors of {other}."
        lenders[guide] = other
    compact = Compact(lenders, paper_only=list(CONTEXTUAL_GUIDES.values()))
    out = _bundle_folder(encoder)
    run = replace(_inputs(encoder).run, moments=None)  # a later stage adds `blended`, for one guide alone
    build_bundle(run, sources, out, terms=terms, dtype=DTYPE, command="make results", compact=compact)


def score_benchmarks(encoder: str) -> None:
    bundle = Bundle(_bundle_folder(encoder))
    for dataset in DATASETS:
        encode = looked_up(_inputs(encoder).embeddings(dataset))
        bundle.save_scores(dataset, score_bundle(bundle, benchmark_pairs(dataset), encode))


def score_controls(encoder: str) -> None:
    if encoder not in WITH_CONTROLS:
        return
    inputs = _inputs(encoder)
    smaller = []
    if encoder == MAIN:
        smaller = smaller_runs(inputs.run.manifest, BUILD / "sizes", DTYPE)
    cosines = run_controls(inputs, Bundle(_bundle_folder(encoder)), SEARCH_FILE.read().chosen, smaller)
    cosines.save(encoder)


def score_layers() -> None:
    bundle = Bundle(_bundle_folder(BASE))
    LAYER_TRIALS_FILE.write(try_layers(bundle, whole_guide(GUIDE_SOURCES["sgns"]), BUILD / "layers", DTYPE))


def write_results() -> None:
    RESULTS_FILE.write(compute_results())


def write_probes() -> None:
    bundle = Bundle(_bundle_folder(BASE))
    PROBES_FILE.write(run_probes(bundle, whole_guide(GUIDE_SOURCES["fasttext"]), DTYPE))
    save_example(bundle.encoder)


def write_docs() -> None:
    blocks = generated_blocks(RESULTS_FILE.read(), PROBES_FILE.read())
    for path in (app_folder() / "README.md", *app_folder().glob("docs/*.md")):
        document = path.read_text(encoding="utf-8")
        path.write_text(fill_blocks(document, blocks), encoding="utf-8")


def _run_folder(encoder: str) -> Path:
    return BUILD / "runs" / encoder


def _bundle_folder(encoder: str) -> Path:
    return assets_folder() / "bundles" / encoder


@cache
def _inputs(encoder: str) -> EncoderInputs:
    return EncoderInputs.load(_run_folder(encoder), GUIDE_SOURCES, DTYPE)


def _run_command(*arguments: object) -> None:
    status = main([str(argument) for argument in arguments])
    if status:
        sys.exit(status)


def _install_package(package: str, folder: Path) -> None:
    marker = folder / ".complete"
    if marker.exists():
        return
    if not shutil.which("micromamba"):
        sys.exit("Install micromamba first: the guides are conda-forge packages.")
    flags = ["--quiet", "--yes", "--no-deps", "--channel", "conda-forge", "--prefix", str(folder)]
    subprocess.run(["micromamba", "create", *flags, package], check=True)
    marker.touch()
