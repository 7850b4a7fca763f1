"""A probe for word sense: the nearest sense mean, with the test document left out."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from anchorlens.datasets.wsd import WsdInstance
from anchorlens.statistics import Bootstrap, Estimate
from anchorlens.vectors import unit

MIX_STEPS = 300


@dataclass(frozen=True, eq=False)
class Fold:
    """One word's usages in one document, and for each candidate sense its usages in the other documents."""

    word: str
    test_rows: list[int]
    rows_by_sense: list[list[int]]  # the most frequent sense first
    is_right: np.ndarray  # test rows by candidate senses

    def sense_means(self, vectors: np.ndarray) -> np.ndarray:
        return np.array([vectors[rows].mean(0) for rows in self.rows_by_sense])


def make_folds(instances: Sequence[WsdInstance], shuffled: bool = False) -> list[Fold]:
    """Only where other documents show two or more senses. `shuffled` deals their usages to the senses at random."""
    rows_by_word = defaultdict(list)
    for row, instance in enumerate(instances):
        rows_by_word[f"{instance.lemma}.{instance.pos}"].append(row)

    rng = np.random.default_rng(0)
    folds = []
    for word, rows in rows_by_word.items():
        for document in dict.fromkeys(instances[row].document for row in rows):
            test_rows = [row for row in rows if instances[row].document == document]
            train_rows = np.array([row for row in rows if instances[row].document != document])
            labels = [min(instances[row].senses) for row in train_rows]
            senses = [sense for sense, _ in Counter(labels).most_common()]
            if len(senses) < 2:
                continue
            if shuffled:
                train_rows = rng.permutation(train_rows)
            rows_by_sense = [train_rows[np.array(labels) == sense].tolist() for sense in senses]
            is_right = np.array([np.isin(senses, list(instances[row].senses)) for row in test_rows])
            folds.append(Fold(word, test_rows, rows_by_sense, is_right))
    return folds


def right_answers(folds: Sequence[Fold], vectors: np.ndarray) -> np.ndarray:
    """Whether each test usage is nearest, by cosine, to the mean of a right sense."""
    vectors = unit(vectors)
    answers = []
    for fold in folds:
        cosines = vectors[fold.test_rows] @ unit(fold.sense_means(vectors)).T
        nearest = cosines.argmax(axis=1)
        answers.append(fold.is_right[np.arange(len(nearest)), nearest])
    return np.concatenate(answers)


def accuracy(folds: Sequence[Fold], vectors: np.ndarray) -> float:
    return float(right_answers(folds, vectors).mean())


def most_frequent_sense_accuracy(folds: Sequence[Fold]) -> float:
    return float(np.concatenate([fold.is_right[:, 0] for fold in folds]).mean())


def random_sense_accuracy(folds: Sequence[Fold]) -> float:
    return float(np.concatenate([fold.is_right.mean(axis=1) for fold in folds]).mean())


def accuracy_gain(folds: Sequence[Fold], old: np.ndarray, new: np.ndarray) -> Estimate:
    """From two systems' right answers, with a bootstrap interval over words."""
    words = np.repeat([fold.word for fold in folds], [len(fold.test_rows) for fold in folds])
    return Bootstrap(words).mean(new.astype(float) - old).estimate()


@dataclass(frozen=True, eq=False)
class _LayerProducts:
    """Dot products, layers by layers, for each pairing of a test usage with a candidate sense's mean."""

    usage_usage: np.ndarray
    sense_usage: np.ndarray
    sense_sense: np.ndarray
    is_right: np.ndarray
    usage_numbers: np.ndarray


def _layer_products(folds: Sequence[Fold], vectors: np.ndarray) -> _LayerProducts:
    usage_usage = []
    sense_usage = []
    sense_sense = []
    is_right = []
    test_rows = []
    for fold in folds:
        means = fold.sense_means(vectors)
        for row, right_senses in zip(fold.test_rows, fold.is_right, strict=True):
            if not right_senses.any():
                continue
            usage = vectors[row]
            for mean, right in zip(means, right_senses, strict=True):
                usage_usage.append(usage @ usage.T)
                sense_usage.append(mean @ usage.T)
                sense_sense.append(mean @ mean.T)
                is_right.append(right)
                test_rows.append(row)
    _, usage_numbers = np.unique(test_rows, return_inverse=True)
    return _LayerProducts(
        np.array(usage_usage), np.array(sense_usage), np.array(sense_sense), np.array(is_right), usage_numbers
    )


def learn_mix(folds: Sequence[Fold], vectors: np.ndarray) -> list[float]:
    """The softmax weights under which the right sense's mean is likeliest. `vectors` is usages by layers by width.

    A mix's cosines follow from the dot products between layers, so those are all that the fit needs.
    """
    import torch

    products = _layer_products(folds, vectors)
    usage_usage = torch.from_numpy(products.usage_usage)
    sense_usage = torch.from_numpy(products.sense_usage)
    sense_sense = torch.from_numpy(products.sense_sense)
    is_right = torch.from_numpy(products.is_right)
    usage_numbers = torch.from_numpy(products.usage_numbers)
    zeros = torch.zeros(int(usage_numbers.max()) + 1)

    logits = torch.zeros(vectors.shape[1], requires_grad=True)
    log_sharpness = torch.tensor(2.0, requires_grad=True)
    optimiser = torch.optim.Adam([logits, log_sharpness], lr=0.03)
    for _ in range(MIX_STEPS):
        s = logits.softmax(0)
        cosines = (sense_usage @ s @ s) / ((usage_usage @ s @ s) * (sense_sense @ s @ s)).sqrt()
        odds = torch.exp(log_sharpness.exp() * (cosines - 1))
        right_odds = zeros.index_add(0, usage_numbers, odds * is_right)
        all_odds = zeros.index_add(0, usage_numbers, odds)
        loss = (all_odds / right_odds).log().mean()
        optimiser.zero_grad()
        loss.backward()
        optimiser.step()
    return logits.softmax(0).tolist()
