"""A build job: what the Build page was asked to make, and the commands that make it."""

import re
from dataclasses import dataclass, replace
from pathlib import Path

from anchorlens.anchors.run import RunManifest, is_run, read_run_manifest
from anchorlens.building.guides import built_recipe, default_guides
from anchorlens.building.shapes import USUAL_SHAPE, shape_of
from anchorlens.building.sizes import SIZES
from anchorlens.bundle.manifest import is_bundle
from anchorlens.bundle.reading import Bundle
from anchorlens.errors import AnchorlensError
from anchorlens.text.languages import ENGLISH
from anchorlens.utils.manifests import ManifestFormat
from anchorlens.utils.paths import builds_folder

MANIFEST = "build.json"


@dataclass(frozen=True)
class Extraction:
    """Anchors that are yet to be extracted."""

    model: str
    corpus: str
    words: int
    max_tokens: int
    language: str = "en"


@dataclass(frozen=True)
class BuildJob:
    """`anchors` is what to extract, or the folder of a finished run or a bundle. `benchmarks` are scored at the end."""

    name: str
    anchors: Extraction | str
    guides: dict[str, str]
    maps: bool = True
    benchmarks: tuple[str, ...] = ()

    def __post_init__(self) -> None:
        if not re.fullmatch(r"[a-z0-9][a-z0-9_-]{0,39}", self.name):
            raise AnchorlensError("A bundle's name has up to 40 lower-case letters, digits, dashes or underscores.")

    @property
    def folder(self) -> Path:
        return jobs_folder() / self.name

    @property
    def run(self) -> Path:
        if isinstance(self.anchors, str):
            return Path(self.anchors)
        return runs_folder() / self.name

    @property
    def bundle(self) -> Path:
        return builds_folder() / "bundles" / self.name

    @property
    def has_anchors(self) -> bool:
        if is_bundle(self.run):
            return True
        return is_run(self.run) and read_run_manifest(self.run).totals is not None

    def commands(self) -> dict[str, list[str]]:
        """What is left to do, by the title of each step. A finished run needs neither its corpus nor a new pass."""
        flags = [f"--out={self.bundle}"]
        flags += [f"--guide={name}={source}" for name, source in self.guides.items()]
        if not self.maps:
            flags.append("--no-maps")
        steps = {}
        if isinstance(self.anchors, Extraction) and not self.has_anchors:
            steps["Anchors and transforms"] = [
                "build",
                self.anchors.model,
                f"--corpus={self.anchors.corpus}",
                f"--language={self.anchors.language}",
                f"--words={self.anchors.words}",
                f"--max-tokens={self.anchors.max_tokens}",
                f"--run={self.run}",
                *flags,
            ]
        else:
            steps["Transforms"] = ["fit", str(self.run), *flags]
            if isinstance(self.anchors, Extraction):  # as if the build had not been stopped
                steps["Transforms"].append(f"--recipe={built_recipe(self.guides)}")
        if self.benchmarks:
            steps["Scores"] = ["evaluate", f"--bundle={self.bundle}", "--save", "--only", *self.benchmarks]
        return steps

    def with_guides(self, more: dict[str, str]) -> "BuildJob":
        """The bundle as it stands, with these guides too. A guide that never made it into the bundle is dropped."""
        fitted = Bundle(self.bundle).guides if is_bundle(self.bundle) else {}
        if repeated := fitted.keys() & more.keys():
            raise AnchorlensError(f"{self.name} has a guide named {min(repeated)} already.")
        guides = {name: self.guides.get(name, info.source) for name, info in fitted.items()} | more
        return replace(self, guides=guides)

    def save(self) -> None:
        JOB_FORMAT.write(self.folder / MANIFEST, self)

    @classmethod
    def load(cls, folder: Path) -> "BuildJob":
        return replace(JOB_FORMAT.read(folder / MANIFEST), name=folder.name)


JOB_FORMAT = ManifestFormat("build", 2, BuildJob)


def quick_job(name: str, model: str) -> BuildJob:
    """The job for someone who gave only a model."""
    quick = SIZES["quick"]
    tokens = quick.tokens_for((shape_of(model) or USUAL_SHAPE).operations_a_token)
    return BuildJob(name, Extraction(model, quick.corpus, quick.words, tokens), default_guides(ENGLISH))


def anchors_manifest(folder: Path) -> RunManifest:
    """How the anchors in a run's or a bundle's folder were made."""
    return Bundle(folder).manifest.run if is_bundle(folder) else read_run_manifest(folder)


def runs_folder() -> Path:
    return builds_folder() / "runs"


def jobs_folder() -> Path:
    return builds_folder() / "orders"


def job_folders() -> list[Path]:
    """The latest first."""
    manifests = sorted(jobs_folder().glob(f"*/{MANIFEST}"), key=lambda path: path.stat().st_mtime, reverse=True)
    return [path.parent for path in manifests]
