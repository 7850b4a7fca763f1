"""Analogies and word similarity, in the guide and in the anchors before and after."""

from functools import cached_property

import numpy as np

from anchorlens.analysis.neighbours import Neighbour, find_anchor
from anchorlens.analysis.system import System
from anchorlens.datasets.gensim_data import gensim_file, rated_words
from anchorlens.errors import AnchorlensError
from anchorlens.transform import Preparation
from anchorlens.utils.statistics import spearman
from anchorlens.utils.vectors import paired_cosines, top_k, unit

EXAMPLES = {"king - man + woman": "queen", "children - child + bird": "birds"}


class Spaces:
    """The same words in all three, so that none has an easier choice."""

    def __init__(self, system: System) -> None:
        self._anchors = system.bundle.anchors
        places, guide = system.bundle.guide_table(system.guide).shared_with(self._anchors.words)
        self.words = [self._anchors.words[place] for place in places]
        self._rows = {word: row for row, word in enumerate(self.words)}
        self.vectors = {"guide": unit(Preparation.paper(guide)(guide))}
        self.vectors |= {side: unit(system.anchors(side)[places]) for side in ("before", "after")}

    def solve(self, typed: str, k: int = 5) -> dict[str, list[Neighbour]]:
        """The words nearest to `a - b + c`. As is usual, those three are not allowed as answers."""
        first, minus, rest = typed.replace("−", "-").replace("–", "-").partition("-")
        second, plus, third = rest.partition("+")
        if not (minus and plus and first.strip() and second.strip() and third.strip()):
            raise AnchorlensError("Type three words, as in: king - man + woman.")
        words = [find_anchor(self._anchors, word) for word in (first, second, third)]
        for word in set(words) - self._rows.keys():
            raise AnchorlensError(f"The guide has no vector for “{word}”.")
        rows, found = [self._rows[word] for word in words], {}
        for name, vectors in self.vectors.items():
            cosines = vectors @ unit(vectors[rows[0]] - vectors[rows[1]] + vectors[rows[2]])
            found[name] = [Neighbour(self.words[i], float(cosines[i])) for i in top_k(cosines, k + 3) if i not in rows][
                :k
            ]
        return found

    @cached_property
    def scores(self) -> dict[str, tuple[int, int, dict[str, float]]]:
        """For each test: how many of its items have all their words here, how many it has, and each space's score."""
        found: dict[str, tuple[int, int, dict[str, float]]] = {}
        kinds: dict[str, list[list[str]]] = {"Analogies of meaning": [], "Analogies of form": []}
        for section in gensim_file("questions-words.txt").read_text(encoding="utf-8").split(": ")[1:]:
            name, *lines = section.splitlines()
            kinds["Analogies of form" if name.startswith("gram") else "Analogies of meaning"] += map(str.split, lines)
        for kind, questions in kinds.items():
            rows = np.array([[self._rows[w] for w in q] for q in questions if all(w in self._rows for w in q)])
            if len(rows):
                found[kind] = len(rows), len(questions), {n: _accuracy(v, rows) for n, v in self.vectors.items()}
        rated = rated_words("simlex999.txt")
        known = [
            (self._rows[a], self._rows[b], rating) for a, b, rating in rated if a in self._rows and b in self._rows
        ]
        if len(known) > 2:
            first, second, ratings = map(np.array, zip(*known, strict=True))
            scores = {n: spearman(paired_cosines(v[first], v[second]), ratings) for n, v in self.vectors.items()}
            found["SimLex-999"] = len(known), len(rated), scores
        return found


def _accuracy(vectors: np.ndarray, questions: np.ndarray) -> float:
    """A question is a, b, c and d, where d should be nearest to b - a + c."""
    asked, places = np.unique(questions[:, :3], return_inverse=True)
    cosines, right = vectors[asked] @ vectors.T, 0
    for (a, b, c), question in zip(places.reshape(-1, 3), questions, strict=True):
        total = cosines[b] - cosines[a] + cosines[c]
        total[question[:3]] = -np.inf
        right += total.argmax() == question[3]
    return right / len(questions)


def answer_verdict(typed: str, found: dict[str, list[Neighbour]]) -> str:
    if (expected := EXAMPLES.get(typed)) is None:
        return ""
    wrong = [f"{name} gives *{answers[0].word}*" for name, answers in found.items() if answers[0].word != expected]
    return f"The textbook answer is *{expected}*" + (
        f", but {', and '.join(wrong)}." if wrong else ", and all three give it."
    )
