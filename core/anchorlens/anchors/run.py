"""An anchor run as it is stored: every anchor at full precision, and where it came from."""

from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import msgspec
import numpy as np
from msgspec import Struct

from anchorlens.encoders.spec import EncoderSpec
from anchorlens.errors import AnchorlensError
from anchorlens.io.files import LOCK, remove_abandoned_scratch, remove_if_empty
from anchorlens.io.stored import ManifestFormat, read_arrays, write_arrays

MANIFEST = "run.json"
ANCHORS = "anchors.safetensors"
MOMENTS = "moments.safetensors"
# Only an unfinished run has these.
PLAN = "plan.safetensors"
CHECKPOINT = "checkpoint.safetensors"


@dataclass(frozen=True)
class RunSettings:
    """With the corpus and the encoder, all that a run's result depends on."""

    words: int = 200_000
    contexts: int = 100
    max_tokens: int | None = None
    dtype: str = "auto"


class CorpusInfo(Struct, frozen=True, omit_defaults=True):
    digest: str
    files: int
    bytes: int
    words: int | None = None  # known once the run is finished


class Hardware(Struct, frozen=True):
    """The device and number type that a run began with."""

    device: str
    dtype: str


class RunTotals(Struct, frozen=True):
    words: int
    contexts: int
    tokens: int


class RunManifest(Struct, frozen=True, omit_defaults=True):
    encoder: EncoderSpec
    corpus: CorpusInfo
    settings: RunSettings
    computed: Hardware
    command: str
    totals: RunTotals | None = None  # None until the run is finished
    language: str = "en"


def _upgraded(run: dict[str, Any]) -> dict[str, Any]:
    """An unfinished run in the former number type int16 goes on in float32."""
    if not run.get("totals") and run["settings"].get("dtype") == "int16":
        run["settings"]["dtype"] = "float32"
    return run


RUN_FORMAT = ManifestFormat("run", 3, RunManifest, upgrade=_upgraded)


class CorpusLocation(Struct, frozen=True):
    """Where a run's corpus was, and how it was read. It stays with the run, and never goes into a bundle."""

    files: list[str]
    format: str | None
    text_column: str | None
    encoding: str | None = None


@dataclass(frozen=True, eq=False)
class UsageMoments:
    """Weighted means over all the usages that went into a run's anchors, about their own `mean`.

    `word_weights` is each word's share of the usages' weight.

    A usage's topic words are the other rarer words of its sentence. Each of its k topic words has a share of 1/√k.
    Row i of `topics` is the mean of usage times share for the run's word i, and `topic_shares[i]` is the mean share.
    So for any guide G, `topics.T @ G` is the covariance of usages with the summed vectors of their topic words.
    """

    mean: np.ndarray
    covariance: np.ndarray
    word_weights: np.ndarray
    topics: np.ndarray
    topic_shares: np.ndarray


@dataclass(frozen=True, eq=False)
class AnchorRun:
    """Anchors, most frequent word first.

    `counts` are occurrences in the corpus, and `contexts` those that were averaged. The mean and
    standard deviation are each dimension's, over all the usages that were averaged. Runs from before
    `moments` were gathered have none, and nor do the anchors that a bundle keeps.
    """

    words: list[str]
    vectors: np.ndarray
    counts: np.ndarray
    contexts: np.ndarray
    usage_mean: np.ndarray
    usage_sd: np.ndarray
    manifest: RunManifest
    corpus: CorpusLocation | None = None
    moments: UsageMoments | None = None

    @property
    def encoder(self) -> EncoderSpec:
        return self.manifest.encoder

    @property
    def totals(self) -> RunTotals:
        assert self.manifest.totals is not None
        return self.manifest.totals

    def save(self, folder: Path) -> None:
        arrays = {
            "vectors": self.vectors,
            "counts": self.counts,
            "contexts": self.contexts,
            "usage_mean": self.usage_mean,
            "usage_sd": self.usage_sd,
        }
        write_arrays(folder / ANCHORS, arrays, {"words": self.words, "corpus": msgspec.to_builtins(self.corpus)})
        if self.moments:
            write_arrays(folder / MOMENTS, vars(self.moments))
        write_run_manifest(folder, self.manifest)


def is_run(folder: Path) -> bool:
    return (folder / MANIFEST).is_file()


def read_run_manifest(folder: Path) -> RunManifest:
    return RUN_FORMAT.read(folder / MANIFEST)


def write_run_manifest(folder: Path, manifest: RunManifest) -> None:
    RUN_FORMAT.write(folder / MANIFEST, manifest)


def read_run(folder: Path) -> AnchorRun:
    manifest = read_run_manifest(folder)
    if manifest.totals is None:
        raise AnchorlensError(
            f"The run in {folder} is not finished. To resume it, give its command again: {manifest.command}"
        )
    remove_work_files(folder)
    arrays, notes = read_arrays(folder / ANCHORS)
    moments = _read_moments(folder / MOMENTS)
    try:
        corpus = msgspec.convert(notes.get("corpus"), CorpusLocation | None)
        return AnchorRun(words=notes["words"], manifest=manifest, corpus=corpus, moments=moments, **arrays)
    except (KeyError, TypeError, AttributeError, msgspec.ValidationError) as error:
        raise AnchorlensError(f"{folder / ANCHORS} does not hold a run's anchors. Copy it again.") from error


def _read_moments(path: Path) -> UsageMoments | None:
    if not path.exists():
        return None
    arrays, _ = read_arrays(path)
    try:
        return UsageMoments(**arrays)
    except TypeError as error:
        raise AnchorlensError(f"{path} does not hold a run's sums over usages. Copy it again.") from error


def remove_work_files(folder: Path) -> None:
    """A plan holds the corpus's sentences. Whoever opens a finished run clears what a kill may have left."""
    with suppress(OSError):  # the run may be someone else's
        remove_abandoned_scratch(folder)
        (folder / CHECKPOINT).unlink(missing_ok=True)
        (folder / PLAN).unlink(missing_ok=True)


def remove_run(folder: Path) -> None:
    """Delete a run's own files, and its folder unless that holds something else."""
    remove_abandoned_scratch(folder)
    for name in (ANCHORS, MOMENTS, PLAN, CHECKPOINT, MANIFEST, LOCK):
        (folder / name).unlink(missing_ok=True)
    remove_if_empty(folder)


WEIGHT_POWER = -0.5  # a usage counts as its word's number of contexts to this power
COMMON_SHARE = 0.5  # the commonest words, up to this share of the text, say nothing of its topic
MAX_TOPIC_WORDS = 50_000


def usage_weights(contexts: np.ndarray) -> np.ndarray:
    """The weight of one usage of each word, so that "the" does not outweigh a hundred rare words."""
    return np.maximum(contexts, 1).astype(np.float32) ** WEIGHT_POWER


def topic_word_range(counts: np.ndarray) -> range:
    """Which words of a vocabulary can be topic words. `counts` are theirs, most frequent first."""
    first = int(np.searchsorted(np.cumsum(counts), COMMON_SHARE * counts.sum()))
    return range(first, min(len(counts), MAX_TOPIC_WORDS))
