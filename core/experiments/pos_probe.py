"""A linear probe for part of speech: by layer, with a learnt mix of layers, and against the number of labels."""

from collections.abc import Mapping
from typing import Any

import numpy as np

SIZES = (30, 100, 300, 1000, 3000, 10_000)
REPEATS = 5
MIX_STEPS, MIX_BATCH = 600, 128


def probe_accuracy(train: np.ndarray, tags: np.ndarray, test: np.ndarray, answers: np.ndarray) -> float:
    """Ridge regression onto one-hot tags, on standardised dimensions. The penalty is their number, and is not tuned."""
    mean, spread = train.mean(0), train.std(0) + 1e-6
    x, y = (train - mean) / spread, np.eye(max(tags.max(), answers.max()) + 1, dtype=np.float32)[tags]
    count, width = x.shape
    if count < width:  # the same solution, from the smaller system
        weights = x.T @ np.linalg.solve(x @ x.T + width * np.eye(count, dtype=x.dtype), y - y.mean(0))
    else:
        weights = np.linalg.solve(x.T @ x + width * np.eye(width, dtype=x.dtype), x.T @ y)
    weights /= spread[:, None]
    return float(np.mean((test @ weights - mean @ weights + y.mean(0)).argmax(1) == answers))


def by_layer(train: np.ndarray, tags: np.ndarray, test: np.ndarray, answers: np.ndarray) -> dict[str, Any]:
    """Arrays are words by layers by width."""
    layers, shuffled = range(train.shape[1]), np.random.default_rng(0).permutation(tags)
    return {
        "accuracy": [probe_accuracy(train[:, n], tags, test[:, n], answers) for n in layers],
        "shuffled": [probe_accuracy(train[:, n], shuffled, test[:, n], answers) for n in layers],
        "baseline": float(np.mean(answers == np.bincount(tags).argmax())),
        "mix": learnt_mix(train, tags),
        "train": len(tags),
        "test": len(answers),
    }


def learnt_mix(train: np.ndarray, tags: np.ndarray) -> list[float]:
    """ELMo's softmax weights, learnt together with a softmax classifier, on standardised layers."""
    import torch

    mean, spread = (torch.from_numpy(part) for part in (train[:5000].mean(0), train[:5000].std(0) + 1e-6))
    logits = torch.zeros(train.shape[1], requires_grad=True)
    weights = torch.zeros(train.shape[2], int(tags.max()) + 1, requires_grad=True)
    bias = torch.zeros(weights.shape[1], requires_grad=True)
    optimiser = torch.optim.Adam([{"params": [logits], "lr": 0.02}, {"params": [weights, bias], "lr": 0.002}])
    for rows in np.random.default_rng(0).integers(len(tags), size=(MIX_STEPS, MIX_BATCH)):
        mixed = logits.softmax(0) @ ((torch.from_numpy(train[rows]) - mean) / spread)
        optimiser.zero_grad()
        torch.nn.functional.cross_entropy(mixed @ weights + bias, torch.from_numpy(tags[rows])).backward()
        optimiser.step()
    return logits.softmax(0).tolist()


def learning_curves(
    inputs: Mapping[str, tuple[np.ndarray, np.ndarray]], tags: np.ndarray, answers: np.ndarray
) -> dict[str, Any]:
    """Mean accuracy over random sets of labelled words, the same sets for every kind of input, and then with all."""
    rng = np.random.default_rng(0)
    draws = [[rng.permutation(len(tags))[:size] for _ in range(REPEATS)] for size in SIZES if size < len(tags)]
    draws.append([np.arange(len(tags))])
    accuracy = {
        name: [
            float(np.mean([probe_accuracy(train[rows], tags[rows], test, answers) for rows in sets])) for sets in draws
        ]
        for name, (train, test) in inputs.items()
    }
    return {"labels": [len(sets[0]) for sets in draws], "accuracy": accuracy}
