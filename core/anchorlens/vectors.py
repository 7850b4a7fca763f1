"""Cosines, principal axes and nearest rows."""

import numpy as np


def unit(vectors: np.ndarray) -> np.ndarray:
    """Rows scaled to length 1. A zero row stays zero."""
    lengths = np.sqrt(np.einsum("...i,...i->...", vectors, vectors))
    return vectors / np.where(lengths > 0, lengths, 1)[..., None]


def paired_cosines(first: np.ndarray, second: np.ndarray) -> np.ndarray:
    cosines = np.einsum("...i,...i->...", unit(first), unit(second))
    return np.clip(cosines, -1, 1)


def cosine_matrix(vectors: np.ndarray) -> np.ndarray:
    rows = unit(vectors)
    return np.clip(rows @ rows.T, -1, 1)


def principal_axes(rows: np.ndarray, count: int) -> np.ndarray:
    """As columns, strongest first. Each is signed so that its largest entry is positive, and so repeats."""
    centred = rows - rows.mean(axis=0)
    smaller = centred if len(rows) < rows.shape[1] else centred.T @ centred  # both have the same axes
    axes = np.linalg.svd(smaller, full_matrices=False)[2][:count]
    return axes.T * np.sign(axes[np.arange(len(axes)), np.abs(axes).argmax(axis=1)])


def top_k(scores: np.ndarray, k: int) -> np.ndarray:
    """The indices of the `k` highest scores along the last axis, highest first."""
    k = min(k, scores.shape[-1])
    unordered = np.argpartition(-scores, k - 1, axis=-1)[..., :k]
    order = np.argsort(-np.take_along_axis(scores, unordered, -1), kind="stable")
    return np.take_along_axis(unordered, order, -1)


def neighbour_graph(vectors: np.ndarray, k: int) -> tuple[np.ndarray, np.ndarray]:
    """For each row, itself and then its `k - 1` nearest rows by cosine, with their cosine distances."""
    from sklearn.neighbors import NearestNeighbors

    # Between unit rows, Euclidean distance ranks as cosine does, and scikit-learn's search for it is far quicker.
    rows = unit(vectors).astype(np.float32)
    distances, indices = NearestNeighbors(n_neighbors=k - 1, algorithm="brute").fit(rows).kneighbors()
    indices = np.column_stack([np.arange(len(rows)), indices])
    cosine_distances = np.column_stack([np.zeros(len(rows)), distances**2 / 2])
    return indices, cosine_distances.astype(np.float32)
