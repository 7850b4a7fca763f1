"""The scores and thresholds that a user saved in a bundle. They outlast a new fit into the same folder."""

from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path

import numpy as np
from msgspec import Struct

from anchorlens.bundle.archive import unpacked_folder
from anchorlens.bundle.manifest import part_path
from anchorlens.bundle.reading import OWN_PAIRS, Bundle
from anchorlens.bundle.scores import PairScores
from anchorlens.datasets.benchmarks import PAIR_DATASETS
from anchorlens.datasets.pairs import Pair, PairSet
from anchorlens.encoders.cache import CachedEncoder
from anchorlens.errors import AnchorlensError
from anchorlens.evaluation.scoring import Encode, looked_up, score_bundle
from anchorlens.evaluation.thresholds import NEEDS_LABELS, can_validate, threshold_pairs
from anchorlens.io.files import check_writable, locked
from anchorlens.io.paths import workspace_folder
from anchorlens.io.stored import ManifestFormat

ROUNDING = 1e-4


class _ThresholdPairs(Struct):
    pairs: tuple[Pair, ...]


PAIRS_FORMAT = ManifestFormat("threshold-pairs", 1, _ThresholdPairs, indent=None)


def keep_threshold_pairs(pairs: PairSet) -> None:
    """In the user's workspace, since a bundle holds no sentences."""
    PAIRS_FORMAT.write(_path_of(pairs.digest), _ThresholdPairs(pairs.pairs))


def carry_over(old_folder: Path, bundle: Bundle, encoder: CachedEncoder) -> None:
    """Give a new bundle every set of scores that the one in `old_folder` has. What has changed is scored again."""
    for name in (OWN_PAIRS, *PAIR_DATASETS):
        path = part_path(old_folder, "scores", name)
        if not path.is_file():
            continue
        old = PairScores.load(path)
        starter = bundle.scores("starter")
        assert starter is not None
        is_valid = _give_the_same_cosines(old_folder, starter)
        if is_valid and starter.systems.keys() <= old.systems.keys():
            bundle.save_scores(name, old)
        elif pairs := _pairs_of(name, old.digest):
            embeddings = encoder.encode(pairs.usages, name)
            bundle.save_scores(name, score_bundle(bundle, pairs, looked_up(embeddings)))
        elif is_valid and name == OWN_PAIRS:  # a new guide then gives no verdicts
            bundle.save_scores(name, old)
        else:
            raise AnchorlensError(
                f"{path} holds saved thresholds that do not fit the new transforms, and their pairs are not here to "
                "score again. Choose another folder, or delete that file."
            )


def _give_the_same_cosines(old_folder: Path, new: PairScores) -> bool:
    """Whether the spaces that both bundles have agree on the starter pairs."""
    with suppress(AnchorlensError):
        old = PairScores.load(part_path(old_folder, "scores", "starter"))
        shared = old.systems.keys() & new.systems.keys()
        return all(np.abs(old.systems[key].cosines - new.systems[key].cosines).max() < ROUNDING for key in shared)
    return False


def _pairs_of(name: str, digest: str) -> PairSet | None:
    with suppress(AnchorlensError):
        if name == OWN_PAIRS:
            return PairSet(OWN_PAIRS, PAIRS_FORMAT.read(_path_of(digest)).pairs, fit_split="all")
        return PAIR_DATASETS[name].load()
    return None


def _path_of(digest: str) -> Path:
    return workspace_folder() / "thresholds" / f"{Path(digest).name[:16]}.json"


def check_can_save(bundle: Bundle) -> None:
    if bundle.is_shipped:
        raise AnchorlensError(f"A shipped bundle is never changed. Copy {bundle.folder}, and save to the copy.")
    if bundle.folder.is_relative_to(unpacked_folder()):
        raise AnchorlensError(f"A zip or a hub's bundle is never changed. Copy {bundle.folder}, and save to the copy.")
    check_writable(bundle.folder)


def reopened(bundle: Bundle) -> Bundle:
    """The bundle as it is now, for it may have been fitted again while pairs were encoded."""
    current = Bundle(bundle.folder)
    if current.encoder != bundle.encoder:
        raise AnchorlensError(f"{bundle.folder} was built again with another model, so nothing was saved.")
    return current


def check_can_save_thresholds(bundle: Bundle, pairs: PairSet) -> None:
    check_can_save(bundle)
    if pairs.kind == "graded":
        raise AnchorlensError("These pairs have ratings, and a threshold needs pairs labelled same or different.")
    if not can_validate(pairs):
        raise AnchorlensError(f"Saving thresholds needs {NEEDS_LABELS}.")


def save_thresholds(bundle: Bundle, pairs: PairSet, encode: Encode) -> None:
    """Fit a threshold on all the labelled pairs for every guide, recipe and stored alpha, and make it the bundle's."""
    check_can_save_thresholds(bundle, pairs)
    with locked(bundle.folder):
        current = reopened(bundle)
        labelled = threshold_pairs(pairs)
        keep_threshold_pairs(labelled)
        current.save_scores(OWN_PAIRS, score_bundle(current, labelled, encode))


def save_benchmark_scores(bundle: Bundle, pair_sets: Iterable[PairSet], cache: CachedEncoder) -> None:
    """Store the cosines of all the bundle's guides and recipes."""
    check_can_save(bundle)
    for pairs in pair_sets:
        encode = looked_up(cache.encode(pairs.usages, pairs.name))
        with locked(bundle.folder):
            current = reopened(bundle)
            current.save_scores(pairs.name, score_bundle(current, pairs, encode))
