"""The search for a better recipe. It sees only WiC's train and dev, the WSD set and WordSim-353."""

from collections.abc import Callable, Mapping, Sequence

import numpy as np
from msgspec.structs import astuple, replace

from anchorlens.anchors.run import AnchorRun
from anchorlens.benchmarks.scoring import cosines_by_alpha
from anchorlens.bundle.scores import ALPHAS
from anchorlens.datasets.gensim_data import rated_words
from anchorlens.datasets.pairs import PairSet
from anchorlens.guides.table import WordTable
from anchorlens.results.records import Search, SearchTrial, Setting, TuningScores, Variant
from anchorlens.utils.statistics import auc, spearman
from experiments.variants import fit_variant

# Tried in this order. Each step keeps its best value and the earlier steps' choices.
STEPS: dict[str, tuple[Setting, ...]] = {
    "standardised": (False, True),
    "source_whitening": (0.0, 0.125, 0.25, 0.5),
    "guide_whitening": (0.0, 0.25, 0.5),
    "weighted": (False, True),
    "guide": ("sgns", "glove", "fasttext", "combined"),
    "alpha": ALPHAS,
}


def search(scorers: Sequence[Callable[[Variant], TuningScores]]) -> Search:
    """A greedy search, one setting at a time, on the mean over the encoders' scorers."""
    chosen = Variant()
    trials = []
    for setting, values in STEPS.items():
        step = []
        for value in values:
            variant = replace(chosen, **{setting: value})
            step.append(SearchTrial(setting, value, _mean([score(variant) for score in scorers])))
        best = max(step, key=lambda trial: trial.scores.objective)
        chosen = replace(chosen, **{setting: best.value})
        trials += step
    return Search(chosen, trials)


def _mean(scores: Sequence[TuningScores]) -> TuningScores:
    means = np.mean([astuple(one) for one in scores], axis=0)
    return TuningScores(*means.tolist())


class VariantScorer:
    """Scores variants on the tuning sets for one encoder. `vectors` are those of `pairs`, by the set's name."""

    def __init__(
        self,
        run: AnchorRun,
        guides: Mapping[str, WordTable],
        pairs: Mapping[str, PairSet],
        vectors: Mapping[str, np.ndarray],
    ) -> None:
        self._run = run
        self._guides = guides
        self._pairs = pairs
        self._vectors = vectors
        self._wordsim_vectors, self._wordsim_ratings = _wordsim_anchors(run)
        self._scores: dict[Variant, TuningScores] = {}

    def __call__(self, variant: Variant) -> TuningScores:
        if variant not in self._scores:
            self._score_every_alpha(variant)
        return self._scores[variant]

    def _score_every_alpha(self, variant: Variant) -> None:
        anchor_rows, guide = self._guides[variant.guide].shared_with(self._run.words)
        transform = fit_variant(variant, self._run, anchor_rows, guide)
        wic_cosines = cosines_by_alpha(transform, self._vectors["wic"], ALPHAS)
        wsd_cosines = cosines_by_alpha(transform, self._vectors["wsd"], ALPHAS)
        wordsim_cosines = cosines_by_alpha(transform, self._wordsim_vectors, ALPHAS)
        for index, alpha in enumerate(ALPHAS):
            wic = auc(wic_cosines[index], self._pairs["wic"].same)
            wsd = auc(wsd_cosines[index], self._pairs["wsd"].same)
            wordsim = spearman(wordsim_cosines[index], self._wordsim_ratings)
            objective = ((2 * wic - 1) + (2 * wsd - 1) + wordsim) / 3
            self._scores[replace(variant, alpha=alpha)] = TuningScores(wic, wsd, wordsim, objective)


def _wordsim_anchors(run: AnchorRun) -> tuple[np.ndarray, np.ndarray]:
    """The first words' anchors stacked on the second words', and the ratings, for the pairs that have both."""
    row_of = {word: row for row, word in enumerate(run.words)}
    rows = []
    ratings = []
    for first, second, rating in rated_words("wordsim353.tsv"):
        if first in row_of and second in row_of:
            rows.append([row_of[first], row_of[second]])
            ratings.append(rating)
    return run.vectors[np.transpose(rows)], np.array(ratings)
