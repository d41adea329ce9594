"""Requests through langchain-openai. Heavy: import it only when a model is set."""

import json
from collections.abc import Callable
from functools import cached_property, partial
from importlib import import_module
from typing import TYPE_CHECKING, Any

import openai
from langchain_openai.chat_models.base import BaseChatOpenAI

from groundling.models.faults import Refusal, no_connection
from groundling.models.providers import CONNECT_SECONDS, Endpoint
from groundling.models.responses import Events, as_blocks, as_completion
from groundling.models.types import ChatMessage

if TYPE_CHECKING:
    from groundling.models.streams import StreamClient

# The SDK lets some errors of its HTTP library through. Which library that is depends on its version.
_HTTPX = import_module(openai.DefaultAsyncHttpxClient.__mro__[1].__module__.partition(".")[0])


class Chat(BaseChatOpenAI):
    """The library chooses the API and writes the request, and the reply is passed on as it came.

    The library's own reading drops the signatures that providers want back, parses LaTeX out of tool
    arguments, and takes a stream that broke off for a whole reply.
    """

    endpoint: Endpoint

    @classmethod
    def at(cls, endpoint: Endpoint) -> "Chat":
        # An async key spares building a blocking client that nothing would use.
        async def key() -> str:
            return endpoint.key or "unused"

        return cls(
            endpoint=endpoint,
            model=endpoint.model,
            base_url=endpoint.url,
            api_key=key,
            default_query=endpoint.query,
            use_responses_api=None if endpoint.provider.responses_api else False,
            max_retries=0,
            timeout=openai.Timeout(None, connect=CONNECT_SECONDS),
            http_async_client=openai.DefaultAsyncHttpxClient(),
            # These are for a client of the library's making. Left on, it warns that proxies are ignored.
            http_socket_options=(),
        )

    async def send(self, request: dict[str, Any], take: Callable[[Any], None]) -> None:
        """Gives `take` the chat completion, or each of its chunks. Raises `Refusal` or `ModelFault`."""
        payload = self._payload(**request)
        responses, header = "input" in payload, self.endpoint.provider.key_header
        post = partial(
            openai.AsyncOpenAI.post,
            path="/responses" if responses else self.endpoint.chat_path,
            body=payload,
            options={
                "headers": {"Authorization": openai.Omit(), header: self.endpoint.key} if header else {},
                "security": {"bearer_auth": True},
            },
        )
        whole: Callable[[Any], None] = (lambda body: take(as_completion(body))) if responses else take
        try:
            if not payload["stream"]:
                return whole((await post(self.root_async_client, cast_to=_HTTPX.Response)).json())
            async with (
                self._streams.for_a_call() as client,
                await post(
                    client, cast_to=object, stream=True, stream_cls=openai.AsyncStream[object]
                ) as chunks,
            ):
                # Some servers answer whole, though they were asked to stream.
                if "json" in chunks.response.headers.get("content-type", ""):
                    return whole(json.loads(await chunks.response.aread()))
                events = Events()
                async for chunk in chunks:
                    take(events.as_chunk(chunk) if responses else chunk)
        except openai.APIStatusError as error:
            raise Refusal(error.status_code, error.body, error.response.headers) from None
        except (openai.APIConnectionError, _HTTPX.RequestError):
            raise no_connection(self.endpoint) from None
        except openai.APIError as error:
            raise Refusal.in_body(error.body) from None

    @cached_property
    def _streams(self) -> "StreamClient":
        from groundling.models.streams import StreamClient

        return StreamClient(self.root_async_client, self.endpoint)

    def _payload(self, messages: list[ChatMessage], responses: bool, **options: Any) -> dict[str, Any]:
        if responses or self._use_responses_api(options):
            options.pop("stream_options", None)
            # With nothing stored at the provider, its reasoning must travel through us.
            options |= {"store": False, "include": ["reasoning.encrypted_content"]}
            return self._get_request_payload([as_blocks(message) for message in messages], **options)
        # The messages are in this API's shape already, and the library would drop tool calls' signatures.
        return self._get_request_payload([], **options) | {"messages": messages}
