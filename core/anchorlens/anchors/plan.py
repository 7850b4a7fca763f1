"""The plan: which usages count towards which anchor, fixed before anything is encoded."""

import tempfile
from array import array
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import chain
from pathlib import Path
from typing import NamedTuple

import numpy as np

from anchorlens.anchors.candidates import BLOCK_SENTENCES, Candidates, Vocabulary, find_candidates
from anchorlens.datasets.corpus import Corpus
from anchorlens.encoders.prompts import RowMaker
from anchorlens.encoders.tokens import Spans, TokenRows, ranges, starts_of
from anchorlens.errors import AnchorlensError
from anchorlens.io.files import scratch_folder, writing
from anchorlens.io.progress import progress_bar
from anchorlens.io.stored import read_arrays, write_arrays
from anchorlens.text.languages import ENGLISH, Language
from anchorlens.text.words import word_spans

MIN_GOOD_WORDS = 8
MAX_GOOD_WORDS = 40
ODD_LENGTH_WEIGHT = 0.05  # headings and long lists serve only where a word has nothing better
CUTOFF_DECAY = 0.93
MIN_WORDS_TO_COMPILE = 100_000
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

    def window(self, sentences: np.ndarray, done: np.ndarray) -> "Window":
        """These sentences, with their usages that are not done."""
        first = self.usage_bounds[sentences]
        sizes = self.usage_bounds[sentences + 1] - first
        usages = ranges(first, sizes)
        text_of_usage = np.repeat(np.arange(len(sentences)), sizes)[~done[usages]]
        usages = usages[~done[usages]]
        texts = [self.sentence(index) for index in sentences.tolist()]
        return Window(texts, usages, text_of_usage, self.position[usages], self.language)

    def save(self, path: Path) -> None:
        arrays = {name: getattr(self, name) for name in _ARRAYS} | {"counts": self.vocabulary.counts}
        write_arrays(path, arrays, {"words": self.vocabulary.words, "corpus_words": self.vocabulary.corpus_words})

    @classmethod
    def load(cls, path: Path, language: Language) -> "Plan":
        arrays, notes = read_arrays(path)
        vocabulary = Vocabulary(notes["words"], arrays.pop("counts"), notes["corpus_words"])
        return cls(vocabulary, language=language, **arrays)


class Topics(NamedTuple):
    """Each text's topic words once: those of text i are `ids[bounds[i] : bounds[i + 1]]`."""

    ids: np.ndarray
    bounds: np.ndarray


