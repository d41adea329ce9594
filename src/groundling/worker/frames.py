"""The shim's two framings. A bad frame is reported, and reading goes on with the next."""

import asyncio
import re
from collections.abc import AsyncIterator, Iterator
from io import BufferedIOBase
from typing import NamedTuple

from groundling.errors import RequestError
from groundling.mued.limits import MAX_BYTES, too_large

# The limit is on the request; the envelope around it comes on top.
MAX_FRAME = MAX_BYTES + 1024
_CHUNK = 64 * 1024
_EDGE = 200
# A length past this is taken for damage, and refused with no wait for its bytes.
_CREDIBLE_LENGTH = 16 * MAX_BYTES
_LENGTH = re.compile(rb"content-length:[ \t]*(\d{1,18})[ \t]*\r?\n\Z", re.IGNORECASE)


class BadFrame(NamedTuple):
    error: RequestError
    # Its first and last bytes, where the call's id may still be found.
    head: bytes = b""
    tail: bytes = b""


async def read_lines(stream: asyncio.StreamReader) -> AsyncIterator[bytes | BadFrame]:
    """One JSON text a line. The stream's limit should be `MAX_FRAME`."""
    while line := await _to_line_end(stream):
        if len(line) > MAX_FRAME:
            head, tail = line[:_EDGE], line[-_EDGE:]
            while not tail.endswith(b"\n") and (line := await _to_line_end(stream)):
                tail = (tail + line[-_EDGE:])[-_EDGE:]
            yield BadFrame(too_large(), head, tail)
        elif line.strip():
            yield line


async def _to_line_end(stream: asyncio.StreamReader) -> bytes:
    """Of a line that is over the stream's limit, as much as has come. `readline` would drop it."""
    try:
        return await stream.readuntil(b"\n")
    except asyncio.LimitOverrunError as overrun:
        return await stream.readexactly(overrun.consumed)
    except asyncio.IncompleteReadError as last:
        return last.partial


def read_prefixed(stream: BufferedIOBase) -> Iterator[bytes | BadFrame]:
    """Headers with a `Content-Length`, a blank line, and that many bytes."""
    length, seen_header, overrun = None, False, b""
    while line := _rest_of_line(stream, overrun):
        overrun = b""
        # Searched, not matched: the body of a bad frame runs straight into the next header.
        if header := _LENGTH.search(line):
            length = int(header[1])
        if line.strip():
            seen_header = True
        elif seen_header:
            frame, overrun = _body(stream, length)
            yield frame
            length, seen_header = None, False


def write_line(data: bytes) -> bytes:
    return data + b"\n"


def write_prefixed(data: bytes) -> bytes:
    return b"Content-Length: %d\r\n\r\n%b" % (len(data), data)


def _body(stream: BufferedIOBase, length: int | None) -> tuple[bytes | BadFrame, bytes]:
    """The frame, and what a length that is too long may have taken of the next one's header."""
    if length is None:
        return BadFrame(_bad_length("the frame needs this header, with a whole number")), b""
    if length > _CREDIBLE_LENGTH:
        return BadFrame(too_large()), b""
    kept, tail, left = bytearray(), b"", length
    while left and (chunk := stream.readline(min(left, _CHUNK))):
        left, tail = left - len(chunk), (tail + chunk)[-_EDGE:]
        if length <= MAX_FRAME or len(kept) < _EDGE:
            kept += chunk
        # No JSON text holds a header's line, since a string cannot hold a bare line end.
        if header := _LENGTH.search(tail):
            error = _bad_length("is longer than the frame's body")
            return BadFrame(error, bytes(kept[:_EDGE]), tail[: header.start()]), header[0]
    frame = bytes(kept) if length <= MAX_FRAME else BadFrame(too_large(), bytes(kept[:_EDGE]), tail)
    return frame, tail.rpartition(b"}")[2]


def _bad_length(reason: str) -> RequestError:
    return RequestError(reason, field="Content-Length")


def _rest_of_line(stream: BufferedIOBase, read: bytes) -> bytes:
    """Read on to the end of the line in flat memory, and return its last bytes."""
    while not read.endswith(b"\n") and (chunk := stream.readline(_CHUNK)):
        read = read[-_EDGE:] + chunk
    return read[-_EDGE:]
