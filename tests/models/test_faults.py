import asyncio
import threading
import time
from email.utils import formatdate

import pytest

from groundling.mued.request import read_request
from tests.helpers.model_server import HANG, REPLY, RESET, ModelServer, Raw, Stream, chunk, completion, error
from tests.helpers.requests import content, plain


def shown(events):
    """What a client has on screen at the end."""
    text = ""
    for event in events:
        text = "" if event.kind == "reset" else text + event.data["text"] if event.kind == "token" else text
    return text


@pytest.mark.parametrize(
    "fault",
    [
        Raw({"error": {"code": 429, "message": "slow down"}}),
        Raw({"error": "overloaded"}),
        Raw({"choices": None}),
        Raw({"choices": []}),
        Raw({"choices": [None]}),
        Raw([]),
        Raw(b"[" * 100_000),
        Raw(completion("Hi") | {"usage": {"prompt_tokens": float("inf")}}),
        Raw(b"<html>Bad gateway</html>", headers={"Content-Type": "text/html"}),
        Raw(completion("", "length")),
        Raw(completion(None)),
        Raw(completion("<think>and so on", "length")),
        Raw(completion("Half a", "error")),
        error(429),
        error(503),
        RESET,
        Raw(b"not gzip", headers={"Content-Encoding": "gzip"}),
        b"SSH-2.0-OpenSSH_9.6\r\n\r\n",
        b"HTTP/1.1 200 OK\r\nTransfer-Encoding: chunked\r\n\r\nno length\r\n",
        b"HTTP/1.1 200 OK\r\nContent-Length: 90\r\n\r\ndata: {",
    ],
)
@pytest.mark.parametrize("sink", [None, lambda event: None], ids=["whole", "streamed"])
def test_a_passing_fault_is_retried(chat, model, fault, sink):
    model.say(fault)
    response = chat(plain(), sink)
    assert (content(response), response["metadata"]["usage"]["modelCalls"]) == (REPLY, 2)


@pytest.mark.parametrize("end", [[], ["[DONE]"], [RESET], [{"error": {"code": 502}}], ["{not json"]])
def test_a_stream_that_breaks_off_is_taken_back(chat, model, end):
    model.say(Stream([chunk("Half a reply. And th"), *end]))
    events = chat.events(plain())
    assert "reset" in [event.kind for event in events]
    assert shown(events) == content(events[-1].data) == REPLY


def test_a_stream_whose_framing_breaks_is_taken_back_by_the_deadline(start, model):
    model.say(Stream([chunk("Half a reply. And th"), lambda: time.sleep(0.05), b"no length\r\n"]))
    events = start(model.env, GROUNDLING_DEADLINE="1").events(plain())
    assert "Half a reply" not in shown(events) == content(events[-1].data)


def test_a_finished_stream_counts_though_the_server_then_hangs_up(chat, model):
    model.say(Stream([*[chunk("So. ")] * 500, chunk(finish="stop"), "[DONE]", RESET]))
    assert content(chat.events(plain())[-1].data) == " ".join(["So."] * 500)


def test_chunks_without_choices_are_skipped_and_usage_is_counted(chat, model):
    usage = {"choices": [], "usage": {"prompt_tokens": 5, "completion_tokens": 2}}
    model.say(
        Stream([{"choices": [], "prompt_filter_results": []}, chunk("Hi"), chunk(finish="stop"), usage])
    )
    done = chat.events(plain())[-1].data
    assert (content(done), done["metadata"]["usage"]) == (
        "Hi",
        {"modelCalls": 1, "inputTokens": 5, "outputTokens": 2},
    )


@pytest.mark.parametrize(
    "said",
    [
        "<think>hidden</think>\n\nSeen.",
        "hidden\n</think>Seen.",
        Raw(completion([{"type": "thinking", "thinking": "hidden"}, {"type": "text", "text": "Seen."}])),
        Raw(completion("Seen.", reasoning_content="hidden")),
    ],
)
def test_thinking_is_never_in_the_reply(chat, model, said):
    model.say(said, said)
    assert content(chat(plain())) == shown(chat.events(plain())) == "Seen."


@pytest.mark.parametrize(
    ("env", "said"),
    [
        ({}, "<think>hidden</think>Seen."),
        ({"OPENAI_MODEL": "DeepSeek-R1-Distill"}, "hidden</think>Seen."),
        ({"GROUNDLING_UNOPENED_THINK": "true"}, "hidden</think>Seen."),
    ],
)
def test_thinking_does_not_stream_even_for_a_moment(start, model, env, said):
    model.say(said)
    events = start(model.env, **env).events(plain())
    assert "".join(event.data["text"] for event in events if event.kind == "token") == "Seen."


@pytest.mark.parametrize(
    ("fault", "setting"),
    [
        (error(401, "Incorrect API key provided: sk-dummy-key"), "OPENAI_API_KEY"),
        (Raw([{"error": {"code": 400, "message": "API key not valid."}}], 400), "OPENAI_API_KEY"),
        (error(404, "The model `scripted` does not exist"), "OPENAI_MODEL"),
        (error(429, code="insufficient_quota"), "out of credit"),
        (error(400, code="context_length_exceeded"), "GROUNDLING_PROMPT_TOKENS"),
    ],
)
def test_a_lasting_fault_is_not_retried_and_names_the_setting(chat, model, caplog, fault, setting):
    model.say(fault)
    response = chat(plain())
    health = chat.health()
    assert (response["metadata"]["mode"], len(model.received), health["status"]) == (
        "fallback",
        1,
        "DEGRADED",
    )
    assert "not available" in content(response)
    for report in (health["statusMessage"], caplog.text):
        assert setting in report
        assert "sk-dummy-key" not in report
    chat(plain())
    assert chat.health()["status"] == "OK"


