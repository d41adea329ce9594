"""The Cache on Redis or Valkey. A server that fails is left alone for a while, then given one trial."""

import asyncio
import secrets
import threading
from collections.abc import Callable, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from functools import partial
from typing import Any
from weakref import WeakValueDictionary

from groundling.breaker import Breaker
from groundling.errors import MissingExtra, SetupError
from groundling.logs import log
from groundling.stores.cache import LARGEST_VALUE, Cache, Tally, Window

try:
    import redis
    from redis.backoff import NoBackoff
    from redis.retry import Retry
except ImportError:
    raise MissingExtra("REDIS_URL", "redis") from None

FORMAT = 1
TIMEOUT, BYPASS_SECONDS = 0.25, 10.0
# For what a socket's time-out does not cover: looking up the host's name, and an answer that trickles.
_LONGEST_WAIT = 1.0
_THREADS = 8
_LATE = "it did not answer in time"

# One sorted set holds the times of a user's requests, in milliseconds by the server's clock.
# ARGV: a name for this request, or "" to count nothing; then each window's limit and length.
_COUNT = """
local clock = redis.call('TIME')
local now = clock[1] * 1000 + math.floor(clock[2] / 1000)
local tallies, longest, room = {}, 0, true
for i = 2, #ARGV, 2 do
    local most, span = tonumber(ARGV[i]), tonumber(ARGV[i + 1])
    local used, wait = redis.call('ZCOUNT', KEYS[1], now - span + 1, '+inf'), 0
    if used >= most then
        wait = redis.call('ZRANGE', KEYS[1], -most, -most, 'WITHSCORES')[2] + span - now
        room = false
    end
    longest = math.max(longest, span)
    tallies[#tallies + 1] = {used, wait}
end
if room and ARGV[1] ~= '' then
    redis.call('ZREMRANGEBYSCORE', KEYS[1], '-inf', now - longest)
    redis.call('ZADD', KEYS[1], now, ARGV[1])
    redis.call('PEXPIRE', KEYS[1], longest)
end
return tallies
"""


class RedisCache:
    """Commands run on threads of its own, so that they wait behind no search and hold up no event loop."""

    def __init__(self, url: str, prefix: str, own_counts: Cache) -> None:
        try:
            self._client = redis.Redis.from_url(
                url,
                socket_timeout=TIMEOUT,
                socket_connect_timeout=TIMEOUT,
                retry=Retry(NoBackoff(), 0),
                protocol=2,
            )
        except ValueError:
            raise SetupError("REDIS_URL should look like redis://host:6379/0") from None
        self._prefix = f"{prefix}:{FORMAT}:"
        self._threads = ThreadPoolExecutor(_THREADS, "cache")
        self._own_counts = own_counts
        self._breaker = Breaker(BYPASS_SECONDS)

    def get(self, key: str) -> bytes | None:
        value: bytes | None = self._wait(partial(self._client.get, self._prefix + key))
        return value

    def put(self, key: str, value: bytes, seconds: float) -> None:
        if len(value) <= LARGEST_VALUE:
            self._wait(self._setting(key, value, seconds))

    async def aget(self, key: str) -> bytes | None:
        value: bytes | None = await self._await(partial(self._client.get, self._prefix + key))
        return value

    async def aput(self, key: str, value: bytes, seconds: float) -> None:
        if len(value) <= LARGEST_VALUE:
            await self._await(self._setting(key, value, seconds))

    async def count(self, key: str, windows: Sequence[Window], *, spend: bool) -> list[Tally]:
        spans = [str(number) for most, seconds in windows for number in (most, _milliseconds(seconds))]
        name = secrets.token_hex(8) if spend else ""
        answer = await self._await(partial(self._client.eval, _COUNT, 1, self._prefix + key, name, *spans))
        if answer is None:
            return await self._own_counts.count(key, windows, spend=spend)
        tallies = [Tally(used, wait / 1000) for used, wait in answer]
        if spend and not any(tally.wait for tally in tallies):
            # So that an outage does not hand everyone a fresh allowance.
            await self._own_counts.count(key, windows, spend=True)
        return tallies

    def problems(self) -> list[str]:
        """Starts a trial that is due, so that a worker with no turns recovers too."""
        if not (fault := self._breaker.cause):
            return []
        self._send(self._client.ping)
        return [f"the cache (REDIS_URL) is bypassed, and each worker counts rate limits alone: {fault}"]

    def check(self) -> None:
        """A trial now, whether or not one is due. It writes, since a full server still answers a ping."""
        self._run(self._setting("health", b"", 1), trial=self._breaker.cause is not None)
        if problems := self.problems():
            raise SetupError(problems[0])

    def close(self) -> None:
        self._client.connection_pool.disconnect(inuse_connections=False)

    def _setting(self, key: str, value: bytes, seconds: float) -> Callable[[], Any]:
        return partial(self._client.set, self._prefix + key, value, px=_milliseconds(seconds))

    def _wait(self, command: Callable[[], Any]) -> Any:
        sent = self._send(command)
        try:
            return sent.result(_LONGEST_WAIT) if sent else None
        except TimeoutError:
            self._fail(_LATE)
            return None

    async def _await(self, command: Callable[[], Any]) -> Any:
        if not (sent := self._send(command)):
            return None
        await asyncio.wait([asyncio.wrap_future(sent)], timeout=_LONGEST_WAIT)
        # The thread's own future, since a busy event loop is not the server's fault.
        if sent.done():
            return sent.result()
        self._fail(_LATE)
        return None

    def _send(self, command: Callable[[], Any]) -> Future[Any] | None:
        trial = self._breaker.cause is not None
        return self._threads.submit(self._run, command, trial) if self._breaker.admit() else None

    def _run(self, command: Callable[[], Any], trial: bool) -> Any:
        # It has queued behind a command that failed.
        if self._breaker.cause and not trial:
            return None
        try:
            answer = command()
        except Exception as error:  # An unknown option in the address is a TypeError.
            self._fail(_cause(error))
            # The idle connections are likely to be as dead, and each would fail a trial.
            self.close()
            return None
        if trial:
            self._breaker.succeed()
            log.info("the cache is back")
        return answer

    def _fail(self, cause: str) -> None:
        if self._breaker.fail(cause):
            log.warning("bypassing the cache (REDIS_URL): %s", cause)


_opened: WeakValueDictionary[tuple[str, str], RedisCache] = WeakValueDictionary()
_opening = threading.Lock()


def connect(url: str, prefix: str, own_counts: Cache) -> RedisCache:
    """One for the process, so that replies, vectors and limits do not each wait to learn of an outage."""
    key = url, prefix
    with _opening:
        return _opened.get(key) or _opened.setdefault(key, RedisCache(url, prefix, own_counts))


def _milliseconds(seconds: float) -> int:
    return max(round(seconds * 1000), 1)


def _cause(error: Exception) -> str:
    """In our own words, since the server's may quote a command and with it a reply."""
    causes: dict[type[Exception], str] = {
        redis.AuthenticationError: "it refused the user name or the password",
        redis.TimeoutError: _LATE,
        redis.ConnectionError: "it cannot be reached",
        redis.exceptions.NoPermissionError: "its user may not run a command that is needed",
        redis.OutOfMemoryError: "it is full; set its maxmemory-policy",
        redis.ReadOnlyError: "it is a read-only replica",
        TypeError: "the address has an unknown option",
    }
    known = (cause for kind, cause in causes.items() if isinstance(error, kind))
    return next(known, f"it failed with {type(error).__name__}")
