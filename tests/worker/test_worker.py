import io
import json
import os
import socket
import subprocess
import sys
import tempfile

import pytest

from groundling.worker.frames import MAX_FRAME, BadFrame, read_prefixed, write_prefixed
from tests.helpers.model_server import REPLY, ModelServer, error
from tests.helpers.requests import content, example, plain, user
from tests.helpers.shim import ROOT, WORKER, Shim, bare_environment

# Set in the workflow that installs the platform's toolkit. Its `ipc` reader cuts long requests.
ON_TOOLKIT = {"GROUNDLING_RPC": "lf-toolkit"} if os.environ.get("TEST_ON_LF_TOOLKIT") else {}
own_server = pytest.mark.skipif(bool(ON_TOOLKIT), reason="tests our own JSON-RPC server")


@pytest.fixture(scope="module")
def model():
    with ModelServer() as server:
        yield server


@pytest.fixture(scope="module", params=["stdio"] if ON_TOOLKIT else ["ipc", "stdio"])
def shim(request, model):
    with Shim(request.param, {**model.env, **ON_TOOLKIT}) as shim:
        yield shim
        assert content(shim.chat(plain())) == REPLY


@pytest.mark.slow
def test_chat_has_the_promised_shape(shim):
    response = shim.chat(example("projectile"))
    metadata = response["metadata"]
    assert response["output"] == {"role": "ASSISTANT", "content": REPLY}
    assert metadata["usage"] == {"modelCalls": 1, "inputTokens": 11, "outputTokens": 7}
    assert (metadata["assistant"], metadata["mode"], metadata["conversationalStyle"]) == (
        "tutor",
        "model",
        "",
    )
    assert metadata["tutor"] == {
        "part": "b",
        "hintLevel": 1,
        "withheld": False,
        "offer": "wrong",
        "mistake": None,
    }
    assert isinstance(metadata["processingTimeMs"], int)
    assert metadata["summary"].endswith("-->")


def test_health_makes_no_model_call(shim, model):
    shim.chat(plain())
    calls = len(model.received)
    health = shim.health()
    assert (health["status"], health["capabilities"]["supportedAPIVersions"]) == ("OK", ["0.1.0"])
    assert len(model.received) == calls


def test_a_provider_outage_is_an_ordinary_reply(shim, model):
    model.say(error(401))
    assert shim.chat(plain())["metadata"]["mode"] == "fallback"


def test_5_mb_of_multi_byte_text_arrives_whole(shim, model):
    newest = "αβγ 数学 🙂\u2028" * 100
    assert content(shim.chat({"messages": [user("数🙂é" * 6000)] * 96 + [user(newest)]})) == REPLY
    assert model.replies[-1].text.endswith(newest)


@own_server
@pytest.mark.parametrize(
    ("body", "call_id", "code", "words"),
    [
        (b"{oops", None, -32700, "not valid JSON"),
        (b'{"id": 4, "method": "chat", "params": [{"a": "\xff"}]}', 4, -32700, "not UTF-8"),
        (
            b'{"method": "chat", "params": ' + b"[" * 5000 + b"]" * 5000 + b', "id": "z"}',
            "z",
            -32700,
            "64 levels",
        ),
        (b"[]", None, -32600, "one JSON object"),
        (b'{"id": 1}', 1, -32600, "method"),
        (b'{"id": 1, "method": "eval"}', 1, -32601, "'eval' is unknown"),
        (b'{"id": 1, "method": "chat", "params": []}', 1, -32602, "params"),
        (b'{"id": 1, "method": "chat", "params": [{"messages": [{}]}]}', 1, -32602, "messages[0].role"),
        (b'{"id": 9, "method": "chat", "params": ["' + b"x" * 7_000_000 + b'"]}', 9, -32600, "6 MB"),
    ],
    ids=lambda value: str(value)[:20],
)
def test_a_bad_call_gets_an_error_and_the_next_an_answer(shim, body, call_id, code, words):
    shim.send(body)
    reply = shim.receive()
    assert (reply["jsonrpc"], reply["id"], reply["error"]["code"]) == ("2.0", call_id, code)
    assert words in reply["error"]["message"]
    assert content(shim.chat(plain())) == REPLY


@own_server
def test_a_byte_order_mark_and_a_notification(shim):
    shim.send(b'{"method": "chat/health"}')
    shim.send(b"\xef\xbb\xbf" + json.dumps({"id": "b", "method": "chat", "params": [plain()]}).encode())
    assert shim.receive()["id"] == "b"


@own_server
def test_stdio_recovers_from_bad_frames_and_ends_with_its_input():
    with Shim("stdio", buffering=0) as shim:
        for frame in (
            b"Content-Length: many\r\n\r\n{}",
            b"hello\r\n\r\n",
            b"Content-Length: 99999999999\r\n\r\n",
        ):
            shim.write(frame)
            assert "error" in shim.receive()
            assert shim.health()["status"] == "DEGRADED"
        shim.write(b'Content-Length: 5000\r\n\r\n{"method": "chat", "id": "short"}')
        shim.send(b'{"id": "next", "method": "chat/health"}')
        assert [shim.receive()["id"] for _ in range(2)] == ["short", "next"]
        shim.hang_up()
        assert shim.process.wait(30) == 0


def test_a_length_that_is_too_long_never_costs_the_next_call():
    call = json.dumps({"id": 1, "params": ["Content-Length: 2\r\n\r\n"]}, indent=1).encode()
    sound = write_prefixed(call)
    for surplus in [*range(1, len(sound) + 2), MAX_FRAME]:
        bad = b"Content-Length: %d\r\n\r\n%b" % (len(call) + surplus, call)
        first, *later = read_prefixed(io.BytesIO(bad + sound + b"\r\n\r\n" + sound))
        assert later == [call, call]
        assert (first.head if isinstance(first, BadFrame) else first).startswith(call)


