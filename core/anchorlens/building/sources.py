"""Checking what a user names, before a build starts. Paths are made absolute, so a build resumes from any folder."""

import re
from collections.abc import Iterable
from pathlib import Path

from anchorlens.anchors.run import is_run, read_run_manifest
from anchorlens.building.catalogue import offered_bundles
from anchorlens.building.guides import SHIPPED_SGNS, TOPICS
from anchorlens.building.job import jobs_folder, runs_folder
from anchorlens.bundle.manifest import is_bundle
from anchorlens.bundle.reading import shipped_bundles
from anchorlens.datasets.corpus import find_corpus
from anchorlens.errors import AnchorlensError
from anchorlens.guides.reading import is_gensim_name
from anchorlens.text.languages import ENGLISH, get_language

CORPORA = {"gensim-sample": "gensim's Wikipedia sample", "wikipedia": "The reference corpus (103 MB)"}
GUIDES = {
    "roberta-base:sgns": "SGNS",
    "roberta-base:glove": "GloVe",
    "roberta-base:fasttext": "fastText",
    TOPICS + SHIPPED_SGNS: "Topics (SGNS)",
    "model": "The model's own",
    f"{TOPICS}model": "Topics (the model's own)",
    "corpus": "Trained on the corpus",
}


def _path(typed: str) -> Path:
    """File managers copy a path with quotes around it."""
    return Path(typed.strip().strip("\"'")).expanduser().absolute()


def model_source(typed: str) -> str:
    if _path(typed).is_dir():
        return str(_path(typed))
    if not re.fullmatch(r"\w[\w.-]*(/[\w.-]+)?", typed.strip()):
        raise AnchorlensError(f"“{typed}” is neither a model's folder nor a hub name such as FacebookAI/roberta-base.")
    return typed.strip()


def corpus_source(typed: str) -> str:
    if typed in CORPORA:
        return typed
    find_corpus([_path(typed)])
    return str(_path(typed))


def corpus_preview(source: str, language_code: str) -> list[str]:
    """How a corpus will be read. A built-in one is refused for any language but English."""
    language = get_language(language_code)
    if source not in CORPORA:
        return find_corpus([source], language=language).describe()
    if language != ENGLISH:
        raise AnchorlensError(f"The built-in corpora are English. Type the path of a corpus in {language.name}.")
    return ["Articles from the English Wikipedia."]


def run_source(typed: str) -> str:
    if not is_bundle(_path(typed)) and read_run_manifest(_path(typed)).totals is None:
        raise AnchorlensError(f"The run in {_path(typed)} is not finished. Resume it first.")
    return str(_path(typed))


def kept_runs() -> list[Path]:
    """The folders whose anchors can be fitted again: earlier builds' runs, and the shipped bundles."""
    runs = [folder for folder in sorted(runs_folder().glob("*")) if is_run(folder)]
    return runs + list(shipped_bundles().values())


def guide_sources(typed: Iterable[str]) -> dict[str, str]:
    """Each guide by a name that is made from its source."""
    named: dict[str, str] = {}
    for entry in typed:
        name, source = _guide_source(entry.strip())
        name = re.sub(r"[^a-z0-9_.]+", "-", name).strip("-_.")[:36] or "guide"
        if name in named:
            name = f"{name}-{len(named) + 1}"
        named[name] = source
    if not named:
        raise AnchorlensError("Choose at least one guide.")
    return named


def _guide_source(typed: str) -> tuple[str, str]:
    """A name for a guide, and its source."""
    if typed in GUIDES and typed.startswith(TOPICS):
        return "topics", typed
    if typed in GUIDES or is_gensim_name(typed):
        return typed.rpartition(":")[2], typed
    path = _path(typed)
    if not path.exists():
        raise AnchorlensError(f"There is no file or folder {path}, and “{typed}” is not a gensim-data name.")
    return re.sub(r"(\.(txt|vec|bin|gz|bz2|xz|zst|zip))+$", "", path.name.lower()), str(path)


def free_name(typed: str) -> str:
    name = "-".join(typed.lower().split())
    if name and _is_in_use(name):
        raise AnchorlensError(f"There is a bundle, build or run named {name} already. Choose another name.")
    return name


def name_for_model(model: str) -> str:
    """A bundle's name that is made from the model's, and not in use."""
    stem = re.sub(r"[^a-z0-9]+", "-", Path(model).name.lower()).strip("-")[:32] or "model"
    name = stem
    number = 1
    while _is_in_use(name):
        number += 1
        name = f"{stem}-{number}"
    return name


def _is_in_use(name: str) -> bool:
    """A deleted build's run stays, under its name, while another build uses it."""
    return name in offered_bundles() or (jobs_folder() / name).exists() or is_run(runs_folder() / name)