@dataclass(frozen=True)
class Window:
    """A part of a plan, to hand to another process. Usage i is word `position[i]` of text `text[i]`."""

    texts: list[str]
    usages: np.ndarray
    text: np.ndarray
    position: np.ndarray
    language: Language

    def split(self, topic_ids: Mapping[str, int]) -> tuple[Spans, Topics]:
        """The usages' spans and the texts' topic words, from one pass over each text."""
        edges = array("q")
        first_words = []
        topics = []
        for text in self.texts:
            spans = word_spans(text, self.language)
            first_words.append(len(edges) // 2)
            edges.extend(chain.from_iterable(spans))
            topics.append({topic_ids.get(text[start:end]) for start, end in spans} - {None})
        usage_edges = np.reshape(edges, (-1, 2))[np.array(first_words)[self.text] + self.position]
        topic_words = np.fromiter(chain.from_iterable(topics), np.int64)
        return Spans(self.texts, self.text, *usage_edges.T), Topics(topic_words, np.cumsum([0, *map(len, topics)]))


def make_plan(
    corpus: Corpus,
    words: int,
    contexts: int,
    budget: Budget | None = None,
    scratch: Path | None = None,
    show_progress: bool = False,
) -> Plan:
    """Plan anchors for the `words` most frequent words, with at most `contexts` usages each."""
    parent = scratch or Path(tempfile.gettempdir())
    with writing(parent), scratch_folder(parent) as folder, tempfile.TemporaryFile(dir=folder) as text_file:
        folder.chmod(0o700)
        with progress_bar("Reading the corpus", corpus.size, "B", show_progress) as bar:
            candidates = find_candidates(corpus, words, contexts, text_file, folder, bar.update)
        chosen, counted = choose_sentences(candidates, contexts, budget)
        if not len(chosen) and budget:
            raise AnchorlensError(f"A budget of {budget.tokens} tokens is too small for even one sentence.")
        return _collect(candidates, chosen, counted, corpus.language)


def choose_sentences(candidates: Candidates, contexts: int, budget: Budget | None) -> tuple[np.ndarray, np.ndarray]:
    """Sentences, best first, until no word can gain a context; and which of all candidates' words count.

    One more context gains a word 1 / (1 + contexts so far), and a sentence's score is the mean of its words' gains.
    A cutoff falls step by step, and every sentence that still reaches it is taken. Scores only fall, so an old one is
    an upper bound, and a step looks at few sentences.
    """
    ids, bounds = candidates.ids, candidates.bounds
    lengths = np.diff(bounds)
    scores = np.where((lengths >= MIN_GOOD_WORDS) & (lengths <= MAX_GOOD_WORDS), 1, ODD_LENGTH_WEIGHT)
    weights = scores / lengths
    seen = np.zeros(len(candidates.vocabulary.words) + 1, int)
    seen[-1] = contexts  # the id of all other words
    counted = np.zeros(len(ids), bool)
    take = _take
    if len(ids) > MIN_WORDS_TO_COMPILE:
        from numba import njit

        take = njit(_take)

    steps = []
    spent = 0
    while scores.max(initial=0) > 0:
        cutoff = scores.max() * CUTOFF_DECAY
        contenders = np.flatnonzero(scores >= cutoff)
        contenders = contenders[np.argsort(-scores[contenders], kind="stable")]
        taken = contenders[take(contenders, cutoff, scores, weights, ids, bounds, seen, contexts, counted)]
        if budget and len(taken):
            texts = [candidates.text(sentence).decode() for sentence in taken[: budget.tokens - spent + 1]]
            usage_counts = [counted[bounds[sentence] : bounds[sentence + 1]].sum() for sentence in taken[: len(texts)]]
            totals = spent + budget.cost(texts, np.array(usage_counts)).cumsum()
            spent = int(totals[-1])
            taken = taken[: np.searchsorted(totals, budget.tokens, side="right")]
        steps.append(taken)
        if budget and spent > budget.tokens:
            break
    return np.concatenate([np.zeros(0, int), *steps]), counted


def _take(
    contenders: np.ndarray,
    cutoff: float,
    scores: np.ndarray,
    weights: np.ndarray,
    ids: np.ndarray,
    bounds: np.ndarray,
    seen: np.ndarray,
    contexts: int,
    counted: np.ndarray,
) -> np.ndarray:
    """Which contenders still reach the cutoff in their turn. It updates `scores`, `seen` and `counted`."""
    is_taken = np.zeros(len(contenders), np.bool_)
    for turn, sentence in enumerate(contenders):
        gain = 0.0
        for word in ids[bounds[sentence] : bounds[sentence + 1]]:
            if seen[word] < contexts:
                gain += 1 / (1 + seen[word])
        scores[sentence] = gain * weights[sentence]
        if scores[sentence] >= cutoff:
            is_taken[turn] = True
            scores[sentence] = 0
            for place in range(bounds[sentence], bounds[sentence + 1]):
                if seen[ids[place]] < contexts:
                    seen[ids[place]] += 1
                    counted[place] = True
    return is_taken


def _collect(candidates: Candidates, chosen: np.ndarray, counted: np.ndarray, language: Language) -> Plan:
    text = bytearray()
    usage_counts = [np.zeros(1, int)]
    position = array("h")
    word = array("i")
    for start in range(0, len(chosen), BLOCK_SENTENCES):
        sentences = chosen[start : start + BLOCK_SENTENCES]
        text += b"".join(map(candidates.text, sentences.tolist()))
        first = candidates.bounds[sentences]
        lengths = candidates.bounds[sentences + 1] - first
        places = ranges(first, lengths)
        is_usage = counted[places]
        usage_counts.append(np.add.reduceat(is_usage, starts_of(lengths), dtype=int))
        position.frombytes((places - np.repeat(first, lengths))[is_usage].astype(np.int16).tobytes())
        word.frombytes(candidates.ids[places[is_usage]].tobytes())
    return Plan(
        candidates.vocabulary,
        text=np.asarray(text),
        text_bounds=np.append(0, np.diff(candidates.text_bounds)[chosen].cumsum()),
        usage_bounds=np.concatenate(usage_counts).cumsum(),
        position=np.asarray(position),
        word=np.asarray(word),
        language=language,
    )


def prepare_window(window: Window, rows_of: RowMaker, topic_ids: Mapping[str, int]) -> tuple[Window, TokenRows, Topics]:
    """All the work on text that encoding needs. It imports no torch, so a worker starts quickly."""
    spans, topics = window.split(topic_ids)
    return replace(window, texts=[]), rows_of(spans), topics
