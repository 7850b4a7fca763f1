"""Systems that show what a gain is owed to. Each gives a cosine for every pair."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np

from anchorlens.anchors.run import AnchorRun
from anchorlens.datasets.pairs import Pair, PairSet
from anchorlens.guides.table import WordTable
from anchorlens.text.usage import Usage
from anchorlens.transform import Preparation
from experiments.variants import whitening


def with_lemmas(pairs: PairSet) -> PairSet:
    """The pairs with each target replaced by its lemma, so that inflection gives no hint."""

    def swapped(usage: Usage, lemma: str) -> Usage:
        left, word, right = usage.parts
        lemma = lemma.replace("_", " ")
        if word.lower() == lemma.lower():
            return usage
        return Usage(left + (lemma.capitalize() if word[0].isupper() else lemma) + right, len(left), len(left + lemma))

    made = (replace(p, first=swapped(p.first, p.lemmas[0]), second=swapped(p.second, p.lemmas[1])) for p in pairs.pairs)
    return PairSet(pairs.name, tuple(made), pairs.fit_split)


def lemma_anchors(pairs: PairSet, run: AnchorRun) -> tuple[np.ndarray, np.ndarray]:
    """Which pairs have an anchor for both lemmas, and those anchors in place of the usages."""
    rows = {word: row for row, word in enumerate(run.words)}
    places = np.transpose([[rows.get(lemma, -1) for lemma in pair.lemmas] for pair in pairs.pairs])
    return places.min(0) >= 0, run.vectors[places]


def static_vectors(pairs: Sequence[Pair], guide: WordTable, run: AnchorRun) -> np.ndarray:
    """Each target's prepared guide vector: as written, or else in lower case, or its lemma's, or zero."""
    prepare, vectors = (
        Preparation.paper(guide.shared_with(run.words)[1]),
        np.zeros((2, len(pairs), guide.vectors.shape[1])),
    )
    for place, pair in enumerate(pairs):
        for side, (usage, lemma) in enumerate(zip((pair.first, pair.second), pair.lemmas, strict=True)):
            if word := next((w for w in (usage.word, usage.word.lower(), lemma) if w in guide.rows), None):
                vectors[side, place] = prepare(np.asarray(guide.vectors[guide.rows[word]], dtype=float))
    return vectors


def guideless_maps(prepared: np.ndarray) -> Iterator[tuple[str, np.ndarray]]:
    """Matrices that need only the prepared anchors. Mu and Viswanath (2018) remove one component in a hundred."""
    width = prepared.shape[1]
    top = np.linalg.eigh(prepared.T @ prepared)[1][:, -max(1, round(width / 100)) :]
    yield "top removed", np.eye(width, dtype=top.dtype) - top @ top.T
    yield "whitened", whitening(prepared, 0.5)
