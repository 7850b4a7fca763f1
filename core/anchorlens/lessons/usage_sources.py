"""Gathering one word's usages from pasted sentences or from a corpus."""

import time

from anchorlens.datasets.corpora import corpus_sources
from anchorlens.errors import AnchorlensError
from anchorlens.lessons.usages import UNLABELLED
from anchorlens.text.corpus import find_corpus
from anchorlens.text.targets import occurrences
from anchorlens.text.usage import Usage, read_marks
from anchorlens.text.words import sentences_of, word_spans

MAX_USAGES = 100
MIN_USAGES = 3
MAX_SENSE_LENGTH = 40
SEARCH_SECONDS = 10


def pasted_usages(pasted: str, word: str) -> tuple[list[Usage], list[str]]:
    """The usages and their senses. A line is one sentence, perhaps after `sense |`."""
    usages: list[Usage] = []
    senses: list[str] = []
    for number, line in enumerate(pasted.split("\n"), 1):
        if not line.strip():
            continue
        sense, sentence = _split_off_sense(line)
        try:
            in_line = _usages_in(sentence, word)
        except AnchorlensError as error:
            raise AnchorlensError(f"Line {number}: {error}") from None
        usages += in_line
        senses += [sense] * len(in_line)
        if len(usages) > MAX_USAGES:
            raise AnchorlensError(f"There are more than {MAX_USAGES} usages, which is the limit.")
    if len(usages) < MIN_USAGES:
        raise AnchorlensError(f"A map needs at least {MIN_USAGES} usages.")
    return usages, senses


def _split_off_sense(line: str) -> tuple[str, str]:
    sense, bar, sentence = line.partition("|")
    if not bar or "[" in sense:
        return UNLABELLED, line.strip()
    return sense.strip()[:MAX_SENSE_LENGTH] or UNLABELLED, sentence.strip()


def _usages_in(sentence: str, word: str) -> list[Usage]:
    """The bracketed usage or, without brackets, each form of `word`."""
    marked = read_marks(sentence)
    if isinstance(marked, Usage):
        return [marked]
    if not word:
        raise AnchorlensError("It has no brackets.")
    usages = list(occurrences(word, marked))
    if not usages:
        raise AnchorlensError(f"It has no brackets, and no form of “{word}”.")
    return usages


def corpus_usages(source: str, word: str) -> list[Usage]:
    """The first usages of the word, in any case but not inflected, that a short search finds. One a paragraph."""
    usages: list[Usage] = []
    deadline = time.monotonic() + SEARCH_SECONDS
    for paragraph in find_corpus(corpus_sources(source)).paragraphs():
        usage = _first_usage(paragraph, word)
        if usage and usage not in usages:
            usages.append(usage)
        if len(usages) == MAX_USAGES or time.monotonic() > deadline:
            break
    if len(usages) < MIN_USAGES:
        raise AnchorlensError(
            f"A search of up to {SEARCH_SECONDS} s found “{word[:40]}” {len(usages)} times. A map needs {MIN_USAGES}."
        )
    return usages


def _first_usage(paragraph: str, word: str) -> Usage | None:
    wanted = word.casefold()
    if wanted not in paragraph.casefold():  # far quicker than splitting it
        return None
    for sentence in sentences_of(paragraph):
        for start, end in word_spans(sentence):
            if sentence[start:end].casefold() == wanted:
                return Usage(sentence, start, end)
    return None
