"""One attempt at one endpoint, through langchain-openai. Heavy: import it only when a model is set."""

import asyncio
import json
import re
from dataclasses import replace
from functools import partial
from importlib import import_module
from typing import Any

import openai
from langchain_openai.chat_models.base import BaseChatOpenAI

from groundling.models.faults import body_fault, status_fault
from groundling.models.providers import Endpoint
from groundling.models.reply import Reply
from groundling.models.tool_use import native_fields, read_choice, with_written_call, without_native_tools
from groundling.models.types import Call, Completion, ModelFault, Usage

# The SDK lets some errors of its HTTP library through. Which library that is depends on its version.
_HTTPX = import_module(openai.DefaultAsyncHttpxClient.__mro__[1].__module__.partition(".")[0])
_CONNECT_SECONDS = 5
_UNSUPPORTED = re.compile(r"unsupported|not support|unknown|unrecogni[sz]ed|not permitted|deprecated")
# As Ollama, OpenRouter, vLLM and llama.cpp say it.
_NO_TOOLS = re.compile(
    r"not support (?:tools|tool use|tool call|function call)|support tool use|enable-auto-tool-choice|--jinja"
    r"|(?:tool|function) (?:use|calling)\W{1,3}(?:is )?not (?:supported|enabled)"
)
_OTHER_NAME = {"max_tokens": "max_completion_tokens", "max_completion_tokens": "max_tokens"}


class Client:
    def __init__(self, endpoint: Endpoint) -> None:
        self._endpoint = endpoint
        self._unsupported: set[str] = set() if endpoint.takes_temperature else {"temperature"}
        if not endpoint.native_tools:
            self._unsupported.add("tools")
        header = endpoint.provider.key_header
        self._headers = {"Authorization": openai.Omit(), header: endpoint.key} if header else {}
        self._sdk = self._connect()
        self._loop: asyncio.AbstractEventLoop | None = None

    async def complete(self, call: Call, usage: Usage) -> Completion:
        """Raises `ModelFault`. The caller bounds the time."""
        refused = set(self._unsupported)
        while True:
            as_json = bool(call.tools) and "tools" in refused
            asked = without_native_tools(call) if as_json else call
            options = self._options(asked, refused)
            try:
                completion = replace(await self._request(asked, options, usage), by=self._endpoint.label)
                return with_written_call(read_choice(completion) if as_json else completion, call)
            except openai.APIStatusError as error:
                # A server that objects to a parameter by name is asked again without it.
                said = str(error.body).lower()
                if not (named := _objected_to(options, error.status_code, said)):
                    raise status_fault(
                        self._endpoint, error.status_code, said, error.response.headers
                    ) from None
                refused |= named
                # One caller's value being out of range says nothing about the next caller's.
                if _NO_TOOLS.search(said) or (_UNSUPPORTED.search(said) and "response_format" not in named):
                    self._unsupported |= named
            except (openai.APIConnectionError, _HTTPX.RequestError):
                setting = self._endpoint.provider.url_setting
                raise ModelFault(f"the connection failed; check {setting}", passing=True) from None
            except openai.APIError as error:
                raise body_fault(self._endpoint, error.body) from None

    def _options(self, call: Call, refused: set[str]) -> dict[str, Any]:
        limit = self._endpoint.max_tokens_field
        options = {
            "temperature": call.temperature,
            _OTHER_NAME[limit] if limit in refused else limit: call.max_tokens,
            "stream_options": {"include_usage": True} if call.listener else None,
            "response_format": call.schema
            and {"type": "json_schema", "json_schema": {"name": "reply", "schema": call.schema}},
            **native_fields(call, self._endpoint.label),
        }
        return {name: value for name, value in options.items() if value is not None and name not in refused}

    async def _request(self, call: Call, options: dict[str, Any], usage: Usage) -> Completion:
        reply = Reply(unopened_think=self._endpoint.unopened_think)
        usage.model_calls += 1
        try:
            # The raw JSON, because LangChain's messages drop fields that providers need sent back.
            post = partial(
                self._for_this_loop().post,
                "/chat/completions",
                cast_to=object,
                body={"model": self._endpoint.model, "stream": bool(call.listener), **options},
                options={"headers": self._headers, "security": {"bearer_auth": True}},
            )
            if not call.listener:
                self._add(reply, (await post(cast_to=_HTTPX.Response)).json())
                return reply.finish(streamed=False)
            async with await post(stream=True, stream_cls=openai.AsyncStream[object]) as chunks:
                # Some servers answer whole, though they were asked to stream.
                if "json" in chunks.response.headers.get("content-type", ""):
                    self._add(reply, json.loads(await chunks.response.aread()))
                    return reply.finish(streamed=False)
                async for chunk in chunks:
                    self._add(reply, chunk)
                    if (text := reply.news()) is not None:
                        call.listener(text)
            return reply.finish(streamed=True)
        except (ValueError, TypeError, AttributeError, KeyError, OverflowError, RecursionError):
            setting = self._endpoint.provider.url_setting
            raise ModelFault(f"the answer was not a chat completion; check {setting}", passing=True) from None
        finally:
            usage.input_tokens += reply.input_tokens
            usage.output_tokens += reply.output_tokens

    def _add(self, reply: Reply, body: Any) -> None:
        if body.get("error"):
            raise body_fault(self._endpoint, body["error"])
        reply.add(body)

    def _for_this_loop(self) -> Any:
        """Pooled connections belong to one event loop, and a script may call `asyncio.run` twice."""
        loop = asyncio.get_running_loop()
        if self._loop not in (None, loop):
            self._sdk = self._connect()
        self._loop = loop
        return self._sdk

    def _connect(self) -> Any:
        endpoint = self._endpoint

        # An async key also spares building a blocking client that nothing would use.
        async def key() -> str:
            return endpoint.key or "unused"

        return BaseChatOpenAI(
            model=endpoint.model,
            base_url=endpoint.url,
            api_key=key,
            default_query=endpoint.query,
            max_retries=0,
            timeout=openai.Timeout(None, connect=_CONNECT_SECONDS),
            http_async_client=openai.DefaultAsyncHttpxClient(),
        ).root_async_client


def _objected_to(options: dict[str, Any], status: int, said: str) -> set[str]:
    if "tools" in options and _NO_TOOLS.search(said):
        return {"tools"}
    named = {name for name in options if name in said or (name == "response_format" and "schema" in said)}
    # Their names also turn up in complaints about a prompt's length, or about a call that the model botched.
    return named - {"messages", "tools"} if status in (400, 422) else set()
