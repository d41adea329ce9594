"""One attempt at one endpoint. What the endpoint refuses by name is left out, and remembered."""

import asyncio
import json
import re
from collections.abc import Callable
from dataclasses import replace
from typing import Any, Protocol

from groundling.files import wording
from groundling.models.faults import Refusal
from groundling.models.images import image_urls, with_images
from groundling.models.providers import BEDROCK, OLLAMA, Endpoint
from groundling.models.reply import Reply
from groundling.models.strict import strict_schema
from groundling.models.tool_use import (
    native_fields,
    read_choice,
    with_guide,
    with_written_call,
    without_native_tools,
)
from groundling.models.types import Call, Completion, ModelFault, Usage
from groundling.tracing import Attributes, span

WORDING = wording(__file__)
_UNSUPPORTED = re.compile(r"unsupported|(?:not|n't) support|unknown|unrecogni[sz]ed|not permitted|deprecated")
# As Ollama, OpenRouter, Bedrock, vLLM and llama.cpp say it.
_NO_TOOLS = re.compile(
    r"not support (?:tools|tool use|tool call|function call)|support tool use|enable-auto-tool-choice|--jinja"
    r"|(?:tool|function) (?:use|calling)\W{1,3}(?:is )?not (?:supported|enabled)"
)
# These speak of the model, and not of one image.
_NO_IMAGES = re.compile(
    r"(?:not|n't|that) support (?:the )?(?:image (?:input|content)|images(?! \w)|vision|multimodal)"
    r"|(?:images|image input|image_url|vision)\W{1,3}(?:is |are )?not supported|required for image input"
    r"|only supported by certain models|content\W{0,2} must be a string|not a multimodal model"
    r"|unknown variant .image_url"
)
_NEEDS_RESPONSES = re.compile(
    r"v1/responses|function tools with reasoning|chatcompletion operation does not work"
)
# The parameters that a call can do without, and what the Responses API and Bedrock call them.
_PARAMETERS = {
    "response_format": ("schema", "text.format", "outputconfig", "output_config"),
    "tool_choice": ("toolchoice",),
    "max_tokens": ("max_output_tokens", "maxtokens", "maximum tokens"),
    "max_completion_tokens": ("max_output_tokens", "maxtokens", "maximum tokens"),
    "temperature": (),
    "stream_options": (),
}
# Where OpenTelemetry's conventions call a provider something else.
_CONVENTIONAL_NAMES = {
    "azure_openai": "azure.ai.openai",
    "bedrock": "aws.bedrock",
    "google_ai": "gcp.gemini",
    "xai": "x_ai",
}
_OTHER_NAME = {"max_tokens": "max_completion_tokens", "max_completion_tokens": "max_tokens"}
_MAX_REFUSED_SCHEMAS = 256


class Transport(Protocol):
    async def send(self, request: dict[str, Any], take: Callable[[Any], None]) -> None: ...


