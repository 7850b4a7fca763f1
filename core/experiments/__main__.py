"""Rebuild the shipped bundles, the pages' shipped figures, and the docs' tables. `make results` runs every stage.

Name stages to run only those, and `STAGE:NAME` for one model. Downloads and runs are kept in build/, and vectors
in the cache, so a second call resumes. The guides come from conda-forge, through micromamba.
"""

import shutil
import subprocess
import sys
from functools import cache
from pathlib import Path

from anchorlens.benchmarks.scoring import looked_up, score_bundle
from anchorlens.building.fitting import build_bundle
from anchorlens.bundle.reading import Bundle
from anchorlens.bundle.writing import Compact
from anchorlens.cli.main import main
from anchorlens.lessons.layers import save_example
from anchorlens.results.shipped import BASE, CONTEXTUAL, LARGE, MAIN, save_figures, shipped_figures
from anchorlens.utils.paths import app_folder, assets_folder
from experiments import docs as documents
from experiments.ablations import smaller_runs, try_layers
from experiments.inputs import DATASETS, Materials, benchmark_pairs, whole_guide
from experiments.paper_tables import reckon
from experiments.probing import run_probes
from experiments.run_controls import measure
from experiments.tuning import search

BUILD = Path("build")
DTYPE = "auto"
MODELS = {
    "roberta-large": ("FacebookAI/roberta-large", 251_000),
    "bert-large-cased": ("google-bert/bert-large-cased", 251_000),
    "roberta-base": ("FacebookAI/roberta-base", 550_000),
}
# Each guide's package, its place in the package, and its terms.
GUIDES = {
    "sgns": (
        "nltk_data=2022.05.27",
        "lib/nltk_data/models/word2vec_sample/pruned.word2vec.txt",
        "Google News word2vec vectors (Mikolov et al. 2013), the 44k-word sample in nltk_data. That package states "
        "no licence; the word2vec project is Apache 2.0.",
    ),
    "glove": (
        "spacy-model-en_core_web_lg=3.8",
        "en_core_web_lg",
        "The vectors of spaCy en_core_web_lg 3.8 (Explosion). Its metadata says CC0; the values look like the Common "
        "Crawl GloVe vectors (Pennington et al. 2014, PDDL), with several spellings sharing a row.",
    ),
    "fasttext": (
        "spacy-model-en_core_web_lg=3.5",
        "en_core_web_lg",
        "The fastText vectors of spaCy en_core_web_lg 3.5, trained by Explosion, CC0. They are not Facebook's.",
    ),
}
SOURCES = {name: (BUILD / "guides" / name / inside).as_posix() for name, (_, inside, _) in GUIDES.items()}


def command(*words: object) -> None:
    if status := main(list(map(str, words))):
        sys.exit(status)


@cache
def materials(name: str) -> Materials:
    return Materials.of(BUILD / "runs" / name, SOURCES, DTYPE)


def downloads() -> None:
    command("data", *DATASETS, "wsd", "ud-ewt", "wikipedia")
    for name, (package, _, _) in GUIDES.items():
        if not (done := BUILD.resolve() / "guides" / name / ".complete").exists():
            if not shutil.which("micromamba"):
                sys.exit("Install micromamba first: the guides are conda-forge packages.")
            flags = ["--quiet", "--yes", "--no-deps", "--channel", "conda-forge", "--prefix", str(done.parent)]
            subprocess.run(["micromamba", "create", *flags, package], check=True)
            done.touch()


def run(name: str) -> None:
    model, tokens = MODELS[name]
    flags = ["--out", BUILD / "runs" / name, "--words", 30_500, "--max-tokens", tokens, "--dtype", DTYPE]
    command("anchors", "wikipedia", "--model", model, *flags)


def tuning() -> None:
    """BERT takes no part, so it shows whether the recipe carries over to another model."""
    save_figures("search", search([materials(name).trials() for name in (BASE, MAIN)]))


def bundle(name: str) -> None:
    sources, terms = dict(SOURCES), {guide: about[2] for guide, about in GUIDES.items()}
    lenders = {} if name == BASE else {guide: f"{BASE}:{guide}" for guide in GUIDES}
    for other in set(LARGE) - {name} if name in LARGE else ():
        guide = CONTEXTUAL[name]
        sources[guide], terms[guide], lenders[guide] = f"{BUILD}/runs/{other}", f"The anchors of {other}.", other
    out, compact = assets_folder() / "bundles" / name, Compact(lenders, paper_only=list(CONTEXTUAL.values()))
    build_bundle(materials(name).run, sources, out, terms=terms, dtype=DTYPE, command="make results", compact=compact)


def scores(name: str) -> None:
    made = Bundle(assets_folder() / "bundles" / name)
    for dataset in DATASETS:
        read = looked_up(materials(name).embeddings(dataset))
        made.save_scores(dataset, score_bundle(made, benchmark_pairs(dataset), read))


def controls(name: str) -> None:
    smaller = smaller_runs(materials(name).run.manifest, BUILD / "sizes", DTYPE) if name == MAIN else []
    measure(materials(name), Bundle(assets_folder() / "bundles" / name), smaller).save(name)


def layers() -> None:
    made = Bundle(assets_folder() / "bundles" / BASE)
    save_figures("layer_trials", try_layers(made, whole_guide(SOURCES["sgns"]), BUILD / "layers", DTYPE))


def study() -> None:
    save_figures("results", reckon())


def probes() -> None:
    made = Bundle(assets_folder() / "bundles" / BASE)
    save_figures("probes", run_probes(made, whole_guide(SOURCES["fasttext"]), DTYPE))
    save_example(made.encoder)


def docs() -> None:
    made = documents.blocks(shipped_figures()) | documents.probe_blocks(shipped_figures("probes"))
    for path in (app_folder() / "README.md", *(app_folder() / "docs").glob("*.md")):
        path.write_text(documents.filled(path.read_text(encoding="utf-8"), made), encoding="utf-8")


STAGES = {s.__name__: s for s in (downloads, run, tuning, bundle, scores, controls, layers, study, probes, docs)}

if __name__ == "__main__":
    for asked in sys.argv[1:] or STAGES:
        stage, _, model = asked.partition(":")
        for_models = STAGES.get(stage) in (run, bundle, scores, controls)
        if stage not in STAGES or (model and not (for_models and model in MODELS)):
            sys.exit(f"There is no stage {asked}. Choose from: {', '.join(STAGES)}.")
        if for_models:
            for name in [model] if model else MODELS:
                STAGES[stage](name)
        else:
            STAGES[stage]()
