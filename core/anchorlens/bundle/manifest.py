"""What bundle.json holds, where a bundle's other files are, and how their tables are packed."""

from pathlib import Path, PureWindowsPath
from typing import Annotated

import numpy as np
from msgspec import Meta, Struct
from msgspec.structs import replace

from anchorlens.anchors.run import RunManifest, RunTotals
from anchorlens.encoders.spec import located, remember, without_path
from anchorlens.io.stored import Arrays, ManifestFormat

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

    It opens with `default_recipe`, wherever it is opened.
    """

    anchorlens: str
    command: str
    run: RunManifest
    width: int
    kept: int
    maps: bool
    guides: Annotated[dict[str, GuideInfo], Meta(min_length=1)]
    default_recipe: str = "paper"
    fingerprint: str | None = None  # kept when it is scored again with the same transforms

    def __post_init__(self) -> None:
        if self.run.totals is None:
            raise ValueError("its run has no totals")

    @property
    def totals(self) -> RunTotals:
        assert self.run.totals is not None
        return self.run.totals


BUNDLE_FORMAT = ManifestFormat("bundle", 3, BundleManifest)


def part_path(folder: Path, kind: str, *names: str) -> Path:
    """Each guide, transform, map and set of scores is a file, so that adding one rewrites no other."""
    return folder / kind / f"{'.'.join(names)}.safetensors"


def write_bundle_manifest(folder: Path, manifest: BundleManifest) -> None:
    """People pass bundles on, so the builder's paths are left out, and so are commands' arguments."""
    remember(manifest.run.encoder)
    run = replace(manifest.run, encoder=without_path(manifest.run.encoder), command=_name_of(manifest.run.command))
    guides = {name: replace(info, source=_last_part(info.source)) for name, info in manifest.guides.items()}
    BUNDLE_FORMAT.write(
        folder / MANIFEST, replace(manifest, command=_name_of(manifest.command), run=run, guides=guides)
    )


def read_bundle_manifest(folder: Path) -> BundleManifest:
    manifest = BUNDLE_FORMAT.read(folder / MANIFEST)
    return replace(manifest, run=replace(manifest.run, encoder=located(manifest.run.encoder, folder)))


def _name_of(command: str) -> str:
    return " ".join(command.split()[:2])


def _last_part(source: str) -> str:
    name = PureWindowsPath(source).name or source  # it splits at both kinds of slash
    return f"topics:{name}" if source.startswith("topics:") and name != source else name


def is_bundle(folder: Path) -> bool:
    return (folder / MANIFEST).is_file()


PARTS = ("codes", "step", "spread", "mean")


def pack(vectors: np.ndarray) -> Arrays:
    """Round to int8. Dimensions are standardised first, or a few huge ones would take all the precision."""
    mean = vectors.mean(0)
    spread = vectors.std(0)
    spread[spread == 0] = 1
    standardised = (vectors - mean) / spread
    step = np.maximum(np.abs(standardised).max(1, keepdims=True), 1e-9) / 127
    return {
        "codes": np.rint(standardised / step).astype(np.int8),
        "step": step.astype(np.float32),
        "spread": spread.astype(np.float32),
        "mean": mean.astype(np.float32),
    }


def unpack(arrays: Arrays) -> np.ndarray:
    return arrays["codes"] * arrays["step"] * arrays["spread"] + arrays["mean"]


def pack_named(**tables: tuple[np.ndarray, str]) -> Arrays:
    """Each table in its number type. One in int8 is packed, as `name.codes` and so on."""
    stored = {}
    for name, (table, dtype) in tables.items():
        if dtype == "int8":
            for part, array in pack(table).items():
                stored[f"{name}.{part}"] = array
        else:
            stored[name] = table.astype(dtype)
    return stored


def unpack_named(stored: Arrays) -> Arrays:
    """Every table, in fp32."""
    tables = {}
    for key, array in stored.items():
        name, _, suffix = key.partition(".")
        if not suffix:
            tables[name] = array.astype(np.float32)
        elif suffix == "codes":
            tables[name] = unpack({part: stored[f"{name}.{part}"] for part in PARTS})
    return tables
