"""A probe for word sense: the nearest sense mean, with the test document left out."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from anchorlens.utils.statistics import RESAMPLES, interval
from anchorlens.utils.vectors import unit
from experiments.tuning_sets import Instance

MIX_STEPS = 300


class Question(NamedTuple):
    """The rows of one word in one document, and for each candidate sense its rows in the other documents."""

    word: str
    rows: list[int]
    examples: list[list[int]]
    right: np.ndarray  # rows by candidates


def questions(instances: Sequence[Instance], shuffled: bool = False) -> list[Question]:
    """Only where other documents show two or more senses. `shuffled` deals those examples to the senses at random."""
    by_word, found, rng = defaultdict(list), [], np.random.default_rng(0)
    for row, instance in enumerate(instances):
        by_word[f"{instance.lemma}.{instance.pos}"].append(row)
    for word, rows in by_word.items():
        for document in dict.fromkeys(instances[row].document for row in rows):
            others = [row for row in rows if instances[row].document != document]
            labels = [min(instances[row].senses) for row in others]
            senses = [sense for sense, _ in Counter(labels).most_common()]
            if len(senses) > 1:
                others = rng.permutation(others).tolist() if shuffled else others
                examples = [[row for row, label in zip(others, labels, strict=True) if label == s] for s in senses]
                asked = [row for row in rows if instances[row].document == document]
                right = np.array([[sense in instances[row].senses for sense in senses] for row in asked])
                found.append(Question(word, asked, examples, right))
    return found


def answered(asked: Sequence[Question], vectors: np.ndarray) -> np.ndarray:
    """Whether each test usage is nearest, by cosine, to the mean of a right sense."""
    rows, right = unit(vectors), []
    for question in asked:
        means = unit(np.array([rows[examples].mean(0) for examples in question.examples]))
        right += question.right[np.arange(len(question.rows)), (rows[question.rows] @ means.T).argmax(1)].tolist()
    return np.array(right)


def baselines(asked: Sequence[Question]) -> dict[str, float]:
    """The most frequent sense in the other documents, and a random one of theirs."""
    return {
        "baseline": float(np.concatenate([q.right[:, 0] for q in asked]).mean()),
        "chance": float(np.concatenate([q.right.mean(1) for q in asked]).mean()),
    }


def gain(asked: Sequence[Question], old: np.ndarray, new: np.ndarray) -> list[float]:
    """With a 95% bootstrap interval over words."""
    words = np.unique([q.word for q in asked for _ in q.rows], return_inverse=True)[1]
    sums, counts = np.bincount(words, 1.0 * new - old), np.bincount(words)
    drawn = np.random.default_rng(0).integers(len(sums), size=(RESAMPLES, len(sums)))
    return [float(new.mean() - old.mean()), *interval(sums[drawn].sum(1) / counts[drawn].sum(1))]


def learnt_mix(asked: Sequence[Question], layered: np.ndarray) -> list[float]:
    """The softmax weights under which the right sense's mean is likeliest. `layered` is usages by layers by width.

    A mix's cosines follow from the dot products between layers, so those are all that the fit needs.
    """
    import torch

    entries: list[tuple[np.ndarray, np.ndarray, bool, int]] = []  # one for each usage and candidate sense
    squares: list[np.ndarray] = []
    for question in asked:
        means = np.array([layered[examples].mean(0) for examples in question.examples])
        for row, correct in zip(question.rows, question.right, strict=True):
            if correct.any():
                usage = layered[row]
                entries += [(m @ usage.T, m @ m.T, ok, len(squares)) for m, ok in zip(means, correct, strict=True)]
                squares.append(usage @ usage.T)
    parts = (squares, *zip(*entries, strict=True))
    own, cross, theirs, right, owner = (torch.from_numpy(np.array(part)) for part in parts)
    logits, sharpness = torch.zeros(layered.shape[1], requires_grad=True), torch.tensor(2.0, requires_grad=True)
    optimiser = torch.optim.Adam([logits, sharpness], lr=0.03)
    for _ in range(MIX_STEPS):
        s = logits.softmax(0)
        odds = torch.exp(sharpness.exp() * ((cross @ s @ s) / ((own @ s @ s)[owner] * (theirs @ s @ s)).sqrt() - 1))
        good, every = (torch.zeros(len(own)).index_add(0, owner, part) for part in (odds * right, odds))
        optimiser.zero_grad()
        (every / good).log().mean().backward()
        optimiser.step()
    return logits.softmax(0).tolist()
