"""Analogies and word similarity, in the guide and in the anchors before and after."""

import re
import unicodedata
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from anchorlens.datasets.corpora import gensim_file, rated_words
from anchorlens.errors import AnchorlensError
from anchorlens.evaluation.system import System
from anchorlens.statistics import spearman
from anchorlens.transform import Preparation
from anchorlens.vectors import paired_cosines, unit
from anchorlens.words.neighbours import Neighbour, find_anchor, top_neighbours

EXAMPLES = {"king - man + woman": "queen", "children - child + bird": "birds"}


@dataclass(frozen=True)
class TaskResult:
    """`covered` of the task's `total` items have all their words in the vocabulary, and only those are scored."""

    name: str
    covered: int
    total: int
    by_space: dict[str, float]


class SharedVocabulary:
    """The words that have both an anchor and a guide vector, so that no space has an easier choice than another."""

    def __init__(self, system: System) -> None:
        self._anchors = system.bundle.anchors
        anchor_rows, guide = system.bundle.guide_table(system.guide).shared_with(self._anchors.words)
        self.words = [self._anchors.words[row] for row in anchor_rows]
        self._rows = {word: row for row, word in enumerate(self.words)}
        self.vectors = {
            "guide": unit(Preparation.paper(guide)(guide)),
            "before": unit(system.anchors("before")[anchor_rows]),
            "after": unit(system.anchors("after")[anchor_rows]),
        }

    def solve_analogy(self, typed: str, k: int = 5) -> dict[str, list[Neighbour]]:
        """In each space, the words nearest to `a - b + c`. As is usual, those three are no answers, in any case."""
        words = [find_anchor(self._anchors, word) for word in parse_analogy(typed)]
        if missing := [word for word in words if word not in self._rows]:
            raise AnchorlensError(f"The guide has no vector for “{missing[0]}”.")
        rows = [self._rows[word] for word in words]
        typed_words = {word.casefold() for word in words}
        barred = {word for word in self.words if word.casefold() in typed_words}
        answers = {}
        for space, vectors in self.vectors.items():
            a, b, c = vectors[rows]
            answers[space] = top_neighbours(self.words, vectors @ unit(a - b + c), k, skip=barred)
        return answers

    def answer_summary(self, typed: str, answers: Mapping[str, Sequence[Neighbour]]) -> str:
        """Whether each space gives the textbook answer. It is empty for an analogy that is not one of the examples."""
        expected = _textbook_answer(typed)
        if expected is None:
            return ""
        if not any(word.casefold() == expected for word in self.words):
            has_anchor = any(word.casefold() == expected for word in self._anchors.words)
            cause = "the static vectors lack it" if has_anchor else "this model keeps no anchor for it"
            return f"The textbook answer is *{expected}*, but {cause}, so no space could give it."
        mistakes = []
        for space, neighbours in answers.items():
            if neighbours[0].word.casefold() != expected:
                mistakes.append(f"{space} gives *{neighbours[0].word}*")
        if mistakes:
            return f"The textbook answer is *{expected}*, but {', and '.join(mistakes)}."
        return f"The textbook answer is *{expected}*, and all three give it."

    @cached_property
    def task_results(self) -> list[TaskResult]:
        """A task with too few items in the vocabulary is left out."""
        results = []
        for name, questions in _analogy_questions().items():
            results.append(self._score_analogies(name, questions))
        results.append(self._score_simlex())
        return [result for result in results if result is not None]

    def _score_analogies(self, name: str, questions: Sequence[Sequence[str]]) -> TaskResult | None:
        covered = []
        for question in questions:
            if all(word in self._rows for word in question):
                covered.append([self._rows[word] for word in question])
        if not covered:
            return None
        rows = np.array(covered)
        by_space = {space: _analogy_accuracy(vectors, rows) for space, vectors in self.vectors.items()}
        return TaskResult(name, len(covered), len(questions), by_space)

    def _score_simlex(self) -> TaskResult | None:
        rated = rated_words("simlex999.txt")
        first_rows = []
        second_rows = []
        ratings = []
        for first, second, rating in rated:
            if first in self._rows and second in self._rows:
                first_rows.append(self._rows[first])
                second_rows.append(self._rows[second])
                ratings.append(rating)
        if len(ratings) < 3:
            return None
        by_space = {}
        for space, vectors in self.vectors.items():
            cosines = paired_cosines(vectors[first_rows], vectors[second_rows])
            by_space[space] = spearman(cosines, np.array(ratings))
        return TaskResult("SimLex-999", len(ratings), len(rated), by_space)


def parse_analogy(typed: str) -> list[str]:
    """As a, b and c in `a - b + c`. The terms may come in any order, and an equals sign may follow."""
    signed = unicodedata.normalize("NFKC", typed).partition("=")[0].replace("−", "-").replace("–", "-").strip()
    if not signed.startswith(("+", "-")):
        signed = f"+{signed}"
    terms = [(sign, word.strip()) for sign, word in re.findall(r"([+-])([^+-]*)", signed)]
    added = [word for sign, word in terms if sign == "+"]
    taken = [word for sign, word in terms if sign == "-"]
    if len(added) != 2 or len(taken) != 1 or not all(added + taken):
        raise AnchorlensError("Type three words, two added and one taken away, as in: king - man + woman.")
    return [added[0], taken[0], added[1]]


def _textbook_answer(typed: str) -> str | None:
    a, b, c = parse_analogy(typed.casefold())
    return EXAMPLES.get(f"{a} - {b} + {c}") or EXAMPLES.get(f"{c} - {b} + {a}")


def _analogy_questions() -> dict[str, list[list[str]]]:
    """The questions of Mikolov et al. (2013), each four words, by kind."""
    of_meaning = []
    of_form = []
    text = gensim_file("questions-words.txt").read_text(encoding="utf-8")
    for section in text.split(": ")[1:]:
        heading, *lines = section.splitlines()
        questions = [line.split() for line in lines]
        if heading.startswith("gram"):
            of_form += questions
        else:
            of_meaning += questions
    return {"Analogies of meaning": of_meaning, "Analogies of form": of_form}


def _analogy_accuracy(vectors: np.ndarray, questions: np.ndarray) -> float:
    """A question is the rows a, b, c and d, where d should be nearest to b - a + c."""
    # Questions share their words, so each word's cosines are computed once.
    asked_rows, indices = np.unique(questions[:, :3], return_inverse=True)
    cosines = vectors[asked_rows] @ vectors.T
    correct = 0
    for (a, b, c), question in zip(indices.reshape(-1, 3), questions, strict=True):
        similarity = cosines[b] - cosines[a] + cosines[c]
        similarity[question[:3]] = -np.inf
        if similarity.argmax() == question[3]:
            correct += 1
    return correct / len(questions)
