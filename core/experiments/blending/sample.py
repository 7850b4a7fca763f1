"""One sample of the reference corpus, encoded once with each layer kept, so that a trial takes seconds."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

import numpy as np
from msgspec.structs import replace

from anchorlens.anchors.moments import WEIGHT_POWER
from anchorlens.anchors.plan import Budget, Plan, make_plan
from anchorlens.anchors.run import AnchorRun, RunManifest, is_run, read_run
from anchorlens.bundle.reading import DEFAULT_BUNDLE, open_bundle
from anchorlens.datasets.corpora import corpus_sources
from anchorlens.datasets.corpus import find_corpus
from anchorlens.datasets.pairs import PairSet
from anchorlens.encoders.cache import CachedEncoder
from anchorlens.text.languages import ENGLISH
from anchorlens.text.usage import Usage

if TYPE_CHECKING:
    from anchorlens.anchors.usage_sums import UsageSums

FOLDER = Path("build/blending")
WORDS = 30_500
CONTEXTS = 100
TOKENS = 250_000  # as roberta-base counts them
BLOCK_SENTENCES = 1000
BLOCKS = 12


class Gathering(NamedTuple):
    """How a run is made of the sample. Sentences are chosen best first, so its first blocks are a smaller run."""

    layers: tuple[int, ...]
    blocks: int
    weight_power: float = WEIGHT_POWER


@cache
def sample_plan() -> Plan:
    path = FOLDER / "plan.safetensors"
    if not path.exists():
        from anchorlens.encoders.encoder import Encoder

        budget = Budget(TOKENS, Encoder.from_spec(open_bundle(DEFAULT_BUNDLE).encoder).cost)
        make_plan(find_corpus(corpus_sources("wikipedia")), WORDS, CONTEXTS, budget).save(path)
    return Plan.load(path, ENGLISH)


def block_usages(block: int) -> tuple[list[Usage], np.ndarray]:
    """A block's usages, and their numbers in the plan."""
    plan = sample_plan()
    sentences = np.arange(len(plan.usage_bounds) - 1)[block * BLOCK_SENTENCES : (block + 1) * BLOCK_SENTENCES]
    spans, numbers = plan.spans(sentences, np.zeros(len(plan.word), bool))
    places = zip(spans.text.tolist(), spans.start.tolist(), spans.end.tolist(), strict=True)
    return [Usage(spans.texts[text], start, end) for text, start, end in places], numbers


@dataclass(frozen=True, eq=False)
class Sample:
    """The sample as one bundle's model reads it. `kept_layers` are those that a mix may be made of."""

    bundle: str
    kept_layers: tuple[int, ...]

    @classmethod
    def in_own_layers(cls, bundle: str) -> "Sample":
        return cls(bundle, open_bundle(bundle).encoder.layers)

    @property
    def manifest(self) -> RunManifest:
        return open_bundle(self.bundle).manifest.run

    @property
    def encoder(self) -> CachedEncoder:
        return _encoder(self.bundle, self.kept_layers)

    def encode(self, usages: Sequence[Usage], name: str) -> np.ndarray:
        """A row for each usage, with the kept layers side by side."""
        embeddings = self.encoder.encode(usages, name)
        return np.array([embeddings[usage].vector for usage in usages])

    def encode_pairs(self, pairs: PairSet, among: Sequence[Usage] = ()) -> "EncodedPairs":
        """`among` is a longer list of usages to encode, which holds those of the pairs."""
        usages = among or pairs.usages
        row_of = {usage: row for row, usage in enumerate(usages)}
        rows = np.array([(row_of[pair.first], row_of[pair.second]) for pair in pairs.pairs])
        return EncodedPairs(self.encode(usages, pairs.name), rows.T)

    def mix(self, side_by_side: np.ndarray, layers: Sequence[int]) -> np.ndarray:
        by_layer = side_by_side.reshape(len(side_by_side), len(self.kept_layers), -1)
        return by_layer[:, [self.kept_layers.index(layer) for layer in layers]].mean(axis=1)

    def whole_run(self) -> AnchorRun:
        """All of the sample, in the bundle's own layers."""
        return self.run(Gathering(self.manifest.encoder.layers, BLOCKS))

    def run(self, gathering: Gathering) -> AnchorRun:
        self.gather([gathering])
        return read_run(self._folder(gathering))

    def gather(self, gatherings: Sequence[Gathering]) -> None:
        """Make the runs that are not there yet, in one pass, with the sums that extraction uses."""
        missing = [gathering for gathering in gatherings if not is_run(self._folder(gathering))]
        if not missing:
            return
        import torch

        from anchorlens.anchors.checkpoint import RunningSums

        plan = sample_plan()
        width = open_bundle(self.bundle).manifest.width
        sums = {}
        for gathering in missing:
            sums[gathering] = RunningSums.empty(plan, width, torch.device("cpu"))
            _reweigh(sums[gathering].usage_sums, plan, gathering)
        for block in range(max(gathering.blocks for gathering in missing)):
            usages, numbers = block_usages(block)
            side_by_side = self.encode(usages, f"block {block + 1} of the sample")
            for gathering in missing:
                if block < gathering.blocks:
                    vectors = torch.from_numpy(self.mix(side_by_side, gathering.layers))
                    sums[gathering].add(numbers, plan.word[numbers], vectors, tokens=0)
        for gathering in missing:
            manifest = replace(self.manifest, encoder=self.manifest.encoder.with_layers(gathering.layers))
            sums[gathering].finish(plan, manifest).save(self._folder(gathering))

    def _folder(self, gathering: Gathering) -> Path:
        layers = gathering.layers
        return FOLDER / self.bundle / f"{layers[0]}-{layers[-1]}_{gathering.blocks}_{gathering.weight_power:g}"


class EncodedPairs(NamedTuple):
    """Each usage's vector once, and the rows of the pairs' first usages stacked on those of their second."""

    vectors: np.ndarray
    rows: np.ndarray


@cache
def _encoder(bundle: str, layers: tuple[int, ...]) -> CachedEncoder:
    return CachedEncoder(open_bundle(bundle).encoder.with_layers(layers), per_layer=len(layers) > 1)


def _reweigh(sums: "UsageSums | None", plan: Plan, gathering: Gathering) -> None:
    """Weigh usages by their word's contexts in the blocks that are used."""
    assert sums is not None
    last_sentence = min(gathering.blocks * BLOCK_SENTENCES, len(plan.usage_bounds) - 1)
    contexts = np.bincount(plan.word[: plan.usage_bounds[last_sentence]], minlength=len(sums.weights))
    sums.weights = np.maximum(contexts, 1).astype(np.float32) ** gathering.weight_power
