"""A corpus as word ids, with some sentences held out, in batches that need no padding."""

import re
from array import array
from collections.abc import Iterable, Iterator
from dataclasses import dataclass

import numpy as np

from anchorlens.encoders.elmo import WORD
from anchorlens.errors import AnchorlensError
from anchorlens.text.words import words_of

START, END, UNKNOWN = range(3)
MARKERS = ("<S>", "</S>", "<UNK>")
MAX_SENTENCE_WORDS = 64  # a longer sentence is cut into pieces
MIN_SENTENCES = 100
MAX_HELD_OUT = 4000  # sentences; a small corpus gives up a tenth
_NO_WORD = re.compile(r"<|n?['’]")  # a marker or a clitic


@dataclass(frozen=True, eq=False)
class TrainingText:
    """`words` lists the markers and then every word, commonest first. `ids` holds the marked sentences end to end."""

    words: list[str]
    ids: np.ndarray
    starts: np.ndarray
    lengths: np.ndarray
    training: np.ndarray  # numbers of sentences
    held_out: np.ndarray

    def batches(self, sentences: np.ndarray, batch_words: int) -> list[np.ndarray]:
        """Groups of these sentences, each of one length."""
        batches = []
        lengths = self.lengths[sentences]
        for length in np.unique(lengths):
            alike = sentences[lengths == length]
            count = int(np.ceil(len(alike) * length / batch_words))
            batches += np.array_split(alike, min(count, len(alike)))
        return batches

    def rows(self, batch: np.ndarray) -> np.ndarray:
        """A row of ids for each sentence of a batch."""
        return self.ids[self.starts[batch, None] + np.arange(self.lengths[batch[0]])].astype(np.int64)

    def training_ids(self) -> np.ndarray:
        is_training = np.isin(np.arange(len(self.lengths)), self.training)
        return self.ids[np.repeat(is_training, self.lengths)]

    def count_words(self) -> int:
        """The words that are trained on, counted as in a bundle's corpus: "well-known" is two, and "don't" is one."""
        words_in_token = np.array([0 if _NO_WORD.match(token) else len(words_of(token)) for token in self.words])
        return int(words_in_token[self.training_ids()].sum())


def read_text(sentences: Iterable[str], max_tokens: int | None, seed: int) -> TrainingText:
    """A token is a word or a punctuation mark."""
    id_of = {marker: n for n, marker in enumerate(MARKERS)}
    ids = array("i")
    lengths = []
    for words in _pieces(sentences):
        ids.extend([START, *(id_of.setdefault(word, len(id_of)) for word in words), END])
        lengths.append(len(words) + 2)
        if max_tokens is not None and len(ids) - 2 * len(lengths) >= max_tokens:
            break
    if len(lengths) < MIN_SENTENCES:
        raise AnchorlensError(f"Training needs at least {MIN_SENTENCES} sentences, and was given {len(lengths)}.")

    shuffled = np.random.default_rng(seed).permutation(len(lengths))
    held_out, training = np.split(shuffled, [min(len(lengths) // 10, MAX_HELD_OUT)])
    is_training = np.repeat(np.isin(np.arange(len(lengths)), training), lengths)
    counts = np.bincount(np.asarray(ids)[is_training], minlength=len(id_of))
    counts[: len(MARKERS)] = len(ids)  # so that the markers stay first
    commonest = np.argsort(-counts, kind="stable")
    spellings = list(id_of)
    return TrainingText(
        words=[spellings[n] for n in commonest],
        ids=np.argsort(commonest).astype(np.int32)[ids],
        starts=np.cumsum(lengths) - lengths,
        lengths=np.array(lengths),
        training=training,
        held_out=held_out,
    )


def _pieces(sentences: Iterable[str]) -> Iterator[list[str]]:
    for sentence in sentences:
        words = WORD.findall(sentence)
        for start in range(0, len(words), MAX_SENTENCE_WORDS):
            yield words[start : start + MAX_SENTENCE_WORDS]
