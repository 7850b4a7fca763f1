"""The sweeps that the app shows: the shipped one, and those that the owner ran in the background."""

import hashlib
import shutil
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

import msgspec

from anchorlens.bundle.scores import PairScores
from anchorlens.errors import AnchorlensError
from anchorlens.evaluation.given_pairs import GivenPairs, open_pairs
from anchorlens.evaluation.sweep import score_systems
from anchorlens.io.paths import assets_folder, workspace_folder
from anchorlens.io.stored import ManifestFormat
from anchorlens.text.languages import get_language
from anchorlens.workspace import jobs
from anchorlens.workspace.uploads import NAME_PREFIX, kept_uploads

ORDER = "sweep.json"
SCORES = "scores.safetensors"


class SweepRequest(msgspec.Struct, frozen=True):
    """`pairs` names a benchmark or an upload, and `title` is what the user knows them by."""

    pairs: str
    title: str
    models: tuple[str, ...]
    layers: tuple[str, ...]
    language: str = "en"


ORDER_FORMAT = ManifestFormat("sweep", 1, SweepRequest)


@dataclass(frozen=True)
class Sweep:
    folder: Path
    request: SweepRequest

    @classmethod
    def load(cls, folder: Path) -> "Sweep":
        return cls(folder, ORDER_FORMAT.read(folder / ORDER))

    @classmethod
    def new(cls, request: SweepRequest) -> "Sweep":
        digest = hashlib.sha256(msgspec.json.encode(request)).hexdigest()[:10]
        return cls(workspace_folder().absolute() / "sweeps" / digest, request)

    @property
    def name(self) -> str:
        return self.folder.name

    @property
    def title(self) -> str:
        return f"{self.request.title}: {', '.join(Path(model).name for model in self.request.models)}"

    @property
    def is_finished(self) -> bool:
        return (self.folder / SCORES).is_file()

    def pairs(self) -> GivenPairs:
        language = get_language(self.request.language)
        if not self.request.pairs.startswith(NAME_PREFIX):
            return open_pairs(self.request.pairs, language)
        upload = kept_uploads(workspace_folder()).get(self.request.pairs)
        if upload is None:
            raise AnchorlensError(f"This sweep is of {self.request.title}, which was removed. Upload it again.")
        file = upload.read(language)
        return GivenPairs(file.pairs, file=file)

    def scores(self, digest: str) -> PairScores:
        """For the pairs that have this digest."""
        scores = PairScores.load(self.folder / SCORES)
        if scores.digest != digest:
            raise AnchorlensError("These pairs are now read otherwise than in the sweep. Run it again.")
        return scores

    def start(self) -> None:
        """A stopped sweep resumes from the cache of vectors."""
        jobs.start(self.folder, lambda: ORDER_FORMAT.write(self.folder / ORDER, self.request))

    def run(self) -> None:
        score_systems(self.pairs(), self.request.models, self.request.layers).save(self.folder / SCORES)

    def remove(self) -> None:
        shutil.rmtree(self.folder, ignore_errors=True)


def shipped_sweep() -> Sweep:
    return Sweep.load(assets_folder() / "figures" / "sweep")


def kept_sweeps(own: bool) -> dict[str, Sweep]:
    """By name: with `own` the owner's, the latest first, and then the shipped one."""
    sweeps = {}
    for folder in jobs.orders_in(workspace_folder().absolute() / "sweeps", ORDER) if own else []:
        with suppress(AnchorlensError):
            sweeps[folder.name] = Sweep.load(folder)
    return sweeps | {"sweep": shipped_sweep()}
