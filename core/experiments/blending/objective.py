"""What the search maximises: the mean of three kinds of task, on the tuning sets alone.

- One word in two contexts: the mean of WiC train and dev (2 AUC - 1), the WSD pairs (2 AUC - 1) and DWUG (Spearman).
- Two words in context: the odd lines of SCWS (Spearman).
- Words alone: the mean of WordSim-353 and SimLex-999 (Spearman between anchors).
"""

from collections.abc import Mapping

import numpy as np

from anchorlens.anchors.run import AnchorRun
from anchorlens.datasets.gensim_data import rated_words
from anchorlens.results.blending_records import TaskScores
from anchorlens.transform import Transform
from anchorlens.utils.statistics import auc, spearman
from anchorlens.utils.vectors import paired_cosines
from experiments.blending.sample import EncodedPairs
from experiments.blending.sets import pairs_for_tuning

WORD_SETS = ("wordsim353.tsv", "simlex999.txt")


def cosines_after(transform: Transform, pairs: EncodedPairs) -> np.ndarray:
    return paired_cosines(*transform.after(pairs.vectors)[pairs.rows])


def task_scores(transform: Transform, run: AnchorRun, encoded: Mapping[str, EncodedPairs]) -> TaskScores:
    """`encoded` has each of `pairs_for_tuning`, in the run's layers."""
    in_context = {}
    for name, pairs in pairs_for_tuning().items():
        cosines = cosines_after(transform, encoded[name])
        if pairs.kind == "binary":
            in_context[name] = 2 * auc(cosines, pairs.same) - 1
        else:
            in_context[name] = spearman(cosines, pairs.labels)
    one_word = np.mean([in_context["wic"], in_context["wsd"], in_context["dwug"]])
    words_alone = np.mean([_words_alone(transform, run, name) for name in WORD_SETS])
    return TaskScores(float(one_word), in_context["scws"], float(words_alone))


def _words_alone(transform: Transform, run: AnchorRun, name: str) -> float:
    """On the pairs whose words both have an anchor."""
    row_of = {word: row for row, word in enumerate(run.words)}
    rows = []
    ratings = []
    for first, second, rating in rated_words(name):
        if first in row_of and second in row_of:
            rows.append([row_of[first], row_of[second]])
            ratings.append(rating)
    return spearman(paired_cosines(*transform.after(run.vectors[np.transpose(rows)])), np.array(ratings))
