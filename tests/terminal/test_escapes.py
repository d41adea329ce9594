"""What reaches a terminal, and commands that share a session."""

import json
import logging
import os
import pty
import subprocess
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress

import pytest

from groundling.logs import log
from groundling.terminal.console import SafeConsole
from tests.conftest import COMMAND
from tests.helpers.shim import bare_environment

CODES = "\x1b]0;title\x07\x9b2J\u202e\r[bold]"
SHOWN = r"\u001b]0;title\u0007\u009b2J\u202e\u000d[bold]"


def on_a_terminal(folder, *arguments, env=None, typed=b""):
    ours, theirs = pty.openpty()
    env = bare_environment(folder) | {"TERM": "xterm"} | (env or {})
    with subprocess.Popen([COMMAND, *arguments], env=env, stdin=theirs, stdout=theirs, stderr=theirs):
        os.close(theirs)
        shown = b""
        with suppress(OSError):
            while part := os.read(ours, 4096):
                shown += part
                if typed and shown.endswith(b"> "):
                    line, _, typed = typed.partition(b"\n")
                    os.write(ours, line + b"\n")
    os.close(ours)
    return shown.decode()


def test_codes_in_a_name_are_shown_and_json_keeps_them(run, tmp_path):
    (tmp_path / "sessions").mkdir()
    (tmp_path / "sessions" / f"{CODES}.json").write_text("{}")
    env = {"GROUNDLING_DATA": str(tmp_path)}
    assert on_a_terminal(tmp_path, "sessions", "list", env=env).startswith(SHOWN)
    assert json.loads(run("sessions", "list", "--json", env=env).stdout)["sessions"][0]["name"] == CODES


def test_codes_in_an_error_are_shown(tmp_path):
    assert on_a_terminal(tmp_path, "ask", "--request", CODES).startswith(f"groundling: {SHOWN}")


@pytest.mark.slow
def test_a_streamed_reply_is_drawn_live_but_cannot_turn_the_text_round(tmp_path, model):
    model.reply = "Read \u202ethis [bold]slowly."
    shown = on_a_terminal(tmp_path, "chat", "--assistant", "explain", env=model.env, typed=b"Why?\n/quit\n")
    assert r"Read \u202ethis [bold]slowly." in shown
    assert ("\x1b[?25l" in shown, "\u202e" in shown, r"\u001b" in shown) == (True, False, False)


def test_a_report_shows_codes_and_markup_as_text(capsys):
    SafeConsole().print("\x1b[2J[bold]name")
    assert capsys.readouterr().out == "\\u001b[2J[bold]name\n"


def test_a_hosts_log_handler_gets_no_codes(monkeypatch, caplog):
    monkeypatch.setattr(log, "handlers", [caplog.handler])
    log.log(logging.CRITICAL, "cannot read %s", CODES)
    assert caplog.messages[0] == f"cannot read {SHOWN}"


def test_questions_asked_at_once_in_one_session_are_all_kept(run, tmp_path, model):
    env = model.env | {"GROUNDLING_DATA": str(tmp_path)}
    commands = [(["ask", "Why one?"], ""), (["ask", "Why two?"], ""), (["chat"], "Why three?\nWhy four?\n")]
    with ThreadPoolExecutor() as pool:
        done = pool.map(lambda one: run(*one[0], "--session", "s", env=env, stdin=one[1]), commands)
        assert [one.returncode for one in done] == [0, 0, 0]
    messages = json.loads((tmp_path / "sessions/s.json").read_text())["request"]["messages"]
    assert sorted(one["content"] for one in messages[::2]) == [
        "Why four?",
        "Why one?",
        "Why three?",
        "Why two?",
    ]
    assert model.replies[-1].text.count("Why ") >= 4
