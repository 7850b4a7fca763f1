"""A user's own texts, as running text and tables, searched for many words in one pass."""

import os
import threading
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import islice
from pathlib import Path, PurePosixPath

from cachetools import LRUCache, cached

from anchorlens.datasets.corpora import corpus_sources
from anchorlens.datasets.pairfiles.grid import MAX_ROWS, FileLimits
from anchorlens.datasets.usage_tables import TextTable, documents_of, marks_a_word, read_text_table
from anchorlens.errors import AnchorlensError
from anchorlens.text.concordance import MAX_USAGES, Concordance, FoundUsage, Hit, Sampler, surroundings
from anchorlens.text.corpus import Corpus, find_corpus
from anchorlens.text.formats.records import MAX_RECORD_CHARACTERS
from anchorlens.text.labels import in_natural_order, label_key, spelled_alike
from anchorlens.text.languages import ENGLISH, Language, get_language
from anchorlens.text.matching import WordMatcher
from anchorlens.text.usage import Usage
from anchorlens.utils.arguments import as_path, check_count, check_text

FILE = "file"
FOLDER = "folder"
TABLE_SUFFIXES = {".csv", ".tsv", ".jsonl", ".parquet", ".xlsx"}
MAX_TABLE_BYTES = 20_000_000  # a larger table is streamed as running text, without its other columns
MAX_GROUPS = 1000
CACHED_ROWS = 100_000

Advance = Callable[[int], object]  # is told the bytes read from disk


def _ignore(size: int) -> None:
    """For a caller that shows no progress."""


@dataclass(frozen=True)
class TextFile:
    """`name` is what the user knows it by. `modified` only keeps a cache from outliving the content."""

    path: Path
    name: str
    size: int
    modified: int

    @classmethod
    def at(cls, path: Path, name: str) -> "TextFile":
        try:
            status = path.stat()
        except OSError as error:
            raise AnchorlensError(f"Could not read {name}: {error.strerror}.") from error
        return cls(path, name, status.st_size, status.st_mtime_ns)


@dataclass(frozen=True)
class Survey:
    """What can be told without a search: the words that tables mark, each grouping's values, and faulty rows."""

    words: list[str]
    groupings: dict[str, list[str]]
    problems: list[str]
    doubts: list[str]


