"""Tags and notes on pairs, in SQLite.

A change adds or removes single tags and notes and never rewrites a pair's record, so two tabs cannot undo each other.
"""

import json
import sqlite3
import uuid
from collections import defaultdict
from collections.abc import Iterable, Iterator
from contextlib import closing, contextmanager
from datetime import UTC, datetime
from pathlib import Path
from typing import Any, NamedTuple

from anchorlens.datasets.pairs import Pair
from anchorlens.errors import AnchorlensError
from anchorlens.workspace.hosting import OWNER

VERSION = 1
FILE = "notebooks.sqlite"
FORMAT = "anchorlens-notebook"
FIRST_NAME = "My notes"
MAX_NAME, MAX_NOTE = 60, 10_000
BUSY_SECONDS = 20

_SCHEMA = f"""
BEGIN IMMEDIATE;
CREATE TABLE IF NOT EXISTS pairs (pair TEXT PRIMARY KEY, first TEXT NOT NULL, second TEXT NOT NULL);
CREATE TABLE IF NOT EXISTS tags (notebook TEXT, pair TEXT, tag TEXT, PRIMARY KEY (notebook, pair, tag));
CREATE TABLE IF NOT EXISTS notes (
    notebook TEXT, pair TEXT NOT NULL, id TEXT, written TEXT NOT NULL, text TEXT NOT NULL, PRIMARY KEY (notebook, id)
);
PRAGMA user_version = {VERSION};
COMMIT;
"""


class Note(NamedTuple):
    id: str
    written: str
    text: str


@contextmanager
def _transaction(folder: Path, writes: bool = True) -> Iterator[sqlite3.Connection]:
    """Reading creates no file."""
    path = folder / FILE
    try:
        if writes:
            folder.mkdir(parents=True, exist_ok=True)
        where = path if writes or path.exists() else ":memory:"
        with closing(sqlite3.connect(where, BUSY_SECONDS, isolation_level="IMMEDIATE")) as database:
            (version,) = database.execute("PRAGMA user_version").fetchone()
            if version > VERSION:
                raise AnchorlensError(f"{path} is in a newer format than this release reads. Upgrade Anchorlens.")
            if not version:
                database.executescript(_SCHEMA)
            with database:
                yield database
    except (OSError, sqlite3.Error) as error:
        raise AnchorlensError(f"The notebooks in {path} could not be used: {error}. Nothing was changed.") from error


def notebook_names(folder: Path) -> list[str]:
    with _transaction(folder, writes=False) as database:
        return [name for (name,) in database.execute("SELECT notebook FROM tags UNION SELECT notebook FROM notes")]


def _checked(text: Any, what: str, most: int) -> str:
    if not isinstance(text, str) or not text.strip():
        raise AnchorlensError(f"{what} needs some text.")
    if len(text.strip()) > most:
        raise AnchorlensError(f"{what} may have {most:,} characters; this one has {len(text.strip()):,}.")
    return text.strip()


