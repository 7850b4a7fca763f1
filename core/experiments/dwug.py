"""DWUG EN (Schlechtweg et al. 2021): usages from two periods, with their senses and each word's graded change."""

import csv
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import ArrayLike
from sklearn.metrics import adjusted_rand_score

from anchorlens.bundle.reading import open_bundle
from anchorlens.bundle.scores import SPACES
from anchorlens.datasets.text_tables import usages_in_file
from anchorlens.encoders.cache import CachedEncoder
from anchorlens.errors import AnchorlensError
from anchorlens.evaluation.system import System
from anchorlens.io.paths import data_folder
from anchorlens.io.source import Source
from anchorlens.present.result_tables import DWUG_MEASURES
from anchorlens.present.results import BASE, Figures, Row
from anchorlens.statistics import Bootstrap, Estimate, Resampled, resampled_spearman
from anchorlens.text.languages import ENGLISH
from anchorlens.text.usage import Usage, as_usage
from anchorlens.words.change import Change, Group, change_and_novelties
from anchorlens.words.meanings import Meanings
from anchorlens.words.senses import SenseTree
from experiments.bundles import DTYPE
from experiments.study import store

ADDRESS = "https://zenodo.org/records/14028531/files/dwug_en.zip"
SHUFFLES = 200
LEFT_OUT = -1  # the cluster of a usage that the annotators could not judge


@dataclass(frozen=True, eq=False)
class DwugWord:
    """`identifiers`, `is_earlier` and `clusters` have an entry for each usage."""

    name: str
    usages: list[Usage]
    identifiers: list[str]
    is_earlier: np.ndarray
    clusters: np.ndarray
    graded_change: float


def load_dwug() -> list[DwugWord]:
    folder = data_folder() / "dwug_en"
    if not folder.is_dir():
        raise AnchorlensError(f"DWUG is not here. Unpack {ADDRESS} as {folder}.")
    change = _column(folder / "stats/opt/stats_groupings.csv", "lemma", "change_graded")
    words = []
    for path in sorted(folder.glob("data/*/uses.csv")):
        name = path.parent.name
        rows, _ = usages_in_file(Source.at(path), ENGLISH)
        identifiers = [row.fields["identifier"] for row in rows]
        cluster_of = _column(folder / f"clusters/opt/{name}.csv", "identifier", "cluster")
        clusters = np.array([int(cluster_of.get(identifier, LEFT_OUT)) for identifier in identifiers])
        is_earlier = np.array([row.fields["grouping"] == "1" for row in rows])
        words.append(
            DwugWord(name, [as_usage(row.text) for row in rows], identifiers, is_earlier, clusters, float(change[name]))
        )
    return words


def _column(path: Path, key: str, value: str) -> dict[str, str]:
    with path.open(encoding="utf-8", newline="") as file:
        return {row[key]: row[value] for row in csv.DictReader(file, delimiter="\t", quoting=csv.QUOTE_NONE)}


def write_dwug() -> None:
    bundle = open_bundle(BASE)
    meanings = Meanings(System(bundle), partial(CachedEncoder(bundle.encoder, dtype=DTYPE).vectors, name="DWUG"))
    raw = {word: meanings.vectors(word.usages) for word in load_dwug()}
    figures: Figures = {}
    for recipe in bundle.recipes(bundle.default_guide):
        system = System(bundle, recipe=recipe)
        by_space = {space: _measure_space(system, space, raw) for space in SPACES}
        for measure, title in DWUG_MEASURES.items():
            for space in SPACES:
                figures[Row(f"dwug/{BASE}", system.key(space)), title] = Estimate(by_space[space][measure].value)
            gain = by_space["after"][measure] - by_space["before"][measure]
            figures[Row(f"dwug/{BASE}", system.key("after"), "before"), title] = gain.estimate()
    store(figures)


def _measure_space(system: System, space: str, raw: dict[DwugWord, np.ndarray]) -> dict[str, Resampled]:
    words = Bootstrap(range(len(raw)))
    graded = np.array([word.graded_change for word in raw])
    vectors = {word: system.into(space, rows) for word, rows in raw.items()}

    def correlation(values: ArrayLike) -> Resampled:
        return words.apply(partial(resampled_spearman, np.array(values), graded))

    changes, novelties = zip(*(_change(word.is_earlier, rows) for word, rows in vectors.items()), strict=True)
    names = ("novelty", "score", "difference")
    measures = {name: correlation([getattr(change, name) for change in changes]) for name in names}
    measures["shuffled"] = Resampled.mean_of([correlation(one) for one in np.transpose(novelties)[1 : 1 + SHUFFLES]])

    trees = {word: SenseTree(system, rows, space) for word, rows in raw.items()}
    with_people = [_rand_index(word, tree.senses()) for word, tree in trees.items()]
    forms = {word: [usage.word.lower() for usage in word.usages] for word in raw}
    with_form = [adjusted_rand_score(forms[word], tree.senses()) for word, tree in trees.items()]
    return measures | {"senses": words.mean(np.array(with_people)), "form": words.mean(np.array(with_form))}


def _change(is_earlier: np.ndarray, vectors: np.ndarray) -> tuple[Change, np.ndarray]:
    """Rows stand in for usages, and each is a document."""
    first: Any = np.flatnonzero(is_earlier)
    second: Any = np.flatnonzero(~is_earlier)
    return change_and_novelties(Group(first, first), Group(second, second), lambda rows: vectors[np.array(rows)])


def _rand_index(word: DwugWord, senses: np.ndarray) -> float:
    judged = word.clusters != LEFT_OUT
    return float(adjusted_rand_score(word.clusters[judged], senses[judged]))
