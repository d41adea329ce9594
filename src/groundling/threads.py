"""Threads for blocking work, in lanes, so that a store that hangs holds up only those who need it."""

import asyncio
import threading
from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor
from contextvars import copy_context
from functools import cache, partial
from typing import Literal, NewType, ParamSpec, TypeVar

P = ParamSpec("P")
T = TypeVar("T")
Lane = Literal["documents", "directory", "records", "support", "cache", "parsing", "reading"]
# The plain functions that one module makes tools of share a lane.
ModuleLane = NewType("ModuleLane", str)

# Threads start only as they are needed. The last two lanes run pure Python, where more threads would only
# take more of the interpreter from the event loop.
THREADS: dict[str, int] = {
    "documents": 32,
    "directory": 32,
    "records": 32,
    "support": 32,
    "cache": 1,
    "parsing": 1,
    "reading": 2,
}


async def in_lane(lane: Lane | ModuleLane, work: Callable[P, T], /, *args: P.args, **kwargs: P.kwargs) -> T:
    """Like `asyncio.to_thread`. Work that is cancelled while it queues is never started."""
    call = partial(work, *args, **kwargs)
    return await asyncio.get_running_loop().run_in_executor(_pool(lane), copy_context().run, call)


@cache
def _pool(lane: str) -> ThreadPoolExecutor:
    return ThreadPoolExecutor(THREADS.get(lane, 32), lane)


def in_daemon(work: Callable[P, T], /, *args: P.args, **kwargs: P.kwargs) -> Future[T]:
    """For work that may block for ever, which in a lane would keep the process from ending."""
    outcome: Future[T] = Future()
    outcome.set_running_or_notify_cancel()

    def run() -> None:
        try:
            outcome.set_result(work(*args, **kwargs))
        except Exception as error:
            outcome.set_exception(error)

    threading.Thread(target=run, name=work.__name__, daemon=True).start()
    return outcome