@dataclass(frozen=True)
class Collection:
    """`format` and `text_column` are as in Corpus. With either, a table is read as running text.

    A document is an article, a table's row or else a whole file. With `independent`, each line of a file is one.
    """

    parts: tuple[TextFile | TextTable, ...]
    language: Language = ENGLISH
    format: str | None = None
    text_column: str | None = None
    limits: FileLimits = FileLimits()  # noqa: RUF009
    max_characters: int | None = None  # of running text, since a small file may unpack to any length
    independent: bool = False

    @property
    def size(self) -> int:
        return sum(part.size for part in self.parts if isinstance(part, TextFile))

    def search(
        self, words: Sequence[str], limit: int = MAX_USAGES, advance: Advance = _ignore
    ) -> dict[str, Concordance]:
        """Up to `limit` usages of each word, drawn evenly from all of them."""
        samplers = {word: Sampler(word, limit, self.language) for word in words}
        for word, hit in self._hits(words, advance):
            samplers[word].add(hit)
        return {word: sampler.concordance() for word, sampler in samplers.items()}

    def search_groups(
        self, words: Sequence[str], grouping: str, groups: Sequence[str], limit: int, advance: Advance = _ignore
    ) -> dict[str, list[Concordance]]:
        """For each word, up to `limit` usages from each of these groups."""
        keys = [label_key(group) for group in groups]
        samplers = {word: {key: Sampler(word, limit, self.language) for key in keys} for word in words}
        for word, hit in self._hits(words, advance):
            if sampler := samplers[word].get(label_key(hit.fields.get(grouping, ""))):
                sampler.add(hit)
        return {word: [samplers[word][key].concordance() for key in keys] for word in words}

    def survey(self) -> Survey:
        words: Counter[str] = Counter()
        values: dict[str, list[str]] = defaultdict(list)
        problems = []
        doubts = []
        for part in self.parts:
            for grouping, value in _place_of(part).items():
                values[grouping].append(value)
            if table := self._table_in(part):
                words.update(filter(None, table.words))
                for column, cells in table.columns.items():
                    values[column] += dict.fromkeys(cells)
                problems += [f"{table.name}, line {line:,}: {cause}" for line, cause in table.problems]
                doubts += [f"{table.name}, line {line:,}: {cause}" for line, cause in table.doubts]
        # In a table of usages, a column that differs on most rows holds identifiers or the like.
        max_in_column = min(max(words.total() // 2, 20), MAX_GROUPS) if words else MAX_GROUPS
        groupings = {}
        for grouping, found in values.items():
            groups = set(spelled_alike(found)) - {""}
            if 1 < len(groups) <= (MAX_GROUPS if grouping in (FILE, FOLDER) else max_in_column):
                groupings[grouping] = in_natural_order(groups)
        return Survey([word for word, _ in words.most_common()], groupings, problems, doubts)

    def check(self) -> None:
        """Refuse a file that is not text, or a table in which no row can be used. Only a text's start is read."""
        for part in self.parts:
            table = self._table_in(part)
            if table and not table.rows:
                cause = f" Line {table.problems[0].line:,}: {table.problems[0].cause}" if table.problems else ""
                raise AnchorlensError(f"{table.name} has no row that can be used.{cause}")
            if not table and isinstance(part, TextFile) and not next(self._paragraphs(part, _ignore), None):
                raise AnchorlensError(f"{part.name} holds no text.")

    def _hits(self, words: Sequence[str], advance: Advance) -> Iterator[tuple[str, Hit]]:
        matcher = WordMatcher(list(dict.fromkeys(words)), self.language)
        characters = 0
        for part in self.parts:
            source = str(part.path.absolute()) if isinstance(part, TextFile) else part.name
            if table := self._table_in(part):
                yield from _hits_in_table(table, matcher, source, self.independent)
                advance(part.size if isinstance(part, TextFile) else 0)
                continue
            assert isinstance(part, TextFile)
            fields = _place_of(part)
            for document, paragraph in self._paragraphs(part, advance):
                characters += len(paragraph) + 1
                if self.max_characters and characters > self.max_characters:
                    raise AnchorlensError(
                        f"The texts hold over {self.max_characters:,} characters, which is the limit."
                    )
                for match in matcher.find(paragraph):
                    yield match.word, Hit(surroundings(paragraph, match), (source, document), fields)

    def _paragraphs(self, file: TextFile, advance: Advance) -> Iterator[tuple[int, str]]:
        """Each with the number of its document in the file."""
        corpus = Corpus((file.path,), self.format, self.text_column, self.language)
        try:
            for number, (document, paragraph) in enumerate(corpus.numbered_paragraphs(advance)):
                yield number if self.independent else document, paragraph
        except AnchorlensError as error:
            raise AnchorlensError(str(error).replace(str(file.path), file.name)) from None

    def _table_in(self, part: TextFile | TextTable) -> TextTable | None:
        if isinstance(part, TextTable):
            return part
        if self.format or self.text_column or part.size > MAX_TABLE_BYTES:
            return None
        return _read_table(part, self.language, self.limits)


def _cache_size(table: TextTable | None) -> int:
    return 1 + len(table.rows) if table else 1


@cached(LRUCache(CACHED_ROWS, getsizeof=_cache_size), lock=threading.Lock())
def _read_table(file: TextFile, language: Language, limits: FileLimits) -> TextTable | None:
    """A file that is named as a table, or that marks a word on each of its first lines."""
    try:
        if PurePosixPath(file.name).suffix.lower() not in TABLE_SUFFIXES and not _lists_usages(file.path):
            return None
        content = file.path.read_bytes()
    except OSError as error:
        raise AnchorlensError(f"Could not read {file.name}: {error.strerror}.") from error
    if content.count(b"\n") > MAX_ROWS or max(map(len, content.splitlines()), default=0) > MAX_RECORD_CHARACTERS:
        return None
    return read_text_table(file.name, content, language, limits)


def _lists_usages(path: Path) -> bool:
    with path.open(encoding="utf-8", errors="replace") as file:
        lines = list(islice(filter(str.strip, file.read(20_000).split("\n")), 10))
    return bool(lines) and all(line.count("[") <= line.count("\\[") + 1 and marks_a_word(line) for line in lines)


def _place_of(part: TextFile | TextTable) -> dict[str, str]:
    folder = PurePosixPath(part.name).parts[:-1]
    return {FILE: part.name, FOLDER: folder[0] if folder else "(top folder)"}


def _hits_in_table(table: TextTable, matcher: WordMatcher, source: str, independent: bool) -> Iterator[tuple[str, Hit]]:
    sought_as = {word: matcher.words_for(word) for word in set(table.words)}
    place = _place_of(table)
    documents = documents_of(table.rows, table.columns, source if table.is_list else None, independent)
    for index, (row, marked_word) in enumerate(zip(table.rows, table.words, strict=True)):
        if isinstance(row, Usage):
            found = [(word, row) for word in sought_as[marked_word]]
        else:
            found = [(match.word, surroundings(row, match)) for match in matcher.find(row)]
        for word, usage in found:
            fields = place | {column: cells[index] for column, cells in table.columns.items()}
            yield word, Hit(usage, documents[index], fields, is_whole=isinstance(row, Usage))


def find_collection(
    sources: Iterable[str | Path],
    language: Language = ENGLISH,
    format: str | None = None,
    text_column: str | None = None,
    independent: bool = False,
) -> Collection:
    """From files, folders, globs and named corpora. A file is named by its path from the folder that holds them all."""
    paths = [path for source in sources for path in corpus_sources(str(as_path(source, "A corpus")))]
    corpus = find_corpus(paths, format=format, text_column=text_column)
    if not corpus.files:
        raise AnchorlensError("Give at least one file or folder of text.")
    top = os.path.commonpath([path.absolute().parent for path in corpus.files])
    files = [TextFile.at(path, path.absolute().relative_to(top).as_posix()) for path in corpus.files]
    return Collection(tuple(files), language, corpus.format, corpus.text_column, independent=independent)


def find_usages(
    corpus: str | Path | Sequence[str | Path],
    word: str,
    limit: int = MAX_USAGES,
    *,
    language: str = "en",
    format: str | None = None,
    text_column: str | None = None,
    independent: bool = False,
) -> list[str]:
    """Every form of a word in a corpus, as bracketed sentences in the corpus's order.

    Past `limit`, they are an even sample of the whole corpus, the same each time. Each keeps its document, for
    `Lens.change`. With `independent`, each line of a file is a document.
    """
    check_count(limit, "limit")
    check_text(word, "The word")
    sources = corpus if isinstance(corpus, Iterable) and not isinstance(corpus, str) else [corpus]
    collection = find_collection(sources, get_language(language), format, text_column, independent)
    return [FoundUsage.of(hit) for hit in collection.search([word], limit)[word].hits]
