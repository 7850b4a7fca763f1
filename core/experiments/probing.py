"""Running the probes for one bundle."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from anchorlens.bundle.reading import Bundle
from anchorlens.encoders.cache import CachedEncoder
from anchorlens.guides.table import WordTable
from anchorlens.text.usage import Usage
from experiments import pos_probe, sense_probe
from experiments.treebank import load_treebank
from experiments.tuning_sets import load_wsd


def run_probes(bundle: Bundle, static: WordTable, dtype: str) -> dict[str, Any]:
    spec = bundle.encoder
    encoder = CachedEncoder(spec.with_layers(range(spec.layers[-1] + 1)), dtype=dtype, per_layer=True)

    def layered(usages: Sequence[Usage], name: str) -> np.ndarray:
        embeddings = encoder.encode(usages, name)
        return np.array([embeddings[usage].vector for usage in usages]).reshape(len(usages), spec.layers[-1] + 1, -1)

    def looked_up(usages: Sequence[Usage]) -> np.ndarray:
        rows = np.array([static.rows.get(u.word, static.rows.get(u.word.lower(), -1)) for u in usages])
        return np.asarray(static.vectors[rows], dtype=np.float32) * (rows >= 0)[:, None]

    splits = load_treebank()
    usages, names = [[usage for usage, _ in split] for split in splits], sorted({tag for s in splits for _, tag in s})
    tags, answers = (np.array([names.index(tag) for _, tag in split]) for split in splits)
    train, test = (layered(part, "the treebank") for part in usages)
    inputs = {
        "static": list(map(looked_up, usages)),
        "contextual": [x[:, list(spec.layers)].mean(1) for x in (train, test)],
    }
    inputs["both"] = [np.hstack(parts) for parts in zip(*inputs.values(), strict=True)]
    instances = load_wsd()
    return {
        "encoder": bundle.name,
        "pos": pos_probe.by_layer(train, tags, test, answers),
        "curves": pos_probe.learning_curves({name: (a, b) for name, (a, b) in inputs.items()}, tags, answers),
        **_senses(bundle, instances, layered([instance.usage for instance in instances], "the WSD set")),
    }


def _senses(bundle: Bundle, instances: Sequence[Any], layered: np.ndarray) -> dict[str, Any]:
    asked, shuffled = (sense_probe.questions(instances, shuffle) for shuffle in (False, True))
    standard, raw = (layered - layered.mean(0)) / layered.std(0), layered[:, list(bundle.encoder.layers)].mean(1)
    by_layer = {
        name: [float(sense_probe.answered(given, layer).mean()) for layer in standard.swapaxes(0, 1)]
        for name, given in (("accuracy", asked), ("shuffled", shuffled))
    }
    plain, transformed = sense_probe.answered(asked, raw), []
    for guide in bundle.guides:
        for recipe in bundle.recipes(guide):
            transform = bundle.transform(guide, recipe, 0.5)
            old, new = (sense_probe.answered(asked, space(raw)) for space in (transform.before, transform.after))
            gains = {"over_raw": sense_probe.gain(asked, plain, new), "over_before": sense_probe.gain(asked, old, new)}
            transformed.append({"guide": guide, "recipe": recipe, "before": old.mean(), "after": new.mean(), **gains})
    sense = (
        by_layer | sense_probe.baselines(asked) | {"mix": sense_probe.learnt_mix(asked, standard), "test": len(plain)}
    )
    return {"sense": sense | {"raw": plain.mean()}, "transformed": transformed}
