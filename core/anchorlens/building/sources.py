"""Checking what a user names, before a build starts. Paths are made absolute, so a build resumes from any folder."""

import re
from collections.abc import Iterable
from pathlib import Path

from anchorlens.anchors.run import is_run, read_run_manifest
from anchorlens.building.catalogue import offered_bundles
from anchorlens.building.job import jobs_folder
from anchorlens.errors import AnchorlensError
from anchorlens.guides.reading import is_gensim_name
from anchorlens.text.corpus import find_corpus
from anchorlens.utils.paths import builds_folder

CORPORA = {"gensim-sample": "gensim's Wikipedia sample", "wikipedia": "The reference corpus (103 MB)"}
GUIDES = {"roberta-base:sgns": "SGNS", "roberta-base:glove": "GloVe", "roberta-base:fasttext": "fastText"}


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


def run_source(typed: str) -> str:
    if read_run_manifest(_path(typed)).totals is None:
        raise AnchorlensError(f"The run in {_path(typed)} is not finished. Resume it first.")
    return str(_path(typed))


def kept_runs() -> list[Path]:
    return [folder for folder in sorted(builds_folder().glob("runs/*")) if is_run(folder)]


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
    if typed in GUIDES or is_gensim_name(typed):
        return typed.rpartition(":")[2], typed
    path = _path(typed)
    if not path.exists():
        raise AnchorlensError(f"There is no file or folder {path}, and “{typed}” is not a gensim-data name.")
    return re.sub(r"(\.(txt|vec|bin|gz|bz2|xz|zst|zip))+$", "", path.name.lower()), str(path)


def free_name(typed: str) -> str:
    name = "-".join(typed.lower().split())
    if name and (name in offered_bundles() or (jobs_folder() / name).exists()):
        raise AnchorlensError(f"There is a bundle or build named {name} already. Choose another name.")
    return name


def unused_name() -> str:
    number = 1
    while (jobs_folder() / f"my-bundle-{number}").exists():
        number += 1
    return f"my-bundle-{number}"
