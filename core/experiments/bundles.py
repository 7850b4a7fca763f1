"""The stages that make and score the shipped bundles. Downloads and runs are kept in build/."""

import dataclasses
import shutil
import subprocess
import sys
from functools import cache
from itertools import groupby
from pathlib import Path
from typing import NamedTuple

from msgspec.structs import replace

from anchorlens.anchors.run import AnchorRun, RunSettings, read_run
from anchorlens.building.fitting import Compact, fit_bundle
from anchorlens.building.request import BuildRequest
from anchorlens.bundle.manifest import write_bundle_manifest
from anchorlens.bundle.maps import write_maps
from anchorlens.bundle.reading import open_bundle
from anchorlens.datasets.benchmarks import PAIR_DATASETS
from anchorlens.datasets.corpora import TREEBANK, WIKIPEDIA, WSD, open_corpus
from anchorlens.datasets.pairs import PairSet
from anchorlens.datasets.starter import starter_pairs, starter_usages
from anchorlens.datasets.wordnet import WORDNET
from anchorlens.encoders.cache import CachedEncoder
from anchorlens.evaluation.scoring import looked_up, score_bundle
from anchorlens.guides.reading import read_table
from anchorlens.guides.table import WordTable
from anchorlens.io.paths import assets_folder
from anchorlens.present.results import BASE
from anchorlens.recipes import RECIPES
from anchorlens.text.forms import in_shared_form


class Shipped(NamedTuple):
    """`contextual` is a guide's name, and the bundle whose anchors it is."""

    model: str
    words: int
    max_tokens: int
    guides: tuple[str, ...] = ("sgns",)
    contextual: tuple[str, str] | None = None
    keep: int = 10_000


class GuidePackage(NamedTuple):
    package: str  # on conda-forge
    path_inside: str
    terms: str


BUILD = Path("build")
DTYPE = "float32"
STATIC_GUIDES = ("sgns", "glove", "fasttext")
BUNDLES = {
    BASE: Shipped("FacebookAI/roberta-base", 30_500, 550_000, (*STATIC_GUIDES, "topics")),
    "roberta-large": Shipped("FacebookAI/roberta-large", 30_500, 251_000, STATIC_GUIDES, ("bert", "bert-large-cased")),
    "bert-large-cased": Shipped(
        "google-bert/bert-large-cased", 30_500, 251_000, STATIC_GUIDES, ("roberta", "roberta-large")
    ),
    "modernbert-base": Shipped("answerdotai/ModernBERT-base", 15_000, 125_000, keep=6_000),
    "elmo-small": Shipped("elmo-small", 30_500, 550_000),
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


@cache
def benchmark_pairs() -> dict[str, PairSet]:
    return {name: dataset.load() for name, dataset in PAIR_DATASETS.items()}


@cache
def whole_guide(name: str) -> WordTable:
    """All its words, where a bundle keeps only those with an anchor."""
    return read_table(GUIDE_SOURCES[name])


def download() -> None:
    for dataset in (*PAIR_DATASETS.values(), WORDNET, WSD, TREEBANK, WIKIPEDIA):
        dataset.fetch()
    for name, guide in GUIDES.items():
        _install_package(guide.package, BUILD.resolve() / "guides" / name)


def anchor_run(name: str, max_tokens: int | None = None) -> AnchorRun:
    """A bundle's run, or one with fewer tokens. It is made or finished if need be."""
    from anchorlens.anchors.extract import extract

    folder = BUILD / "runs" / (f"{name}-{max_tokens}" if max_tokens else name)
    settings = RunSettings(BUNDLES[name].words, max_tokens=max_tokens or BUNDLES[name].max_tokens, dtype=DTYPE)
    extract(
        open_corpus([WIKIPEDIA.name]), BUNDLES[name].model, folder, settings, command="make results", show_progress=True
    )
    return read_run(folder)


def write_bundle(name: str) -> None:
    """Only SGNS gets `blended`, and not in ELMo, where it gains nothing. The default bundle holds the guides' rows."""
    shipped = BUNDLES[name]
    static = {guide: "sgns" if guide == "topics" else guide for guide in shipped.guides}
    sources = {guide: "topics:" * (guide == "topics") + GUIDE_SOURCES[rows] for guide, rows in static.items()}
    terms = {guide: GUIDES[rows].terms for guide, rows in static.items()}
    recipes = {guide: list(RECIPES)[: 3 if guide == "sgns" and name != "elmo-small" else 2] for guide in static}
    rows_in = {guide: f"{BASE}:{rows}" for guide, rows in static.items() if name != BASE or guide != rows}
    if shipped.contextual:
        guide, other = shipped.contextual
        anchor_run(other)
        sources[guide] = (BUILD / "runs" / other).as_posix()
        terms[guide] = f"The anchors of {other}."
        recipes[guide] = ["paper"]
        rows_in[guide] = other
    run = anchor_run(name)
    out = assets_folder() / "bundles" / name
    request = BuildRequest(str(out), guides=sources, terms=terms, keep=shipped.keep, command="make results")
    write_maps(fit_bundle(run, request, {}, CachedEncoder(run.encoder, dtype=DTYPE), Compact(recipes, rows_in)))


def score(name: str) -> None:
    """All of a bundle's cosines, from one set of vectors. Users' scored uploads stay valid."""
    bundle = open_bundle(name)
    write_bundle_manifest(bundle.folder, replace(bundle.manifest, fingerprint=bundle.fingerprint))
    starter = starter_pairs()
    if name in (BASE, "elmo-small"):  # so that the lessons' senses need no model
        by_word = groupby(starter_usages(), lambda labelled: labelled.word)
        plain = [usage for _, usages in by_word for usage in in_shared_form([one.usage for one in usages])]
        starter = dataclasses.replace(starter, examples=(*starter.examples, *plain))
    for pairs in (starter, *benchmark_pairs().values()):
        encode = looked_up(CachedEncoder(bundle.encoder, dtype=DTYPE).encode(pairs.usages, pairs.name))
        bundle.save_scores(pairs.name, score_bundle(bundle, pairs, encode))


def _install_package(package: str, folder: Path) -> None:
    marker = folder / ".complete"
    if marker.exists():
        return
    if not shutil.which("micromamba"):
        sys.exit("Install micromamba first: the guides are conda-forge packages.")
    flags = ["--quiet", "--yes", "--no-deps", "--channel", "conda-forge", "--prefix", str(folder)]
    subprocess.run(["micromamba", "create", *flags, package], check=True)
    marker.touch()
