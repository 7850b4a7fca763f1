"""A user's own texts, as running text and tables, searched for many words in one pass."""

import hashlib
import json
import os
import warnings
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from itertools import chain, islice
from pathlib import Path, PurePosixPath

from anchorlens.arguments import check_count, check_text
from anchorlens.datasets.columns import quoted_names
from anchorlens.datasets.corpora import open_corpus
from anchorlens.datasets.corpus import (
    AS_DETECTED,
    Advance,
    CorpusFile,
    Reading,
    TextFile,
    left_out_notice,
    no_progress,
    read_each,
)
from anchorlens.datasets.index import index_path, look_up, make_index
from anchorlens.datasets.text_tables import Passage
from anchorlens.errors import AnchorlensError
from anchorlens.io.parallel import parallel_map, process_count
from anchorlens.text.concordance import MAX_USAGES, Concordance, FoundUsage, Hit, Sampler, surroundings
from anchorlens.text.dates import are_dates, year_of
from anchorlens.text.languages import ENGLISH, Language, get_language
from anchorlens.text.matching import WordMatcher
from anchorlens.text.words import in_natural_order, label_key, spelled_alike

FILE = "file"
FOLDER = "folder"
SURVEYED_ROWS = 200_000  # of each table
MAX_GROUPS = 1000
MIN_INDEXED_BYTES = 2_000_000

GroupKey = str | range  # a value of a column, or a span of years


@dataclass(frozen=True, eq=False)
class TypedTexts:
    """Passages that come from no file."""

    name: str
    passages: Sequence[Passage]


@dataclass(frozen=True)
class Survey:
    """What can be told without a search: the words that tables mark, each grouping's values, and doubtful rows."""

    words: list[str]
    groupings: dict[str, list[str]]
    doubts: list[str]


