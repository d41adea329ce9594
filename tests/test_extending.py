"""The tutorial's own code is run, as a reader would save it."""

import re
import sys

import pytest

from tests.helpers.model_server import calls
from tests.helpers.requests import Conversation, content, plain
from tests.helpers.shim import ROOT
from tests.helpers.skills import steps

PAGE = (ROOT / "docs/developer/extending.md").read_text()


@pytest.fixture
def library(tmp_path, monkeypatch):
    """Save the page's files as they stand before a heading. Each block follows the name of its file."""
    monkeypatch.setattr(sys, "path", [*sys.path])

    def save(until):
        folder = tmp_path / "library"
        (folder / "procedures").mkdir(parents=True)
        for name, code in re.findall(r"`(\S+)`:\n\n```\w+\n(.*?)```", PAGE[: PAGE.index(until)], re.DOTALL):
            with (folder / name).open("a" if name.endswith(".py") else "w") as file:
                file.write(code)
        return {"GROUNDLING_ASSISTANTS": str(folder), "GROUNDLING_ASSISTANT": "library"}

    return save


def offered(model):
    return {one["function"]["name"]: one["function"] for one in model.replies[-1].body["tools"]}


def test_the_first_tool(library, start, model):
    chat = start(model.env, **library("## A tool that knows"))
    model.say(calls(("free_rooms", {"people": 5})), "Elm has 8 seats, and Oak has 20.")
    assert content(chat(plain("Is there a room for five?"))) == "Elm has 8 seats, and Oak has 20."
    assert set(offered(model)) == {"free_rooms", "calculator"}
    assert '{"Elm": 8, "Oak": 20}' in model.replies[-1].body["messages"][-1]["content"]


def test_a_booking_needs_a_yes_and_belongs_to_its_caller(library, start, model):
    env = library("## A skill")
    without_model, chat = start(env), start(model.env, **env)
    sam, kim = (
        Conversation(without_model, {"conversationId": user, "user": {"userId": user}})
        for user in ("sam", "kim")
    )

    def rooms_of(user, **arguments):
        model.understand(("toolbox", {}))
        model.say(calls(("my_rooms", arguments)), "Here you are.")
        [step] = steps(chat(plain("What have I got?") | {"user": {"userId": user}}), "tool")
        return step["observation"]

    assert "Shall I book Elm?" in content(sam.say("Please book Elm"))
    assert rooms_of("sam") == "None."
    assert content(sam.say("yes")) == "Elm is yours."
    kim.say("Please book Elm")
    assert "Elm is taken." in content(kim.say("yes"))
    assert [rooms_of("sam"), rooms_of("kim")] == ["Elm", "None."]
    assert rooms_of("kim", caller={"user_id": "sam"}) == "Error: caller is not a known key"
    assert "- my_rooms: The rooms that the user has booked." in model.readings[-1].system
    assert "book_room" not in offered(model)
    assert offered(model)["my_rooms"]["parameters"]["properties"] == {}


def test_the_skill_is_chosen_and_its_schema_filled_by_one_call(library, start, model):
    env = library("## What a tool takes") | {"GROUNDLING_ASSISTANT": "desk"}
    model.understand(("Fines", {"days_late": 7}))
    assert (
        content(start(model.env, **env)(plain("Mi libro lleva una semana de retraso")))
        == "The fine is £2.10."
    )
    assert len(model.received) == 1
    assert content(start(env)(plain("What is the fine if I am late?"))) == "The fine is 30p a day."
