"""What all visitors share: open bundles, their systems and datasets. Caches are keyed on names."""

from collections.abc import Mapping
from contextlib import suppress
from functools import lru_cache
from pathlib import Path

import streamlit as st

from anchorlens.bundle.manifest import MANIFEST
from anchorlens.bundle.reading import Bundle
from anchorlens.datasets.benchmarks import PAIR_DATASETS
from anchorlens.datasets.pairs import PairSet
from anchorlens.errors import AnchorlensError
from anchorlens.evaluation.system import System
from anchorlens.io.paths import data_folder
from anchorlens.teaching.analogies import SharedVocabulary
from anchorlens.teaching.walkthrough import Walkthrough

FETCH_AGAIN_AFTER = "10m"


def _modified_at(path: Path) -> int:
    """Changes when a file is made again in place."""
    return path.stat().st_mtime_ns if path.exists() else 0


def _version(folder: Path) -> int:
    """Changes when a bundle is built again, or scored."""
    return _modified_at(folder / MANIFEST) + _modified_at(folder / "scores")


def bundle(folder: Path) -> Bundle:
    return _bundle(str(folder), _version(folder))


def readable_bundles(folders: Mapping[str, Path]) -> dict[str, Bundle]:
    """A damaged one is left out here. It gets its message when it is chosen in the sidebar."""
    readable = {}
    for name, folder in folders.items():
        with suppress(AnchorlensError):
            readable[name] = bundle(folder)
    return readable


def system(folder: Path, guide: str, recipe: str, alpha: float) -> System:
    return _system(str(folder), _version(folder), guide, recipe, alpha)


@st.cache_resource(max_entries=16, show_spinner=False)
def _bundle(folder: str, version: int) -> Bundle:
    return Bundle(Path(folder))


@st.cache_resource(max_entries=128, show_spinner=False)
def _system(folder: str, version: int, guide: str, recipe: str, alpha: float) -> System:
    return System(_bundle(folder, version), guide, recipe, alpha)


walkthrough = lru_cache(maxsize=12)(Walkthrough)
shared_vocabulary = lru_cache(maxsize=2)(SharedVocabulary)


def dataset(name: str) -> PairSet | str:
    """A benchmark's pairs, or why they cannot be had. A failure is remembered, so that no click waits for it twice."""
    if _is_uploaded(name):
        return st.session_state.uploaded_wic
    if PAIR_DATASETS[name].present:
        return _load_present(name, str(data_folder()))
    return _fetch(name, str(data_folder()))


def dataset_if_present(name: str) -> PairSet | None:
    """A benchmark's pairs, if they can be had without a download."""
    if not _is_uploaded(name) and not PAIR_DATASETS[name].present:
        return None
    pairs = dataset(name)
    return pairs if isinstance(pairs, PairSet) else None


def _is_uploaded(name: str) -> bool:
    return name == "wic" and "uploaded_wic" in st.session_state


def forget_datasets() -> None:
    _load_present.clear()
    _fetch.clear()


def _load(name: str) -> PairSet | str:
    try:
        return PAIR_DATASETS[name].load()
    except AnchorlensError as error:
        return str(error)


@st.cache_resource(show_spinner=False)
def _load_present(name: str, folder: str) -> PairSet | str:
    return _load(name)


@st.cache_resource(ttl=FETCH_AGAIN_AFTER, show_spinner="Fetching the dataset…")
def _fetch(name: str, folder: str) -> PairSet | str:
    return _load(name)
