"""The files of figures that ship with the app. `make results` writes them."""

import json
from functools import cache
from pathlib import Path
from typing import Generic

import msgspec

from anchorlens.results.records import LayerTrials, Probes, Results, Search
from anchorlens.utils.manifests import ManifestFormat, Record
from anchorlens.utils.paths import assets_folder

STORED_DIGITS = 5


class FiguresFile(Generic[Record]):
    def __init__(self, name: str, record_type: type[Record]) -> None:
        self.name = name
        self._format = ManifestFormat("figures", 1, record_type, indent=None)

    @property
    def path(self) -> Path:
        return assets_folder() / "figures" / f"{self.name}.json"

    def read(self) -> Record:
        return self._format.read(self.path)

    def write(self, record: Record) -> None:
        text = json.dumps(msgspec.to_builtins(record))
        rounded = json.loads(text, parse_float=lambda number: round(float(number), STORED_DIGITS))
        self._format.write(self.path, msgspec.convert(rounded, self._format.record_type))


RESULTS_FILE = FiguresFile("results", Results)
PROBES_FILE = FiguresFile("probes", Probes)
SEARCH_FILE = FiguresFile("search", Search)
LAYER_TRIALS_FILE = FiguresFile("layer_trials", LayerTrials)


@cache
def shipped_results() -> Results:
    return RESULTS_FILE.read()


@cache
def shipped_probes() -> Probes:
    return PROBES_FILE.read()
