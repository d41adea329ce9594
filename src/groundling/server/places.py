"""The places for turns in flight, of which a server has only so many, however many processes it has."""

import fcntl
import os
from pathlib import Path


class Places:
    """A place is a lock on one byte of a shared file, so those of a process that dies are free again."""

    def __init__(self, count: int, shared_folder: Path | None) -> None:
        self._count = count
        self._file = os.open(shared_folder / "places", os.O_RDWR | os.O_CREAT) if shared_folder else None
        # A process gets any lock that it already has, so it must know its own.
        self._held: set[int] = set()

    def take(self) -> int | None:
        """None if all are taken."""
        for place in range(self._count):
            if place not in self._held and self._lock(place, fcntl.LOCK_EX | fcntl.LOCK_NB):
                self._held.add(place)
                return place
        return None

    def give_back(self, place: int) -> None:
        self._held.remove(place)
        self._lock(place, fcntl.LOCK_UN)

    def _lock(self, place: int, how: int) -> bool:
        try:
            if self._file is not None:
                fcntl.lockf(self._file, how, 1, place)
        except (BlockingIOError, PermissionError):
            return False
        return True
