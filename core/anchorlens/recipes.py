"""Recipes: how vectors are prepared and the map is fitted, on anchors or on usages."""

from dataclasses import dataclass, replace

import numpy as np

from anchorlens.anchors.run import AnchorRun, UsageMoments
from anchorlens.errors import AnchorlensError
from anchorlens.text.forms import lemma_of
from anchorlens.text.languages import get_language
from anchorlens.transform import Preparation, Transform, check_enough_words, fit_prepared, procrustes
from anchorlens.vectors import unit


class PaperRecipe:
    description = "scales vectors to length 1 and centres them"
    before = "Centred, with no transform"  # what Compare says of its prepared vectors
    needs_usages = False  # and so a run with `moments`

    def prepare(self, run: AnchorRun) -> Preparation:
        """From all of a run's anchors, so that every guide has the same "before"."""
        return Preparation.paper(run.vectors)

    def fit(self, run: AnchorRun, prepare: Preparation, rows: np.ndarray, guide: np.ndarray) -> Transform:
        """`guide` holds the vectors of the run's words at `rows`."""
        return fit_prepared(prepare, run.vectors[rows], guide)


class StandardisedRecipe(PaperRecipe):
    description = "first gives every dimension mean 0 and deviation 1"
    before = "Standardised, with no transform"

    def prepare(self, run: AnchorRun) -> Preparation:
        return Preparation.standardised(run.vectors, run.usage_mean, run.usage_sd)


MIN_RIDGE = 0.001  # layer normalisation leaves directions that hold only rounding noise


def moments_of(run: AnchorRun) -> UsageMoments:
    if run.moments is None:
        raise AnchorlensError(
            "It is fitted on usages, and these anchors come without them: a bundle keeps none, and nor does a run from "
            "an earlier release. Extract the anchors again, into a new folder."
        )
    return run.moments


@dataclass(frozen=True, eq=False)
class PreparedUsages:
    """`matrix` does to a usage's difference from the mean what `prepare` does to the usage.

    Sums cannot scale each usage to length 1, so all are divided by their typical length.
    """

    prepare: Preparation
    matrix: np.ndarray
    covariance: np.ndarray

    @classmethod
    def of(cls, moments: UsageMoments, prepare: Preparation, ridge: float = MIN_RIDGE) -> "PreparedUsages":
        """`ridge` times the mean variance is added in every direction."""
        mean = (moments.mean - prepare.shift) / prepare.scale
        square_length = mean @ mean + np.sum(moments.covariance.diagonal() / prepare.scale**2)
        matrix = np.diag(1 / prepare.scale) / np.sqrt(square_length)
        if mean @ mean > square_length / 2:
            # Vectors share one large part, and scaling them to length 1 takes away their spread along it.
            matrix -= np.outer(matrix @ mean, mean) / (mean @ mean)
        matrix = prepare.damped(matrix)
        covariance = matrix.T @ moments.covariance @ matrix
        covariance += ridge * covariance.diagonal().mean() * np.eye(len(covariance))
        return cls(prepare, matrix, covariance)

    def pull_towards(self, raw_cross: np.ndarray, power: float = 1.0) -> Transform:
        """The paper's rotation and least squares, from the covariance of raw usages with their targets.

        Least squares pulls hardest in the directions that it predicts best. Each direction's pull is raised to `power`
        and their total is kept, so a power under 1 evens them out.
        """
        cross = self.matrix.T @ raw_cross
        left = np.linalg.solve(self.covariance, cross)
        if power != 1:
            variances, directions = np.linalg.eigh(cross.T @ left)
            variances = np.maximum(variances, 1e-9 * variances[-1])
            scales = variances ** ((power - 1) / 2)
            scales *= np.sqrt(variances.sum() / np.sum(variances * scales**2))
            left = left @ (directions * scales) @ directions.T
        return Transform(self.prepare, left, procrustes(cross))


def fit_topics(run: AnchorRun, prepare: Preparation, rows: np.ndarray, guide: np.ndarray) -> Transform:
    """`guide` holds the vectors of the run's words at `rows`."""
    moments = moments_of(run)
    cross = covariance_with_topics(moments, rows, guide)
    if not cross.any():
        raise AnchorlensError(
            "It has no vector for any rarer word that shares a sentence with another word, so no usage has a topic. "
            "Give a corpus of whole sentences, or a guide with more words."
        )
    return PreparedUsages.of(moments, prepare).pull_towards(cross)


def covariance_with_topics(moments: UsageMoments, rows: np.ndarray, guide: np.ndarray) -> np.ndarray:
    """Between raw usages and their topics. It is scaled up for the words that the guide lacks."""
    has_row = rows < len(moments.topics)
    rows = rows[has_row]
    shares = moments.topic_shares[rows]
    coverage = shares.sum() / max(moments.topic_shares.sum(), 1e-9)
    if coverage < 1e-3:
        return np.zeros((len(moments.mean), guide.shape[1]))
    vectors = unit(guide[has_row])
    vectors -= np.average(vectors, axis=0, weights=shares)
    return (moments.topics[rows].T @ vectors).astype(np.float64) / coverage


FORM_DAMPING = 2.0
PAIRS_A_DIRECTION = 10
MAX_DAMPED_SHARE = 0.125  # of a narrow model's dimensions


@dataclass(frozen=True)
class BlendedRecipe(StandardisedRecipe):
    """Its settings were chosen on the tuning sets that docs/results.md lists."""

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


RECIPES: dict[str, PaperRecipe] = {
    "paper": PaperRecipe(),
    "standardised": StandardisedRecipe(),
    "blended": BlendedRecipe(),
}


def recipe_named(name: str) -> PaperRecipe:
    if name not in RECIPES:
        raise AnchorlensError(f"There is no recipe {name!r}. Use one of: {', '.join(RECIPES)}.")
    return RECIPES[name]
