"""DWUG EN (Schlechtweg et al. 2021): usages from two periods, with their senses and each word's graded change."""

import csv
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from anchorlens.datasets.text_tables import usages_in_file
from anchorlens.encoders.cache import CachedEncoder
from anchorlens.errors import AnchorlensError
from anchorlens.io.source import Source
from anchorlens.text.languages import ENGLISH
from anchorlens.text.usage import Usage, as_usage
from anchorlens.utils.paths import data_folder

ADDRESS = "https://zenodo.org/records/14028531/files/dwug_en.zip"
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

    def vectors(self, encoder: CachedEncoder) -> np.ndarray:
        embeddings = encoder.encode(self.usages, self.name)
        return np.array([embeddings[usage].vector for usage in self.usages])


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
