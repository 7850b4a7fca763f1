"""The plan: which usages count towards which anchor, fixed before anything is encoded."""

import tempfile
from array import array
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from itertools import islice
from pathlib import Path
from typing import NamedTuple

import numpy as np

from anchorlens.anchors.candidates import Candidates, Vocabulary, count_words, sample_candidates
from anchorlens.anchors.selection import ChosenSentence, choose_sentences
from anchorlens.datasets.corpus import Corpus
from anchorlens.encoders.tokens import Spans, ranges
from anchorlens.errors import AnchorlensError
from anchorlens.text.languages import ENGLISH, Language
from anchorlens.text.words import word_spans
from anchorlens.utils.arrays import read_arrays, write_arrays
from anchorlens.utils.files import writing
from anchorlens.utils.progress import progress_bar

_ARRAYS = ("text", "text_bounds", "usage_bounds", "position", "word")


class Budget(NamedTuple):
    """The most tokens to encode, and what texts with so many usages each would cost."""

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
    language: Language = ENGLISH

    def sentence(self, index: int) -> str:
        return self.text[self.text_bounds[index] : self.text_bounds[index + 1]].tobytes().decode()

    def unfinished(self, done: np.ndarray) -> np.ndarray:
        """The sentences that hold a usage which is not done."""
        return np.flatnonzero(np.logical_or.reduceat(~done, self.usage_bounds[:-1]))

    def spans(self, sentences: np.ndarray, done: np.ndarray) -> tuple[Spans, np.ndarray]:
        """The usages of these sentences that are not done, as character spans and by number."""
        first = self.usage_bounds[sentences]
        sizes = self.usage_bounds[sentences + 1] - first
        usages = ranges(first, sizes)
        text_of_usage = np.repeat(np.arange(len(sentences)), sizes)[~done[usages]]
        usages = usages[~done[usages]]

        texts = [self.sentence(index) for index in sentences.tolist()]
        spans_by_text = [word_spans(text, self.language) for text in texts]
        spans = []
        for text, position in zip(text_of_usage.tolist(), self.position[usages].tolist(), strict=True):
            spans.append(spans_by_text[text][position])
        starts, ends = np.array(spans).T
        return Spans(texts, text_of_usage, starts, ends), usages

    def save(self, path: Path) -> None:
        arrays = {name: getattr(self, name) for name in _ARRAYS} | {"counts": self.vocabulary.counts}
        write_arrays(path, arrays, {"words": self.vocabulary.words, "corpus_words": self.vocabulary.corpus_words})

    @classmethod
    def load(cls, path: Path, language: Language) -> "Plan":
        arrays, notes = read_arrays(path)
        vocabulary = Vocabulary(notes["words"], arrays.pop("counts"), notes["corpus_words"])
        return cls(vocabulary, language=language, **arrays)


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
        vocabulary = count_words(corpus.paragraphs(bar.update), words, corpus.language)
    scratch = scratch or Path(tempfile.gettempdir())
    with writing(scratch), tempfile.TemporaryFile(dir=scratch) as text_file:
        with progress_bar("Finding usages", corpus.size, "B", show_progress) as bar:
            candidates = sample_candidates(
                corpus.sentences(bar.update), vocabulary, contexts, text_file, corpus.language
            )
        chosen = choose_sentences(candidates, len(vocabulary.words), contexts)
        if budget:
            chosen = _within_budget(chosen, candidates, budget)
        plan = _collect(chosen, candidates, vocabulary, corpus.language)
    if budget and not len(plan.word):
        raise AnchorlensError(f"A budget of {budget.tokens} tokens is too small for even one sentence.")
    return plan


def _within_budget(
    chosen: Iterator[ChosenSentence], candidates: Candidates, budget: Budget
) -> Iterator[ChosenSentence]:
    spent = 0
    while chunk := list(islice(chosen, 1024)):  # tokenizers are quick on many texts at once
        texts = [candidates.text(choice.sentence).decode() for choice in chunk]
        usage_counts = np.array([len(choice.words) for choice in chunk])
        for choice, cost in zip(chunk, budget.cost(texts, usage_counts).tolist(), strict=True):
            spent += cost
            if spent > budget.tokens:
                return
            yield choice


def _collect(
    chosen: Iterator[ChosenSentence], candidates: Candidates, vocabulary: Vocabulary, language: Language
) -> Plan:
    text = bytearray()
    text_bounds = array("q", [0])
    usage_bounds = array("q", [0])
    position = array("h")
    word = array("i")
    for choice in chosen:
        text += candidates.text(choice.sentence)
        position.extend(choice.positions)
        word.extend(choice.words)
        text_bounds.append(len(text))
        usage_bounds.append(len(word))
    return Plan(
        vocabulary,
        text=np.asarray(text),
        text_bounds=np.asarray(text_bounds),
        usage_bounds=np.asarray(usage_bounds),
        position=np.asarray(position),
        word=np.asarray(word),
        language=language,
    )
