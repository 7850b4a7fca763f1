"""What a build was asked to make, and the commands that make it."""

import re
from dataclasses import dataclass, replace
from pathlib import Path

from anchorlens.anchors.run import is_run, read_run_manifest
from anchorlens.bundle.manifest import is_bundle, part_path
from anchorlens.bundle.reading import Bundle
from anchorlens.datasets.corpora import WIKIPEDIA
from anchorlens.errors import AnchorlensError
from anchorlens.utils.manifests import ManifestFormat
from anchorlens.utils.paths import builds_folder

MANIFEST = "build.json"
KEEP = 10_000


@dataclass(frozen=True)
class Extraction:
    model: str
    corpus: str
    words: int
    max_tokens: int


@dataclass(frozen=True)
class BuildJob:
    """`anchors` is what to extract, or a finished run's folder. `benchmarks` are scored at the end."""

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
        return builds_folder() / "orders" / self.name

    @property
    def run(self) -> Path:
        return Path(self.anchors) if isinstance(self.anchors, str) else builds_folder() / "runs" / self.name

    @property
    def bundle(self) -> Path:
        return builds_folder() / "bundles" / self.name

    @property
    def has_anchors(self) -> bool:
        return is_run(self.run) and read_run_manifest(self.run).totals is not None

    def commands(self) -> dict[str, list[str]]:
        """What is left to do, by the title of each step. A finished run needs neither its corpus nor a new pass."""
        steps = {}
        if isinstance(asked := self.anchors, Extraction) and not self.has_anchors:
            if asked.corpus == "wikipedia" and not WIKIPEDIA.present:
                steps["Corpus"] = ["data", "wikipedia"]
            sizes = [f"--words={asked.words}", f"--max-tokens={asked.max_tokens}"]
            steps["Anchors"] = ["anchors", asked.corpus, f"--model={asked.model}", f"--out={self.run}", *sizes]
        guides = [f"--guide={name}={source}" for name, source in self.guides.items()]
        steps["Transforms"] = ["fit", str(self.run), *guides, f"--out={self.bundle}", *["--no-maps"] * (not self.maps)]
        if self.benchmarks:
            steps["Scores"] = ["evaluate", f"--bundle={self.bundle}", "--save", "--only", *self.benchmarks]
        return steps

    def with_guides(self, more: dict[str, str]) -> "BuildJob":
        """The bundle as it stands, with these guides too. A guide that never made it into the bundle is dropped."""
        from anchorlens.benchmarks.table import BENCHMARKS

        made = Bundle(self.bundle).guides if is_bundle(self.bundle) else {}
        for name in made.keys() & more.keys():
            raise AnchorlensError(f"{self.name} has a guide named {name} already.")
        scored = [name for name, b in BENCHMARKS.items() if part_path(self.bundle, "scores", b.dataset.name).exists()]
        guides = {name: about.source for name, about in made.items()} | more
        return replace(self, guides=guides, benchmarks=tuple(dict.fromkeys([*self.benchmarks, *scored])))

    def save(self) -> None:
        JOB_FORMAT.write(self.folder / MANIFEST, self)

    @classmethod
    def load(cls, folder: Path) -> "BuildJob":
        return replace(JOB_FORMAT.read(folder / MANIFEST), name=folder.name)


JOB_FORMAT = ManifestFormat("build", 1, BuildJob)


def job_folders() -> list[Path]:
    """The latest first."""
    manifests = builds_folder().glob(f"orders/*/{MANIFEST}")
    return [path.parent for path in sorted(manifests, key=lambda path: -path.stat().st_mtime)]
