"""An index of each corpus file's paragraphs, in SQLite's FTS5, so that a second search need not read the file."""

import hashlib
import json
import os
import sqlite3
from collections.abc import Iterable, Iterator
from contextlib import closing, suppress
from pathlib import Path

from anchorlens.datasets.corpus import CorpusFile, Reading, TextFile, read_each
from anchorlens.datasets.text_tables import Passage
from anchorlens.errors import AnchorlensError
from anchorlens.io.files import atomic_file, file_digest, make_room
from anchorlens.io.paths import cache_folder
from anchorlens.text.languages import Language
from anchorlens.text.matching import letter_runs

VERSION = 1  # raise it when the same file would give other passages
_SCHEMA = """
PRAGMA journal_mode = OFF;
CREATE TABLE passages (name TEXT, text TEXT, document TEXT, fields TEXT);
CREATE TABLE left_out (notice TEXT);
CREATE VIRTUAL TABLE words USING fts5(runs, content='', detail=none, columnsize=0, tokenize=ascii);
"""


class _HasUsagesError(Exception):
    """A table of usages is searched by its marked words, and not by its text."""


def index_path(file: CorpusFile, reading: Reading, language: Language) -> Path:
    """It is named by the file's content, so a changed file never finds an old index."""
    key = repr((VERSION, file_digest(file.path), file.name, reading, language.code))
    return cache_folder() / "indexes" / f"{hashlib.sha256(key.encode()).hexdigest()[:32]}.sqlite"


def make_index(file: CorpusFile, reading: Reading, language: Language) -> None:
    """A file that cannot be indexed gets none, and is then read as it is."""

    def named(text_file: TextFile) -> Iterator[tuple[str, Passage]]:
        return ((text_file.source.name, passage) for passage in text_file.passages())

    left_out: list[str] = []
    with suppress(AnchorlensError, OSError, sqlite3.Error, UnicodeError, _HasUsagesError):
        path = index_path(file, reading, language)
        with atomic_file(path) as scratch, closing(sqlite3.connect(scratch)) as database, database:
            database.executescript(_SCHEMA)
            for row, (name, passage) in enumerate(read_each([file], named, reading, language, left_out), 1):
                if not isinstance(passage.text, str):
                    raise _HasUsagesError
                details = (json.dumps(passage.document), json.dumps(passage.fields))
                database.execute("INSERT INTO passages VALUES (?, ?, ?, ?)", (name, passage.text, *details))
                runs = " ".join(letter_runs(language.lower(passage.text)))
                database.execute("INSERT INTO words (rowid, runs) VALUES (?, ?)", (row, runs))
            database.executemany("INSERT INTO left_out VALUES (?)", zip(left_out, strict=True))
            if index_path(file, reading, language) != path:
                raise AnchorlensError("It changed while it was read.")
        make_room(path.parent)


def look_up(index: Path, runs: Iterable[str], left_out: list[str]) -> Iterator[tuple[str, Passage]]:
    """The passages that hold any of these runs of letters, in order, each with its file's name."""
    query = " OR ".join(f'"{run}"' for run in runs)
    try:
        os.utime(index)
        with closing(sqlite3.connect(f"{index.absolute().as_uri()}?mode=ro", uri=True)) as database:
            left_out += [notice for (notice,) in database.execute("SELECT notice FROM left_out")]
            found = "SELECT * FROM passages WHERE rowid IN (SELECT rowid FROM words(?)) ORDER BY rowid"
            for name, text, document, fields in database.execute(found, (query,)):
                document = json.loads(document)
                yield (
                    name,
                    Passage(
                        text, tuple(document) if isinstance(document, list) else document, fields=json.loads(fields)
                    ),
                )
    except (OSError, sqlite3.Error, ValueError) as error:
        index.unlink(missing_ok=True)
        raise AnchorlensError(f"The corpus's index was damaged ({error}), and is removed. Search again.") from error
