"""One pass over a corpus, shared by processes: count its words, and keep the sentences worth choosing from."""

import heapq
import pickle
import uuid
from array import array
from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from functools import partial
from itertools import chain, compress, count, islice
from pathlib import Path
from typing import IO, NamedTuple

import numpy as np

from anchorlens.datasets.corpus import Advance, Corpus, left_out_notice, no_progress
from anchorlens.encoders.tokens import starts_of
from anchorlens.errors import AnchorlensError, warn
from anchorlens.io.parallel import parallel_map, process_count
from anchorlens.text.languages import Language
from anchorlens.text.words import can_be_anchor, words_of

BLOCK_SENTENCES = 16_384
BYTES_A_PROCESS = 2_000_000


@dataclass(frozen=True)
class Vocabulary:
    """The most frequent words, most frequent first, and the corpus's length in words."""

    words: list[str]
    counts: np.ndarray
    corpus_words: int


@dataclass(frozen=True)
class Candidates:
    """Sentences to choose from. The ith has the words `ids[bounds[i] : bounds[i + 1]]`, and its text in a file.

    The id one past the vocabulary stands for any other word.
    """

    vocabulary: Vocabulary
    ids: np.ndarray
    bounds: np.ndarray
    text_file: IO[bytes]
    text_bounds: np.ndarray

    def text(self, sentence: int) -> bytes:
        self.text_file.seek(self.text_bounds[sentence])
        return self.text_file.read(self.text_bounds[sentence + 1] - self.text_bounds[sentence])


class _Block(NamedTuple):
    """Some sentences, each with its number of words. `ids` point into the block's own `words`."""

    sentences: list[str]
    lengths: np.ndarray
    ids: np.ndarray
    words: list[str]


def find_candidates(
    corpus: Corpus, words: int, contexts: int, text_file: IO[bytes], scratch: Path, advance: Advance
) -> Candidates:
    """Sample sentences evenly from the whole corpus, about twice as many as each word needs.

    A sentence is kept with the chance that its rarest word asks for. So a rare word keeps all of its sentences, and
    their number is bounded by words times contexts however long the corpus is. No split of the work changes them.
    """
    spools, counts = _split_corpus(corpus, scratch, advance)
    commonest = heapq.nsmallest(words, filter(can_be_anchor, counts), key=lambda word: (-counts[word], word))
    if not commonest:
        raise AnchorlensError("The corpus holds no words.")
    vocabulary = Vocabulary(commonest, np.array([counts[word] for word in commonest]), counts.total())
    counts.clear()

    id_of = {word: index for index, word in enumerate(commonest)}
    keep_chance = (2 * contexts + 10) / vocabulary.counts
    rng = np.random.default_rng(0)
    ids = array("i")
    lengths = [np.zeros(1, int)]
    text_bounds = array("q", [0])
    for block in _spooled_blocks(spools):
        block_ids = np.array([id_of.get(word, -1) for word in block.words], np.int32)[block.ids]
        rarest = np.maximum.reduceat(block_ids, starts_of(block.lengths))
        is_kept = (rng.random(len(rarest)) < keep_chance[rarest]) & (rarest >= 0)
        block_ids[block_ids < 0] = len(commonest)
        ids.frombytes(block_ids[np.repeat(is_kept, block.lengths)].tobytes())
        lengths.append(block.lengths[is_kept])
        for sentence in compress(block.sentences, is_kept):
            text_bounds.append(text_bounds[-1] + text_file.write(sentence.encode()))
    return Candidates(vocabulary, np.asarray(ids), np.concatenate(lengths).cumsum(), text_file, np.asarray(text_bounds))


def _split_corpus(corpus: Corpus, scratch: Path, advance: Advance) -> tuple[list[Path], Counter[str]]:
    """Files of blocks in the corpus's order, and the words' counts.

    Each process reads some of the files. Where those are too few, one reads and all split sentences into words.
    """
    processes = process_count(corpus.size, BYTES_A_PROCESS)
    parts = corpus.parts(4 * processes)
    if processes == 1 or max(part.size for part in parts) > 1.5 * corpus.size / processes:
        spool, counts, notices = _spool(corpus, scratch, processes, advance)
        spools = [spool]
    else:
        spools, counts, notices = [], Counter(), []
        for part, (spool, more, left_out) in zip(
            parts, parallel_map(partial(_spool, scratch=scratch), parts, processes), strict=True
        ):
            spools.append(spool)
            counts.update(more)
            notices += left_out
            advance(part.size)
    if notices and not counts:
        raise AnchorlensError(notices[0])
    if notices:
        warn(left_out_notice(notices))
    return spools, counts


def _spool(
    corpus: Corpus, scratch: Path, processes: int = 1, advance: Advance = no_progress
) -> tuple[Path, Counter[str], list[str]]:
    path = scratch / uuid.uuid4().hex
    counts: Counter[str] = Counter()
    left_out: list[str] = []
    sentences = corpus.sentences(advance, left_out)
    with path.open("wb") as file:
        for block in parallel_map(partial(_block_of, language=corpus.language), _in_blocks(sentences), processes):
            counts.update(dict(zip(block.words, np.bincount(block.ids).tolist(), strict=True)))
            pickle.dump(block, file)
    return path, counts, left_out


def _in_blocks(sentences: Iterator[str]) -> Iterator[list[str]]:
    return iter(lambda: list(islice(sentences, BLOCK_SENTENCES)), [])


def _block_of(sentences: list[str], language: Language) -> _Block:
    by_sentence = [words_of(sentence, language) for sentence in sentences]
    id_of: dict[str, int] = defaultdict(count().__next__)
    ids = np.fromiter(map(id_of.__getitem__, chain.from_iterable(by_sentence)), np.int32)
    lengths = np.array([len(words) for words in by_sentence if words], int)
    return _Block(list(compress(sentences, by_sentence)), lengths, ids, list(id_of))


def _spooled_blocks(spools: list[Path]) -> Iterator[_Block]:
    for path in spools:
        with path.open("rb") as file:
            while file.peek(1):
                yield pickle.load(file)  # written just above, in a folder that only this account can open
        path.unlink()
