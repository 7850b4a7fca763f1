"""What a fit on usages needs to know of them. Its size follows the vocabulary, and not the corpus."""

from dataclasses import dataclass

import numpy as np

WEIGHT_POWER = -0.5  # a usage counts as its word's number of contexts to this power
COMMON_SHARE = 0.5  # the commonest words, up to this share of the text, say nothing of its topic
MAX_TOPIC_WORDS = 50_000


@dataclass(frozen=True, eq=False)
class UsageMoments:
    """Weighted means over all the usages that went into a run's anchors, about their own `mean`.

    `word_weights` is each word's share of the usages' weight.

    A usage's topic words are the other rarer words of its sentence. Each of its k topic words has a share of 1/√k.
    Row i of `topics` is the mean of usage times share for the run's word i, and `topic_shares[i]` is the mean share.
    So for any guide G, `topics.T @ G` is the covariance of usages with the summed vectors of their topic words.
    """

    mean: np.ndarray
    covariance: np.ndarray
    word_weights: np.ndarray
    topics: np.ndarray
    topic_shares: np.ndarray


def usage_weights(contexts: np.ndarray) -> np.ndarray:
    """The weight of one usage of each word, so that "the" does not outweigh a hundred rare words."""
    return np.maximum(contexts, 1).astype(np.float32) ** WEIGHT_POWER


def topic_word_range(counts: np.ndarray) -> range:
    """Which words of a vocabulary can be topic words. `counts` are theirs, most frequent first."""
    first = int(np.searchsorted(np.cumsum(counts), COMMON_SHARE * counts.sum()))
    return range(first, min(len(counts), MAX_TOPIC_WORDS))
