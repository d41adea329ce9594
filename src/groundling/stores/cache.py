"""What a cache offers, and the one that lives in this process. The others are shared."""

import threading
import time
from bisect import bisect_right
from collections.abc import Sequence
from typing import NamedTuple, Protocol

from cachetools import LRUCache, TLRUCache

# At most so many requests in any so many seconds.
Window = tuple[int, float]

MAX_ENTRIES, MAX_BYTES, MAX_COUNTERS = 2_000, 4_000_000, 50_000
LARGEST_VALUE = 500_000


class Tally(NamedTuple):
    """One window as a request found it."""

    used: int
    # Seconds until it has room. 0 where it has room now.
    wait: float


class Cache(Protocol):
    """Safe from several threads. No call fails: what cannot be read is missing, and a write may be lost."""

    def get(self, key: str) -> bytes | None:
        """May block. The event loop uses `aget`."""

    def put(self, key: str, value: bytes, seconds: float) -> None:
        """May block. A value over LARGEST_VALUE is not kept."""

    async def aget(self, key: str) -> bytes | None: ...

    async def aput(self, key: str, value: bytes, seconds: float) -> None: ...

    async def count(self, key: str, windows: Sequence[Window], *, spend: bool) -> list[Tally]:
        """With `spend`, and only if every window has room, one more is counted in the same step."""

    def problems(self) -> list[str]: ...

    def close(self) -> None: ...


class MemoryCache:
    """The least recently used give way. Counters have their own room, so values never push one out."""

    def __init__(self) -> None:
        self._lock = threading.Lock()
        # Each value is kept with the seconds that it may live.
        self._values: TLRUCache[str, tuple[bytes, float]] = TLRUCache(
            MAX_BYTES, lambda _, kept, now: now + kept[1], getsizeof=lambda kept: len(kept[0])
        )
        self._times: LRUCache[str, list[float]] = LRUCache(MAX_COUNTERS)

    def get(self, key: str) -> bytes | None:
        with self._lock:
            kept = self._values.get(key)
            return kept[0] if kept else None

    def put(self, key: str, value: bytes, seconds: float) -> None:
        if len(value) > LARGEST_VALUE:
            return
        with self._lock:
            self._values.pop(key, None)
            self._values[key] = (value, seconds)
            if len(self._values) > MAX_ENTRIES:
                self._values.popitem()

    async def aget(self, key: str) -> bytes | None:
        return self.get(key)

    async def aput(self, key: str, value: bytes, seconds: float) -> None:
        self.put(key, value, seconds)

    async def count(self, key: str, windows: Sequence[Window], *, spend: bool) -> list[Tally]:
        with self._lock:
            now, times = time.monotonic(), self._times.pop(key, [])
            del times[: bisect_right(times, now - max(seconds for _, seconds in windows))]
            tallies = []
            for most, seconds in windows:
                used = len(times) - bisect_right(times, now - seconds)
                tallies.append(Tally(used, times[-most] - (now - seconds) if used >= most else 0))
            if spend and not any(tally.wait for tally in tallies):
                times.append(now)
            if times:
                self._times[key] = times
            return tallies

    def problems(self) -> list[str]:
        return []

    def close(self) -> None:
        pass
