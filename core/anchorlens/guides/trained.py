"""A guide trained on the user's own corpus, as the paper's were."""

import os
import tempfile
from collections.abc import Sequence
from pathlib import Path

import numpy as np

from anchorlens.datasets.corpus import Corpus
from anchorlens.guides.table import WordTable
from anchorlens.io.files import writing
from anchorlens.io.progress import progress_bar
from anchorlens.text.words import words_of

SMALL_CORPUS_WORDS = 2_000_000
MIN_EPOCHS = 5
MAX_EPOCHS = 30


def train_guide(corpus: Corpus, words: Sequence[str]) -> WordTable:
    """Skip-gram fastText vectors for these words. Its character n-grams give rare words and inflections a vector.

    A small corpus gets narrower vectors and more passes, on one thread so that the result repeats.
    """
    from gensim.models import FastText

    with writing(Path(tempfile.gettempdir())), tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "words.txt")
        corpus_words = _write_words(corpus, path)
        is_small = corpus_words < SMALL_CORPUS_WORDS
        model = FastText(
            corpus_file=str(path),
            sg=1,
            vector_size=100 if is_small else 300,
            min_count=1 if is_small else 5,
            bucket=100_000 if is_small else 500_000,
            epochs=int(np.clip(SMALL_CORPUS_WORDS / corpus_words, MIN_EPOCHS, MAX_EPOCHS)),
            workers=1 if is_small else os.cpu_count() or 1,
        )
    return WordTable.of(words, model.wv[list(words)])


def _write_words(corpus: Corpus, path: Path) -> int:
    """One sentence a line, with spaces between its words. Returns the number of words."""
    count = 0
    with path.open("w", encoding="utf-8") as file, progress_bar("Training a guide", corpus.size, "B") as bar:
        for sentence in corpus.sentences(bar.update):
            words = words_of(sentence, corpus.language)
            file.write(" ".join(words) + "\n")
            count += len(words)
    return count