@pytest.mark.parametrize(
    "filtered", [error(400, code="content_filter"), Raw(completion("", "content_filter"))]
)
def test_a_content_filter_gets_a_polite_reply_and_no_second_try(start, model, filtered):
    chat = start(model.env, GROUNDLING_FALLBACK_MODEL="other")
    model.say(filtered)
    assert "declined that message" in content(chat(plain()))
    assert (len(model.received), chat.health()["status"]) == (1, "OK")


@pytest.mark.slow
def test_retry_after_is_waited_out(chat, model):
    times = []
    model.say(
        lambda _: times.append(time.monotonic()) or error(429, headers={"Retry-After": "1"}),
        lambda _: times.append(time.monotonic()) or REPLY,
    )
    assert content(chat(plain())) == REPLY
    assert times[1] - times[0] >= 1


@pytest.mark.parametrize(
    "wait", ["120", formatdate(time.time() + 3600, usegmt=True)], ids=["seconds", "date"]
)
def test_a_wait_past_the_deadline_is_not_begun(chat, model, wait):
    model.say(error(429, headers={"Retry-After": wait}))
    assert (chat(plain())["metadata"]["mode"], len(model.received)) == ("fallback", 1)


@pytest.mark.slow
def test_retries_then_the_fallback_model_then_the_model_free_reply(start, model):
    model.reply = error(500)
    with ModelServer() as other:
        env = {"OLLAMA_BASE_URL": other.url, "GROUNDLING_FALLBACK_MODEL": "ollama:llama3.2:3b"}
        chat = start(model.env, **env)
        other.say("From the other.", error(404))
        assert content(chat(plain())) == "From the other."
        assert (len(model.received), other.received[0].body["model"]) == (3, "llama3.2:3b")
        assert chat(plain())["metadata"]["mode"] == "fallback"
        assert "check GROUNDLING_FALLBACK_MODEL" in chat.health()["statusMessage"]


@pytest.mark.slow
def test_a_hanging_model_leaves_time_for_the_fallback_model(start, model):
    model.say(HANG)
    assert (
        content(start(model.env, GROUNDLING_DEADLINE="2", GROUNDLING_FALLBACK_MODEL="other")(plain()))
        == REPLY
    )


@pytest.mark.parametrize(("deadline", "timeout"), [("0.5", 600_000), ("600", 500)])
def test_the_lower_of_the_two_deadlines_ends_a_hanging_call(start, model, deadline, timeout):
    model.say(HANG)
    chat = start(model.env, GROUNDLING_DEADLINE=deadline)
    response = chat(plain(configuration={"executionPolicy": {"timeout": timeout}}))
    assert response["metadata"]["mode"] == "fallback"
    assert ("deadline" in chat.health()["statusMessage"]) is (deadline == "0.5")
    assert model.abandoned.wait(10)


@pytest.mark.slow
def test_a_hang_is_noticed_though_the_event_loop_is_running_late(start, model):
    def stall(event):
        if event.kind == "token" and event.data["text"] == "Well":
            time.sleep(1.5)

    model.say(Stream([chunk("Well"), lambda: model.closing.wait(60)]))
    chat = start(model.env, GROUNDLING_DEADLINE="2")
    chat.service.warm_up()
    assert chat(plain(configuration={"type": "explain"}), stall)["metadata"]["mode"] == "fallback"
    chat._runner.run(asyncio.sleep(0.1))
    assert "deadline" in chat.health()["statusMessage"]


@pytest.mark.parametrize("sink", [None, lambda event: None], ids=["whole", "streamed"])
def test_a_cancelled_turn_has_closed_its_call_when_it_ends(chat, model, sink):
    async def leave():
        turn = asyncio.create_task(chat.service.answer(read_request(plain()), sink))
        await asyncio.to_thread(asked.wait, 30)
        turn.cancel()
        await asyncio.wait([turn])
        assert asyncio.all_tasks() == {asyncio.current_task()}

    asked = threading.Event()
    model.say(lambda call: asked.set() or HANG)
    chat._runner.run(leave())
    assert model.abandoned.wait(10)
    assert chat.health()["status"] == "OK"


def test_health_recovers_from_an_outage_that_also_hit_the_fallback_model(start, model):
    chat = start(model.env, GROUNDLING_FALLBACK_MODEL="other")
    model.say(*[error(503, headers={"Retry-After": "999"})] * 2)
    assert [(chat(plain())["metadata"]["mode"], chat.health()["status"]) for _ in range(2)] == [
        ("fallback", "DEGRADED"),
        ("model", "OK"),
    ]


@pytest.mark.parametrize(
    "said",
    [
        "Models write a <think> tag first.",
        "Open with `<think>`, close with `</think>`.",
        "The token <|end|> ends a turn.",
    ],
)
def test_a_reply_may_speak_of_the_think_tag(chat, model, said):
    model.say(said)
    assert content(chat(plain())) == said
