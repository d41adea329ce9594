"""How a skill is chosen, and its request filled in."""

import subprocess
import sys

import pytest
from pydantic import BaseModel, Field

from groundling.engine.skill import Reading
from tests.helpers.model_server import REPLY, error
from tests.helpers.requests import assistant, content, plain, user
from tests.helpers.shim import bare_environment
from tests.helpers.skills import returning, skill, steps, with_only


class Booking(BaseModel):
    hours: int = Field(description="How long")


async def book(self, request):
    return f"Booked for {request.hours}." if request else "For how long?"


def booking(**reading):
    read = returning(Reading(schema=Booking, **reading))
    return skill("rooms", description="Books rooms.", read=read, answer=book)


def named(name, **reading):
    return skill(
        name, description=f"All about {name}.", read=returning(Reading(**reading)), answer=returning(name)
    )


def test_one_call_chooses_the_skill_and_fills_its_schema(chat, model):
    model.understand(("rooms", {"hours": 3}))
    history = {"messages": [user("Is the Ada room free?"), assistant("It is."), user("tres horas")]}
    response = with_only(chat, named("menus", sure=True), booking(facts="Open: Ada."))(history)
    assert (content(response), response["metadata"]["mode"]) == ("Booked for 3.", "model")
    (call,) = model.received
    assert all(words in call.system for words in ("All about menus.", "Books rooms.", "- hours: How long"))
    assert all(words in call.text for words in ("Open: Ada.", "Is the Ada room free?", "tres horas"))
    assert [(step["skill"], step["request"]) for step in steps(response, "understand")] == [
        ("rooms", {"hours": 3})
    ]


def test_a_lone_skill_is_asked_about_only_if_it_has_a_schema(chat, model):
    model.understand({"hours": 2})
    assert content(with_only(chat, booking())(plain())) == "Booked for 2."
    assert content(with_only(chat, skill("chatty"), named("tools", lends_only=True))(plain())) == REPLY
    assert (len(model.readings), len(model.replies)) == (1, 1)


def test_code_answers_alone_only_what_it_has_read_whole(chat, model):
    response = with_only(chat, booking(), named("menus", whole=True, sure=True))(plain())
    assert (content(response), response["metadata"]["mode"], model.received) == ("menus", "shortcut", [])


@pytest.mark.parametrize("answer", [error(400), "No idea.", ("nobody", {}), ("rooms", {"hours": "many"})])
def test_the_turn_goes_on_when_the_call_fails_or_cannot_be_read(chat, model, answer):
    model.understand(answer)
    assert content(with_only(chat, named("menus"), booking(sure=True))(plain())) == "For how long?"


def test_the_same_call_looks_for_signs_of_risk(chat, model):
    model.understand({"hours": 1}, at_risk=True)
    response = with_only(chat, booking())(plain())
    assert response["metadata"]["welfare"]
    assert "Booked" not in content(response)


@pytest.mark.parametrize(
    ("message", "chosen"),
    [("When does the canteen serve lunch?", "menus"), ("Is there a bus to the station?", "travel")],
)
@pytest.mark.parametrize("embedder", [None, "minilm"])
def test_with_no_model_the_nearest_match_wins(start, request, embedder, message, chosen):
    chat = start(request.getfixturevalue(embedder) if embedder else {})
    menus = named("menus", matches=["What is for lunch?", "The canteen opens at noon."])
    travel = named("travel", matches=["Which bus goes to the station?"])
    assert content(with_only(chat, named("idle"), menus, travel)(plain(message))) == chosen


def test_with_no_model_a_skill_that_is_sure_beats_any_match(model_free):
    skills = named("menus", matches=["lunch"]), named("travel", sure=True)
    assert content(with_only(model_free, *skills)(plain("lunch"))) == "travel"


@pytest.mark.slow
def test_a_turn_that_needs_no_model_imports_no_graph(tmp_path):
    script = (
        "import asyncio, sys; from groundling.handlers import chat;"
        "asyncio.run(chat({'messages': [{'role': 'USER', 'content': 'How do I start?'}]}));"
        "print([name for name in sys.modules if name.startswith(('langgraph', 'langchain', 'openai'))])"
    )
    assert subprocess.check_output([sys.executable, "-c", script], env=bare_environment(tmp_path)) == b"[]\n"
