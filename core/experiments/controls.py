"""The pairs, vectors and matrices behind the controls, which show what a gain is owed to."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from anchorlens.anchors.run import AnchorRun
from anchorlens.datasets.pairs import Pair, PairSet
from anchorlens.guides.table import WordTable
from anchorlens.text.usage import Usage
from anchorlens.transform import Preparation
from anchorlens.utils.vectors import principal_axes


def with_lemmas(pairs: PairSet) -> PairSet:
    """The pairs with each target replaced by its lemma, so that inflection gives no hint."""
    replaced = []
    for pair in pairs.pairs:
        first = _with_lemma(pair.first, pair.lemmas[0])
        second = _with_lemma(pair.second, pair.lemmas[1])
        replaced.append(replace(pair, first=first, second=second))
    return PairSet(pairs.name, tuple(replaced), pairs.fit_split)


def _with_lemma(usage: Usage, lemma: str) -> Usage:
    left, word, right = usage.parts
    lemma = lemma.replace("_", " ")
    if word.lower() == lemma.lower():
        return usage
    if word[0].isupper():
        lemma = lemma.capitalize()
    return Usage(left + lemma + right, len(left), len(left) + len(lemma))


def lemma_anchors(pairs: PairSet, run: AnchorRun) -> tuple[np.ndarray, np.ndarray]:
    """Which pairs have an anchor for both lemmas, and those anchors in place of the usages."""
    row_of = {word: row for row, word in enumerate(run.words)}
    first_rows = [row_of.get(pair.lemmas[0], -1) for pair in pairs.pairs]
    second_rows = [row_of.get(pair.lemmas[1], -1) for pair in pairs.pairs]
    rows = np.array([first_rows, second_rows])
    return (rows[0] >= 0) & (rows[1] >= 0), run.vectors[rows]


def static_vectors(pairs: Sequence[Pair], guide: WordTable, run: AnchorRun) -> np.ndarray:
    """Each target's prepared guide vector: as written, or else in lower case, or its lemma's, or zero."""
    _, shared_vectors = guide.shared_with(run.words)
    prepare = Preparation.paper(shared_vectors)

    def look_up(usage: Usage, lemma: str) -> np.ndarray:
        for word in (usage.word, usage.word.lower(), lemma):
            if word in guide.rows:
                return prepare(np.asarray(guide.vectors[guide.rows[word]], dtype=float))
        return np.zeros(guide.vectors.shape[1])

    firsts = [look_up(pair.first, pair.lemmas[0]) for pair in pairs]
    seconds = [look_up(pair.second, pair.lemmas[1]) for pair in pairs]
    return np.array([firsts, seconds])


def top_component_removal(anchors: np.ndarray) -> np.ndarray:
    """The projection that removes one principal component in a hundred, as Mu and Viswanath (2018) do."""
    width = anchors.shape[1]
    top = principal_axes(anchors, max(1, round(width / 100)))
    return np.eye(width, dtype=top.dtype) - top @ top.T
