"""One SQLite file that several threads and processes share, or that lies in a read-only folder."""

import os
import sqlite3
import threading
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

from groundling.errors import SetupError
from groundling.stores.index import newer_format

_PATIENCE = 120
_DAMAGED = ("SQLITE_NOTADB", "SQLITE_CORRUPT")


class SqliteFile:
    """Reads and writes have a connection each, so that with a write-ahead log neither waits for the other."""

    def __init__(self, path: Path, schema: Sequence[str], version: int) -> None:
        self.path, self._schema, self._version = path, schema, version
        self._read_lock, self._write_lock = threading.RLock(), threading.Lock()
        self._reader: sqlite3.Connection | None = None
        self._opened_on: object = None
        self._openings = 0

    @property
    def sealed(self) -> bool:
        """Marked as read-only, which would not stop root."""
        return self.path.exists() and not self.path.stat().st_mode & 0o222

    @contextmanager
    def reading(self) -> Iterator[sqlite3.Connection | None]:
        """One consistent view, or None where nothing has been written yet."""
        with self._read_lock, self._explained():
            if (db := self._current_reader()) is None:
                yield None
                return
            db.execute("BEGIN")
            try:
                yield db if self._format(db) else None
            finally:
                db.rollback()

    def data_version(self, db: sqlite3.Connection) -> tuple[int, int]:
        """While reading: a value that changes whenever anyone has changed the file."""
        return self._openings, db.execute("PRAGMA data_version").fetchone()[0]

    @contextmanager
    def writing(self) -> Iterator[sqlite3.Connection]:
        """One transaction."""
        with self._write_lock, self._explained():
            if self.sealed:
                raise SetupError(
                    f"cannot use {self.path}: it is read-only; see GROUNDLING_DATA, or for a baked index "
                    "change the documents and build the image again"
                )
            self.path.parent.mkdir(parents=True, exist_ok=True)
            db = sqlite3.connect(self.path, timeout=_PATIENCE, isolation_level=None)
            try:
                self._format(db)
                use_log(db)
                db.execute("PRAGMA synchronous = NORMAL")
                db.execute("PRAGMA foreign_keys = ON")
                db.execute("BEGIN IMMEDIATE")
                if not self._format(db):
                    for statement in self._schema:
                        db.execute(statement)
                    db.execute(f"PRAGMA user_version = {self._version}")
                yield db
                db.commit()
                # So that the file alone is complete, for whoever copies it.
                db.execute("PRAGMA wal_checkpoint(PASSIVE)")
            finally:
                db.close()

    def close(self) -> None:
        with self._read_lock:
            if self._reader:
                self._reader.close()
            self._reader = self._opened_on = None

    def _current_reader(self) -> sqlite3.Connection | None:
        try:
            stat = self.path.stat()
        except (FileNotFoundError, NotADirectoryError):
            self.close()
            return None
        # SQLite cannot make its log's files in a read-only folder, so it is told that nothing will change.
        # In case the folder's owner does write, such a file is opened anew when it has changed.
        writable = os.access(self.path.parent, os.W_OK) and os.access(self.path, os.W_OK) and not self.sealed
        frozen = not writable and not Path(f"{self.path}-wal").exists()
        state = (stat.st_ino, frozen and (stat.st_mtime_ns, stat.st_size))
        if state != self._opened_on:
            self.close()
            options = "immutable=1" if frozen else "mode=rw" if writable else "mode=ro"
            self._reader = sqlite3.connect(
                f"{self.path.absolute().as_uri()}?{options}",
                uri=True,
                timeout=_PATIENCE,
                isolation_level=None,
                check_same_thread=False,
            )
            self._opened_on = state
            self._openings += 1
        return self._reader

    def _format(self, db: sqlite3.Connection) -> int:
        found: int = db.execute("PRAGMA user_version").fetchone()[0]
        if found > self._version:
            raise newer_format(str(self.path), found, self._version)
        return found

    @contextmanager
    def _explained(self) -> Iterator[None]:
        try:
            yield
        except OSError as error:
            raise SetupError(f"cannot use {self.path}: {error.strerror}; see GROUNDLING_DATA") from None
        except sqlite3.DatabaseError as error:
            if getattr(error, "sqlite_errorname", "").startswith(_DAMAGED):
                raise SetupError(f"{self.path} is damaged ({error}): move it away and fill it anew") from None
            raise SetupError(f"cannot use {self.path}: {error}; see GROUNDLING_DATA") from None


def use_log(db: sqlite3.Connection) -> None:
    """When two processes make the file at once, SQLite turns one away here instead of letting it wait."""
    deadline = time.monotonic() + _PATIENCE
    while True:
        try:
            db.execute("PRAGMA journal_mode = WAL")
            return
        except sqlite3.OperationalError as error:
            if error.sqlite_errorname != "SQLITE_BUSY" or time.monotonic() > deadline:
                raise
            time.sleep(0.02)
