"""From the bundles' and the controls' cosines to every figure of the study. A system is named `encoder/...`."""

from functools import cache
from itertools import compress

import numpy as np
from msgspec import to_builtins

from anchorlens.benchmarks.scoring import fit_threshold
from anchorlens.bundle.reading import Bundle, shipped_bundles
from anchorlens.datasets.pairs import PairSet
from anchorlens.errors import AnchorlensError
from anchorlens.results.shipped import BASE, LARGE, MAIN, Measured, Results, after, before, shipped_figures
from experiments.evidence import evidence, wic_details
from experiments.inputs import DATASETS, benchmark_pairs
from experiments.significance import MEASURES, Ledger


def reckon() -> Results:
    ledger, encoders = Ledger(), {}
    for name in (*LARGE, BASE):
        bundle = Bundle(shipped_bundles()[name])
        _add_bundle(ledger, bundle)
        _add_controls(ledger, name, Measured.load(name))
        encoders[name] = to_builtins(bundle.manifest.totals) | {
            "layers": bundle.encoder.layer_names.removeprefix("layers "),
            "shared": {guide: about.shared for guide, about in bundle.guides.items()},
        }
    main = Measured.load(MAIN)
    sizes = [{"tokens": tokens, "name": f"{MAIN}/size {n}"} for n, tokens in enumerate(main.notes["sizes"], 1)]
    return {
        "encoders": encoders,
        "anchor_coverage": {d: [int(np.isfinite(c).sum()), len(c)] for d, c in main.systems["anchors/raw"].items()},
        "sizes": [*sizes, {"tokens": encoders[MAIN]["tokens"], "name": MAIN}],
        "wic": {name: wic_details(ledger.flips(after(name, "sgns"), before(name))) for name in encoders},
        "search": shipped_figures("search"),
        "layer_trials": shipped_figures("layer_trials"),
        "evidence": evidence(ledger, LARGE),
        "systems": ledger.systems,
    }


def _add_bundle(ledger: Ledger, bundle: Bundle) -> None:
    """Every system that the bundle stores, from the very cosines that the app shows."""
    stored = {name: found for name in DATASETS if (found := bundle.scores(name))}
    if len(stored) < len(DATASETS):
        raise AnchorlensError(f"{bundle.name} is not scored on every benchmark. Run the stage scores:{bundle.name}.")
    for key in stored["wic"].systems:
        space, *setting = key.split("/")
        against = {} if key == "raw" else {"raw": f"{bundle.name}/raw"}
        if key not in ("raw", "before/paper"):
            against["before"] = before(bundle.name, setting[1] if space == "after" else "paper")
        scored = {name: (benchmark_pairs(name), scores.systems[key]) for name, scores in stored.items()}
        ledger.add(f"{bundle.name}/{key}", scored, MEASURES, **against)


def _add_controls(ledger: Ledger, encoder: str, controls: Measured) -> None:
    """A control is compared with its setting's own raw and before, or else with the bundle's."""
    for key, cosines in controls.systems.items():
        setting, against = key.partition("/")[0], {}
        for role, bundles in (("raw", "raw"), ("before", "before/paper")):
            own = next((other for other in controls.systems if other.startswith(f"{setting}/{role}")), bundles)
            if key not in (own, f"{setting}/raw"):
                against[role] = f"{encoder}/{own}"
        if key == "tuned/after":
            against["paper"] = after(encoder, shipped_figures("search")["chosen"]["guide"])
        scored = {}
        for dataset, values in cosines.items():
            pairs = _among(dataset, tuple(known := np.isfinite(values)))
            scored[dataset] = pairs, fit_threshold(pairs, values[known])
        measures = [name for name, measure in MEASURES.items() if measure.dataset.name in scored]
        ledger.add(f"{encoder}/{key}", scored, [m for m in measures if _applies(m, setting)], **against)


def _applies(measure: str, setting: str) -> bool:
    """An anchor is the same in both contexts, so it has no change to correlate."""
    return (measure, setting) != ("cosimlex1", "anchors")


@cache
def _among(dataset: str, known: tuple[bool, ...]) -> PairSet:
    pairs = benchmark_pairs(dataset)
    return pairs if all(known) else PairSet(dataset, tuple(compress(pairs.pairs, known)))
