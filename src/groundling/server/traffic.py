"""Around every request: its id, safe headers, a count of refusals, and the admission of turns."""

import asyncio
import re
import time
import uuid
from pathlib import Path
from typing import Any

from starlette.datastructures import Headers, MutableHeaders
from starlette.responses import JSONResponse
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from groundling.monitoring.monitor import Monitor, request_id, seconds_queued, traceparent
from groundling.server.places import Places
from groundling.web.errors import openai_error

_TURN_PATHS = ("/chat", "/api/v1/chat", "/v1/chat/completions")
_NOT_IN_AN_ID = re.compile(r"[^A-Za-z0-9_.:=/+-]")
_NOT_IN_A_HEADER = re.compile(rb"[^ -~]")
_LONGEST_ID = 128
# A rate limit is counted with its turn.
_REFUSALS = {
    **dict.fromkeys((400, 406, 422), "bad_request"),
    **dict.fromkeys((401, 403), "unauthorized"),
    413: "too_large",
}


class Traffic:
    def __init__(self, app: ASGIApp, monitor: Monitor) -> None:
        self._app = app
        self._monitor = monitor

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            return await self._app(scope, receive, send)
        headers = Headers(scope=scope)
        traceparent.set(headers.get("traceparent", ""))
        given = headers.get("x-request-id") or str(uuid.uuid4())
        request_id.set(_NOT_IN_AN_ID.sub("_", given[:_LONGEST_ID]))

        async def send_with_id(message: Message) -> None:
            if message["type"] == "http.response.start":
                MutableHeaders(scope=message)["X-Request-Id"] = given
                # The id, CORS and redirects all echo what the caller sent.
                message["headers"] = [
                    (name, _NOT_IN_A_HEADER.sub(b"_", value)) for name, value in message["headers"]
                ]
                if _is_turn(scope) and (reason := _REFUSALS.get(message["status"])):
                    self._monitor.refused(reason)
            await send(message)

        return await self._app(scope, receive, send_with_id)


class Admission:
    """A place is held from before the body is read until a stream has ended."""

    def __init__(
        self, app: ASGIApp, monitor: Monitor, places: int, shared_folder: Path | None = None
    ) -> None:
        self._app = app
        self._monitor = monitor
        self._places = Places(places, shared_folder)
        self._turnstile = asyncio.Lock()
        message = f"the server is busy with {places} turns (GROUNDLING_MAX_TURNS); try again shortly"
        # The shim's fields, the portal's and OpenAI's.
        self._busy: dict[str, Any] = {
            "title": "Service unavailable",
            "code": "SERVICE_UNAVAILABLE",
            "details": None,
        }
        self._busy |= {"message": message, "detail": message}
        self._busy |= openai_error(503, self._busy)

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if not _is_turn(scope):
            return await self._app(scope, receive, send)
        if (place := self._places.take()) is None:
            self._monitor.refused("busy")
            busy = JSONResponse({**self._busy, "statusCode": 503}, 503, {"Retry-After": "2"})
            return await busy(scope, receive, send)
        try:
            await self._pass_in_order()
            return await self._app(scope, receive, send)
        finally:
            self._places.give_back(place)

    async def _pass_in_order(self) -> None:
        """Turns that start in one round of the event loop move in step, and all end as late as the last."""
        arrived = time.monotonic()
        async with self._turnstile:
            await asyncio.sleep(0)
        seconds_queued.set(time.monotonic() - arrived)


def _is_turn(scope: Scope) -> bool:
    return scope.get("method") == "POST" and scope["path"] in _TURN_PATHS
