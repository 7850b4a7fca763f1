"""A linear probe for part of speech: by layer, with a learnt mix of layers, and against the number of labels."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import NamedTuple

import conllu
import numpy as np

from anchorlens.datasets.corpora import TREEBANK
from anchorlens.teaching.figures import LearningCurves, PosProbe
from anchorlens.text.usage import Usage

LABEL_COUNTS = (30, 100, 300, 1000, 3000, 10_000)
REPEATS = 5
MIX_STEPS = 600
MIX_BATCH = 128
MIX_SCALING_ROWS = 5000


@dataclass(frozen=True, eq=False)
class Split:
    """Words' vectors, and their tags as numbers."""

    vectors: np.ndarray
    tags: np.ndarray

    def layer(self, layer: int) -> "Split":
        """For vectors that are words by layers by width."""
        return Split(self.vectors[:, layer], self.tags)

    def subset(self, rows: np.ndarray) -> "Split":
        return Split(self.vectors[rows], self.tags[rows])


def probe_accuracy(train: Split, test: Split) -> float:
    """A ridge classifier on standardised dimensions. The penalty is their number, and is not tuned."""
    from sklearn.linear_model import RidgeClassifier
    from sklearn.pipeline import make_pipeline
    from sklearn.preprocessing import StandardScaler

    probe = make_pipeline(StandardScaler(), RidgeClassifier(alpha=train.vectors.shape[1]))
    probe.fit(train.vectors, train.tags)
    return float(probe.score(test.vectors, test.tags))


def probe_layers(train: Split, test: Split) -> PosProbe:
    """The vectors are words by layers by width."""
    layers = range(train.vectors.shape[1])
    shuffled = Split(train.vectors, np.random.default_rng(0).permutation(train.tags))
    commonest_tag = np.bincount(train.tags).argmax()
    return PosProbe(
        accuracy=[probe_accuracy(train.layer(layer), test.layer(layer)) for layer in layers],
        shuffled=[probe_accuracy(shuffled.layer(layer), test.layer(layer)) for layer in layers],
        baseline=float(np.mean(test.tags == commonest_tag)),
        mix=learn_mix(train),
        train=len(train.tags),
        test=len(test.tags),
    )


def learn_mix(train: Split) -> list[float]:
    """ELMo's softmax weights, learnt together with a softmax classifier, on standardised layers."""
    import torch

    word_count, layer_count, width = train.vectors.shape
    tag_count = int(train.tags.max()) + 1
    mean = train.vectors[:MIX_SCALING_ROWS].mean(0)
    spread = train.vectors[:MIX_SCALING_ROWS].std(0) + 1e-6

    logits = torch.zeros(layer_count, requires_grad=True)
    weights = torch.zeros(width, tag_count, requires_grad=True)
    bias = torch.zeros(tag_count, requires_grad=True)
    optimiser = torch.optim.Adam([{"params": [logits], "lr": 0.02}, {"params": [weights, bias], "lr": 0.002}])
    for rows in np.random.default_rng(0).integers(word_count, size=(MIX_STEPS, MIX_BATCH)):
        batch = train.subset(rows)
        mixed = logits.softmax(0) @ torch.from_numpy((batch.vectors - mean) / spread)
        loss = torch.nn.functional.cross_entropy(mixed @ weights + bias, torch.from_numpy(batch.tags))
        optimiser.zero_grad()
        loss.backward()
        optimiser.step()
    return logits.softmax(0).tolist()


def learning_curves(train: Mapping[str, Split], test: Mapping[str, Split]) -> LearningCurves:
    """By kind of vector, the mean accuracy over random sets of labelled words. Every kind gets the same sets."""
    word_count = len(next(iter(train.values())).tags)
    rng = np.random.default_rng(0)
    draws = {}
    for count in LABEL_COUNTS:
        if count < word_count:
            draws[count] = [rng.permutation(word_count)[:count] for _ in range(REPEATS)]
    draws[word_count] = [np.arange(word_count)]

    accuracy: dict[str, list[float]] = {}
    for kind in train:
        accuracy[kind] = []
        for row_sets in draws.values():
            repeats = [probe_accuracy(train[kind].subset(rows), test[kind]) for rows in row_sets]
            accuracy[kind].append(float(np.mean(repeats)))
    return LearningCurves(list(draws), accuracy)


class TaggedWord(NamedTuple):
    usage: Usage
    tag: str


def load_treebank() -> list[list[TaggedWord]]:
    """Its dev split, then its test split."""
    return [read_conllu(file.fetch().read_text(encoding="utf-8")) for file in TREEBANK.files]


def read_conllu(content: str) -> list[TaggedWord]:
    """Each word in its sentence as written, with its universal tag. The parts of "don't" are words."""
    words = []
    for sentence in conllu.parse(content):
        words += _tagged_words(sentence)
    return words


def _tagged_words(sentence: conllu.TokenList) -> list[TaggedWord]:
    unspaced = _ids_without_space_after(sentence)
    text = ""
    spans = []
    for token in sentence:
        if isinstance(token["id"], int):  # the rest are contractions, and words that the annotators supplied
            spans.append((len(text), len(text) + len(token["form"]), token["upos"]))
            text += token["form"]
            if token["id"] not in unspaced:
                text += " "
    return [TaggedWord(Usage(text.rstrip(), start, end), tag) for start, end, tag in spans]


def _ids_without_space_after(sentence: conllu.TokenList) -> set[int]:
    ids: set[int] = set()
    for token in sentence:
        match token["id"]:
            case (first, "-", last):  # a contraction, whose parts are written together
                ids.update(range(first, last))
            case int():
                last = token["id"]
            case _:
                continue
        if token["misc"] and token["misc"].get("SpaceAfter") == "No":
            ids.add(last)
    return ids
