"""Opening a bundle. Each file is read when it is first needed."""

from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

import numpy as np

from anchorlens.arguments import as_path
from anchorlens.bundle.archive import is_packed, unpacked
from anchorlens.bundle.manifest import ANCHORS, is_bundle, part_path, read_bundle_manifest, unpack, unpack_named
from anchorlens.bundle.scores import PairScores, Scores
from anchorlens.errors import AnchorlensError
from anchorlens.guides.table import WordTable
from anchorlens.io.files import file_digest
from anchorlens.io.paths import assets_folder
from anchorlens.io.stored import Arrays, read_arrays
from anchorlens.text.languages import ENGLISH, get_language
from anchorlens.transform import Preparation, Transform

DEFAULT_BUNDLE = "roberta-base"
OWN_PAIRS = "own"  # the name under which a bundle stores the scores of its user's pairs
MAP_ALPHA = 0.5
MAP_NEIGHBOURS = 10
VIEWS = ("before", "after", "guide")


@dataclass(frozen=True, eq=False)
class Anchors:
    """The anchors that a bundle keeps, raw, most frequent first."""

    words: list[str]
    vectors: np.ndarray
    counts: np.ndarray
    contexts: np.ndarray

    @cached_property
    def rows(self) -> dict[str, int]:
        return {word: row for row, word in enumerate(self.words)}


@dataclass(frozen=True, eq=False)
class Maps:
    """Each kept anchor's place in each view (NaN where the guide lacks the word), and its share of new neighbours."""

    places: dict[str, np.ndarray]
    change: np.ndarray


class Bundle:
    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self.manifest = read_bundle_manifest(folder)
        self.encoder = self.manifest.run.encoder
        self.guides = self.manifest.guides
        self.language = get_language(self.manifest.run.language)
        self._scores: dict[str, PairScores] = {}
        self._parts: dict[Path, Arrays] = {}
        self._guide_tables: dict[str, WordTable] = {}

    @property
    def name(self) -> str:
        return self.folder.resolve().name

    @property
    def is_shipped(self) -> bool:
        return self.folder.resolve().is_relative_to(assets_folder().resolve())

    @property
    def default_guide(self) -> str:
        return "sgns" if "sgns" in self.guides else next(iter(self.guides))

    @property
    def word_guides(self) -> list[str]:
        """Those that pull a word towards its own vector, as in the paper."""
        return [name for name, info in self.guides.items() if not info.topics]

    def default_recipe(self, guide: str) -> str:
        recipes = self.recipes(guide)
        return self.manifest.default_recipe if self.manifest.default_recipe in recipes else recipes[0]

    @property
    def reference(self) -> str | None:
        """The pairs that thresholds come from: the user's own or, in English, WiC or else the starter pairs."""
        if self.scores(OWN_PAIRS):
            return OWN_PAIRS
        if self.language != ENGLISH:
            return None
        return "wic" if self.scores("wic") else "starter"

    def reference_scores(self, key: str) -> Scores | None:
        """Those pairs' scores in one space, with its threshold. With none, the space gives no verdicts."""
        stored = self.scores(self.reference) if self.reference else None
        return stored.systems.get(key) if stored else None

    @cached_property
    def fingerprint(self) -> str:
        """Changes with the encoder and with any transform, since the starter scores depend on them all."""
        return self.manifest.fingerprint or file_digest(part_path(self.folder, "scores", "starter"))[:16]

    @cached_property
    def anchors(self) -> Anchors:
        arrays, notes = read_arrays(self.folder / ANCHORS)
        return Anchors(notes["words"], unpack(arrays), arrays["counts"], arrays["contexts"])

    def recipes(self, guide: str) -> list[str]:
        self._check_guide(guide)
        return self.guides[guide].recipes

    def preparation(self, recipe: str) -> Preparation:
        return Preparation.from_arrays(self._part("recipes", recipe))

    def transform(self, guide: str, recipe: str, alpha: float) -> Transform:
        self._check_recipe(guide, recipe)
        stored = self._part("transforms", guide, recipe)
        return Transform(self.preparation(recipe), stored["left"], stored["right"], alpha)

    def maps(self, guide: str, recipe: str) -> Maps | None:
        if not self.manifest.maps:
            return None
        self._check_recipe(guide, recipe)
        stored = self._part("maps", guide, recipe)
        return Maps({view: stored[view] for view in VIEWS}, stored["change"])

    def guide_table(self, guide: str) -> WordTable:
        """The guide's own vectors, for the kept anchors that it shares."""
        self._check_guide(guide)
        if guide not in self._guide_tables:
            arrays, notes = read_arrays(self._guide_path(guide))
            self._guide_tables[guide] = WordTable.of(notes["words"], unpack(arrays))
        return self._guide_tables[guide]

    def scores(self, name: str) -> PairScores | None:
        """The stored scores for a set of pairs. Every bundle has those of "starter"."""
        path = part_path(self.folder, "scores", name)
        if name not in self._scores and (name == "starter" or path.exists()):
            self._scores[name] = PairScores.load(path)
        return self._scores.get(name)

    def save_scores(self, name: str, scores: PairScores) -> None:
        scores.save(part_path(self.folder, "scores", name))
        self._scores.pop(name, None)

    def _part(self, kind: str, *names: str) -> Arrays:
        path = part_path(self.folder, kind, *names)
        if path not in self._parts:
            arrays, _ = read_arrays(path)
            self._parts[path] = unpack_named(arrays)
        return self._parts[path]

    def _guide_path(self, guide: str) -> Path:
        rows_in = self.guides[guide].rows_in
        if rows_in is None:
            return part_path(self.folder, "guides", guide)
        other_bundle, _, other_guide = rows_in.partition(":")
        folder = assets_folder() / "bundles" / other_bundle
        if other_guide:
            return part_path(folder, "guides", other_guide)
        return folder / ANCHORS

    def _check_guide(self, guide: str) -> None:
        if guide not in self.guides:
            raise AnchorlensError(f"The bundle {self.name} has no guide {guide!r}. It has: {', '.join(self.guides)}.")

    def _check_recipe(self, guide: str, recipe: str) -> None:
        recipes = self.recipes(guide)
        if recipe not in recipes:
            raise AnchorlensError(f"The guide {guide} has no recipe {recipe!r}. It has: {', '.join(recipes)}.")


def shipped_bundles() -> dict[str, Path]:
    """By name. The default comes first, then the rest of its family."""
    folders = [folder for folder in (assets_folder() / "bundles").glob("[!.]*") if is_bundle(folder)]
    folders.sort(key=lambda folder: (not folder.name.startswith("roberta"), folder.name))
    return {folder.name: folder for folder in folders}


def names_a_bundle(name: str) -> bool:
    return name in shipped_bundles() or is_bundle(Path(name).expanduser()) or is_packed(name)


def open_bundle(name: str | Path) -> Bundle:
    """Open a bundle's folder, zip file or repository or, where there is none, the shipped one of that name."""
    folder = as_path(name, "A bundle")
    if is_packed(name):
        return Bundle(unpacked(name))
    shipped = shipped_bundles()
    if not is_bundle(folder) and str(name) in shipped:
        folder = shipped[str(name)]
    if not folder.exists():
        raise AnchorlensError(
            f"There is no bundle {str(name)!r}. Give a folder, a zip, or one of: {', '.join(shipped)}."
        )
    return Bundle(folder)
