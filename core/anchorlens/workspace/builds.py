"""The Build page's builds, and what is typed for them. Paths are made absolute, so a build resumes from any folder."""

import re
import shutil
from collections.abc import Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from msgspec.structs import replace

from anchorlens.anchors.run import is_run, read_run_manifest, remove_run
from anchorlens.building.guides import GUIDES, TOPICS, built_recipe
from anchorlens.building.request import BuildRequest
from anchorlens.bundle.manifest import is_bundle
from anchorlens.bundle.reading import Bundle, shipped_bundles
from anchorlens.bundle.replacing import remove_bundle
from anchorlens.datasets.corpora import CORPORA
from anchorlens.encoders.hub import full_name
from anchorlens.errors import AnchorlensError
from anchorlens.guides.reading import is_gensim_name
from anchorlens.io.files import LOCK, remove_abandoned_scratch, writing
from anchorlens.io.paths import builds_folder
from anchorlens.io.stored import ManifestFormat
from anchorlens.workspace import jobs
from anchorlens.workspace.hosting import offered_bundles

ORDER = "build.json"


def _upgraded(order: dict[str, Any]) -> dict[str, Any]:
    """Before version 3, `anchors` was a run's folder or else what to extract."""
    if order["version"] >= 3:
        return order
    anchors = order["anchors"]
    if isinstance(anchors, str):
        return order | {"out": ""}
    return order | {"out": "", "anchors": "", "language": "en", **anchors, "corpus": [anchors["corpus"]]}


ORDER_FORMAT = ManifestFormat("build", 3, BuildRequest, upgrade=_upgraded)


@dataclass(frozen=True)
class Build:
    """A request under a name, which decides where its order, anchors and bundle are kept."""

    name: str
    request: BuildRequest

    def __post_init__(self) -> None:
        if not re.fullmatch(r"[a-z0-9][a-z0-9_-]{0,39}", self.name):
            raise AnchorlensError("A bundle's name has up to 40 lower-case letters, digits, dashes or underscores.")

    @classmethod
    def load(cls, folder: Path) -> "Build":
        return cls(folder.name, ORDER_FORMAT.read(folder / ORDER))

    @property
    def folder(self) -> Path:
        return builds_folder() / "orders" / self.name

    @property
    def run(self) -> Path:
        return Path(self.request.anchors or runs_folder() / self.name)

    @property
    def bundle(self) -> Path:
        return builds_folder() / "bundles" / self.name

    @property
    def has_anchors(self) -> bool:
        return is_bundle(self.run) or (is_run(self.run) and read_run_manifest(self.run).totals is not None)

    def remaining(self) -> BuildRequest:
        """What is left to do. A finished run needs neither its corpus nor a new pass."""
        request = replace(self.request, out=str(self.bundle), run=str(self.run), command="anchorlens build")
        if request.anchors or not self.has_anchors:
            return request
        return replace(request, anchors=str(self.run), recipe=built_recipe(request.guides))

    def with_guides(self, more: dict[str, str]) -> "Build":
        """The bundle as it stands, with these guides too. A guide that never made it into the bundle is dropped."""
        fitted = Bundle(self.bundle).guides if is_bundle(self.bundle) else {}
        if repeated := fitted.keys() & more.keys():
            raise AnchorlensError(f"{self.name} has a guide named {min(repeated)} already.")
        guides = {name: self.request.guides.get(name, info.source) for name, info in fitted.items()} | more
        return Build(self.name, replace(self.request, guides=guides))

    def status(self) -> jobs.JobStatus:
        status = jobs.status_of(self.folder)
        if status.state in ("cancelled", "killed"):
            for folder in (self.folder, self.run, self.bundle, self.bundle.parent):
                remove_abandoned_scratch(folder)
        return status

    def start(self) -> None:
        """Start it, resume it, or go on with it under changed settings."""
        jobs.start(self.folder, self.save)

    def save(self) -> None:
        """Anchors that were made with other settings cannot be resumed, so they are dropped."""
        if self.folder in build_folders():
            old = Build.load(self.folder)
            outdated = old._runs() - self._runs()
            if not self.request.anchors and _extraction(self.request) != _extraction(old.request):
                if is_run(self.run) and self.run.resolve() in self._runs_of_others():
                    raise AnchorlensError(
                        f"Another build uses the anchors of {self.name}. Start a new build for new anchors."
                    )
                outdated.add(self.run.resolve())
            self._release(outdated)
        ORDER_FORMAT.write(self.folder / ORDER, self.request)

    def remove(self) -> None:
        """Delete it with its bundle, and the builds' runs that it was the last to use. A user's own run stays."""
        if jobs.is_running(self.folder):
            raise AnchorlensError(f"{self.name} is being built. Cancel it first.")
        with writing(self.folder):
            (self.bundle / LOCK).unlink(missing_ok=True)
            remove_bundle(self.bundle)
            self._release(self._runs())
        shutil.rmtree(self.folder, ignore_errors=True)

    def _release(self, runs: set[Path]) -> None:
        for run in runs - self._runs_of_others():
            remove_run(run)

    def _runs(self) -> set[Path]:
        """The builds' runs among its anchors and guides."""
        folders = {Path(source).resolve() for source in [str(self.run), *self.request.guides.values()]}
        return {folder for folder in folders if folder.parent == runs_folder().resolve()}

    def _runs_of_others(self) -> set[Path]:
        runs = set()
        for folder in set(build_folders()) - {self.folder}:
            runs.add((runs_folder() / folder.name).resolve())  # even if its order is damaged
            with suppress(AnchorlensError):
                runs |= Build.load(folder)._runs()
        return runs


def _extraction(request: BuildRequest) -> tuple[object, ...]:
    return request.model, request.corpus, request.language, request.size, request.words, request.max_tokens


def runs_folder() -> Path:
    return builds_folder() / "runs"


def build_folders() -> list[Path]:
    return jobs.orders_in(builds_folder() / "orders", ORDER)


def bundle_of_model(model: str) -> Path | None:
    """A bundle that the app offers for this model, if there is one."""
    for folder in offered_bundles().values():
        with suppress(AnchorlensError):
            if Bundle(folder).encoder.model == full_name(model):
                return folder
    return None


def build_of_model(model: str) -> Build | None:
    """The latest build that was begun for this model."""
    for folder in build_folders():
        with suppress(AnchorlensError):
            if full_name((build := Build.load(folder)).request.model) == full_name(model):
                return build
    return None


def typed_path(typed: str) -> Path:
    """File managers copy a path with quotes around it."""
    return Path(typed.strip().strip("\"'")).expanduser().absolute()


def model_source(typed: str) -> str:
    if typed_path(typed).is_dir():
        return str(typed_path(typed))
    if not re.fullmatch(r"\w[\w.-]*(/[\w.-]+)?", typed.strip()):
        raise AnchorlensError(f"“{typed}” is neither a model's folder nor a hub name such as FacebookAI/roberta-base.")
    return typed.strip()


def with_sources(typed: BuildRequest, guides: Sequence[str]) -> BuildRequest:
    """With what was typed for its model, anchors, corpus and guides checked."""
    return replace(
        typed,
        model=typed.model and model_source(typed.model),
        anchors=typed.anchors and str(typed_path(typed.anchors)),
        corpus=tuple(name if name in CORPORA else str(typed_path(name)) for name in typed.corpus),
        guides=guide_sources(guides) if guides else {},
    )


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
    path = typed_path(typed)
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
    return name in offered_bundles() or (builds_folder() / "orders" / name).exists() or is_run(runs_folder() / name)
