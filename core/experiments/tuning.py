"""The search for a better recipe. It sees only WiC's train and dev, the WSD set and WordSim-353."""

from collections.abc import Mapping, Sequence
from dataclasses import asdict, replace
from functools import cache
from typing import Any

import numpy as np

from anchorlens.anchors.run import AnchorRun
from anchorlens.benchmarks.scoring import cosines_by_alpha
from anchorlens.bundle.scores import ALPHAS
from anchorlens.datasets.gensim_data import rated_words
from anchorlens.datasets.pairs import PairSet
from anchorlens.datasets.wic import WIC
from anchorlens.guides.table import WordTable
from anchorlens.transform import Preparation
from anchorlens.utils.statistics import auc, spearman
from experiments.tuning_sets import load_wsd, sense_pairs
from experiments.variants import Variant

# Tried in this order. Each step keeps its best value and the earlier steps' choices.
STEPS: dict[str, tuple[Any, ...]] = {
    "standardised": (False, True),
    "source_whitening": (0.0, 0.125, 0.25, 0.5),
    "guide_whitening": (0.0, 0.25, 0.5),
    "weighted": (False, True),
    "guide": ("sgns", "glove", "fasttext", "combined"),
    "alpha": ALPHAS,
}
# What the search chose before the reporting sets were scored. Some steps are so close that a model's number type can
# turn them, and every later step with them. So a repeat keeps each of these unless another wins by more than ROUNDING.
FROZEN = Variant(standardised=True, source_whitening=0.5, guide_whitening=0.25, weighted=True, guide="glove", alpha=0.5)
ROUNDING = 0.001


@cache
def tuning_pairs() -> dict[str, PairSet]:
    wic = tuple(pair for pair in WIC.load().pairs if pair.split != "test")
    return {"wic": PairSet("wic", wic), "wsd": sense_pairs(load_wsd())}


def combined(guides: Sequence[WordTable], words: Sequence[str]) -> WordTable:
    """The guides side by side for the words that all have, reduced to one guide's width."""
    for guide in guides:
        words = [words[place] for place in guide.shared_with(words)[0]]
    parts = [guide.shared_with(words)[1] for guide in guides]
    joined = np.hstack([Preparation.paper(part)(part) for part in parts])
    return WordTable.of(words, joined @ np.linalg.eigh(joined.T @ joined)[1][:, -parts[0].shape[1] :])


class Trials:
    """One encoder's variants, each measured once. `vectors` are those of `pairs`."""

    def __init__(
        self,
        run: AnchorRun,
        guides: Mapping[str, WordTable],
        pairs: Mapping[str, PairSet],
        vectors: Mapping[str, np.ndarray],
    ) -> None:
        self._run, self._guides, self._pairs = run, guides, pairs
        rows = {word: row for row, word in enumerate(run.words)}
        rated = [
            (rows[a], rows[b], rating) for a, b, rating in rated_words("wordsim353.tsv") if a in rows and b in rows
        ]
        first, second, self._ratings = map(np.array, zip(*rated, strict=True))
        self._vectors = {**vectors, "wordsim": run.vectors[np.array([first, second])]}
        self._found: dict[Variant, dict[str, list[float]]] = {}

    def __getitem__(self, variant: Variant) -> dict[str, float]:
        """AUC on the two sets of pairs, Spearman between anchors on WordSim-353, and their mean on one scale."""
        key, run = replace(variant, alpha=0), self._run  # one fit serves every alpha
        if key not in self._found:
            transform = variant.fit(run, variant.prepare(run), *self._guides[variant.guide].shared_with(run.words))
            self._found[key] = {
                name: [self._score(name, cosines) for cosines in cosines_by_alpha(transform, vectors, ALPHAS)]
                for name, vectors in self._vectors.items()
            }
        found = {name: scores[ALPHAS.index(variant.alpha)] for name, scores in self._found[key].items()}
        return found | {"objective": (2 * found["wic"] - 1 + 2 * found["wsd"] - 1 + found["wordsim"]) / 3}

    def _score(self, name: str, cosines: np.ndarray) -> float:
        return spearman(cosines, self._ratings) if name == "wordsim" else auc(cosines, self._pairs[name].same)


def search(encoders: Sequence[Trials]) -> dict[str, Any]:
    """The chosen variant, and every trial's scores as a mean over the encoders."""
    best, tried = asdict(Variant()), []
    for setting, values in STEPS.items():
        step = []
        for value in values:
            found = [trials[Variant(**best | {setting: value})] for trials in encoders]
            means = {name: float(np.mean([scores[name] for scores in found])) for name in found[0]}
            step.append({"setting": setting, "value": value, "scores": means})
        merits = [t["scores"]["objective"] + ROUNDING * (t["value"] == getattr(FROZEN, setting)) for t in step]
        best[setting] = values[np.argmax(merits)]
        tried += step
    return {"chosen": best, "trials": tried}
