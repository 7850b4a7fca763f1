"""Uploaded files of another system's predictions. Each is kept for the set of pairs that it lined up with."""

import hashlib
import shutil
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from anchorlens.analysis.thresholds import predicted_scores
from anchorlens.datasets.pair_files import PairFile
from anchorlens.datasets.pairs import PairSet
from anchorlens.datasets.predictions import Predictions, cells_of, from_cells
from anchorlens.errors import AnchorlensError
from anchorlens.io.source import Source
from anchorlens.utils.manifests import ManifestFormat
from anchorlens.workspace.hosting import VisitorLimits


@dataclass(frozen=True)
class PredictionsRecord:
    """The uploaded file's name, and lines of text that hold its predictions."""

    name: str
    lines: list[str]


PREDICTIONS_FORMAT = ManifestFormat("predictions", 1, PredictionsRecord, indent=None)


@dataclass(frozen=True)
class KeptPredictions:
    """Its file is named by a digest of the lines, so a link opens the same predictions or none."""

    path: Path
    title: str

    @property
    def name(self) -> str:
        return self.path.stem

    def read(self, pairs: PairSet, file: PairFile | None) -> Predictions:
        lines = PREDICTIONS_FORMAT.read(self.path).lines
        if _digest(lines) != self.name:
            raise AnchorlensError(f"The kept copy of {self.title} is damaged. Upload it again.")
        text = "\n".join(lines)
        empty_at_end = text[len(text.rstrip()) :].count("\n")  # when it was kept, these counted as pairs
        return from_cells(self.title, cells_of(Source.of(self.title, text)), pairs, file, empty_at_end)

    def remove(self) -> None:
        self.path.unlink(missing_ok=True)


def kept_predictions(workspace: Path, pairs_name: str) -> list[KeptPredictions]:
    """Oldest first."""
    found = []
    for path in sorted(_folder(workspace, pairs_name).glob("*.json"), key=lambda path: path.stat().st_mtime_ns):
        with suppress(AnchorlensError):
            found.append(KeptPredictions(path, PREDICTIONS_FORMAT.read(path).name))
    return found


def keep_predictions(
    workspace: Path, name: str, data: bytes, pairs: PairSet, file: PairFile | None, allowed: VisitorLimits
) -> KeptPredictions:
    """Keep a file if it lines up with the pairs, and can be judged on them."""
    cells = cells_of(Source.of(name, data), allowed.file)
    predicted_scores(pairs, from_cells(name, cells, pairs, file))
    lines = ["prediction", *(row.cells[0] for row in cells)]
    path = _folder(workspace, pairs.name) / f"{_digest(lines)}.json"
    if not path.exists() and len(kept_predictions(workspace, pairs.name)) >= allowed.uploads:
        raise AnchorlensError(f"These pairs have {allowed.uploads} files of predictions, the limit. Remove one first.")
    PREDICTIONS_FORMAT.write(path, PredictionsRecord(name, lines))
    return KeptPredictions(path, name)


def remove_predictions(workspace: Path, pairs_name: str) -> None:
    shutil.rmtree(_folder(workspace, pairs_name), ignore_errors=True)


def _folder(workspace: Path, pairs_name: str) -> Path:
    return workspace / "predictions" / pairs_name


def _digest(lines: list[str]) -> str:
    return hashlib.sha256("\n".join(lines).encode()).hexdigest()[:12]
