"""The one path from pairs to cosines, which the app, the commands, the lens and a sweep all take."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import replace
from functools import partial

import numpy as np

from anchorlens.bundle.reading import OWN_PAIRS, Bundle
from anchorlens.bundle.scores import ALPHAS, PairScores, system_key
from anchorlens.datasets.pairs import Pair, PairSet, usages_of
from anchorlens.encoders.spec import Embedding
from anchorlens.evaluation.thresholds import fit_threshold
from anchorlens.text.usage import Usage
from anchorlens.vectors import paired_cosines

Embeddings = Mapping[Usage, Embedding]
Encode = Callable[[list[Usage]], Sequence[Embedding]]
Cosines = Callable[[np.ndarray], dict[str, np.ndarray]]  # from `pair_vectors` to each system's cosines
Advance = Callable[[int], object]

CHUNK_PAIRS = 128


def score_pairs(pairs: PairSet, cosines_of: Cosines, encode: Encode, advance: Advance = lambda _: None) -> PairScores:
    """Some pairs are encoded at a time, so that memory does not grow with their number."""
    chunks = defaultdict(list)
    subword_counts = []
    is_truncated = []
    for start in range(0, len(pairs.pairs), CHUNK_PAIRS):
        chunk = pairs.pairs[start : start + CHUNK_PAIRS]
        usages = usages_of(chunk)
        embeddings = dict(zip(usages, encode(usages), strict=True))
        for key, cosines in cosines_of(pair_vectors(chunk, embeddings)).items():
            chunks[key].append(cosines)
        for pair in chunk:
            first, second = embeddings[pair.first], embeddings[pair.second]
            subword_counts.append(max(len(first.subwords), len(second.subwords)))
            is_truncated.append(first.truncated or second.truncated)
        advance(len(chunk))
    systems = {key: fit_threshold(pairs, np.concatenate(parts)) for key, parts in chunks.items()}
    truncated = tuple(np.flatnonzero(is_truncated).tolist())
    return PairScores(pairs.digest, systems, {}, np.array(subword_counts), truncated=truncated)


def score_bundle(bundle: Bundle, pairs: PairSet, encode: Encode, advance: Advance = lambda _: None) -> PairScores:
    """Every guide and recipe at each stored alpha, as a bundle keeps them."""
    transforms = [(guide, recipe) for guide in bundle.guides for recipe in bundle.recipes(guide)]
    scores = score_pairs(pairs, partial(bundle_cosines, bundle, transforms, ALPHAS), encode, advance)
    examples = dict(zip([usage.key for usage in pairs.examples], encode(list(pairs.examples)), strict=True))
    return replace(scores, embeddings=examples, pair_keys=frozenset(pairs.keys if pairs.name == OWN_PAIRS else ()))


def bundle_cosines(
    bundle: Bundle, transforms: Iterable[tuple[str, str]], alphas: Sequence[float], vectors: np.ndarray
) -> dict[str, np.ndarray]:
    """Raw, before and after each guide and recipe, by `system_key`. One product serves every alpha."""
    cosines = {"raw": paired_cosines(*vectors)}
    for guide, recipe in transforms:
        transform = bundle.transform(guide, recipe, 1)
        before = transform.before(vectors)
        pulled = transform.pulled(before)
        cosines[system_key("before", guide, recipe, 0)] = paired_cosines(*before)
        before = np.pad(before, ((0, 0), (0, 0), (0, pulled.shape[-1] - before.shape[-1])))
        for alpha in alphas:
            after = (1 - alpha) * before + alpha * pulled
            cosines[system_key("after", guide, recipe, alpha)] = paired_cosines(*after)
    return cosines


def pair_vectors(pairs: Sequence[Pair], embeddings: Embeddings) -> np.ndarray:
    """The first usages' vectors, stacked on the second usages'."""
    firsts = [embeddings[pair.first].vector for pair in pairs]
    seconds = [embeddings[pair.second].vector for pair in pairs]
    return np.array([firsts, seconds])


def looked_up(embeddings: Embeddings) -> Encode:
    """Stands in for an encoder, where every usage is encoded already."""
    return lambda usages: [embeddings[usage] for usage in usages]
