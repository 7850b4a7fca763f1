"""Tags and notes on pairs, in SQLite.

A change adds or removes single tags and notes and never rewrites a pair's record, so two tabs cannot undo each other.
"""

import json
import sqlite3
import uuid
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import asdict, dataclass
from datetime import UTC, datetime
from pathlib import Path
from typing import Any

import msgspec

from anchorlens.datasets.pairs import Pair
from anchorlens.errors import AnchorlensError
from anchorlens.io.database import Store
from anchorlens.workspace.hosting import OWNER

VERSION = 1
FORMAT = "anchorlens-notebook"
FIRST_NAME = "My notes"
MAX_NAME = 60
MAX_NOTE = 10_000

_SCHEMA = """
CREATE TABLE pairs (pair TEXT PRIMARY KEY, first TEXT NOT NULL, second TEXT NOT NULL);
CREATE TABLE tags (notebook TEXT, pair TEXT, tag TEXT, PRIMARY KEY (notebook, pair, tag));
CREATE TABLE notes (
    notebook TEXT, pair TEXT NOT NULL, id TEXT, written TEXT NOT NULL, text TEXT NOT NULL, PRIMARY KEY (notebook, id)
)"""
STORE = Store("notebooks.sqlite", "The notebooks", VERSION, _SCHEMA)


@dataclass(frozen=True)
class Note:
    id: str
    written: str
    text: str


@dataclass(frozen=True)
class MarkedPair:
    """A pair by its key and its two bracketed sentences, with tags and notes. The field names are an export's keys."""

    pair: str
    sentence1: str
    sentence2: str
    tags: list[str]
    notes: list[Note]


@dataclass(frozen=True)
class _ExportHeader:
    format: str
    version: int


def new_note_id() -> str:
    return uuid.uuid4().hex


def notebook_names(folder: Path) -> list[str]:
    with STORE.transaction(folder, writes=False) as database:
        return [name for (name,) in database.execute("SELECT notebook FROM tags UNION SELECT notebook FROM notes")]


def _checked(text: Any, what: str, limit: int) -> str:
    if not isinstance(text, str) or not text.strip():
        raise AnchorlensError(f"{what} needs some text.")
    if len(text.strip()) > limit:
        raise AnchorlensError(f"{what} may have {limit:,} characters; this one has {len(text.strip()):,}.")
    return text.strip()


class Notebook:
    """Pairs are named by `Pair.key`, so marks follow a pair into any file, row or system."""

    def __init__(self, folder: Path, name: str = FIRST_NAME) -> None:
        self._folder = folder
        self.name = _checked(name, "A notebook's name", MAX_NAME)

    def _select(self, query: str) -> list[Any]:
        with STORE.transaction(self._folder, writes=False) as database:
            return database.execute(query, (self.name,)).fetchall()

    def tags(self) -> dict[str, list[str]]:
        tags = defaultdict(list)
        for key, tag in self._select("SELECT pair, tag FROM tags WHERE notebook = ? ORDER BY rowid"):
            tags[key].append(tag)
        return dict(tags)

    def notes(self) -> dict[str, list[Note]]:
        notes = defaultdict(list)
        for key, *fields in self._select("SELECT pair, id, written, text FROM notes WHERE notebook = ? ORDER BY rowid"):
            notes[key].append(Note(*fields))
        return dict(notes)

    def retag(self, pair: Pair, add: Iterable[str] = (), remove: Iterable[str] = ()) -> None:
        with STORE.transaction(self._folder) as database:
            removed = [(self.name, pair.key, tag) for tag in remove]
            database.executemany("DELETE FROM tags WHERE notebook = ? AND pair = ? AND tag = ?", removed)
            self._add(database, MarkedPair(pair.key, pair.first.marked, pair.second.marked, list(add), []))

    def add_note(self, pair: Pair, text: str, note_id: str | None = None) -> None:
        """Saving again under one `note_id` replaces that note, so a request that arrives twice does no harm."""
        note = Note(note_id or new_note_id(), datetime.now(UTC).isoformat(timespec="seconds"), text)
        with STORE.transaction(self._folder) as database:
            database.execute("DELETE FROM notes WHERE notebook = ? AND id = ?", (self.name, note.id))
            self._add(database, MarkedPair(pair.key, pair.first.marked, pair.second.marked, [], [note]))

    def delete_note(self, note: Note) -> None:
        with STORE.transaction(self._folder) as database:
            database.execute("DELETE FROM notes WHERE notebook = ? AND id = ?", (self.name, note.id))

    def marked_pairs(self) -> list[MarkedPair]:
        """Every pair that has a tag or a note, whichever set it came from."""
        tags = self.tags()
        notes = self.notes()
        marked = "SELECT pair FROM tags WHERE notebook = ?1 UNION SELECT pair FROM notes WHERE notebook = ?1"
        pairs = []
        for key, first, second in self._select(f"SELECT * FROM pairs WHERE pair IN ({marked}) ORDER BY rowid"):
            pairs.append(MarkedPair(key, first, second, tags.get(key, []), notes.get(key, [])))
        return pairs

    def export(self) -> str:
        pairs = [asdict(pair) for pair in self.marked_pairs()]
        content = {"format": FORMAT, "version": VERSION, "name": self.name, "pairs": pairs}
        return json.dumps(content, indent=1, ensure_ascii=False)

    def merge(self, exported: bytes, max_bytes: int = OWNER.import_bytes) -> int:
        """Add an export's tags and notes, all or none, and return how many were new."""
        if len(exported) > max_bytes:
            raise AnchorlensError(f"The file is over {max_bytes // 10**6} MB, which is the limit.")
        try:
            pairs = _read_export(exported)
            with STORE.transaction(self._folder) as database:
                return sum(self._add(database, pair) for pair in pairs)
        except AnchorlensError:
            raise
        except (ValueError, LookupError, RecursionError, msgspec.ValidationError) as error:
            raise AnchorlensError(f"The file is not an exported notebook ({error}). Nothing was imported.") from error

    def _add(self, database: sqlite3.Connection, marked: MarkedPair) -> int:
        """Returns how many tags and notes were new."""
        key = marked.pair
        database.execute("INSERT OR IGNORE INTO pairs VALUES (?, ?, ?)", (key, marked.sentence1, marked.sentence2))
        changes_before = database.total_changes
        for tag in marked.tags:
            tag_row = (self.name, key, _checked(tag, "A tag", MAX_NAME))
            database.execute("INSERT OR IGNORE INTO tags VALUES (?, ?, ?)", tag_row)
        for note in marked.notes:
            note_row = (self.name, key, note.id, note.written, _checked(note.text, "A note", MAX_NOTE))
            database.execute("INSERT OR IGNORE INTO notes VALUES (?, ?, ?, ?, ?)", note_row)
        return database.total_changes - changes_before


def _read_export(exported: bytes) -> list[MarkedPair]:
    content = json.loads(exported)
    header = msgspec.convert(content, _ExportHeader)
    if header.format != FORMAT:
        raise ValueError(f"its format is {header.format}")
    if header.version > VERSION:
        raise AnchorlensError("The notebook is in a newer format than this release reads. Upgrade Anchorlens.")
    return msgspec.convert(content["pairs"], list[MarkedPair])
