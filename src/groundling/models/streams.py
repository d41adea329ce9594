"""The client for streamed calls. aiohttp reads a token for half the CPU that httpx does.

It takes 15 MB and a tenth of a second to import, which a worker is spared, since it never streams.
"""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

import aiohttp
import openai

from groundling.models.faults import no_connection
from groundling.models.providers import Endpoint


class StreamClient:
    def __init__(self, client: openai.AsyncOpenAI, endpoint: Endpoint) -> None:
        self._httpx = client
        self._aiohttp = _until_the_loop_ends(client.with_options(http_client=openai.DefaultAioHttpClient()))
        self._endpoint = endpoint
        self._unreadable = False

    @asynccontextmanager
    async def for_a_call(self) -> AsyncIterator[openai.AsyncOpenAI]:
        try:
            yield self._httpx if self._unreadable else await anext(self._aiohttp)
        except (aiohttp.ClientError, aiohttp.http.HttpProcessingError):
            # aiohttp is the stricter, and the SDK cannot loosen it: it refuses a header over 8 KB, for one.
            self._unreadable = True
            raise no_connection(self._endpoint) from None


async def _until_the_loop_ends(client: openai.AsyncOpenAI) -> AsyncIterator[openai.AsyncOpenAI]:
    """aiohttp complains of a session that is left open, and an event loop closes generators as it ends."""
    async with client:
        while True:
            yield client
