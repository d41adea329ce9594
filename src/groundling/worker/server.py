"""JSON-RPC 2.0 over a transport. Threads read and write; handlers run on the main thread's event loop."""

import asyncio
import gc
import itertools
import json
import re
import signal
import threading
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import Any

from groundling.errors import GroundlingError, RequestError
from groundling.logs import log_crash
from groundling.mued.limits import read_json
from groundling.worker import CRASHED, Handler
from groundling.worker.frames import BadFrame
from groundling.worker.transports import Ipc, Stdio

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
        self._unwritten = 0
        self._written = threading.Condition()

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
        loop, stop = asyncio.get_running_loop(), asyncio.Event()
        calls = itertools.count(1)
        for number in (signal.SIGTERM, signal.SIGINT):
            loop.add_signal_handler(number, stop.set)

        @contextmanager
        def respond(frame: bytes | BadFrame) -> Iterator[bytes | None]:
            with self._owing_a_reply():
                reply = asyncio.run_coroutine_threadsafe(self._dispatch(frame), loop).result()
                yield None if reply is None else json.dumps({"jsonrpc": "2.0", **reply}).encode()
            # Now that the reply has gone. Only a full collection empties Python's lists of spare tuples,
            # which otherwise take thousands of turns to grow to 5 MB.
            if next(calls) % _FULL_COLLECTION_EVERY == 0:
                gc.collect()

        def serve() -> None:
            try:
                self._transport.serve(respond)
            finally:
                with suppress(RuntimeError):  # the loop has already ended
                    loop.call_soon_threadsafe(stop.set)

        threading.Thread(target=serve, daemon=True).start()
        await stop.wait()
        self._stopping = True
        self._transport.close()
        if self._answering:
            await asyncio.wait(self._answering)
        await asyncio.to_thread(self._wait_until_written)

    @contextmanager
    def _owing_a_reply(self) -> Iterator[None]:
        with self._written:
            self._unwritten += 1
        try:
            yield
        finally:
            with self._written:
                self._unwritten -= 1
                self._written.notify()

    def _wait_until_written(self) -> None:
        with self._written:
            self._written.wait_for(lambda: not self._unwritten, _LAST_WORDS)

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
        if task := asyncio.current_task():
            self._answering.add(task)
            task.add_done_callback(self._answering.discard)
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
