"""One record of each turn, passed to the log, to CloudWatch on Lambda, and to whoever listens."""

import asyncio
import os
import time
from collections.abc import AsyncIterator, Iterator
from contextlib import asynccontextmanager, contextmanager, nullcontext
from contextvars import ContextVar
from typing import TYPE_CHECKING, Protocol

from groundling.engine.record import TurnRecord
from groundling.errors import MissingExtra
from groundling.logs import log, log_json, logs_turns
from groundling.models.types import current_usage
from groundling.monitoring import cloudwatch
from groundling.monitoring.line import line_of
from groundling.settings import Settings

if TYPE_CHECKING:
    from groundling.monitoring.otel import Traces

# Set by the server, from the request's headers.
request_id: ContextVar[str] = ContextVar("request_id", default="")
traceparent: ContextVar[str] = ContextVar("traceparent", default="")
# Set by the server, which makes turns queue. That time counts towards the deadline.
seconds_queued: ContextVar[float] = ContextVar("seconds_queued", default=0)


class Listener(Protocol):
    def turn_began(self) -> None: ...
    def turn_ended(self, record: TurnRecord) -> None: ...
    def refused(self, reason: str) -> None: ...


class Monitor:
    def __init__(self, settings: Settings, traces: "Traces | None" = None) -> None:
        self._traces = traces
        self.listeners: list[Listener] = []
        self._function = settings.environment.get("AWS_LAMBDA_FUNCTION_NAME")

    @contextmanager
    def watching(self, assistant: str) -> Iterator[TurnRecord]:
        """Reports before the reply is returned, since Lambda then freezes the process."""
        started = time.monotonic() - seconds_queued.get()
        record = TurnRecord(assistant, request_id.get() or os.urandom(16).hex(), started)
        for listener in self.listeners:
            listener.turn_began()
        current_usage.set(record.usage)
        try:
            yield record
        except asyncio.CancelledError:
            record.outcome = "cancelled"
            raise
        except BaseException:
            record.outcome = "crashed"
            raise
        finally:
            record.seconds = time.monotonic() - record.started
            self._report(record)

    @asynccontextmanager
    async def tracing(self, assistant: str, parent: str) -> AsyncIterator[TurnRecord]:
        """`watching`, with a span around it where traces are on. `parent` is a W3C `traceparent`."""
        with self.watching(assistant) as record:
            async with (
                self._traces.turn(record, traceparent.get() or parent) if self._traces else nullcontext()
            ):
                yield record

    def refused(self, reason: str) -> None:
        """A request that was turned away before it became a turn."""
        if self._function:
            log_json(cloudwatch.refusal(self._function, reason))
        for listener in self.listeners:
            listener.refused(reason)

    def _report(self, record: TurnRecord) -> None:
        if self._function:
            log_json(line_of(record) | cloudwatch.metrics(self._function, record))
        elif logs_turns():
            log_json(line_of(record))
        for listener in self.listeners:
            listener.turn_ended(record)


def open_traces(settings: Settings) -> "Traces | None":
    """A host may set the variable for its other programs, so a missing extra stops no turn."""
    if not settings.otlp_endpoint:
        return None
    try:
        from groundling.monitoring.otel import Traces
    except MissingExtra as problem:
        log.warning("%s", problem)
        return None
    return Traces(settings)
