"""One record of each turn, passed to the log, to CloudWatch on Lambda, and to whoever listens."""

import asyncio
import os
import time
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from typing import Protocol

from groundling.engine.record import TurnRecord
from groundling.logs import log_json, logs_turns
from groundling.models.types import current_usage
from groundling.monitoring import cloudwatch
from groundling.monitoring.line import line_of
from groundling.settings import Settings

# Set by a door that has one.
request_id: ContextVar[str] = ContextVar("request_id", default="")
# Set by a door that makes turns queue. That time counts towards the deadline.
seconds_queued: ContextVar[float] = ContextVar("seconds_queued", default=0)


class Listener(Protocol):
    def turn_ended(self, record: TurnRecord) -> None: ...
    def refused(self, reason: str) -> None: ...


class Monitor:
    def __init__(self, settings: Settings) -> None:
        self.in_flight = 0
        self.listeners: list[Listener] = []
        self._function = settings.environment.get("AWS_LAMBDA_FUNCTION_NAME")

    @contextmanager
    def watching(self, assistant: str) -> Iterator[TurnRecord]:
        """Reports before the reply is returned, since Lambda then freezes the process."""
        started = time.monotonic() - seconds_queued.get()
        record = TurnRecord(assistant, request_id.get() or os.urandom(16).hex(), started)
        self.in_flight += 1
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
            self.in_flight -= 1
            record.seconds = time.monotonic() - record.started
            self._report(record)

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
