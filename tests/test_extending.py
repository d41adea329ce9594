"""The tutorial's own code is run, as a reader would save it."""

import re
import shlex
import subprocess
import sys

import pytest

from tests.helpers.model_server import calls
from tests.helpers.requests import Conversation, content, plain
from tests.helpers.shim import ROOT
from tests.helpers.skills import steps

PAGE = (ROOT / "docs/developer/extending.md").read_text()
LOCKER_TOOL = '''
import groundling

@groundling.tool(writes=True)
def rent(weeks: int) -> str:
    """Rent a locker."""
    return f"Yours for {weeks} weeks."
'''
LOCKER_PROCEDURE = """
intent: rent_locker
category: lockers
title: rent a locker
examples: [Rent a locker, I want to rent a locker, I need a locker, Can I get a locker?, A locker please]
required_data:
  - {name: weeks, type: number, question: "For how many weeks?"}
steps:
  - {id: ask, type: interrupt, action: confirm, message: "Rent it for {weeks} weeks?", on_accept: rent}
  - {id: rent, type: tool_call, tool: rent, arguments: {weeks: "{weeks}"}, next: done}
  - {id: done, type: llm_response, message: "{rent.text}"}
"""


@pytest.fixture
def desk(tmp_path, monkeypatch):
    """Save the page's files as they stand before a heading. Each block follows the name of its file."""
    monkeypatch.setattr(sys, "path", [*sys.path])

    def save(until):
        folder = tmp_path / "desk"
        folder.mkdir()
        for name, code in re.findall(r"`(\S+)`:\n\n```\w+\n(.*?)```", PAGE[: PAGE.index(until)], re.DOTALL):
            with (folder / name).open("a") as file:
                file.write(code)
        return {"GROUNDLING_ASSISTANTS": str(folder), "GROUNDLING_ASSISTANT": "desk"}

    return save


def offered(model):
    return {one["function"]["name"] for one in model.replies[-1].body["tools"]}


def student(chat, user):
    return Conversation(chat, {"conversationId": user, "user": {"userId": user}})


def test_the_first_tool_is_offered_beside_the_desks_procedures(desk, start, model):
    env = desk("## Tools that know")
    assert "Which room would you like?" in content(student(start(env), "alice").say("Book a study room"))
    model.understand(("toolbox", {}))
    model.say(calls(("transcript_fee", {"speed": "express", "copies": 2})), "They cost 30 pounds.")
    reply = start(model.env, **env)(plain("What do two express transcripts cost?"))
    assert content(reply) == "They cost 30 pounds."
    assert '{"pounds": 30}' in model.replies[-1].body["messages"][-1]["content"]
    assert offered(model) == {"transcript_fee", "calculator"}


@pytest.mark.parametrize(
    "question", ["How much is an express transcript?", "What do two express transcripts cost?"]
)
def test_a_question_that_sounds_like_an_order_can_still_reach_a_tool(desk, start, model, minilm, question):
    model.understand(("toolbox", {}))
    model.say(calls(("transcript_fee", {"speed": "express", "copies": 2})), "They cost 30 pounds.")
    alice = student(start(model.env, **desk("## Tools that know"), **minilm), "alice")
    assert content(alice.say(question)) == "They cost 30 pounds."
    assert "- transcript_fee:" in model.readings[-1].system


def test_the_desks_procedure_writes_to_the_readers_registry_after_a_yes(desk, start):
    chat = start(desk("## A skill"))
    alice, bob, dan = (student(chat, user) for user in ("alice", "bob", "dan"))
    for message in ("I need an official transcript", "express"):
        alice.say(message)
    assert "Shall I order your official transcript" in content(alice.say("alice@example.org"))
    assert content(alice.say("yes")) == "The registry has your order, number 1."
    assert "your record shows unpaid fees" in content(bob.say("I need an official transcript"))
    assert "not on our register" in content(dan.say("I need an official transcript"))


def test_a_copy_of_the_desk_takes_a_new_procedure_with_a_tool_of_its_own(desk, start, tmp_path):
    env, folder = desk("## A skill"), tmp_path / "desk"
    [copying] = re.findall(r"^\$ (cp .*)", (ROOT / "docs/developer/procedures.md").read_text(), re.MULTILINE)
    (tmp_path / "src").symlink_to(ROOT / "src")
    subprocess.run(shlex.split(copying), cwd=tmp_path, check=True)
    file = folder / "desk.yaml"
    file.write_text(
        file.read_text()
        .replace("bundled:", "")
        .replace("[registry:student", "[lockers:rent, registry:student")
    )
    (folder / "lockers.py").write_text(LOCKER_TOOL)
    (folder / "servicedesk/procedures/locker.yaml").write_text(LOCKER_PROCEDURE)
    alice = student(start(env), "alice")
    assert content(alice.say("I want to rent a locker for 6 weeks")) == "Rent it for 6 weeks?"
    assert content(alice.say("no, 8 weeks")).endswith("Rent it for 8 weeks?")
    assert content(alice.say("yes")) == "Yours for 8 weeks."


def test_the_skill_is_chosen_and_its_schema_filled_by_one_call(desk, start, model):
    env = desk("## What a tool takes") | {"GROUNDLING_ASSISTANT": "library"}
    model.understand(("Fines", {"days_late": 7}))
    assert (
        content(start(model.env, **env)(plain("Mi libro lleva una semana de retraso")))
        == "The fine is £2.10."
    )
    assert len(model.received) == 1
    assert content(start(env)(plain("What is the fine if I am late?"))) == "The fine is 30p a day."


def test_a_model_can_neither_set_the_caller_nor_see_a_tool_that_writes(desk, start, model, tmp_path):
    env = desk("## A skill")
    file = tmp_path / "desk/desk.yaml"
    file.write_text(file.read_text().replace("calculator", "registry:student_record"))
    chat = start(model.env, **env)

    def record_of(user, **arguments):
        model.understand(("toolbox", {}))
        model.say(calls(("student_record", arguments)), "Here you are.")
        *_, step = steps(chat(plain("Do I owe anything?") | {"user": {"userId": user}}), "tool")
        return step["observation"]

    assert [record_of("alice"), record_of("bob")] == ['{"unpaid_fees": false}', '{"unpaid_fees": true}']
    assert record_of("alice", caller={"user_id": "bob"}) == "Error: caller is not a known key"
    assert offered(model) == {"transcript_fee", "student_record"}
    assert "- student_record: Whether the student owes fees." in model.readings[-1].system
    schemas = {one["function"]["name"]: one["function"] for one in model.replies[-1].body["tools"]}
    assert schemas["student_record"]["parameters"]["properties"] == {}
