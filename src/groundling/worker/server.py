"""JSON-RPC 2.0 over a transport."""

import asyncio
import gc
import itertools
import json
import re
import signal
from collections.abc import Coroutine
from typing import Any, TypeVar

from groundling.errors import GroundlingError, RequestError
from groundling.logs import log_crash
from groundling.mued.limits import read_json
from groundling.worker import CRASHED, Handler
from groundling.worker.connections import Send, serve
from groundling.worker.frames import BadFrame
from groundling.worker.transports import Ipc, Stdio

Result = TypeVar("Result")

PARSE_ERROR = -32700
INVALID_REQUEST = -32600
UNKNOWN_METHOD = -32601
INVALID_PARAMS = -32602
INTERNAL_ERROR = -32603

_ID = rb'"id"\s*:\s*(-?[1-9]\d{0,17}|0|"[\w.:-]*")\s*'
_ID_FIRST = re.compile(rb"[^\[]*?" + _ID + rb"[,}]")
_ID_LAST = re.compile(_ID + rb"(?:,[^\[\]{}]*)?\}\s*\Z")
# Seconds for a reply that is ready to be taken, once the worker is stopping.
_LAST_WORDS = 2
_FULL_COLLECTION_EVERY = 50


class JsonRpcServer:
    def __init__(self, transport: Stdio | Ipc) -> None:
        self._transport = transport
        self._methods: dict[str, Handler] = {}
        self._stopping = False
        self._answering: set[asyncio.Task[Any]] = set()
        self._sending: set[asyncio.Task[None]] = set()
        self._calls = itertools.count(1)

    def chat(self, handler: Handler) -> None:
        self._methods["chat"] = handler

    def chat_health(self, handler: Handler) -> None:
        self._methods["chat/health"] = lambda _params: handler()

    def run(self) -> None:
        """Serve until the input ends or a signal asks to stop. Calls that have begun are answered."""
        try:
            asyncio.run(self._serve())
        finally:
            self._transport.close()

    async def _serve(self) -> None:
        stop = asyncio.Event()
        for number in (signal.SIGTERM, signal.SIGINT):
            asyncio.get_running_loop().add_signal_handler(number, stop.set)
        serving = asyncio.create_task(serve(self._transport, self._respond))
        serving.add_done_callback(lambda _: stop.set())
        await stop.wait()
        self._stopping = True
        self._transport.close()
        if self._answering:
            await asyncio.wait(self._answering)
        if self._sending:
            await asyncio.wait(self._sending, timeout=_LAST_WORDS)

    async def _respond(self, frame: bytes | BadFrame, send: Send) -> None:
        # A task of its own, so that no context variable passes from one call to the next.
        reply = await _counted(self._dispatch(frame), self._answering)
        if reply is not None:
            await _counted(send(json.dumps({"jsonrpc": "2.0", **reply}).encode()), self._sending)
        # Now that the reply has gone. Only a full collection empties Python's lists of spare tuples,
        # which otherwise take thousands of turns to grow to 5 MB.
        if next(self._calls) % _FULL_COLLECTION_EVERY == 0:
            gc.collect()

    async def _dispatch(self, frame: bytes | BadFrame) -> dict[str, Any] | None:
        if isinstance(frame, BadFrame):
            code = INVALID_REQUEST if frame.error.too_large else PARSE_ERROR
            return _error(_salvage_id(frame.head, frame.tail), code, frame.error)
        try:
            call = read_json(frame)
        except RequestError as error:
            return _error(_salvage_id(frame[:200], frame[-200:]), PARSE_ERROR, error)
        if not isinstance(call, dict):
            return _error(None, INVALID_REQUEST, RequestError("a call should be one JSON object"))
        call_id = call.get("id")
        if not isinstance(call_id, str | int | None):
            return _error(None, INVALID_REQUEST, RequestError("should be text or a whole number", field="id"))
        if not isinstance(call.get("method"), str):
            return _error(call_id, INVALID_REQUEST, RequestError("is required, as text", field="method"))
        reply = await self._call(call_id, call["method"], call.get("params"))
        return reply if "id" in call else None

    async def _call(self, call_id: Any, method: str, params: Any) -> dict[str, Any]:
        if method not in self._methods:
            reason = f"'{method[:60]}' is unknown; use {' or '.join(self._methods)}"
            return _error(call_id, UNKNOWN_METHOD, RequestError(reason, field="method"))
        if isinstance(params, list) and len(params) == 1:
            params = params[0]
        if self._stopping:
            return _error(call_id, INTERNAL_ERROR, GroundlingError("the worker is stopping"))
        try:
            if method == "chat" and not isinstance(params, dict):
                raise RequestError("should be an array that holds one request object", field="params")
            return {"id": call_id, "result": await self._methods[method](params)}
        except GroundlingError as error:
            code = INVALID_PARAMS if isinstance(error, RequestError) else INTERNAL_ERROR
            return _error(call_id, code, error)
        except Exception as error:
            log_crash(method, error)
            return _error(call_id, INTERNAL_ERROR, GroundlingError(CRASHED))


def _counted(
    work: Coroutine[Any, Any, Result], unfinished: set[asyncio.Task[Result]]
) -> asyncio.Task[Result]:
    task = asyncio.create_task(work)
    unfinished.add(task)
    task.add_done_callback(unfinished.discard)
    return task


def _error(call_id: Any, code: int, error: GroundlingError) -> dict[str, Any]:
    field = error.field if isinstance(error, RequestError) else None
    return {
        "id": call_id,
        "error": {"code": code, "message": str(error), **({"data": {"field": field}} if field else {})},
    }


def _salvage_id(head: bytes, tail: bytes) -> Any:
    """The id of a call that cannot be parsed. Without it the shim would wait out its time-out."""
    found = _ID_FIRST.match(head) or _ID_LAST.search(tail)
    return json.loads(found[1]) if found else None
