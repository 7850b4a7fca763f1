"""The transform step by step, on a few dozen words in one plane. Every figure is measured in the full space."""

from functools import cached_property
from typing import NamedTuple

import numpy as np

from anchorlens.analysis.system import System
from anchorlens.bundle.reading import Bundle
from anchorlens.datasets.starter import starter_usages
from anchorlens.errors import AnchorlensError
from anchorlens.lessons.usages import starter_word
from anchorlens.transform import Preparation
from anchorlens.utils.vectors import cosine_matrix, paired_cosines, principal_axes, top_k, unit

WORDS = 32
SCATTERED = ("play", "plant", "daughter", "violin")
DIRECTIONS = 0.95  # of them all; the anchors hardly use the last few, so the fit is noise there


class Direction(NamedTuple):
    """One of the anchors' principal directions, what M does to its length, and the words at its two ends."""

    rank: int
    stretch: float
    ends: tuple[str, str]


class Walkthrough:
    """Always the paper's recipe. Arrays are rows in the "before" space, padded to the width of "after"."""

    def __init__(self, bundle: Bundle, guide: str) -> None:
        self.system, anchors = System(bundle, guide), bundle.anchors
        places, vectors = bundle.guide_table(guide).shared_with(anchors.words)
        shared = {anchors.words[place]: row for row, place in enumerate(places)}
        liked = dict.fromkeys([*SCATTERED, *(labelled.word for labelled in starter_usages()[::-1]), *shared])
        self.words = [word for word in liked if word in shared][:WORDS]
        if len(self.words) < 3:
            raise AnchorlensError("This guide shares too few of the bundle's words to draw.")
        transform, rows = self.system.transform, [shared[word] for word in self.words]
        before = transform.before(anchors.vectors[places[rows]])
        self.guide = Preparation.paper(vectors)(vectors[rows])
        self.rotated, self.pulled = self.guide @ transform.right, transform.pulled(before)
        self.anchors = self._padded(before)
        self._plane = principal_axes(self.anchors + self.rotated, 2)

    def _padded(self, rows: np.ndarray) -> np.ndarray:
        return np.pad(rows, ((0, 0), (0, self.rotated.shape[1] - rows.shape[1])))

    def flat(self, rows: np.ndarray) -> np.ndarray:
        """The projection is linear, so means and straight moves stay what they are."""
        return rows @ self._plane

    @cached_property
    def usages(self) -> dict[str, np.ndarray]:
        return {
            word: self._padded(self.system.into("before", starter_word(self.system, word).vectors))
            for word in SCATTERED
        }

    @cached_property
    def sentences(self) -> dict[str, list[str]]:
        return {word: [x.usage.marked for x in starter_usages() if x.word == word] for word in SCATTERED}

    def targets(self, alpha: float) -> np.ndarray:
        return (1 - alpha) * self.anchors + alpha * self.rotated

    def mapped(self, before: np.ndarray, alpha: float) -> np.ndarray:
        width = len(self.system.transform.left)
        return (1 - alpha) * before + alpha * self.system.transform.pulled(before[:, :width])

    @cached_property
    def figures(self) -> dict[str, float]:
        within = [cosine_matrix(rows)[np.triu_indices(len(rows), 1)].mean() for rows in self.usages.values()]
        means = np.array([unit(rows).mean(0) for rows in self.usages.values()])
        found = {
            "within": np.mean(within),
            "across": (means @ means.T)[np.triu_indices(len(means), 1)].mean(),
            "unrotated": paired_cosines(self.anchors, self._padded(self.guide)).mean(),
            "rotated": paired_cosines(self.anchors, self.rotated).mean(),
            "reached": 1 - np.square(self.pulled - self.rotated).sum() / np.square(self.anchors - self.rotated).sum(),
            "shown": self.flat(self.anchors).var(0).sum() / self.anchors.var(0).sum(),
        }
        return {name: float(value) for name, value in found.items()}

    @cached_property
    def _directions(self) -> tuple[np.ndarray, list[list[str]]]:
        before, words = self.system.anchors("before"), self.system.bundle.anchors.words
        axes = principal_axes(before, int(DIRECTIONS * min(before.shape))).T
        along = axes @ before.T
        ends = [[", ".join(words[row] for row in rows) for rows in top_k(sign * along, 4)] for sign in (1, -1)]
        return self._padded(axes), ends

    def directions(self, alpha: float) -> list[Direction]:
        axes, ends = self._directions
        stretches = np.linalg.norm(self.mapped(axes, alpha), axis=1)
        return [Direction(n, float(s), (a, b)) for n, (s, a, b) in enumerate(zip(stretches, *ends, strict=True), 1)]
