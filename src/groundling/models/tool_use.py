"""A call with tools, in a provider's own terms, or as JSON for a model that has no tool calling."""

import json
import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from typing import Any

from pydantic_core import from_json

from groundling.files import wording
from groundling.models.calls import is_object
from groundling.models.typed import parse, with_latex_escaped
from groundling.models.types import Call, ChatMessage, Completion, ModelFault, Round, ToolCall, ToolSpec
from groundling.text import clean, paragraphs

WORDING = wording(__file__)
_WRITTEN_CALL = re.compile(r"(?:^|<tool_call>\s*)(\{.*\})", re.DOTALL | re.MULTILINE)


def native_fields(call: Call, label: str) -> dict[str, Any]:
    """The request's `messages`, `tools` and `tool_choice`."""
    messages = list(call.messages)
    for number, round_ in enumerate(call.rounds):
        # A model that takes over from another would be refused for lacking that one's signatures.
        messages += _as_sent(round_, number) if round_.asked.by == label else _retold(round_)
    if not call.tools:
        return {"messages": messages}
    tools = [
        {
            "type": "function",
            "function": {"name": t.name, "description": t.description, "parameters": t.schema},
        }
        for t in call.tools
    ]
    return {
        "messages": messages,
        "tools": tools,
        "tool_choice": None if call.choice == "auto" else call.choice,
    }


def without_native_tools(call: Call) -> Call:
    """The same call with the tools in the prompt, and the choice between them held to a JSON schema."""
    retold = [message for round_ in call.rounds for message in _retold(round_)]
    # Even the last answer is held to the schema, or a small model goes on writing calls as its reply.
    tools, listener = () if call.choice == "none" else call.tools, call.listener
    guide = paragraphs(
        WORDING["tools"].format(tools="\n".join(map(_described, tools))) if tools else "",
        WORDING["choice"][call.choice],
    )
    choices = [_object(tool={"enum": [tool.name]}, arguments=_nestable(tool.schema)) for tool in tools]
    return replace(
        call,
        messages=with_guide([*call.messages, *retold], guide),
        tools=(),
        rounds=(),
        schema={"anyOf": choices + [_object(answer={"type": "string"})] * (call.choice != "required")},
        listener=listener and (lambda text: listener(_answer_so_far(text))),
    )


def with_guide(messages: list[ChatMessage], guide: str) -> list[ChatMessage]:
    """Some chat templates take only one system message, so the guide joins it."""
    first, *rest = messages
    if first["role"] != "system":
        return [{"role": "system", "content": guide}, *messages]
    return [first | {"content": paragraphs(first["content"], guide)}, *rest]


def read_choice(completion: Completion) -> Completion:
    """The tool call or the answer in the reply to such a call. Plain text is an answer."""
    if not completion.text.startswith(("{", "[{", "```")):
        return completion
    chosen = parse(completion.text)
    calls = [
        ToolCall(clean(str(one["tool"])), json.dumps(one.get("arguments") or {}))
        for one in (chosen if isinstance(chosen, list) else [chosen])
        if isinstance(one, dict) and one.get("tool")
    ]
    answer = (
        clean(str(chosen.get("answer", ""))) if isinstance(chosen, dict) else _answer_so_far(completion.text)
    )
    if not (calls or answer.strip() or completion.cut):
        raise ModelFault("the reply held neither a tool call nor an answer", transient=True)
    return replace(completion, text="" if calls else answer.strip(), calls=calls, by="")


def with_written_call(completion: Completion, call: Call) -> Completion:
    """A small model may write its call in the reply, where its server then fails to see it."""
    if not call.tools or completion.calls or not (found := _WRITTEN_CALL.search(completion.text)):
        return completion
    written = parse(found[1]) if is_object(with_latex_escaped(found[1])) else {}
    name, arguments = (
        written.get("name") or written.get("tool"),
        written.get("arguments", written.get("parameters")),
    )
    if arguments is None or all(name != tool.name for tool in call.tools):
        return completion
    return replace(completion, text="", calls=[ToolCall(str(name), json.dumps(arguments))], by="")


def _answer_so_far(text: str) -> str:
    with suppress(ValueError):
        begun = from_json(with_latex_escaped(text), allow_partial="trailing-strings")
        if isinstance(begun, dict) and isinstance(begun.get("answer"), str):
            return clean(begun["answer"]).lstrip()
    return ""


def _as_sent(round_: Round, number: int) -> Iterator[ChatMessage]:
    asked = round_.asked
    ids = [call.id for call in asked.calls]
    if not all(ids) or len(set(ids)) < len(ids):
        ids = [f"call_{number}_{n}" for n in range(len(ids))]
    calls = [
        {
            "id": call_id,
            "type": "function",
            # Servers refuse to be shown again the broken JSON that their model wrote.
            "function": {
                "name": call.name,
                "arguments": call.arguments if is_object(call.arguments) else "{}",
            },
            **call.echo,
        }
        for call_id, call in zip(ids, asked.calls, strict=True)
    ]
    yield {"role": "assistant", "content": asked.text or None, "tool_calls": calls, **asked.echo}
    for call_id, observation in zip(ids, round_.observations, strict=True):
        yield {"role": "tool", "tool_call_id": call_id, "content": observation}


def _retold(round_: Round) -> Iterator[ChatMessage]:
    calls = (f'{{"tool": "{call.name}", "arguments": {call.arguments}}}' for call in round_.asked.calls)
    yield {"role": "assistant", "content": "\n".join(calls)}
    yield {"role": "user", "content": paragraphs(*round_.observations, WORDING["go_on"])}


def _described(tool: ToolSpec) -> str:
    required = tool.schema.get("required", ())
    arguments = (
        f"  - {name}{'' if name in required else ' (optional)'}: {_meaning(field)}"
        for name, field in tool.schema.get("properties", {}).items()
    )
    return "\n".join([f"- {tool.name}: {tool.description}", *arguments])


def _meaning(field: Any) -> str:
    if not isinstance(field, dict):
        return "any value"
    choices = f" One of {json.dumps(field['enum'])}." if "enum" in field else ""
    return f"{field.get('description') or field.get('type', '')}{choices}"


def _nestable(schema: dict[str, Any]) -> dict[str, Any]:
    """A `$ref` would point at the wrong root. The arguments are validated in any case."""
    return {"type": "object"} if '"$ref"' in json.dumps(schema) else schema


def _object(**properties: Any) -> dict[str, Any]:
    return {
        "type": "object",
        "properties": properties,
        "required": list(properties),
        "additionalProperties": False,
    }
