"""One suite that every provider must pass, each against a server that keeps to its documentation."""

import json
from typing import Literal

import pytest
from pydantic import BaseModel, Field, create_model

from groundling.models.providers import PROVIDERS
from groundling.models.typed import parse
from groundling.models.types import ContentFiltered, ImageRefused, ModelFault, Round, ToolSpec
from tests.helpers.asking import with_image
from tests.helpers.provider_servers import KEY, LINK, PNG, SERVERS, Ollama, Says

LOOK = ToolSpec("look", "Looks a thing up.", {"type": "object", "properties": {"for": {"type": "string"}}})


class Search(BaseModel):
    kind: Literal["search"]
    words: list[str] = Field(max_length=5)
    limit: int = Field(10, ge=1)


class Talk(BaseModel):
    kind: Literal["talk"]


Filters = create_model("Filters", **{f"filter_{n}": (str | None, None) for n in range(18)})


class Reading(BaseModel):
    command: Search | Talk = Field(discriminator="kind")
    filters: Filters = Field(description="What to leave out.")
    formula: str | None = Field(None, max_length=80)


@pytest.fixture(params=SERVERS, ids=lambda kind: kind.__name__)
def server(request):
    with request.param() as server:
        yield server


@pytest.fixture
def ask(asker, server):
    return asker(server.env)


def test_every_provider_has_a_server(asker):
    reached = set()
    for kind in SERVERS:
        with kind() as server:
            reached.add(asker(server.env).models.for_reply()[0].endpoint.provider)
    assert reached == set(PROVIDERS)


def test_a_reply_comes_whole_and_streamed(ask, server):
    text, heard = "Moments balance about the pivot.", []
    dialogue = [("system", "Be brief."), ("assistant", "Welcome."), ("user", "Hi."), ("user", "Why?")]
    messages = [{"role": role, "content": content} for role, content in dialogue]
    for listener in (None, heard.append):
        server.say(Says(text))
        reply = ask(messages=messages, temperature=0.2, max_tokens=100, listener=listener)
        assert (reply.text, reply.whole, reply.cut) == (text, True, False)
        assert (ask.usage.input_tokens, ask.usage.output_tokens) == (11, 7)
    assert ask.usage.model_calls == 1
    assert len(heard) > 5
    assert all(map(text.startswith, heard))


def test_tools_are_called_and_their_results_go_back(ask, server):
    wanted = [("look", r'{"for": "$\tau$"}'), ("look", '{"for": "beams"}')]
    first = "auto" if isinstance(server, Ollama) else "required"
    for listener in (None, lambda text: None):
        server.say(Says(calls=wanted), Says("Found."), Says("Done.", calls=wanted))
        asked = ask(tools=[LOOK], choice=first, listener=listener)
        assert [json.loads(call.arguments) for call in asked.calls] == [{"for": r"$\tau$"}, {"for": "beams"}]

        rounds = [Round(asked, ["Shear stress.", "They bend."])]
        for choice, text in (("auto", "Found."), ("none", "Done.")):
            reply = ask(tools=[LOOK], choice=choice, rounds=rounds, listener=listener)
            assert (reply.text, reply.calls, ask.usage.model_calls) == (text, [], 1)
            assert b"They bend." in server.received[-1].data


def test_ollama_is_held_to_a_required_tool_by_a_schema(asker):
    with Ollama() as server:
        ask = asker(server.env)
        server.say(Says('{"tool": "look", "arguments": {"for": "beams"}}'), Says("Found."))
        asked = ask(tools=[LOOK], choice="required")
        assert [(call.name, json.loads(call.arguments)) for call in asked.calls] == [
            ("look", {"for": "beams"})
        ]
        [only] = server.received[-1].body["response_format"]["json_schema"]["schema"]["anyOf"]
        assert only["properties"]["tool"] == {"enum": ["look"]}

        assert ask(tools=[LOOK], rounds=[Round(asked, ["They bend."])]).text == "Found."
        assert "tools" in server.received[-1].body


def test_typed_output_is_enforced_in_one_request_or_else_asked_for(ask, server):
    server.say(
        *[Says(r'{"command": {"kind": "talk"}, "filters": {}, "formula": "$\frac{\alpha}{\nu}$"}')] * 2
    )
    for _ in range(2):
        reading = Reading.model_validate(parse(ask(schema=Reading.model_json_schema()).text))
        assert reading.formula == r"$\frac{\alpha}{\nu}$"
        sent = server.received[-1].data
        assert (b"filter_17" in sent, b"fits this JSON Schema" in sent) == (True, not server.enforces)
    assert ask.usage.model_calls == 1
    assert len(server.received) == 2 or not server.enforces


def test_a_schema_with_no_strict_form_still_reaches_the_model(ask, server):
    server.say(Says('{"marks": {"a": 1}}'))
    schema = create_model("Marks", marks=(dict[str, int], ...)).model_json_schema()
    assert parse(ask(schema=schema).text) == {"marks": {"a": 1}}
    assert b"marks" in server.received[-1].data


def test_a_reply_that_is_cut_off_is_asked_for_again_or_marked(ask, server):
    for more in ({}, {"tools": [LOOK], "listener": lambda text: None}):
        server.say(Says("Divide it by the", cut=True), Says("Divide it by the mass."), Says("So", cut=True))
        again, marked = ask(**more), ask(max_tokens=16, **more)
        assert (again.text, again.whole, again.cut) == ("Divide it by the mass.", True, False)
        assert (marked.text, marked.whole, marked.cut) == ("So", False, True)


def test_an_image_is_shown_or_the_model_is_told_that_it_cannot_see_it(ask, server):
    for url, seen in ((PNG, server.sees), (LINK, server.sees and server.takes_links)):
        for tools in ([], [LOOK]):
            server.say(Says("A beam."))
            assert ask(with_image(url), tools=tools).saw_images is seen
            sent = server.received[-1].data.decode()
            assert (url.rpartition(",")[2] in sent, "Do not guess" in sent) == (seen, not seen)
    assert ask.usage.model_calls == 1


def test_a_filter_or_a_bad_image_is_not_retried_and_leaves_health_sound(ask, server):
    for listener in (None, lambda text: None):
        server.say(Says(flagged=True))
        with pytest.raises(ContentFiltered):
            ask(listener=listener)
        assert ask.usage.model_calls == 1
    for url in ("data:image/png;base64,AAAA", "data:image/heic;base64,AAAA") * server.sees:
        with pytest.raises(ImageRefused):
            ask(with_image(url))
        assert ask.usage.model_calls == 1
    assert ask.models.troubles() == []


def test_health_names_a_wrong_key_or_model(asker, server):
    for setting in (server.key_setting, server.model_setting):
        ask = asker(server.env | {setting: "mistyped"})
        with pytest.raises(ModelFault):
            ask(with_image(PNG))
        [trouble] = ask.models.troubles()
        assert (setting in trouble, ask.usage.model_calls) == (True, 1)
        assert KEY not in trouble
        assert "mistyped" not in trouble
