"""Scoring word change and senses on DWUG."""

from collections.abc import Callable
from functools import partial
from itertools import product

import numpy as np
from sklearn.metrics import adjusted_rand_score

from anchorlens.analysis.change import Change, Group, measure_change
from anchorlens.analysis.senses import SenseTree
from anchorlens.analysis.system import System
from anchorlens.bundle.reading import open_bundle
from anchorlens.bundle.scores import SPACES
from anchorlens.encoders.cache import CachedEncoder
from anchorlens.results.dwug import DWUG_FILE, Dwug, DwugRow
from anchorlens.results.systems import BASE
from anchorlens.utils.statistics import Bootstrap, Resampled, resampled_spearman
from experiments.dwug import LEFT_OUT, DwugWord, load_dwug

# The range in which the clustering's settings were sought.
MARGINS = (-0.25, 0.0, 0.25, 0.5, 0.75, 1.0, 1.25, 1.5)
MIN_SHARES = (0.001, 0.015, 0.04)


def write_dwug() -> None:
    bundle = open_bundle(BASE)
    encoder = CachedEncoder(bundle.encoder)
    raw = {word: word.vectors(encoder) for word in load_dwug()}
    rows = []
    for recipe in bundle.recipes(bundle.default_guide):
        rows += _score_system(System(bundle, recipe=recipe), raw)
    one_sense = np.mean([_rand_index(word, np.ones(len(word.usages))) for word in raw])
    usages = sum(len(word.usages) for word in raw)
    held_out = _held_out_index(System(bundle), raw)
    DWUG_FILE.write(Dwug(BASE, bundle.default_guide, len(raw), usages, rows, held_out, float(one_sense)))


def _score_system(system: System, raw: dict[DwugWord, np.ndarray]) -> list[DwugRow]:
    graded = np.array([word.graded_change for word in raw])
    scores = {}
    differences = {}
    indices = {}
    for space in SPACES:
        changes = [_change(word, system.into(space, vectors)) for word, vectors in raw.items()]
        scores[space] = np.array([change.score for change in changes])
        differences[space] = np.array([change.difference for change in changes])
        indices[space] = _rand_indices(raw, partial(SenseTree, system, space=space))

    words = Bootstrap(range(len(raw)))

    def correlation(values: np.ndarray) -> Resampled:
        return words.apply(partial(resampled_spearman, values, graded))

    return [
        _row(system.recipe, "score", scores, correlation),
        _row(system.recipe, "difference", differences, correlation),
        _row(system.recipe, "senses", indices, words.mean),
    ]


def _row(
    recipe: str, measure: str, by_space: dict[str, np.ndarray], summary: Callable[[np.ndarray], Resampled]
) -> DwugRow:
    """`by_space` has a value for each word, and `summary` makes one figure of them."""
    raw, before, after = (summary(by_space[space]) for space in SPACES)
    return DwugRow(recipe, measure, raw.value, before.value, after.value, (after - before).estimate())


def _change(word: DwugWord, vectors: np.ndarray) -> Change:
    """Only its score and difference are used, so documents play no part."""
    vector_of = dict(zip(word.usages, vectors, strict=True))
    earlier = [word.usages[row] for row in np.flatnonzero(word.is_earlier)]
    later = [word.usages[row] for row in np.flatnonzero(~word.is_earlier)]
    groups = [Group(usages, [None] * len(usages)) for usages in (earlier, later)]
    return measure_change(groups[0], groups[1], lambda usages: np.array([vector_of[usage] for usage in usages]))


def _rand_indices(raw: dict[DwugWord, np.ndarray], make_tree: Callable[[np.ndarray], SenseTree]) -> np.ndarray:
    return np.array([_rand_index(word, make_tree(vectors).senses()) for word, vectors in raw.items()])


def _rand_index(word: DwugWord, senses: np.ndarray) -> float:
    judged = word.clusters != LEFT_OUT
    return float(adjusted_rand_score(word.clusters[judged], senses[judged]))


def _held_out_index(system: System, raw: dict[DwugWord, np.ndarray]) -> float:
    """The mean over words, each under the settings that do best on all the others."""
    by_setting = []
    for margin, min_share in product(MARGINS, MIN_SHARES):
        by_setting.append(_rand_indices(raw, partial(SenseTree, system, margin=margin, min_share=min_share)))
    indices = np.array(by_setting)
    best_without = (indices.sum(axis=1, keepdims=True) - indices).argmax(axis=0)
    return float(indices[best_without, np.arange(len(raw))].mean())
