"""The Cache that the processes of one server share, in a file that lasts as long as they do."""

import sqlite3
import threading
import time
from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path
from typing import TypeVar

from groundling.logs import log
from groundling.stores.cache import LARGEST_VALUE, MAX_BYTES, MAX_ENTRIES, MemoryCache, Tally, Window
from groundling.stores.sqlite_file import use_log
from groundling.threads import in_lane

T = TypeVar("T")

_PATIENCE = 5
# Replies, document queries and directory queries, which in a process have a room each.
_ROOM = 3 * MAX_BYTES
# `written` counts the bytes up to the end of that value, so the oldest are dropped without adding up sizes.
# Times are `time.monotonic()`, which is one clock for the whole machine.
_SCHEMA = """
PRAGMA synchronous = OFF;
CREATE TABLE IF NOT EXISTS kept (written INTEGER PRIMARY KEY, key TEXT UNIQUE, value BLOB, expires REAL);
CREATE TABLE IF NOT EXISTS requests (key TEXT, at REAL, expires REAL);
CREATE INDEX IF NOT EXISTS by_key ON requests (key, at);
CREATE INDEX IF NOT EXISTS by_expiry ON requests (expires);
"""


class SqliteCache:
    """The oldest values give way. While the file fails, as on a full disk, each process counts alone."""

    def __init__(self, path: Path) -> None:
        self._path = path
        self._lock = threading.Lock()
        self._db: sqlite3.Connection | None = None
        self._own_counts = MemoryCache()
        self._fault = ""

    def get(self, key: str) -> bytes | None:
        query = "SELECT value FROM kept WHERE key = ? AND expires > ?"
        rows = self._run(lambda db: db.execute(query, (key, time.monotonic())).fetchall())
        return rows[0][0] if rows else None

    def put(self, key: str, value: bytes, seconds: float) -> None:
        if len(value) <= LARGEST_VALUE:
            self._run(partial(_put, key, value, seconds))

    async def aget(self, key: str) -> bytes | None:
        return await in_lane("cache", self.get, key)

    async def aput(self, key: str, value: bytes, seconds: float) -> None:
        await in_lane("cache", self.put, key, value, seconds)

    async def count(self, key: str, windows: Sequence[Window], *, spend: bool) -> list[Tally]:
        tallies = await in_lane("cache", self._run, partial(_count, key, windows, spend))
        return tallies or await self._own_counts.count(key, windows, spend=spend)

    def problems(self) -> list[str]:
        return [self._fault] if self._fault else []

    def close(self) -> None:
        with self._lock:
            if self._db:
                self._db.close()
            self._db = None

    def _run(self, work: Callable[[sqlite3.Connection], T]) -> T | None:
        with self._lock:
            try:
                with self._connection() as db:
                    result = work(db)
            except sqlite3.Error as error:
                known = self._fault
                self._fault = f"each process counts rate limits alone: {self._path}: {error}; see TMPDIR"
                if not known:
                    log.warning("%s", self._fault)
                return None
            self._fault = ""
            return result

    def _connection(self) -> sqlite3.Connection:
        if not self._db:
            db = sqlite3.connect(self._path, _PATIENCE, isolation_level=None, check_same_thread=False)
            use_log(db)
            db.executescript(_SCHEMA)
            self._db = db
        return self._db


def _put(key: str, value: bytes, seconds: float, db: sqlite3.Connection) -> None:
    db.execute("BEGIN IMMEDIATE")
    (written,) = db.execute("SELECT coalesce(max(written), 0) FROM kept").fetchone()
    written += max(len(value), MAX_BYTES // MAX_ENTRIES)
    db.execute("REPLACE INTO kept VALUES (?, ?, ?, ?)", (written, key, value, time.monotonic() + seconds))
    db.execute("DELETE FROM kept WHERE written <= ?", (written - _ROOM,))


def _count(key: str, windows: Sequence[Window], spend: bool, db: sqlite3.Connection) -> list[Tally]:
    db.execute("BEGIN IMMEDIATE")
    now, tallies = time.monotonic(), []
    for most, seconds in windows:
        latest = "SELECT at FROM requests WHERE key = ? AND at > ? ORDER BY at DESC LIMIT ?"
        query = f"SELECT count(*), min(at) FROM ({latest})"
        used, oldest = db.execute(query, (key, now - seconds, most)).fetchone()
        tallies.append(Tally(used, oldest - (now - seconds) if used >= most else 0))
    if spend and not any(tally.wait for tally in tallies):
        db.execute("DELETE FROM requests WHERE expires <= ?", (now,))
        expires = now + max(seconds for _, seconds in windows)
        db.execute("INSERT INTO requests VALUES (?, ?, ?)", (key, now, expires))
    return tallies