@own_server
def test_stdio_may_be_files(tmp_path):
    calls, replies = tmp_path / "calls", tmp_path / "replies"
    calls.write_bytes(b"".join(write_prefixed(b'{"id": %d, "method": "chat/health"}' % n) for n in (1, 2)))
    with calls.open("rb") as given, replies.open("wb") as written:
        env = bare_environment(tmp_path)
        subprocess.run(WORKER, stdin=given, stdout=written, env=env, cwd=tmp_path, check=True, timeout=60)
    with replies.open("rb") as written:
        assert [json.loads(reply)["id"] for reply in read_prefixed(written)] == [1, 2]


@own_server
@pytest.mark.parametrize("closed", ["<&-", ">&-"])
def test_a_closed_stream_is_named(closed, tmp_path):
    command = ["sh", "-c", f'exec "$@" {closed}', "sh", *WORKER]
    ended = subprocess.run(
        command, env=bare_environment(tmp_path), capture_output=True, text=True, timeout=60
    )
    assert (ended.returncode, ended.stderr.count("\n")) == (1, 1)
    assert "standard input or output is closed" in ended.stderr


@own_server
@pytest.mark.parametrize("size", [100, MAX_FRAME, MAX_FRAME + 1, 3 * MAX_FRAME])
def test_ipc_answers_a_last_line_that_has_no_end(size):
    call = b'{"id": 7, "method": "chat/health"}'.ljust(size)
    with Shim("ipc") as shim, socket.socket(socket.AF_UNIX) as client:
        client.connect(shim.endpoint)
        client.sendall(call)
        client.shutdown(socket.SHUT_WR)
        reply = json.loads(client.makefile("rb").read())
    assert (reply["id"], "error" in reply) == (7, size > MAX_FRAME)


@own_server
def test_a_client_that_never_reads_holds_up_neither_the_others_nor_the_end():
    with Shim("ipc") as shim, socket.socket(socket.AF_UNIX) as deaf:
        deaf.connect(shim.endpoint)
        # The id is sent back, which makes a reply that no socket's buffer holds.
        deaf.sendall(b'{"id": "%b", "method": "chat/health"}\n' % (b"x" * 4_000_000))
        assert deaf.recv(1) == b"{"
        assert shim.health()["status"] == "DEGRADED"
        shim.process.terminate()
        assert shim.process.wait(30) == 0
        assert "Traceback" not in shim.log


@own_server
def test_ipc_replaces_a_stale_socket_outlives_its_clients_and_tidies_up():
    with tempfile.TemporaryDirectory() as folder, socket.socket(socket.AF_UNIX) as stale:
        stale.bind(f"{folder}/s")
        with Shim("ipc", {"EVAL_RPC_IPC_ENDPOINT": f"{folder}/s"}) as shim:
            shim.write(b'{"half a call')
            shim.hang_up()
            shim.dial()
            assert shim.chat(plain())["metadata"]["mode"] == "fallback"
            shim.process.terminate()
            assert shim.process.wait(30) == 0
        assert not os.listdir(folder)  # noqa: PTH208


@own_server
def test_the_log_holds_no_key_and_no_message(shim, model):
    model.say(error(401, "sk-dummy-key is wrong for: private words"))
    shim.chat(plain("private words", configuration={"llm": {"credentials": {"key": "private key"}}}))
    shim.call("chat", {"messages": [{"role": "private role", "content": "private words"}]})
    assert "OPENAI_API_KEY" in shim.log
    assert "private" not in shim.log
    assert "sk-dummy-key" not in shim.log


@pytest.mark.slow
@own_server
def test_under_provisioned_concurrency_all_is_loaded_first_and_a_broken_assistant_is_named(assistants):
    env = assistants(mine="extends: nobody") | {
        "AWS_LAMBDA_INITIALIZATION_TYPE": "provisioned-concurrency",
        "GROUNDLING_ALLOW_ASSISTANTS": "mine",
        "PYTHONPROFILEIMPORTTIME": "1",
    }
    with Shim("ipc", env) as shim:
        # An unknown method is answered once the worker is warm, and itself loads nothing.
        shim.call("ready?", {})
        assert "groundling.maths.units" in shim.log
        assert "cannot warm the assistant 'mine'" in shim.log


def test_a_bad_setting_is_told_through_health():
    with Shim("stdio", {"GROUNDLING_DEADLINE": "soon", **ON_TOOLKIT}) as shim:
        assert shim.health()["status"] == "UNAVAILABLE"
        reply = shim.call("chat", plain())
        assert "GROUNDLING_DEADLINE" in (reply["result"] if ON_TOOLKIT else reply)["error"]["message"]
        assert shim.health()["status"] == "UNAVAILABLE"


@own_server
def test_nothing_heavy_is_imported_before_listening():
    script = "import sys, index; print(*sys.modules)"
    modules = subprocess.check_output([sys.executable, "-c", script], cwd=ROOT, text=True).split()
    assert not {"asyncio", "pydantic", "yaml", "langgraph", "openai"} & set(modules)


@own_server
@pytest.mark.parametrize("name", ["EVAL_RPC_TRANSPORT", "GROUNDLING_RPC"])
def test_an_unknown_transport_is_named(name):
    result = subprocess.run(WORKER, env={name: "pigeon"}, capture_output=True, text=True)
    assert (result.returncode, result.stderr.count("\n")) == (1, 1)
    assert name in result.stderr
