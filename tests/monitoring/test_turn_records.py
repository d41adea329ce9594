import asyncio
import json
import logging
import sys
import threading

import pytest
from fastapi.testclient import TestClient
from prometheus_client.parser import text_string_to_metric_families

from groundling.engine.record import ToolUse
from groundling.monitoring.prometheus import MAX_TOOLS, Prometheus
from groundling.mued.request import read_request
from groundling.readers import from_text
from groundling.search.library import Library
from groundling.server.app import create_app, create_gateway_app
from tests.helpers.model_server import HANG, calls, error
from tests.helpers.requests import plain

AGENT = {"configuration": {"type": "agent"}}


@pytest.fixture
def lines(capsys, caplog):
    """The JSON lines since the last call."""
    caplog.set_level(logging.INFO, "groundling")
    return lambda: [json.loads(line) for line in capsys.readouterr().err.splitlines() if line.startswith("{")]


def client_of(chat, app=create_app):
    return TestClient(app(chat.service), base_url="http://localhost")


def scrape(client):
    families = text_string_to_metric_families(client.get("/metrics").text)
    return {
        (
            sample.name.removeprefix("groundling_"),
            *map(sample.labels.get, sorted(sample.labels)),
        ): sample.value
        for family in families
        for sample in family.samples
    }


def test_the_line_and_the_metrics_tell_of_tools_and_hold_nobodys_words(chat, model, lines):
    model.say(
        calls(("calculator", {"expression": "6*7"}), ('private\n"tool', {"q": "private"})),
        "It is 99.",
        "It is 42, in private.",
    )
    headers = {"X-Request-Id": 'r-1 "}\t' + "x" * 500, "Accept": "text/event-stream"}
    with client_of(chat) as client:
        client.post("/chat", json=plain("private: six sevens?", **AGENT), headers=headers)
        figures = scrape(client)
    (line,) = lines()
    assert "private" not in f"{line} {figures}"
    assert line["requestId"] == "r-1____".ljust(128, "x")
    assert [line[key] for key in ("assistant", "outcome", "mode", "withheld", "modelCalls")] == [
        "agent",
        "answered",
        "model",
        True,
        3,
    ]
    tools = {("calculator", "ok"), ("(unknown)", "error")}
    assert {(tool["name"], tool["outcome"]) for tool in line["tools"]} == tools
    assert 0 < line["modelMs"] <= line["totalMs"] >= line["firstTokenMs"] > 0
    assert {key[:0:-1] for key in figures if key[0] == "tool_calls_total"} == tools
    assert figures["tokens_total", "agent", "input"] == line["inputTokens"] > 0
    for name in ("withheld_total", "turn_seconds_count", "first_token_seconds_count"):
        assert figures[name, "agent"] == 1


def test_fallbacks_cache_hits_and_refusals_are_counted(start, model, lines):
    model.say(error(401))
    asked = plain("Explain torque", configuration={"type": "explain"}, conversationId="c")
    with client_of(
        start(model.env, GROUNDLING_RATE_LIMIT="3/day", GROUNDLING_REPLY_CACHE_SECONDS="90")
    ) as client:
        responses = [client.post("/chat", json=asked) for _ in range(4)]
        client.post("/chat", content="{")
        figures = scrape(client)
    seen = lines()
    assert [(line["outcome"], line["mode"], line["fallback"], line["cached"]) for line in seen] == [
        ("answered", "fallback", "fault", False),
        ("answered", "model", None, False),
        ("answered", "model", None, True),
        ("rate_limited", None, None, False),
    ]
    assert [line["requestId"] for line in seen] == [one.headers["X-Request-Id"] for one in responses]
    assert (
        figures["fallbacks_total", "explain", "fault"] == figures["cache_hits_total", "explain", "reply"] == 1
    )
    assert figures["refusals_total", "rate_limited"] == figures["refusals_total", "bad_request"] == 1
    assert figures["turns_in_flight",] == 0


def test_a_remembered_query_vector_is_counted(start, minilm, lines):
    chat = start(minilm)
    chat.service.resources.get(Library).add([from_text("torque.md", "", "Torque is force times distance.")])
    for _ in range(2):
        chat(plain("What is torque?", configuration={"type": "docs"}))
    assert [line["cachedVectors"] for line in lines()] == [0, 1]


def test_a_turn_that_is_cancelled_or_crashes_has_its_line(chat, model, lines):
    async def leave():
        turn = asyncio.create_task(chat.service.answer(read_request(plain())))
        await asyncio.to_thread(asked.wait, 60)
        turn.cancel()
        await asyncio.wait([turn])

    def broken_client(event):
        if event.kind == "done":
            raise OSError("private")

    prometheus = Prometheus(chat.service.monitor)
    with pytest.raises(OSError, match="private"):
        chat(plain(), broken_client)
    asked = threading.Event()
    model.say(lambda call: asked.set() or HANG)
    chat._runner.run(leave())
    crashed, cancelled = lines()
    assert (crashed["outcome"], crashed["modelCalls"], cancelled["outcome"]) == ("crashed", 1, "cancelled")
    assert cancelled["modelMs"] > 0
    assert b"groundling_turns_in_flight 0.0" in prometheus.page("")[0]


def test_on_lambda_the_line_is_embedded_metrics_at_any_log_level(start, model, lines, caplog):
    caplog.set_level(logging.ERROR, "groundling")
    start(model.env)(plain())
    assert lines() == []
    start(model.env, AWS_LAMBDA_FUNCTION_NAME="chat")(plain())
    (line,) = lines()
    (directive,) = line["_aws"]["CloudWatchMetrics"]
    assert [[line[name] for name in names] for names in directive["Dimensions"]] == [["chat", "tutor"]]
    assert {type(line[metric["Name"]]) for metric in directive["Metrics"]} == {int, float}
    assert (line["Turns"], line["InputTokens"], line["Latency"]) == (1, 11, line["totalMs"])
    assert len(str(line["_aws"]["Timestamp"])) == 13


def test_a_server_with_endless_tools_does_not_make_endless_labels(model_free):
    client = client_of(model_free)
    with model_free.service.monitor.watching("agent") as record:
        record.tools += [ToolUse(f"tool{n}", "ok", 0) for n in range(MAX_TOOLS + 50)]
    counts = [count for key, count in scrape(client).items() if key[0] == "tool_calls_total"]
    assert (len(counts), max(counts)) == (MAX_TOOLS + 1, 50)


def test_metrics_need_the_key_and_the_extra(start, monkeypatch):
    chat = start(AUTH_KEY="sesame")
    key = {"api-key": "sesame"}
    assert [client_of(chat).get("/metrics", headers=given).status_code for given in ({}, key)] == [401, 200]
    assert client_of(chat, create_gateway_app).get("/metrics", headers=key).status_code == 404
    monkeypatch.delitem(sys.modules, "groundling.monitoring.prometheus")
    monkeypatch.setitem(sys.modules, "prometheus_client", None)
    assert "'metrics' extra" in client_of(chat).get("/metrics", headers=key).text
