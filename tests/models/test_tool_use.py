"""Providers' oddities around tool calls and reasoning."""

import json

import pytest

from tests.helpers.model_server import Raw, Stream, calls, chunk, completion, error
from tests.helpers.requests import content, example, plain
from tests.helpers.skills import Probe, lending, steps, with_only

NO_TOOLS = error(400, "registry.ollama.ai/library/small:latest does not support tools")


def piece(arguments, name=None, **fields):
    return chunk(tool_calls=[{"function": {"name": name, "arguments": arguments}, **fields}])


@pytest.fixture
def probe(chat):
    with_only(chat, lending(probe := Probe("look")))
    return probe


@pytest.mark.parametrize(
    ("pieces", "expected"),
    [
        ([piece('{"a"', "look"), piece(": 1"), piece("}")], [{"a": 1}]),
        ([piece('{"a"', "look"), piece(": 1}", "look")], [{"a": 1}]),
        ([piece('{"a": 1}', "look"), piece('{"a": 2}', "look")], [{"a": 1}, {"a": 2}]),
        ([piece(f'{{"a": {n}}}', "look", index=0, id=f"c{n}") for n in (1, 2)], [{"a": 1}, {"a": 2}]),
        (
            [
                *(piece('{"a": ', "look", index=n, id=f"c{n}") for n in (0, 1)),
                piece("1}", index=0),
                piece("2}", index=1),
            ],
            [{"a": 1}, {"a": 2}],
        ),
        ([piece({"a": 1}, "look")], [{"a": 1}]),
        ([piece(json.dumps('{"a": 1}'), "look")], [{"a": 1}]),
        ([piece("", "look")], [{}]),
    ],
    ids=["gemini", "name repeated", "no index", "ollama", "interleaved", "object", "encoded twice", "empty"],
)
def test_streamed_calls_are_put_together(chat, model, probe, pieces, expected):
    model.say(Stream([*pieces, chunk(finish="stop"), "[DONE]"]))
    chat.events(plain())
    assert probe.calls == expected
    sent = model.replies[1].body["messages"]
    ids = [call["id"] for call in sent[2]["tool_calls"]]
    assert [message["tool_call_id"] for message in sent[3:]] == ids
    assert len(set(filter(None, ids))) == len(expected)


@pytest.mark.parametrize("streamed", [False, True])
def test_signatures_and_reasoning_details_are_sent_back(chat, model, probe, streamed):
    signature = {"google": {"thought_signature": "c2ln"}}
    details = [{"type": "reasoning.encrypted", "data": "ZW5j", "index": 0}]
    asked = calls(("look", {}), reasoning_details=details)
    asked.tool_calls[0]["extra_content"] = signature
    model.say(asked)
    (chat.events if streamed else chat)(plain())
    echoed = model.replies[1].body["messages"][2]
    assert (echoed["tool_calls"][0]["extra_content"], echoed["reasoning_details"]) == (signature, details)


def test_a_fallback_model_is_told_of_the_calls_in_plain_messages(start, model):
    chat = with_only(start(model.env, GROUNDLING_FALLBACK_MODEL="other"), lending(Probe("look", "Blue.")))
    model.say(calls(("look", {})), error(401), "It is blue.")
    assert content(chat(plain())) == "It is blue."
    assert (model.replies[2].observations, "Blue." in model.replies[2].text) == ([], True)


@pytest.mark.parametrize("streamed", [False, True])
def test_a_model_without_tool_calling_chooses_through_a_schema(chat, model, probe, streamed):
    model.say(NO_TOOLS, '{"tool": "look", "arguments": {"a": 1}}', r'{"answer": "It is $\frac{a}{b}$."}')
    events = chat.events(plain()) if streamed else []
    assert content(events[-1].data if streamed else chat(plain())) == r"It is $\frac{a}{b}$."
    assert probe.calls == [{"a": 1}]
    assert "answer" not in "".join(event.data["text"] for event in events if event.kind == "token")
    assert len(model.replies[1].body["response_format"]["json_schema"]["schema"]["anyOf"]) == 2

    chat(plain())
    assert [bool(call.offered) for call in model.replies] == [True, False, False, False]


@pytest.mark.parametrize(
    "last",
    [
        '{"answer": "Blue."}',
        '{"tool": "look", "arguments": {"b": "c"}}',
        json.dumps({"answer": '{"name": "look", "arguments": {}, "tool_result": ""}'}),
    ],
)
def test_a_call_written_after_the_tools_have_ended_is_never_the_reply(chat, model, last):
    with_only(chat, lending(Probe("look", "Blue.")), max_steps=1)
    model.say(NO_TOOLS, '{"tool": "look", "arguments": {}}', last)
    assert content(chat(plain())).startswith("Blue.")
    [only] = model.replies[2].body["response_format"]["json_schema"]["schema"]["anyOf"]
    assert only["required"] == ["answer"]


@pytest.mark.parametrize(
    ("written", "made"),
    [
        ('{"name": "look", "parameters": {"a": 1}}', [{"a": 1}]),
        ('<tool_call>\n{"name": "look", "arguments": {"a": 1}}\n</tool_call>', [{"a": 1}]),
        ('I will use look.\n\n{\n  "name": "look",\n  "arguments": {"a": 1}\n}', [{"a": 1}]),
        ('Like so:\n```json\n{"name": "look", "arguments": {"a": 1}}\n```\nOne moment.', [{"a": 1}]),
        ('{"name": "Ada", "arguments": {}}', []),
        ('A call such as {"name": "look", "arguments": {}} has two keys.', []),
    ],
)
def test_a_call_written_as_the_reply_is_made(chat, model, probe, written, made):
    model.say(written, "Found it.")
    assert (content(chat(plain())), probe.calls) == ("Found it." if made else written, made)


REASONINGS = [
    completion("Yes.", reasoning="I pondered."),
    completion("Yes.", reasoning_content="I pondered."),
    completion("Yes.", reasoning_details=[{"type": "reasoning.text", "text": "I pondered."}]),
    completion([{"type": "thinking", "thinking": "I pondered."}, {"type": "text", "text": "Yes."}]),
    completion("<think>I pondered.</think>Yes."),
    completion("I pondered.</think>Yes."),
]


@pytest.mark.parametrize("body", REASONINGS)
def test_reasoning_is_traced_wherever_it_was_put_but_never_a_tutors(chat, model, body):
    model.reply = Raw(body)
    response = chat(plain(configuration={"type": "agent"}))
    assert content(response) == "Yes."
    assert [step["reasoning"] for step in steps(response, "reasoning")] == ["I pondered."]
    assert "pondered" not in repr(chat.events(example("projectile")))
