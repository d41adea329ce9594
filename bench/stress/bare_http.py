"""Just enough HTTP for the crowd's clients and model, which share their cores with the server on trial.

With threads and the standard library's HTTP, they would take a fifth of what the server takes.
"""

import asyncio
import json
import re
import time
from collections.abc import Awaitable, Callable
from contextlib import closing, suppress

from bench.stress.processes import Answer, Json


class Client:
    def __init__(self, port: int, *, keep_alive: bool = True) -> None:
        self._port, self._keep_alive = port, keep_alive
        self._connection: tuple[asyncio.StreamReader, asyncio.StreamWriter] | None = None

    async def post(self, path: str, request: Json, *, streamed: bool = False) -> Answer:
        data, started = json.dumps(request).encode(), time.perf_counter()
        reader, writer = self._connection = self._connection or await asyncio.open_connection(
            "127.0.0.1", self._port
        )
        accept = "text/event-stream" if streamed else "*/*"
        head = f"POST {path} HTTP/1.1\r\nHost: 127.0.0.1\r\nAccept: {accept}\r\n"
        writer.write(f"{head}Content-Length: {len(data)}\r\n\r\n".encode() + data)
        async with asyncio.timeout(60):
            status, body = await _read(reader)
        if not self._keep_alive:
            self.close()
        return Answer(int(status.split()[1]), body, time.perf_counter() - started)

    def close(self) -> None:
        if self._connection:
            self._connection[1].close()
        self._connection = None


async def serve(answer: Callable[[bytes], Awaitable[tuple[str, list[bytes]]]]) -> asyncio.Server:
    """`answer` gives the media type and the body's pieces, which are sent one by one."""

    async def handle(reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> None:
        with closing(writer), suppress(EOFError, OSError, asyncio.CancelledError):
            while True:
                kind, pieces = await answer((await _read(reader))[1])
                length = sum(map(len, pieces))
                head = f"HTTP/1.1 200 OK\r\nContent-Type: {kind}\r\nContent-Length: {length}\r\n\r\n"
                for piece in (head.encode() + pieces[0], *pieces[1:]):
                    writer.write(piece)

    return await asyncio.start_server(handle, "127.0.0.1", 0, backlog=1024)


async def _read(reader: asyncio.StreamReader) -> tuple[bytes, bytes]:
    """A message's head and body."""
    head, body = await reader.readuntil(b"\r\n\r\n"), b""
    if length := re.search(rb"(?i)\ncontent-length: (\d+)", head):
        return head, await reader.readexactly(int(length[1]))
    while size := int(await reader.readuntil(b"\r\n"), 16):
        body += (await reader.readexactly(size + 2))[:-2]
    await reader.readexactly(2)
    return head, body
