"""The topic guide: each usage is pulled towards the static vectors of the rarer words in its sentence."""

import numpy as np

from anchorlens.anchors.moments import UsageMoments
from anchorlens.anchors.run import AnchorRun
from anchorlens.errors import AnchorlensError
from anchorlens.recipes.usages import PreparedUsages, moments_of
from anchorlens.transform import Preparation, Transform
from anchorlens.utils.vectors import unit


def fit_topics(run: AnchorRun, prepare: Preparation, rows: np.ndarray, guide: np.ndarray) -> Transform:
    """`guide` holds the vectors of the run's words at `rows`."""
    moments = moments_of(run)
    cross = covariance_with_topics(moments, rows, guide)
    if not cross.any():
        raise AnchorlensError(
            "It has no vector for any rarer word that shares a sentence with another word, so no usage has a topic. "
            "Give a corpus of whole sentences, or a guide with more words."
        )
    return PreparedUsages.of(moments, prepare).pull_towards(cross)


def covariance_with_topics(moments: UsageMoments, rows: np.ndarray, guide: np.ndarray) -> np.ndarray:
    """Between raw usages and their topics. It is scaled up for the words that the guide lacks."""
    has_row = rows < len(moments.topics)
    rows = rows[has_row]
    shares = moments.topic_shares[rows]
    coverage = shares.sum() / max(moments.topic_shares.sum(), 1e-9)
    if coverage < 1e-3:
        return np.zeros((len(moments.mean), guide.shape[1]))
    vectors = unit(guide[has_row])
    vectors -= np.average(vectors, axis=0, weights=shares)
    return (moments.topics[rows].T @ vectors).astype(np.float64) / coverage