class Notebook:
    """Pairs are named by `Pair.key`, so marks follow a pair into any file, row or system."""

    def __init__(self, folder: Path, name: str = FIRST_NAME) -> None:
        self._folder, self.name = folder, _checked(name, "A notebook's name", MAX_NAME)

    def _select(self, query: str) -> list[Any]:
        with _transaction(self._folder, writes=False) as database:
            return database.execute(query, (self.name,)).fetchall()

    def tags(self) -> dict[str, list[str]]:
        found = defaultdict(list)
        for key, tag in self._select("SELECT pair, tag FROM tags WHERE notebook = ? ORDER BY rowid"):
            found[key].append(tag)
        return dict(found)

    def notes(self) -> dict[str, list[Note]]:
        found, query = defaultdict(list), "SELECT pair, id, written, text FROM notes WHERE notebook = ? ORDER BY rowid"
        for key, *note in self._select(query):
            found[key].append(Note(*note))
        return dict(found)

    def retag(self, pair: Pair, add: Iterable[str] = (), remove: Iterable[str] = ()) -> None:
        with _transaction(self._folder) as database:
            gone = [(self.name, pair.key, tag) for tag in remove]
            database.executemany("DELETE FROM tags WHERE notebook = ? AND pair = ? AND tag = ?", gone)
            self._add(database, pair.key, (pair.first.marked, pair.second.marked), add, ())

    def add_note(self, pair: Pair, text: str) -> None:
        note = Note(uuid.uuid4().hex, datetime.now(UTC).isoformat(timespec="seconds"), text)
        with _transaction(self._folder) as database:
            self._add(database, pair.key, (pair.first.marked, pair.second.marked), (), [note])

    def delete_note(self, note: Note) -> None:
        with _transaction(self._folder) as database:
            database.execute("DELETE FROM notes WHERE notebook = ? AND id = ?", (self.name, note.id))

    def _add(
        self, database: sqlite3.Connection, key: str, typed: tuple[str, str], tags: Iterable[str], notes: Iterable[Note]
    ) -> int:
        """Returns how many tags and notes were new."""
        database.execute("INSERT OR IGNORE INTO pairs VALUES (?, ?, ?)", (key, *typed))
        new_tags = [(self.name, key, _checked(tag, "A tag", MAX_NAME)) for tag in tags]
        new_notes = [(self.name, key, n.id, n.written, _checked(n.text, "A note", MAX_NOTE)) for n in notes]
        before = database.total_changes
        database.executemany("INSERT OR IGNORE INTO tags VALUES (?, ?, ?)", new_tags)
        database.executemany("INSERT OR IGNORE INTO notes VALUES (?, ?, ?, ?, ?)", new_notes)
        return database.total_changes - before

    def export(self) -> str:
        tags, notes = self.tags(), self.notes()
        marked = "SELECT pair FROM tags WHERE notebook = ?1 UNION SELECT pair FROM notes WHERE notebook = ?1"
        pairs = [
            {
                "pair": key,
                "sentence1": first,
                "sentence2": second,
                "tags": tags.get(key, []),
                "notes": [note._asdict() for note in notes.get(key, [])],
            }
            for key, first, second in self._select(f"SELECT * FROM pairs WHERE pair IN ({marked}) ORDER BY rowid")
        ]
        whole = {"format": FORMAT, "version": VERSION, "name": self.name, "pairs": pairs}
        return json.dumps(whole, indent=1, ensure_ascii=False)

    def merge(self, exported: bytes, most_bytes: int = OWNER.import_bytes) -> int:
        """Add an export's tags and notes, all or none, and return how many were new."""
        if len(exported) > most_bytes:
            raise AnchorlensError(f"The file is over {most_bytes // 10**6} MB, which is the limit.")
        try:
            whole = json.loads(exported)
            if whole["format"] != FORMAT:
                raise ValueError(f"its format is {whole['format']}")
            if whole["version"] > VERSION:
                raise AnchorlensError("The notebook is in a newer format than this release reads. Upgrade Anchorlens.")
            with _transaction(self._folder) as database:
                return sum(self._add(database, *_entry(entry)) for entry in whole["pairs"])
        except AnchorlensError:
            raise
        except (ValueError, LookupError, TypeError, RecursionError) as error:
            raise AnchorlensError(f"The file is not an exported notebook ({error}). Nothing was imported.") from error


def _entry(entry: Any) -> tuple[str, tuple[str, str], list[str], list[Note]]:
    key, first, second = (entry[name] for name in ("pair", "sentence1", "sentence2"))
    notes = [Note(**note) for note in entry["notes"]]
    texts = (key, first, second, *(part for note in notes for part in note))
    if not isinstance(entry["tags"], list) or not all(isinstance(text, str) for text in texts):
        raise TypeError("a pair has a field of the wrong kind")
    return key, (first, second), entry["tags"], notes
