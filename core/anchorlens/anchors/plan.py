"""The plan: which usages count towards which anchor, fixed before anything is encoded."""

import tempfile
from array import array
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from itertools import islice
from pathlib import Path
from typing import NamedTuple

import numpy as np

from anchorlens.anchors.candidates import Pool, Vocabulary, count_words, gather
from anchorlens.anchors.selection import choose
from anchorlens.encoders.tokens import Spans, ranges
from anchorlens.errors import AnchorlensError
from anchorlens.text.corpus import Corpus
from anchorlens.text.words import word_spans
from anchorlens.utils.arrays import read_arrays, write_arrays
from anchorlens.utils.files import writing
from anchorlens.utils.progress import progress_bar

_ARRAYS = ("text", "text_bounds", "usage_bounds", "position", "word")


class Budget(NamedTuple):
    """The most tokens to read, and what texts with so many usages each would cost."""

    tokens: int
    cost: Callable[[Sequence[str], np.ndarray], np.ndarray]


@dataclass(frozen=True)
class Plan:
    """Chosen sentences as UTF-8, and their usages.

    Sentence i holds the usages `usage_bounds[i]` to `usage_bounds[i + 1]`. Usage j is the word at
    `position[j]` in its sentence, and counts towards the anchor `word[j]`.
    """

    vocabulary: Vocabulary
    text: np.ndarray
    text_bounds: np.ndarray
    usage_bounds: np.ndarray
    position: np.ndarray
    word: np.ndarray

    def sentence(self, index: int) -> str:
        return self.text[self.text_bounds[index] : self.text_bounds[index + 1]].tobytes().decode()

    def unfinished(self, done: np.ndarray) -> np.ndarray:
        """The sentences that hold a usage which is not done."""
        return np.flatnonzero(np.logical_or.reduceat(~done, self.usage_bounds[:-1]))

    def spans(self, sentences: np.ndarray, done: np.ndarray) -> tuple[Spans, np.ndarray]:
        """The usages of these sentences that are not done, as character spans and by number."""
        first = self.usage_bounds[sentences]
        sizes = self.usage_bounds[sentences + 1] - first
        usages, owner = ranges(first, sizes), np.repeat(np.arange(len(sentences)), sizes)
        usages, owner = usages[~done[usages]], owner[~done[usages]]
        texts = [self.sentence(index) for index in sentences.tolist()]
        found = [word_spans(text) for text in texts]
        places = [found[i][j] for i, j in zip(owner.tolist(), self.position[usages].tolist(), strict=True)]
        return Spans(texts, owner, *np.array(places).T), usages

    def save(self, path: Path) -> None:
        arrays = {name: getattr(self, name) for name in _ARRAYS} | {"counts": self.vocabulary.counts}
        write_arrays(path, arrays, {"words": self.vocabulary.words, "corpus_words": self.vocabulary.corpus_words})

    @classmethod
    def load(cls, path: Path) -> "Plan":
        arrays, notes = read_arrays(path)
        return cls(Vocabulary(notes["words"], arrays.pop("counts"), notes["corpus_words"]), **arrays)


def make_plan(
    corpus: Corpus,
    words: int,
    contexts: int,
    budget: Budget | None = None,
    scratch: Path | None = None,
    show_progress: bool = False,
) -> Plan:
    """Plan anchors for the `words` most frequent words, with at most `contexts` usages each."""
    with progress_bar("Counting words", corpus.size, "B", show_progress) as bar:
        vocabulary = count_words(corpus.paragraphs(bar.update), words)
    with writing(scratch or Path(tempfile.gettempdir())), tempfile.TemporaryFile(dir=scratch) as spool:
        with progress_bar("Finding usages", corpus.size, "B", show_progress) as bar:
            pool = gather(corpus.sentences(bar.update), vocabulary, contexts, spool)
        return _take_best(pool, vocabulary, contexts, budget)


def _take_best(pool: Pool, vocabulary: Vocabulary, contexts: int, budget: Budget | None) -> Plan:
    text, position, word = bytearray(), array("h"), array("i")
    text_bounds, usage_bounds = array("q", [0]), array("q", [0])
    choices, spent = choose(pool, len(vocabulary.words), contexts), 0
    while (budget is None or spent <= budget.tokens) and (chunk := list(islice(choices, 1024))):
        texts = [pool.text(choice.sentence) for choice in chunk]
        if budget is not None:
            sizes = np.array([len(choice.words) for choice in chunk])
            totals = spent + np.cumsum(budget.cost([t.decode() for t in texts], sizes))
            chunk, spent = chunk[: np.searchsorted(totals, budget.tokens, side="right")], totals[-1]
        for choice, sentence in zip(chunk, texts, strict=False):
            text += sentence
            position.extend(choice.positions)
            word.extend(choice.words)
            text_bounds.append(len(text))
            usage_bounds.append(len(word))
    if budget and not word:
        raise AnchorlensError(f"A budget of {budget.tokens} tokens is too small for even one sentence.")
    return Plan(vocabulary, *map(np.asarray, (text, text_bounds, usage_bounds, position, word)))
