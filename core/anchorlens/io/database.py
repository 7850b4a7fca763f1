"""The one way to open a SQLite store: with its version and its soundness checked, and never made anew by a read."""

import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager
from dataclasses import dataclass
from pathlib import Path

from filelock import FileLock

from anchorlens.errors import AnchorlensError
from anchorlens.io.files import write_file

BUSY_SECONDS = 20
ADVICE = "Restore a copy, or move it away to start afresh"


@dataclass(frozen=True)
class Store:
    """`title` is what a message calls its content."""

    file: str
    title: str
    version: int
    schema: str

    @contextmanager
    def transaction(self, folder: Path, writes: bool = True) -> Iterator[sqlite3.Connection]:
        path = folder / self.file
        try:
            if writes and not path.exists():
                self._create(path)
            with closing(self._open(path) if path.exists() else self._empty()) as database, database:
                yield database
        except (OSError, sqlite3.Error) as error:
            raise AnchorlensError(f"{self.title} in {path} could not be used: {error}. Nothing was changed.") from error

    def _empty(self) -> sqlite3.Connection:
        database = sqlite3.connect(":memory:")
        database.executescript(f"{self.schema}; PRAGMA user_version = {self.version};")
        return database

    def _create(self, path: Path) -> None:
        """It appears whole, so an empty file always means that something was lost."""
        path.parent.mkdir(parents=True, exist_ok=True)
        with FileLock(path.with_name(f".{path.name}.lock")), closing(self._empty()) as database:
            if not path.exists():
                write_file(path, database.serialize())

    def _open(self, path: Path) -> sqlite3.Connection:
        database = sqlite3.connect(path, BUSY_SECONDS, isolation_level="IMMEDIATE")
        try:
            (version,) = database.execute("PRAGMA user_version").fetchone()
            if version > self.version:
                raise AnchorlensError(f"{path} is in a newer format than this release reads. Upgrade Anchorlens.")
            if not version:
                raise sqlite3.DatabaseError(f"the file has been emptied. {ADVICE}")
            # SQLite happily uses the sound pages of a damaged file, and the rest is then missing in silence.
            if database.execute("PRAGMA integrity_check(1)").fetchone() != ("ok",):
                raise sqlite3.DatabaseError(f"the file is damaged. {ADVICE}")
        except BaseException:
            database.close()
            raise
        return database
