"""`groundling serve` in several processes is still one server."""

import os
import re
import signal
import subprocess
import sys
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager, suppress
from pathlib import Path

import httpx
import pytest

from bench.stress.processes import family
from groundling.server.workers import default_workers
from groundling.service.service import Service
from groundling.settings import Settings
from tests.conftest import COMMAND
from tests.helpers.model_server import REPLY
from tests.helpers.requests import content, plain
from tests.helpers.shim import ROOT, bare_environment

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="it reads /proc")


def until(holds):
    deadline = time.monotonic() + 60
    while not holds():
        assert time.monotonic() < deadline
        time.sleep(0.02)


def state(pid):
    with suppress(OSError):
        return Path(f"/proc/{pid}/stat").read_text().rpartition(")")[2].split()[0]
    return "Z"


class Server:
    def __init__(self, process):
        self.process = process
        self.address = re.search(r"http://\S+", process.stdout.readline())[0]

    @property
    def workers(self):
        alive = (pid for pid in family(self.process.pid) if state(pid) != "Z")
        return [pid for pid in alive if b"spawn_main" in Path(f"/proc/{pid}/cmdline").read_bytes()]

    @contextmanager
    def client_of(self, worker):
        """The other is held still until this one has taken the connection."""
        (other,) = set(self.workers) - {worker}
        with httpx.Client(base_url=self.address, trust_env=False, timeout=60) as client:
            os.kill(other, signal.SIGSTOP)
            until(lambda: state(other) == "T")
            client.get("/v1/models")
            os.kill(other, signal.SIGCONT)
            yield client

    def call(self, worker, method, path, **options):
        with self.client_of(worker) as client:
            return client.request(method, path, **options)


@contextmanager
def two_workers(folder, env):
    (temporary := folder / "tmp").mkdir()
    env = bare_environment(folder) | env | {"TMPDIR": str(temporary)}
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
    line = [COMMAND, "serve", "--port", "0", "--workers", "2"]
    with subprocess.Popen(line, env=env, process_group=0, **pipes) as process:
        try:
            yield Server(process)
        finally:
            with suppress(ProcessLookupError):
                os.killpg(process.pid, signal.SIGKILL)


@pytest.mark.slow
def test_limits_caches_documents_and_metrics_are_the_whole_servers(model, tmp_path):
    limits = {"GROUNDLING_RATE_LIMIT": "3/day", "GROUNDLING_MAX_TURNS": "1"}
    with two_workers(tmp_path, model.env | limits | {"GROUNDLING_REPLY_CACHE_SECONDS": "90"}) as server:
        first, second = server.workers
        asked = plain("Why is the sky blue?", configuration={"type": "explain"}, user={"userId": "ada"})
        answers = [server.call(one, "POST", "/chat", json=asked) for one in (first, second) * 2]
        assert [answer.status_code for answer in answers] == [200, 200, 200, 429]
        assert len(model.replies) == 1

        asked = plain("When is the pottery kiln fired?", configuration={"type": "docs"})
        for day in ("Monday", "Friday"):
            note = {"source": "kiln", "text": f"The pottery kiln is fired on {day}."}
            model.reply = f"{note['text']} [1]"
            assert server.call(first, "POST", "/documents", json=note).status_code == 200
            assert day in content(server.call(second, "POST", "/chat", json=asked).json())

        release, calls = threading.Event(), len(model.received)
        model.reply = lambda call: release.wait(60) and REPLY
        with server.client_of(first) as client, ThreadPoolExecutor() as pool:
            held = pool.submit(client.post, "/chat", json=plain())
            until(lambda: len(model.received) > calls)
            assert server.call(second, "POST", "/chat", json=plain()).status_code == 503
            figures = server.call(second, "GET", "/metrics").text
            assert "groundling_turns_in_flight 1.0" in figures
            assert 'groundling_turn_seconds_count{assistant="explain"} 3.0' in figures
            assert {*re.findall(r'process_resident_memory_bytes\{pid="(\d+)"', figures)} == {
                str(first),
                str(second),
            }

            os.kill(first, signal.SIGKILL)
            assert isinstance(held.exception(), httpx.TransportError)
        release.set()
        until(lambda: first not in server.workers and len(server.workers) == 2)
        (third,) = set(server.workers) - {second}
        assert content(server.call(third, "POST", "/chat", json=plain()).json()) == REPLY
        assert "groundling_turns_in_flight 0.0" in server.call(second, "GET", "/metrics").text


@pytest.mark.slow
@pytest.mark.parametrize(
    ("send", "number", "status"),
    [(os.kill, signal.SIGTERM, 0), (os.killpg, signal.SIGINT, 0), (os.kill, signal.SIGKILL, -9)],
)
def test_however_it_ends_turns_finish_and_nothing_is_left(model, tmp_path, send, number, status):
    release = threading.Event()
    model.reply = lambda call: release.wait(60) and REPLY
    env = model.env | {"GROUNDLING_ASSISTANTS": str(ROOT / "examples/assistants")}
    with two_workers(tmp_path, env) as server, ThreadPoolExecutor() as pool:
        (busy, idle), alone = server.workers, family(server.process.pid)
        with server.client_of(busy) as client:
            turn = pool.submit(client.post, "/chat", json=plain(configuration={"type": "timetable"}))
            until(lambda: model.received)
            with_mcp_server = family(server.process.pid)
            assert len(with_mcp_server) == len(alone) + 1
            send(server.process.pid, number)
            until(lambda: state(idle) == "Z")
            release.set()
            assert content(turn.result().json()) == REPLY
        assert server.process.wait(60) == status
        until(lambda: all(state(pid) == "Z" for pid in with_mcp_server))
        assert "Traceback" not in server.process.stderr.read()
        assert list((tmp_path / "tmp").glob("groundling-*")) == []


@pytest.mark.parametrize(
    ("skills", "workers"),
    [
        ("explain", 2),
        ("{toolbox: {mcp: {rooms: 'http://127.0.0.1:9/mcp'}}}", 2),
        ("{toolbox: {mcp: {rooms: python rooms.py}}}", 1),
        ("{toolbox: {tools: ['own_counter:count']}}", 1),
        ("own_counter:Counting", 1),
    ],
)
def test_code_that_may_keep_state_is_not_doubled_unasked(tmp_path, monkeypatch, skills, workers):
    monkeypatch.setattr(os, "sched_getaffinity", lambda _: range(16))
    (tmp_path / "own_counter.py").write_text(
        "import groundling\n"
        "class Counting(groundling.Skill): pass\n"
        "@groundling.tool\n"
        "def count() -> int:\n"
        "    'Count.'\n"
        "    return 1\n"
    )
    (tmp_path / "mine.yaml").write_text(f"prompt: Help.\nskills: {skills}\n")
    service = Service(Settings.load({"GROUNDLING_ASSISTANTS": str(tmp_path)}))
    assert service.catalogue.problems() == []
    assert default_workers(service) == workers