class Client:
    def __init__(self, endpoint: Endpoint) -> None:
        self._endpoint = endpoint
        self._unsupported = set(endpoint.unsupported)
        self._refused_schemas: list[dict[str, Any]] = []
        self._ignores_schemas = endpoint.provider.may_ignore_schemas
        self._has_vision = None if endpoint.provider is OLLAMA else True
        self._transport = _connect(endpoint)
        self._loop: asyncio.AbstractEventLoop | None = None

    async def complete(self, call: Call, usage: Usage) -> Completion:
        """Raises `ModelFault`. The caller bounds the time."""
        refused = self._unsupported | ({"response_format"} if call.schema in self._refused_schemas else set())
        if image_urls(call.messages) and not await self._may_see():
            refused.add("images")
        # Ollama ignores `tool_choice` but enforces any schema, so only a schema can require a tool.
        if call.choice == "required" and self._endpoint.provider is OLLAMA:
            refused.add("tools")
        while True:
            as_json = bool(call.tools) and "tools" in refused
            asked = self._with_visible_images(without_native_tools(call) if as_json else call, refused)
            options = self._options(asked, refused, explain_schema=not as_json)
            images = image_urls(asked.messages)
            try:
                completion = await self._request(asked, options, refused, usage)
                break
            except Refusal as refusal:
                if not (named := self._objected_to(refusal, options, bool(images)) - refused):
                    raise refusal.fault(self._endpoint, with_images=bool(images)) from None
                refused |= named
                # One caller's value or schema being refused says nothing about the next caller's.
                if _UNSUPPORTED.search(refusal.said) or named.isdisjoint(_PARAMETERS):
                    self._unsupported |= named - {"response_format"}

        if call.schema and not as_json:
            self._note_schema(call.schema, completion, refused)
        saw_images = len(images) == len(image_urls(call.messages))
        completion = replace(completion, by=self._endpoint.label, saw_images=saw_images)
        return with_written_call(read_choice(completion) if as_json else completion, call)

    async def _may_see(self) -> bool:
        if self._has_vision is None:
            from groundling.models.ollama import has_vision

            self._has_vision = await has_vision(self._endpoint)
        return bool(self._has_vision)

    def _with_visible_images(self, call: Call, refused: set[str]) -> Call:
        def can_see(url: str) -> bool:
            return "images" not in refused and ("image_links" not in refused or url.startswith("data:"))

        return replace(call, messages=with_images(call.messages, can_see))

    def _options(self, call: Call, refused: set[str], *, explain_schema: bool) -> dict[str, Any]:
        form = (
            self._response_format(call.schema) if call.schema and "response_format" not in refused else None
        )
        enforced = form and form["json_schema"]["strict"] and not self._ignores_schemas
        if call.schema and explain_schema and not enforced:
            schema = json.dumps(call.schema, ensure_ascii=False, separators=(",", ":"))
            call = replace(call, messages=with_guide(call.messages, WORDING["schema"].format(schema=schema)))
        if call.choice == "none" and refused & {"tool_choice", "tool_choice_none"}:
            call = replace(call, tools=())
        limit = self._endpoint.max_tokens_field
        options = {
            "temperature": call.temperature,
            _OTHER_NAME[limit] if limit in refused else limit: call.max_tokens,
            "stream_options": {"include_usage": True} if call.listener else None,
            "response_format": form,
            **native_fields(call, self._endpoint.label),
        }
        return {name: value for name, value in options.items() if value is not None and name not in refused}

    def _response_format(self, schema: dict[str, Any]) -> dict[str, Any] | None:
        rules = self._endpoint.provider.schemas
        strict = schema if rules == "any" else strict_schema(schema, keep_optional=rules == "closed")
        if not strict and rules == "closed":
            return None
        form = {"name": "reply", "schema": strict or schema, "strict": bool(strict)}
        return {"type": "json_schema", "json_schema": form}

    def _note_schema(self, schema: dict[str, Any], completion: Completion, refused: set[str]) -> None:
        if "response_format" in refused:
            if schema not in self._refused_schemas:
                self._refused_schemas = [schema, *self._refused_schemas[: _MAX_REFUSED_SCHEMAS - 1]]
        elif completion.whole and not completion.calls and not completion.text.startswith(("{", "[")):
            self._ignores_schemas = True

    async def _request(
        self, call: Call, options: dict[str, Any], refused: set[str], usage: Usage
    ) -> Completion:
        reply = Reply(unopened_think=self._endpoint.unopened_think)

        def take(body: Any) -> None:
            if body.get("error"):
                raise Refusal.in_body(body["error"])
            reply.add(body)
            if call.listener and (text := reply.news()) is not None:
                call.listener(text)

        responses = "chat" in refused or ("tools" in options and "chat_with_tools" in refused)
        responses &= self._endpoint.provider.responses_api
        usage.model_calls += 1
        try:
            with span(f"chat {self._endpoint.model}", self._described(), client=True) as attributes:
                request = {**options, "stream": bool(call.listener), "responses": responses}
                await self._for_this_loop().send(request, take)
                attributes["gen_ai.usage.input_tokens"] = reply.input_tokens
                attributes["gen_ai.usage.output_tokens"] = reply.output_tokens
                return reply.finish()
        except (ValueError, TypeError, AttributeError, KeyError, OverflowError, RecursionError):
            setting = self._endpoint.provider.url_setting
            raise ModelFault(
                f"the answer was not a chat completion; check {setting}", transient=True
            ) from None
        finally:
            usage.input_tokens += reply.input_tokens
            usage.output_tokens += reply.output_tokens

    def _described(self) -> Attributes:
        name = self._endpoint.provider.name
        return {
            "gen_ai.operation.name": "chat",
            "gen_ai.provider.name": _CONVENTIONAL_NAMES.get(name, name),
            "gen_ai.request.model": self._endpoint.model,
        }

    def _objected_to(self, refusal: Refusal, options: dict[str, Any], with_images: bool) -> set[str]:
        """The parameters or features that the server names as its reason."""
        said = refusal.said
        # These quote the user or the model, whose words must not change how we call.
        if refusal.is_filter or refusal.is_botched:
            return set()
        if self._endpoint.provider.responses_api and _NEEDS_RESPONSES.search(said):
            return {"chat_with_tools" if "tools" in said else "chat"}
        if with_images and _NO_IMAGES.search(said):
            return {"images"}
        if with_images and "image urls are not" in said:
            return {"image_links"}
        if "tools" in options and _NO_TOOLS.search(said):
            return {"tools"}
        if refusal.status not in (400, 422):
            return set()
        sent = options.keys() & _PARAMETERS
        named = {name for name in sent if any(word in said for word in (name, *_PARAMETERS[name]))}
        # A complaint about a schema may quote its fields, and one of them may be "temperature".
        return {"response_format"} if "response_format" in named else named

    def _for_this_loop(self) -> Transport:
        """Pooled connections belong to one event loop, and a script may call `asyncio.run` twice."""
        loop = asyncio.get_running_loop()
        if self._loop not in (None, loop):
            self._transport = _connect(self._endpoint)
        self._loop = loop
        return self._transport


def _connect(endpoint: Endpoint) -> Transport:
    if endpoint.provider is BEDROCK:
        from groundling.models.bedrock import Bedrock

        return Bedrock(endpoint)
    from groundling.models.chat_openai import Chat

    return Chat.at(endpoint)