@dataclass(frozen=True)
class Collection:
    """With `independent`, each line or row is a document. `max_size` bounds what all the files may unpack to.

    An `indexed` one keeps a copy of its text in the cache, which an upload that can be deleted must not.
    With `half`, a search sees only the documents for which `half_of` gives that.
    """

    parts: tuple[CorpusFile, ...] | TypedTexts
    language: Language = ENGLISH
    reading: Reading = AS_DETECTED
    max_size: int | None = None
    independent: bool = False
    indexed: bool = False
    half: int | None = None

    @property
    def size(self) -> int:
        return 0 if isinstance(self.parts, TypedTexts) else sum(part.size for part in self.parts)

    def search(
        self, words: Sequence[str], limit: int = MAX_USAGES, advance: Advance = no_progress
    ) -> dict[str, Concordance]:
        """Up to `limit` usages of each word, drawn evenly from all of them."""
        return {word: found[0] for word, found in self.search_groups(words, "", [""], limit, advance).items()}

    def search_groups(
        self,
        words: Sequence[str],
        grouping: str,
        groups: Sequence[GroupKey],
        limit: int,
        advance: Advance = no_progress,
    ) -> dict[str, list[Concordance]]:
        """For each word, up to `limit` usages from each of these groups."""
        keys = [label_key(group) if isinstance(group, str) else group for group in groups]
        spans = [key for key in keys if isinstance(key, range)]
        samplers = {word: {key: Sampler(word, limit, self.language) for key in keys} for word in words}
        left_out: list[str] = []
        for word, hit in self._hits(words, left_out, advance):
            value = hit.fields.get(grouping, "")
            key = next((span for span in spans if (year_of(value) or -1) in span), label_key(value))
            if sampler := samplers[word].get(key):
                sampler.add(hit)
        return {word: [samplers[word][key].concordance(left_out) for key in keys] for word in words}

    def survey(self) -> Survey:
        words: Counter[str] = Counter()
        values: dict[str, dict[str, None]] = defaultdict(dict)
        doubts = []
        for name, passage in self._passages(_first_rows, []):
            words.update(filter(None, [passage.word]))
            for grouping, value in (_place_of(name) | dict(passage.fields)).items():
                if len(values[grouping]) <= 10 * MAX_GROUPS:
                    values[grouping][value] = None
            if passage.doubt:
                doubts.append(f"{name}, line {passage.line:,}: {passage.doubt}")
        # In a table of usages, a column that differs on most rows holds identifiers or the like.
        max_in_column = min(max(words.total() // 2, 20), MAX_GROUPS) if words else MAX_GROUPS
        groupings = {}
        for grouping, found in values.items():
            groups = set(spelled_alike(found)) - {""}
            if 1 < len(groups) <= (MAX_GROUPS if grouping in (FILE, FOLDER) else max_in_column) or are_dates(groups):
                groupings[grouping] = in_natural_order(groups)
        return Survey([word for word, _ in words.most_common()], groupings, doubts)

    def passages(self, left_out: list[str], advance: Advance = no_progress) -> Iterator[Passage]:
        return (passage for _, passage in self._passages(TextFile.passages, left_out, advance))

    def check(self) -> None:
        """Refuse a file that gives no text at all. Only its start is read."""
        assert not isinstance(self.parts, TypedTexts)
        left_out: list[str] = []
        if not list(self._passages(lambda file: islice(file.passages(), 1), left_out)):
            raise AnchorlensError(left_out[0] if left_out else f"{self.parts[0].name} holds no text.")

    def _passages(
        self, read: Callable[[TextFile], Iterable[Passage]], left_out: list[str], advance: Advance = no_progress
    ) -> Iterator[tuple[str, Passage]]:
        """Each with its file's name."""
        if isinstance(self.parts, TypedTexts):
            return ((self.parts.name, passage) for passage in self.parts.passages)

        def named(file: TextFile) -> Iterator[tuple[str, Passage]]:
            return ((file.source.name, passage) for passage in read(file))

        return read_each(self.parts, named, self.reading, self.language, left_out, advance, self.max_size)

    def _passages_for(
        self, matcher: WordMatcher, left_out: list[str], advance: Advance
    ) -> Iterator[tuple[str, Passage]]:
        """Those that may hold a match: from the files' indexes, which are made in parallel, or else all."""
        runs = matcher.first_runs
        if self.indexed and runs and not isinstance(self.parts, TypedTexts):
            paths = {file: index_path(file, self.reading, self.language) for file in self.parts}
            new = [file for file, path in paths.items() if not path.exists()]
            make = partial(make_index, reading=self.reading, language=self.language)
            processes = (
                process_count(min(sum(file.size for file in new) / MIN_INDEXED_BYTES, len(new)), 1) if new else 1
            )
            for file, _ in zip(new, parallel_map(make, new, processes), strict=True):
                advance(file.size)
            if all(path.exists() for path in paths.values()):
                return chain.from_iterable(look_up(path, runs, left_out) for path in paths.values())
        return self._passages(TextFile.passages, left_out, advance)

    def _hits(self, words: Sequence[str], left_out: list[str], advance: Advance) -> Iterator[tuple[str, Hit]]:
        matcher = WordMatcher(list(dict.fromkeys(words)), self.language)
        folder = None if isinstance(self.parts, TypedTexts) else str(self.parts[0].path.absolute().parent)
        other_words: dict[str, None] = {}
        any_found = False
        size = 0
        for number, (name, passage) in enumerate(self._passages_for(matcher, left_out, advance)):
            text = passage.text
            if self.half is not None and half_of(passage, self.independent) != self.half:
                continue
            if isinstance(text, str):
                found = [(match.word, surroundings(text, match)) for match in matcher.find(text)]
                size += len(text)
            else:
                found = [(word, text) for word in matcher.words_for(passage.word)]
                other_words[passage.word] = None
            if self.max_size and size > self.max_size:
                raise AnchorlensError(f"The texts hold over {self.max_size:,} characters, which is the limit.")
            for word, usage in found:
                any_found = True
                document = (folder, (name, number) if self.independent else passage.document)
                yield word, Hit(usage, document, _place_of(name) | dict(passage.fields), not isinstance(text, str))
        if other_words and not any_found and folder:
            left_out.append(
                f"Where words are marked, only those count, and these are {quoted_names(list(other_words)[:5])}. To "
                "search all of the text, give --text-column for a table, or --format text."
            )


def half_of(passage: Passage, independent: bool) -> int:
    """0 or 1, as if by the toss of a coin for each document."""
    return hashlib.sha256(json.dumps(str(passage.text) if independent else passage.document).encode()).digest()[0] % 2


def _first_rows(file: TextFile) -> Iterable[Passage]:
    """Running text has no fields or marks, so it is not read."""
    return islice(file.passages(), SURVEYED_ROWS) if file.table else [Passage("", None)]


def _place_of(name: str) -> dict[str, str]:
    folders = PurePosixPath(name).parts[:-1]
    if folders[:1] and folders[0].lower().endswith(".zip"):
        folders = folders[1:] or folders
    return {FILE: name, FOLDER: folders[0] if folders else "(top folder)"}


def find_collection(
    sources: Iterable[str | Path],
    language: Language = ENGLISH,
    reading: Reading = AS_DETECTED,
    independent: bool = False,
) -> Collection:
    """From files, folders, globs and named corpora. A file is named by its path from the folder that holds them all."""
    corpus = open_corpus(sources, reading)
    if not corpus.files:
        raise AnchorlensError("Give at least one file or folder of text.")
    top = os.path.commonpath([path.absolute().parent for path in corpus.files])
    files = [CorpusFile.at(path, path.absolute().relative_to(top).as_posix()) for path in corpus.files]
    return Collection(
        tuple(files), language, corpus.reading, independent=independent, indexed=corpus.size > MIN_INDEXED_BYTES
    )


def find_usages(
    corpus: str | Path | Sequence[str | Path],
    word: str,
    limit: int = MAX_USAGES,
    *,
    language: str = "en",
    format: str | None = None,
    text_column: str | None = None,
    encoding: str | None = None,
    independent: bool = False,
) -> list[str]:
    """Every form of a word in a corpus, as bracketed sentences in the corpus's order.

    Past `limit`, they are an even sample of the whole corpus, the same each time. Each keeps its document, for
    `Lens.change`. With `independent`, each line of a file is a document. What is left out is named in a warning.
    """
    check_count(limit, "limit")
    check_text(word, "The word")
    sources = corpus if isinstance(corpus, Iterable) and not isinstance(corpus, str) else [corpus]
    collection = find_collection(sources, get_language(language), Reading(format, text_column, encoding), independent)
    found = collection.search([word], limit)[word]
    if found.left_out:
        warnings.warn(left_out_notice(found.left_out), stacklevel=2)
    return [FoundUsage.of(hit) for hit in found.hits]
