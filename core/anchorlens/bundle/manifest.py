"""What bundle.json holds, and where a bundle's other files are."""

from pathlib import Path
from typing import Annotated

from msgspec import Meta, Struct

from anchorlens.anchors.run import RunManifest, RunTotals
from anchorlens.utils.manifests import ManifestFormat

MANIFEST = "bundle.json"
ANCHORS = "anchors.safetensors"


class GuideInfo(Struct, frozen=True, omit_defaults=True):
    """`words` and `width` are the whole guide's, and `shared` counts the words that also have an anchor.

    `rows_in` names a shipped bundle that holds the guide's rows already: `BUNDLE:GUIDE`, or `BUNDLE` for its anchors.
    With `topics`, usages were pulled towards the vectors of their sentence's other words, and not of their own.
    """

    source: str
    terms: str | None
    words: int
    width: int
    shared: int
    recipes: Annotated[list[str], Meta(min_length=1)]
    rows_in: str | None = None
    topics: bool = False


class BundleManifest(Struct, frozen=True, omit_defaults=True):
    """`anchorlens` is the release that wrote it. The bundle keeps the `kept` most frequent of its run's anchors.

    `default_recipe` is the one that the app opens it with.
    """

    anchorlens: str
    command: str
    run: RunManifest
    width: int
    kept: int
    maps: bool
    guides: Annotated[dict[str, GuideInfo], Meta(min_length=1)]
    default_recipe: str = "paper"

    def __post_init__(self) -> None:
        if self.run.totals is None:
            raise ValueError("its run has no totals")

    @property
    def totals(self) -> RunTotals:
        assert self.run.totals is not None
        return self.run.totals

    @property
    def format_version(self) -> int:
        """A release that knows only version 1 would leave out the damping of the recipe `blended`."""
        if any("blended" in guide.recipes for guide in self.guides.values()):
            return 2
        return self.run.format_version


BUNDLE_FORMAT = ManifestFormat("bundle", 2, BundleManifest)


def part_path(folder: Path, kind: str, *names: str) -> Path:
    """Each guide, transform, map and set of scores is a file, so that adding one rewrites no other."""
    return folder / kind / f"{'.'.join(names)}.safetensors"


def write_bundle_manifest(folder: Path, manifest: BundleManifest) -> None:
    BUNDLE_FORMAT.write(folder / MANIFEST, manifest, manifest.format_version)


def is_bundle(folder: Path) -> bool:
    return (folder / MANIFEST).is_file()
