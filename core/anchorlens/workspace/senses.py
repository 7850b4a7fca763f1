"""The names that a user gave to usages' senses, in SQLite. Like a note, a name follows its usage into any file."""

import sqlite3
from collections.abc import Iterator, Sequence
from contextlib import closing, contextmanager
from pathlib import Path

from anchorlens.errors import AnchorlensError
from anchorlens.text.labels import spelled_alike
from anchorlens.text.usage import Usage

VERSION = 1
FILE = "senses.sqlite"
MAX_NAME = 200
BUSY_SECONDS = 20

_SCHEMA = f"""
BEGIN IMMEDIATE;
CREATE TABLE IF NOT EXISTS senses (usage TEXT PRIMARY KEY, sentence TEXT NOT NULL, name TEXT NOT NULL);
PRAGMA user_version = {VERSION};
COMMIT;
"""


class SenseBook:
    def __init__(self, workspace: Path) -> None:
        self._path = workspace / FILE

    def names(self, usages: Sequence[Usage]) -> dict[str, str]:
        """By `Usage.key`, for those of the usages that have one. Reading creates no file."""
        if not self._path.exists():
            return {}
        names: dict[str, str] = {}
        with self._transaction() as database:
            for usage in usages:
                names.update(database.execute("SELECT usage, name FROM senses WHERE usage = ?", (usage.key,)))
        return names

    def correct(self, usages: Sequence[Usage], shown: Sequence[str], rows: Sequence[int], name: str) -> None:
        """Give the usages in `rows` a name: a new one to rename or split a sense, or another sense's to join it.

        The rest keep the names that were `shown`, unless they have one already, so two tabs cannot undo each other.
        """
        if not name.strip():
            raise AnchorlensError("A sense's name needs some text.")
        if len(name) > MAX_NAME:
            raise AnchorlensError(f"A sense's name may have {MAX_NAME} characters; this one has {len(name):,}.")
        moved = set(rows)
        name = spelled_alike([*(other for row, other in enumerate(shown) if row not in moved), name])[-1]
        as_shown = [(usage.key, usage.marked, old) for usage, old in zip(usages, shown, strict=True)]
        with self._transaction() as database:
            database.executemany("INSERT OR IGNORE INTO senses VALUES (?, ?, ?)", as_shown)
            database.executemany(
                "UPDATE senses SET name = ? WHERE usage = ?", [(name, usages[row].key) for row in rows]
            )

    def forget(self, usages: Sequence[Usage]) -> None:
        with self._transaction() as database:
            database.executemany("DELETE FROM senses WHERE usage = ?", [(usage.key,) for usage in usages])

    @contextmanager
    def _transaction(self) -> Iterator[sqlite3.Connection]:
        try:
            self._path.parent.mkdir(parents=True, exist_ok=True)
            with closing(sqlite3.connect(self._path, BUSY_SECONDS, isolation_level="IMMEDIATE")) as database:
                (version,) = database.execute("PRAGMA user_version").fetchone()
                if version > VERSION:
                    raise AnchorlensError(f"{FILE} is in a newer format than this release reads. Upgrade Anchorlens.")
                if not version:
                    database.executescript(_SCHEMA)
                with database:
                    yield database
        except (OSError, sqlite3.Error) as error:
            raise AnchorlensError(
                f"Your senses in {self._path} could not be used: {error}. Nothing was changed."
            ) from error
