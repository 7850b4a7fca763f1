"""Extra passes over part of the corpus: anchors from fewer tokens, and anchors whose layers are kept apart."""

from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np

from anchorlens.anchors.run import AnchorRun, RunManifest, is_run, read_run
from anchorlens.benchmarks.scoring import pair_vectors
from anchorlens.bundle.reading import Bundle
from anchorlens.datasets.corpora import corpus_sources
from anchorlens.datasets.corpus import find_corpus
from anchorlens.datasets.pairs import PairSet
from anchorlens.encoders.cache import CachedEncoder
from anchorlens.errors import AnchorlensError
from anchorlens.guides.table import WordTable
from anchorlens.results.records import LayerTrial, LayerTrials, Variant
from experiments.tuning import VariantScorer
from experiments.tuning_sets import tuning_pairs

if TYPE_CHECKING:
    from anchorlens.encoders.encoder import Encoder

BUDGET_DIVISOR = 8  # these passes plan for an eighth of the full run's tokens
SHARES = (1 / 4, 1 / 2, 1)  # of that smaller plan
WIC_STRIDE = 3
LAYER_RANGES = ((1, 12), (4, 9), (7, 12), (7, 10), (9, 12), (8, 8), (12, 12))


def smaller_runs(full_run: RunManifest, folder: Path, dtype: str) -> list[AnchorRun]:
    """Made once, and kept in `folder`."""
    folders = {share: folder / f"share-{share:g}" for share in SHARES}
    if not all(is_run(path) for path in folders.values()):
        _extract_shares(full_run, _load_encoder(full_run, dtype), folders)
    return [read_run(path) for path in folders.values()]


def try_layers(bundle: Bundle, sgns: WordTable, folder: Path, dtype: str) -> LayerTrials:
    """Other layers of a 12-layer model under the paper's recipe, on the tuning sets, with a third of WiC's."""
    full_run = bundle.manifest.run
    layers = range(1, bundle.encoder.layers[-1] + 1)
    if not is_run(folder):
        _extract_shares(full_run, _load_encoder(full_run, dtype).per_layer(layers), {1: folder})
    run = read_run(folder)

    encoder = CachedEncoder(bundle.encoder.with_layers(layers), dtype=dtype, per_layer=True)
    pair_sets = dict(tuning_pairs())
    pair_sets["wic"] = PairSet("wic", pair_sets["wic"].pairs[::WIC_STRIDE])
    stacked = {name: pair_vectors(pairs.pairs, encoder.encode(pairs.usages, name)) for name, pairs in pair_sets.items()}

    trials = []
    for first, last in LAYER_RANGES:
        anchors = _mean_of_layers(run.vectors, len(layers), first, last)
        vectors = {name: _mean_of_layers(both, len(layers), first, last) for name, both in stacked.items()}
        score = VariantScorer(replace(run, vectors=anchors), {"sgns": sgns}, pair_sets, vectors)
        title = f"{first} to {last}" if last > first else str(last)
        trials.append(LayerTrial(title, score(Variant())))
    return LayerTrials(run.totals.tokens, trials)


def _mean_of_layers(stacked: np.ndarray, layer_count: int, first: int, last: int) -> np.ndarray:
    """The last axis holds the layers side by side, from layer 1."""
    by_layer = stacked.reshape(*stacked.shape[:-1], layer_count, -1)
    return by_layer[..., first - 1 : last, :].mean(axis=-2)


def _load_encoder(run: RunManifest, dtype: str) -> "Encoder":
    from anchorlens.encoders.encoder import Encoder

    return Encoder.from_spec(run.encoder, dtype=dtype)


def _extract_shares(full_run: RunManifest, encoder: "Encoder", folders: Mapping[float, Path]) -> None:
    """Encode one plan, and save a run in its folder as each share of the sentences is reached."""
    from anchorlens.anchors.checkpoint import RunningSums
    from anchorlens.anchors.distributed import ProcessGroup
    from anchorlens.anchors.encode import encode_plan
    from anchorlens.anchors.plan import Budget, make_plan

    settings = full_run.settings
    if settings.max_tokens is None:
        raise AnchorlensError("The smaller runs take a share of the full run's token budget, and it has none.")
    budget = Budget(settings.max_tokens // BUDGET_DIVISOR, encoder.cost)
    plan = make_plan(find_corpus(corpus_sources("wikipedia")), settings.words, settings.contexts, budget)
    sentence_count = len(plan.usage_bounds) - 1
    sums = RunningSums.empty(plan, encoder.width, encoder.device)
    for share, folder in folders.items():
        # Sentences are chosen greedily, so the start of a plan is the plan for a smaller budget.
        first_skipped = plan.usage_bounds[round(share * sentence_count)]
        sums.done[first_skipped:] = True
        encode_plan(plan, encoder, sums, ProcessGroup(encoder.device), show_progress=True)
        sums.done[first_skipped:] = False
        sums.finish(plan, full_run).save(folder)
