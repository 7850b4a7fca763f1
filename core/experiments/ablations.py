"""Extra passes over part of the corpus: anchors from fewer tokens, and anchors whose layers are kept apart."""

from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np

from anchorlens.anchors.run import AnchorRun, RunManifest, is_run, read_run
from anchorlens.benchmarks.scoring import pair_vectors
from anchorlens.bundle.reading import Bundle
from anchorlens.datasets.corpora import corpus_sources
from anchorlens.datasets.pairs import PairSet
from anchorlens.encoders.cache import CachedEncoder
from anchorlens.guides.table import WordTable
from anchorlens.text.corpus import find_corpus
from experiments.tuning import Trials, tuning_pairs
from experiments.variants import Variant

if TYPE_CHECKING:
    from anchorlens.encoders.encoder import Encoder

SHARES = (1 / 4, 1 / 2, 1)  # of a plan that is itself an eighth of the full run's
WIC_STRIDE = 3
LAYER_CHOICES = ((1, 12), (4, 9), (7, 12), (7, 10), (9, 12), (8, 8), (12, 12))


def smaller_runs(provenance: RunManifest, folder: Path, dtype: str) -> list[AnchorRun]:
    """Made once, and kept in `folder`."""
    folders = {share: folder / f"share-{share:g}" for share in SHARES}
    if not all(map(is_run, folders.values())):
        _extract(provenance, _encoder(provenance, dtype), folders)
    return list(map(read_run, folders.values()))


def try_layers(bundle: Bundle, sgns: WordTable, folder: Path, dtype: str) -> dict[str, Any]:
    """Other layers of a 12-layer model under the paper's recipe, on the tuning sets, with a third of WiC's."""
    provenance, every = bundle.manifest.run, range(1, bundle.encoder.layers[-1] + 1)
    if not is_run(folder):
        _extract(provenance, _encoder(provenance, dtype).per_layer(every), {1: folder})
    run, encoder = read_run(folder), CachedEncoder(bundle.encoder.with_layers(every), dtype=dtype, per_layer=True)
    pairs = tuning_pairs() | {"wic": PairSet("wic", tuning_pairs()["wic"].pairs[::WIC_STRIDE])}
    stacked = {name: pair_vectors(some.pairs, encoder.encode(some.usages, name)) for name, some in pairs.items()}

    def mean(vectors: np.ndarray, first: int, last: int) -> np.ndarray:
        return vectors.reshape(*vectors.shape[:-1], len(every), -1)[..., first - 1 : last, :].mean(-2)

    found = []
    for first, last in LAYER_CHOICES:
        vectors = {name: mean(given, first, last) for name, given in stacked.items()}
        trials = Trials(replace(run, vectors=mean(run.vectors, first, last)), {"sgns": sgns}, pairs, vectors)
        found.append({"layers": f"{first} to {last}" if last > first else str(last), "scores": trials[Variant()]})
    return {"tokens": run.totals.tokens, "trials": found}


def _encoder(provenance: RunManifest, dtype: str) -> "Encoder":
    from anchorlens.encoders.encoder import Encoder

    spec = provenance.encoder
    return Encoder(spec.model, spec.layers, revision=spec.revision, dtype=dtype)


def _extract(provenance: RunManifest, encoder: "Encoder", folders: Mapping[float, Path]) -> None:
    from anchorlens.anchors.checkpoint import RunningSums
    from anchorlens.anchors.distributed import ProcessGroup
    from anchorlens.anchors.encode import encode_plan
    from anchorlens.anchors.plan import Budget, make_plan

    settings = provenance.settings
    budget = Budget(settings.max_tokens // 8, encoder.tokens.cost)
    plan = make_plan(find_corpus(corpus_sources("wikipedia")), settings.words, settings.contexts, budget)
    tally = RunningSums.empty(plan, encoder.width, encoder.device)
    for share, folder in folders.items():
        # Sentences are chosen greedily, so the start of a plan is the plan for a smaller budget.
        later = plan.usage_bounds[round(share * (len(plan.usage_bounds) - 1))]
        tally.done[later:] = True
        encode_plan(plan, encoder, tally, ProcessGroup(encoder.device), show_progress=True)
        tally.done[later:] = False
        tally.finish(plan, provenance).save(folder)
