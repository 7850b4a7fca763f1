"""Running the probes for one bundle."""

from collections.abc import Sequence

import numpy as np

from anchorlens.bundle.reading import Bundle, open_bundle
from anchorlens.datasets.wsd import WsdInstance, load_wsd
from anchorlens.encoders.cache import CachedEncoder
from anchorlens.guides.table import WordTable
from anchorlens.present.results import BASE
from anchorlens.teaching.figures import PROBES_FILE, Probes, SenseGain, SenseProbe
from anchorlens.teaching.layers import save_example
from anchorlens.text.usage import Usage
from experiments import pos_probe, sense_probe
from experiments.bundles import DTYPE, whole_guide
from experiments.pos_probe import Split, TaggedWord, load_treebank


def write_probes() -> None:
    bundle = open_bundle(BASE)
    PROBES_FILE.write(run_probes(bundle, whole_guide("fasttext"), DTYPE))
    save_example(bundle.encoder)


def run_probes(bundle: Bundle, static: WordTable, dtype: str) -> Probes:
    layer_count = bundle.encoder.layers[-1] + 1
    encoder = CachedEncoder(bundle.encoder.with_layers(range(layer_count)), dtype=dtype, per_layer=True)

    def encode_layers(usages: Sequence[Usage], name: str) -> np.ndarray:
        """Usages by layers by width."""
        embeddings = encoder.encode(usages, name)
        return np.array([embeddings[usage].vector for usage in usages]).reshape(len(usages), layer_count, -1)

    train_words, test_words = load_treebank()
    tag_names = sorted({word.tag for word in train_words + test_words})

    def encode_split(words: Sequence[TaggedWord]) -> Split:
        vectors = encode_layers([word.usage for word in words], "the treebank")
        return Split(vectors, np.array([tag_names.index(word.tag) for word in words]))

    train = encode_split(train_words)
    test = encode_split(test_words)
    curves = pos_probe.learning_curves(
        _kinds_of_vector(bundle, static, train_words, train), _kinds_of_vector(bundle, static, test_words, test)
    )

    instances = load_wsd()
    sense_vectors = encode_layers([instance.usage for instance in instances], "the WSD set")
    raw = _raw_vectors(bundle, sense_vectors)
    return Probes(
        encoder=bundle.name,
        pos=pos_probe.probe_layers(train, test),
        curves=curves,
        sense=_probe_senses(instances, sense_vectors, raw),
        transformed=_sense_gains(bundle, instances, raw),
    )


def _raw_vectors(bundle: Bundle, by_layer: np.ndarray) -> np.ndarray:
    return by_layer[:, list(bundle.encoder.layers)].mean(axis=1)


def _kinds_of_vector(bundle: Bundle, table: WordTable, words: Sequence[TaggedWord], split: Split) -> dict[str, Split]:
    static = np.array([_static_vector(table, word.usage.word) for word in words], dtype=np.float32)
    contextual = _raw_vectors(bundle, split.vectors)
    return {
        "static": Split(static, split.tags),
        "contextual": Split(contextual, split.tags),
        "both": Split(np.hstack([static, contextual]), split.tags),
    }


def _static_vector(table: WordTable, word: str) -> np.ndarray:
    for form in (word, word.lower()):
        if form in table.rows:
            return table.vectors[table.rows[form]]
    return np.zeros(table.vectors.shape[1])


def _probe_senses(instances: Sequence[WsdInstance], by_layer: np.ndarray, raw: np.ndarray) -> SenseProbe:
    folds = sense_probe.make_folds(instances)
    shuffled_folds = sense_probe.make_folds(instances, shuffled=True)
    standardised = (by_layer - by_layer.mean(0)) / by_layer.std(0)
    layers = standardised.swapaxes(0, 1)
    return SenseProbe(
        accuracy=[sense_probe.accuracy(folds, layer) for layer in layers],
        shuffled=[sense_probe.accuracy(shuffled_folds, layer) for layer in layers],
        baseline=sense_probe.most_frequent_sense_accuracy(folds),
        chance=sense_probe.random_sense_accuracy(folds),
        mix=sense_probe.learn_mix(folds, standardised),
        test=sum(len(fold.test_rows) for fold in folds),
        raw=sense_probe.accuracy(folds, raw),
    )


def _sense_gains(bundle: Bundle, instances: Sequence[WsdInstance], raw: np.ndarray) -> list[SenseGain]:
    folds = sense_probe.make_folds(instances)
    right_raw = sense_probe.right_answers(folds, raw)
    gains = []
    for guide in bundle.word_guides:
        for recipe in [name for name in bundle.recipes(guide) if name != "blended"]:
            transform = bundle.transform(guide, recipe, 0.5)
            right_before = sense_probe.right_answers(folds, transform.before(raw))
            right_after = sense_probe.right_answers(folds, transform.after(raw))
            gain = SenseGain(
                guide=guide,
                recipe=recipe,
                before=float(right_before.mean()),
                after=float(right_after.mean()),
                over_raw=sense_probe.accuracy_gain(folds, right_raw, right_after),
                over_before=sense_probe.accuracy_gain(folds, right_before, right_after),
            )
            gains.append(gain)
    return gains
