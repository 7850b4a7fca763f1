"""One map that keeps both which word a usage is and what its sentence is about. Like the paper's, it sees no labels."""

from dataclasses import dataclass, replace

import numpy as np

from anchorlens.anchors.run import AnchorRun
from anchorlens.recipes.standardised import StandardisedRecipe
from anchorlens.recipes.topics import covariance_with_topics
from anchorlens.recipes.usages import MIN_RIDGE, PreparedUsages, moments_of
from anchorlens.text.forms import lemma_of
from anchorlens.text.languages import get_language
from anchorlens.transform import Preparation, Transform, check_enough_words
from anchorlens.utils.vectors import unit

FORM_DAMPING = 2.0
PAIRS_A_DIRECTION = 10
MAX_DAMPED_SHARE = 0.125  # of a narrow model's dimensions


@dataclass(frozen=True)
class BlendedRecipe(StandardisedRecipe):
    """The defaults are what the search in `experiments.blending` chose on the tuning sets."""

    description = "standardises, plays down a word's form, and pulls usages towards their word and their topic"
    before = "With word form played down"
    needs_usages = True

    topic: float = 0.25  # the topic's weight, beside 1 for the word
    form_directions: int = 60
    power: float = 0.75
    ridge: float = MIN_RIDGE
    strength: float = 1.0

    def prepare(self, run: AnchorRun) -> Preparation:
        standardised = super().prepare(run)
        return replace(standardised, damping=form_damping(run, standardised.scale, self.form_directions))

    def fit(self, run: AnchorRun, prepare: Preparation, rows: np.ndarray, guide: np.ndarray) -> Transform:
        check_enough_words(len(rows), run.vectors.shape[1])
        moments = moments_of(run)
        cross = covariance_with_words(run, rows, guide) + self.topic * covariance_with_topics(moments, rows, guide)
        return PreparedUsages.of(moments, prepare, self.ridge).pull_towards(self.strength * cross, self.power)


def covariance_with_words(run: AnchorRun, rows: np.ndarray, guide: np.ndarray) -> np.ndarray:
    """Between raw usages and their own word's vector. All usages of a word have one target, so its anchor will do."""
    moments = moments_of(run)
    weights = moments.word_weights[rows] / moments.word_weights[rows].sum()
    targets = unit(guide)
    targets -= weights @ targets
    anchors = run.vectors[rows] - moments.mean.astype(run.vectors.dtype)
    return (anchors.T @ (targets * weights[:, None])).astype(np.float64)


def form_damping(run: AnchorRun, scale: np.ndarray, directions: int) -> np.ndarray | None:
    """Shrinks the directions in which forms of one word differ most: "plays" and "Play" from "play"."""
    forms, bases = _forms_and_bases(run)
    directions = min(directions, len(forms) // PAIRS_A_DIRECTION, int(MAX_DAMPED_SHARE * len(scale)))
    if not directions:
        return None
    # An anchor from few contexts is noisy, so a pair counts by the precision of its difference.
    precision = 1 / (1 / run.contexts[forms] + 1 / run.contexts[bases])
    differences = (run.vectors[forms] - run.vectors[bases]) / scale * np.sqrt(precision)[:, None]
    if not differences.any():
        return None
    variances, axes = np.linalg.eigh(differences.T @ differences)
    relative = np.maximum(variances[-directions:], 0) / variances.mean()
    kept_length = (1 + FORM_DAMPING * relative) ** -0.5
    return (axes[:, -directions:] * np.sqrt(1 - kept_length)).T


def _forms_and_bases(run: AnchorRun) -> tuple[list[int], list[int]]:
    """The rows of words whose lemma or lower case has an anchor too, and the rows of those."""
    language = get_language(run.manifest.language)
    row_of = {word: row for row, word in enumerate(run.words)}
    forms = []
    bases = []
    for word, row in row_of.items():
        base = lemma_of(word, language) if word == language.lower(word) else language.lower(word)
        if base != word and base in row_of:
            forms.append(row)
            bases.append(row_of[base])
    return forms, bases
