import json

import pytest
import yaml

from groundling.support.procedures.checks import use_problems
from groundling.support.procedures.loader import load
from groundling.tools.tool import Tool

SOUND = """
intent: close_account
category: account
title: close an account
examples: [close my account]
required_data:
  - {name: account, type: record, pattern: 'A\\d+', question: "Which one?"}
steps:
  - {id: found, type: tool_call, tool: find, arguments: {id: "{account}"}, next: is_open}
  - {id: is_open, type: logic_gate, condition: {field: found.open, op: eq, value: true},
     on_true: ask, on_false: rule}
  - {id: ask, type: interrupt, action: confirm, message: "Close {account}?", on_accept: close}
  - {id: close, type: tool_call, tool: close, arguments: {id: "{account}"}, next: done}
  - {id: done, type: llm_response, message: Closed.}
  - {id: rule, type: retrieval, section: Closing, next: refuse}
  - {id: refuse, type: llm_response, message: "No. {rule.quote}"}
"""
SCHEMA = {"properties": {"id": {}}, "required": ["id"]}
TOOLS = {
    "find": Tool("find", "", SCHEMA, None, fields=["open"]),
    "close": Tool("close", "", SCHEMA, None, writes=True),
    "vague": Tool("vague", "", SCHEMA, None, writes=True, unmarked=True),
}


def problems(folder):
    book = load([folder])
    found = (use_problems(one, TOOLS, ["closing"]) for one in book.procedures.values())
    return book.problems + [problem for some in found for problem in some]


def changed(step, **keys):
    content = yaml.safe_load(SOUND)
    target = next((one for one in content["steps"] if one["id"] == step), content)
    target.update(keys)
    for key in [key for key, value in keys.items() if value is None]:
        del target[key]
    return yaml.safe_dump(content)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_a_sound_file_passes_however_it_was_saved(tmp_path, encoding):
    (tmp_path / "phrases.txt").write_text("fermé\r\n\r\nshut it\r\n", encoding=encoding)
    (tmp_path / "a.YML").write_text(changed("", examples="phrases.txt"), encoding=encoding, newline="\r\n")
    assert problems(tmp_path) == []
    assert load([tmp_path]).examples == (("fermé", "close_account"), ("shut it", "close_account"))


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (changed("found", tool="fnd"), "step 'found': there is no tool 'fnd'; did you mean 'find'?"),
        (changed("found", arguments={"key": "x"}), "step 'found': there is no find argument 'key'"),
        (changed("close", arguments={"id": {"account": None}}), "write the argument 'id' as \"{account}\""),
        (changed("close", arguments={"id": "account"}), "write the argument 'id' as \"{account}\""),
        (changed("found", arguments={}), "step 'found': 'find' needs the argument 'id'"),
        (changed("done", message="{found.opn}"), "step 'done': there is no field 'found.opn'"),
        (changed("done", message="{acount}"), "step 'done': there is no field 'acount'; did you mean"),
        (changed("done", message="{rule.quote}"), "step 'done': uses rule.quote, but can be reached without"),
        (changed("done", message="{account"), "step 'done': a brace"),
        (changed("rule", section="Opening"), "step 'rule': there is no policy section 'Opening'"),
        (changed("close", next="nowhere"), "step 'close': next: there is no step 'nowhere'"),
        (changed("close", next=None), "step 'close': would fall through"),
        (changed("done", next="refuse"), "step 'done': next is not a key"),
        (
            changed("close", on_refused="done"),
            "step 'done': success and failure of 'close' both fall through",
        ),
        (changed("refuse", type="retrieval", message=None, query="x"), "step 'refuse': is a dead end"),
        (changed("is_open", on_false="done"), "step 'rule': cannot be reached"),
        (changed("rule", next="found"), "is on a cycle"),
        (changed("is_open", on_missing="close"), "step 'close': 'close' writes, and can be reached without"),
        (changed("found", tool="close"), "step 'found': 'close' writes, and can be reached without"),
        (changed("found", tool="vague"), "step 'found': 'vague' is not marked read-only"),
        (changed("ask", message="Sure?"), "step 'ask': the message should show {account}"),
        (changed("", public=True), "step 'ask': a public procedure"),
        (changed("is_open", condition={"field": "account", "op": "gt", "value": "soon"}), "gt compares with"),
        (changed("is_open", condition={"field": "account", "op": "gte"}), "step 'is_open': condition.op"),
        (changed("done", type="reply"), "step 'done': needs a 'type'"),
        (changed("done", message={"account": None}), "step 'done': message should be text: put it in quotes"),
        (changed("", examples="absent.txt"), "absent.txt: No such file"),
        (changed("", version=2), "version 2 needs a newer Groundling"),
        (changed("", steps=["x"]), "step 1: "),
    ],
    ids=lambda text: "" if "\n" in text else text,
)
def test_a_fault_is_named(tmp_path, text, expected):
    (tmp_path / "a.yaml").write_text(text)
    assert any(expected in problem for problem in problems(tmp_path)), problems(tmp_path)


def test_a_broken_file_costs_only_its_own_procedure(tmp_path):
    for name, text in {"a": SOUND, "b": SOUND, "c": "steps: ["}.items():
        (tmp_path / f"{name}.yaml").write_text(text)
    book = load([tmp_path])
    assert list(book.procedures) == ["close_account"]
    assert f"b.yaml: the intent 'close_account' is already that of {tmp_path / 'a.yaml'}" in book.problems[0]
    assert "c.yaml, line" in book.problems[1]


def test_the_command_passes_the_bundled_procedures_and_names_a_file_and_step(run, tmp_path):
    assert len(json.loads(run("procedures", "check", "--json").stdout)["procedures"]) == 28
    (tmp_path / "own.yaml").write_text(SOUND)
    result = run("procedures", "check", tmp_path)
    assert result.returncode == 1
    assert "own.yaml: step 'found': there is no tool 'find'" in result.stderr
    assert "own.yaml: step 'close': there is no tool 'close'" in result.stdout


@pytest.mark.parametrize(
    ("tickets", "problems"),
    [("null", []), ("create_ticket", []), ("open_case", ["tickets: there is no tool 'open_case'"])],
)
def test_the_command_names_a_ticket_tool_that_is_missing(run, tmp_path, tickets, problems):
    (tmp_path / "desk.yaml").write_text(f"extends: support\nskills:\n  support: {{tickets: {tickets}}}\n")
    env = {"GROUNDLING_ASSISTANTS": str(tmp_path)}
    result = run("procedures", "check", "--assistant", "desk", "--json", env=env)
    assert json.loads(result.stdout)["problems"] == problems
