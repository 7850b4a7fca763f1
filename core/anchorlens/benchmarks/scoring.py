"""Scoring pairs: their cosines in each space and, for same/different pairs, a threshold."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence

import numpy as np

from anchorlens.bundle.reading import OWN_PAIRS, Bundle
from anchorlens.bundle.scores import ALPHAS, BIN_EDGES, SpaceScores, StoredScores, system_key
from anchorlens.datasets.pairs import Pair, PairSet, usages_of
from anchorlens.encoders.spec import Embedding
from anchorlens.text.usage import Usage
from anchorlens.transform import Transform
from anchorlens.utils.vectors import paired_cosines

Embeddings = Mapping[Usage, Embedding]
Encode = Callable[[list[Usage]], Sequence[Embedding]]
CHUNK_PAIRS = 128


def best_threshold(cosines: np.ndarray, same: np.ndarray, cuts: np.ndarray = BIN_EDGES) -> float:
    """The lowest of the most accurate thresholds among `cuts`. A cosine that reaches it means "same"."""
    same_below = np.searchsorted(np.sort(cosines[same]), cuts)
    different_below = np.searchsorted(np.sort(cosines[~same]), cuts)
    return float(cuts[np.argmax(different_below - same_below)])


def pair_vectors(pairs: Sequence[Pair], embeddings: Embeddings) -> np.ndarray:
    """The first usages' vectors, stacked on the second usages'."""
    firsts = [embeddings[pair.first].vector for pair in pairs]
    seconds = [embeddings[pair.second].vector for pair in pairs]
    return np.array([firsts, seconds])


def fit_threshold(pairs: PairSet, cosines: np.ndarray) -> SpaceScores:
    """Cosines as they are stored, with a threshold where the pairs have a split to fit one on."""
    cosines = cosines.astype(np.float32).astype(np.float64)
    if pairs.fit_split is None:
        return SpaceScores(cosines, np.nan, np.zeros(0), np.zeros(0))
    rows = pairs.rows_in(pairs.fit_split)
    fitted = cosines[rows]
    same = pairs.same[rows]
    same_counts, _ = np.histogram(fitted[same], BIN_EDGES)
    different_counts, _ = np.histogram(fitted[~same], BIN_EDGES)
    return SpaceScores(cosines, best_threshold(fitted, same), same_counts, different_counts)


def score_space(pairs: PairSet, embeddings: Embeddings, space: Callable[[np.ndarray], np.ndarray]) -> SpaceScores:
    firsts, seconds = space(pair_vectors(pairs.pairs, embeddings))
    return fit_threshold(pairs, paired_cosines(firsts, seconds))


def cosines_by_alpha(transform: Transform, vectors: np.ndarray, alphas: Iterable[float]) -> list[np.ndarray]:
    """The pairs' cosines at each alpha, from one product. Alpha 0 is "before"."""
    before = transform.before(vectors)
    pulled = transform.pulled(before)
    extra_width = pulled.shape[-1] - before.shape[-1]
    before = np.pad(before, ((0, 0), (0, 0), (0, extra_width)))
    cosines = []
    for alpha in alphas:
        firsts, seconds = (1 - alpha) * before + alpha * pulled
        cosines.append(paired_cosines(firsts, seconds))
    return cosines


def score_bundle(
    bundle: Bundle, pairs: PairSet, encode: Encode, advance: Callable[[int], object] = lambda _: None
) -> StoredScores:
    """Score every guide and recipe of a bundle, at each stored alpha."""
    cosine_chunks = defaultdict(list)
    subword_counts = []
    for chunk, embeddings in encode_in_chunks(pairs.pairs, encode):
        for key, cosines in _cosines_in_every_space(bundle, pair_vectors(chunk, embeddings)).items():
            cosine_chunks[key].append(cosines)
        for pair in chunk:
            subword_counts.append(max(len(embeddings[pair.first].subwords), len(embeddings[pair.second].subwords)))
        advance(len(chunk))

    systems = {key: fit_threshold(pairs, np.concatenate(chunks)) for key, chunks in cosine_chunks.items()}
    example_keys = [usage.key for usage in pairs.examples]
    examples = dict(zip(example_keys, encode(list(pairs.examples)), strict=True))
    pair_keys = frozenset(pairs.keys if pairs.name == OWN_PAIRS else ())
    return StoredScores(pairs.digest, systems, examples, np.array(subword_counts), pair_keys)


def _cosines_in_every_space(bundle: Bundle, vectors: np.ndarray) -> dict[str, np.ndarray]:
    cosines = {"raw": paired_cosines(*vectors)}
    for guide in bundle.guides:
        for recipe in bundle.recipes(guide):
            before, *afters = cosines_by_alpha(bundle.transform(guide, recipe, 1), vectors, (0, *ALPHAS))
            cosines[system_key("before", guide, recipe, 0)] = before
            for alpha, after in zip(ALPHAS, afters, strict=True):
                cosines[system_key("after", guide, recipe, alpha)] = after
    return cosines


def encode_in_chunks(pairs: Sequence[Pair], encode: Encode) -> Iterator[tuple[Sequence[Pair], Embeddings]]:
    """Some pairs at a time with their embeddings, so that memory does not grow with the pairs."""
    for start in range(0, len(pairs), CHUNK_PAIRS):
        chunk = pairs[start : start + CHUNK_PAIRS]
        usages = usages_of(chunk)
        yield chunk, dict(zip(usages, encode(usages), strict=True))


def looked_up(embeddings: Embeddings) -> Encode:
    """Stands in for an encoder, where every usage is encoded already."""
    return lambda usages: [embeddings[usage] for usage in usages]
