"""The transform step by step, on a few dozen words in one plane. Every figure is measured in the full space."""

from collections.abc import Collection
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from anchorlens.bundle.reading import Bundle
from anchorlens.datasets.starter import starter_usages
from anchorlens.errors import AnchorlensError
from anchorlens.evaluation.system import System
from anchorlens.teaching.usages import encode_starter_usages
from anchorlens.transform import Preparation
from anchorlens.vectors import cosine_matrix, paired_cosines, principal_axes, top_k, unit

MAX_WORDS = 32
USAGE_WORDS = ("play", "plant", "daughter", "violin")  # their usages are drawn too
FOLLOWED = 6  # the first words, which are drawn
SHARE_OF_DIRECTIONS = 0.95  # the anchors hardly use the last few, so the fit is noise there
WORDS_PER_END = 4


@dataclass(frozen=True)
class Direction:
    """One of the anchors' principal directions, what M does to its length, and the words at its two ends."""

    rank: int
    stretch: float
    positive_end: str
    negative_end: str


@dataclass(frozen=True)
class Measures:
    """The figures that the steps quote. Each cosine is a mean."""

    within_word_cosine: float  # of two usages
    between_words_cosine: float
    unrotated_cosine: float  # of a word's anchor and its guide vector
    rotated_cosine: float
    distance_closed: float  # the share of the squared distance to the targets that M closes
    variance_shown: float  # the share of the followed anchors' variance that lies in the plane


class Walkthrough:
    """Always the paper's recipe. Arrays are rows in the "before" space, padded to the width of "after"."""

    def __init__(self, bundle: Bundle, guide: str) -> None:
        self.system = System(bundle, guide)
        transform = self.system.transform
        anchor_rows, guide_vectors = bundle.guide_table(guide).shared_with(bundle.anchors.words)
        shared = {bundle.anchors.words[row]: index for index, row in enumerate(anchor_rows)}
        self.words = _words_to_draw(shared)
        drawn = [shared[word] for word in self.words]

        self.guide = Preparation.paper(guide_vectors)(guide_vectors[drawn])
        self.rotated = self.guide @ transform.right
        before = transform.before(bundle.anchors.vectors[anchor_rows[drawn]])
        self.anchors = self._padded(before)
        self.pulled = transform.pulled(before)
        self._plane = principal_axes((self.anchors + self.rotated)[:FOLLOWED], 2)

    def _padded(self, rows: np.ndarray) -> np.ndarray:
        extra_width = self.rotated.shape[1] - rows.shape[1]
        return np.pad(rows, ((0, 0), (0, extra_width)))

    def project(self, rows: np.ndarray) -> np.ndarray:
        """Onto the plane. The projection is linear, so means and straight moves stay what they are."""
        return rows @ self._plane

    @cached_property
    def usages(self) -> dict[str, np.ndarray]:
        by_word = {}
        for word in USAGE_WORDS:
            raw = encode_starter_usages(self.system, word).vectors
            by_word[word] = self._padded(self.system.into("before", raw))
        return by_word

    @cached_property
    def sentences(self) -> dict[str, list[str]]:
        by_word = {}
        for word in USAGE_WORDS:
            by_word[word] = [labelled.usage.marked for labelled in starter_usages() if labelled.word == word]
        return by_word

    def targets(self, alpha: float) -> np.ndarray:
        return (1 - alpha) * self.anchors + alpha * self.rotated

    def transformed(self, before: np.ndarray, alpha: float) -> np.ndarray:
        transform = self.system.transform
        unpadded = before[:, : len(transform.left)]
        return (1 - alpha) * before + alpha * transform.pulled(unpadded)

    @cached_property
    def measures(self) -> Measures:
        within_word = [_mean_off_diagonal(cosine_matrix(rows)) for rows in self.usages.values()]
        # The dot product of two words' mean unit vectors is the mean cosine between their usages.
        word_means = np.array([unit(rows).mean(axis=0) for rows in self.usages.values()])
        distance_before = np.square(self.anchors - self.rotated).sum()
        distance_after = np.square(self.pulled - self.rotated).sum()
        followed = self.anchors[:FOLLOWED]
        return Measures(
            within_word_cosine=float(np.mean(within_word)),
            between_words_cosine=_mean_off_diagonal(word_means @ word_means.T),
            unrotated_cosine=float(paired_cosines(self.anchors, self._padded(self.guide)).mean()),
            rotated_cosine=float(paired_cosines(self.anchors, self.rotated).mean()),
            distance_closed=float(1 - distance_after / distance_before),
            variance_shown=float(self.project(followed).var(axis=0).sum() / followed.var(axis=0).sum()),
        )

    def directions(self, alpha: float) -> list[Direction]:
        """Strongest first."""
        stretches = np.linalg.norm(self.transformed(self._padded(self._axes), alpha), axis=1)
        positive_ends, negative_ends = self._axis_ends
        directions = []
        for index, stretch in enumerate(stretches.tolist()):
            directions.append(Direction(index + 1, stretch, positive_ends[index], negative_ends[index]))
        return directions

    @cached_property
    def _axes(self) -> np.ndarray:
        """The principal directions of all the bundle's anchors, as rows."""
        anchors = self.system.anchors("before")
        return principal_axes(anchors, int(SHARE_OF_DIRECTIONS * min(anchors.shape))).T

    @cached_property
    def _axis_ends(self) -> tuple[list[str], list[str]]:
        positions = self._axes @ self.system.anchors("before").T
        return self._furthest_words(positions), self._furthest_words(-positions)

    def _furthest_words(self, positions: np.ndarray) -> list[str]:
        words = self.system.bundle.anchors.words
        by_axis = []
        for rows in top_k(positions, WORDS_PER_END):
            by_axis.append(", ".join(words[row] for row in rows))
        return by_axis


def _words_to_draw(shared: Collection[str]) -> list[str]:
    """The starter words that the guide has, and then the most frequent others."""
    starter_words = [labelled.word for labelled in reversed(starter_usages())]
    candidates = dict.fromkeys([*USAGE_WORDS, *starter_words, *shared])
    words = [word for word in candidates if word in shared]
    if len(words) < 3:
        raise AnchorlensError("This guide shares too few of the bundle's words to draw.")
    return words[:MAX_WORDS]


def _mean_off_diagonal(symmetric: np.ndarray) -> float:
    return float(symmetric[np.triu_indices(len(symmetric), 1)].mean())
