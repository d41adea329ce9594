"""Reading calls from a transport and writing their replies, one call at a time on each connection."""

import asyncio
import socket
from collections.abc import Awaitable, Callable, Coroutine
from contextlib import closing, suppress
from typing import Any

from groundling.threads import in_daemon
from groundling.worker.frames import (
    MAX_FRAME,
    BadFrame,
    read_lines,
    read_prefixed,
    write_line,
    write_prefixed,
)
from groundling.worker.transports import Ipc, Stdio

Send = Callable[[bytes], Coroutine[Any, Any, None]]
# Answers a frame, and returns once the reply is written.
Respond = Callable[[bytes | BadFrame, Send], Awaitable[None]]


async def serve(transport: Stdio | Ipc, respond: Respond) -> None:
    """Until the input ends, which a socket's never does."""
    if isinstance(transport, Stdio):
        return await _serve_streams(transport, respond)
    transport.listener.listen()
    transport.listener.setblocking(False)
    async with asyncio.TaskGroup() as clients:
        while True:
            connection, _ = await asyncio.get_running_loop().sock_accept(transport.listener)
            clients.create_task(_serve_client(connection, respond))


async def _serve_client(connection: socket.socket, respond: Respond) -> None:
    """On the event loop itself: passing a call to a thread and back would cost a warm turn a twentieth."""
    calls, replies = await asyncio.open_unix_connection(sock=connection, limit=MAX_FRAME)
    # So that `drain` waits for the last byte.
    replies.transport.set_write_buffer_limits(0)

    async def send(reply: bytes) -> None:
        replies.write(write_line(reply))
        await replies.drain()

    with suppress(OSError), closing(replies):
        async for frame in read_lines(calls):
            await respond(frame, send)


async def _serve_streams(streams: Stdio, respond: Respond) -> None:
    """Through threads, since a standard stream may be a file, which the event loop cannot watch."""
    frames = read_prefixed(streams.input)

    def write(reply: bytes) -> None:
        streams.output.write(write_prefixed(reply))
        streams.output.flush()

    async def send(reply: bytes) -> None:
        await asyncio.wrap_future(in_daemon(write, reply))

    with suppress(ConnectionError):
        while (frame := await asyncio.wrap_future(in_daemon(lambda: next(frames, None)))) is not None:
            await respond(frame, send)
