"""The names that a user gave to usages' senses, in SQLite. Like a note, a name follows its usage into any file."""

import sqlite3
from collections.abc import Container, Sequence
from pathlib import Path

from anchorlens.errors import AnchorlensError
from anchorlens.io.database import Store
from anchorlens.text.usage import Usage, as_usage
from anchorlens.text.words import label_key, spelled_alike

MAX_NAME = 200
_SCHEMA = "CREATE TABLE senses (usage TEXT PRIMARY KEY, sentence TEXT NOT NULL, name TEXT NOT NULL)"
STORE = Store("senses.sqlite", "Your senses", 1, _SCHEMA)


class SenseBook:
    def __init__(self, workspace: Path) -> None:
        self._folder = workspace

    def names(self, usages: Sequence[Usage]) -> dict[str, str]:
        """By `Usage.key`, for those of the usages that have one."""
        names: dict[str, str] = {}
        with STORE.transaction(self._folder, writes=False) as database:
            for usage in usages:
                names.update(database.execute("SELECT usage, name FROM senses WHERE usage = ?", (usage.key,)))
        return names

    def correct(
        self, usages: Sequence[Usage], shown: Sequence[str], rows: Sequence[int], name: str, forms: Container[str] = ()
    ) -> None:
        """Give the usages in `rows` a name: a new one to rename or split a sense, or another sense's to join it.

        The rest keep the names that were `shown`, unless they have one already, so two tabs cannot undo each other.
        With the word's `forms`, the rows are a whole sense, and its usages outside this sample get the name too.
        """
        if not name.strip():
            raise AnchorlensError("A sense's name needs some text.")
        if len(name) > MAX_NAME:
            raise AnchorlensError(f"A sense's name may have {MAX_NAME} characters; this one has {len(name):,}.")
        moved = set(rows)
        name = spelled_alike([*(other for row, other in enumerate(shown) if row not in moved), name])[-1]
        as_shown = [(usage.key, usage.marked, old) for usage, old in zip(usages, shown, strict=True)]
        with STORE.transaction(self._folder) as database:
            database.executemany("INSERT OR IGNORE INTO senses VALUES (?, ?, ?)", as_shown)
            keys = [usages[row].key for row in rows]
            keys += [key for key, old in _named_usages(database, forms) if old == shown[rows[0]]]
            database.executemany("UPDATE senses SET name = ? WHERE usage = ?", [(name, key) for key in keys])

    def forget(self, forms: Container[str]) -> None:
        """All corrections to a word, in any sample."""
        with STORE.transaction(self._folder) as database:
            keys = [(key,) for key, _ in _named_usages(database, forms)]
            database.executemany("DELETE FROM senses WHERE usage = ?", keys)


def _named_usages(database: sqlite3.Connection, forms: Container[str]) -> list[tuple[str, str]]:
    """The key and the name of each usage whose word is among these, as `label_key` gives them."""
    rows = database.execute("SELECT usage, sentence, name FROM senses") if forms else []
    return [(key, name) for key, sentence, name in rows if label_key(as_usage(sentence).word) in forms]
