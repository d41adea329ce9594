"""The processes on trial, and what /proc and their logs say about them."""

import json
import os
import re
import signal
import subprocess
import sys
import threading
import time
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from dataclasses import dataclass
from http.client import HTTPConnection, HTTPException
from pathlib import Path
from typing import Any

from tests.helpers.shim import bare_environment

COMMAND = str(Path(sys.executable).with_name("groundling"))
STREAM = {"Accept": "text/event-stream"}
CAP_MB = 1024
# Where two requests are compared, so that both meet the same warm process.
ONE_PROCESS = ("--workers", "1")

Json = dict[str, Any]
Env = dict[str, str]


class Failed(Exception):
    """A turn got no reply."""


def command(folder: Path, env: Env, *arguments: object) -> None:
    line, env = [COMMAND, *map(str, arguments)], bare_environment(folder) | env
    done = subprocess.run(line, env=env, cwd=folder, capture_output=True, text=True, timeout=120)
    if done.returncode:
        raise RuntimeError(f"{line} failed: {done.stderr}")


def with_demo(folder: Path, env: Env) -> Env:
    """The settings for the demo's documents, directory and shop, with the reply cache on."""
    env = {"GROUNDLING_DATA": str(folder / "data"), "GROUNDLING_REPLY_CACHE_SECONDS": "90"} | env
    command(folder, env, "demo")
    return env


def crashes(log: str) -> list[str]:
    """Bugs, also those that a model-free reply hid from the caller. Each with its innermost frame."""
    found = re.findall(r"(ERROR .* failed with \w+|Traceback .*)\n((?: .*\n)+)", log)
    return [f"{what} at {re.findall(r'File (.*)', frames)[-1]}" for what, frames in found]


def family(pid: int) -> list[int]:
    """A process and all that it has started."""
    children: list[str] = []
    for listed in Path(f"/proc/{pid}/task").glob("*/children"):
        with suppress(OSError):  # the thread has ended
            children += listed.read_text().split()
    return [pid, *(one for child in children for one in family(int(child)))]


class Watched:
    """A process, with the children that it has by now. Each figure is their sum."""

    def __init__(self, process: subprocess.Popen[Any]) -> None:
        self._process = process
        self._folders = [Path(f"/proc/{pid}") for pid in family(process.pid)]
        # Of the largest.
        self.peak_mb = 0.0

    def status(self, field: str) -> int:
        return sum(self._each(field))

    def descriptors(self) -> int:
        return sum(len(list((folder / "fd").iterdir())) for folder in self._folders)

    def cpu_seconds(self) -> float:
        # This is how `clock_getcpuclockid` names a process's clock.
        return sum(time.clock_gettime(~int(folder.name) << 3 | 2) for folder in self._folders)

    def cap_memory(self) -> None:
        """Kill it once the kernel's high-water mark of any one's resident memory passes the cap.

        A cgroup would need root, and RLIMIT_AS counts address space that is never touched.
        """

        def watch() -> None:
            with suppress(OSError, IndexError):  # it has ended
                while self.peak_mb <= CAP_MB:
                    time.sleep(0.01)
                    self.peak_mb = max(self._each("VmHWM")) / 1024
                os.killpg(self._process.pid, signal.SIGKILL)

        threading.Thread(target=watch, daemon=True).start()

    def _each(self, field: str) -> list[int]:
        return [
            int(re.findall(rf"{field}:\s+(\d+)", (one / "status").read_text())[0]) for one in self._folders
        ]


@dataclass
class Answer:
    # 0 if none came.
    status: int
    body: bytes
    seconds: float

    def __str__(self) -> str:
        return f"{self.status} {self.body[:200]!r}"

    def events(self) -> list[tuple[str, Any]]:
        found = re.findall(rb"^event: (\w+)\ndata: (.*)$", self.body, re.MULTILINE)
        return [(kind.decode(), json.loads(data)) for kind, data in found]

    def response(self) -> Json:
        """A turn's, whole or streamed."""
        if self.status == 200 and self.body.startswith(b"{"):
            return json.loads(self.body)
        if self.status == 200 and (response := dict(self.events()).get("done")):
            return response
        raise Failed(str(self))


def send(port: int, method: str, path: str, body: Any, headers: Env, patience: float = 60) -> Answer:
    """With the standard library's client, which takes little of the processor from the server."""
    data = body if isinstance(body, bytes | None) else json.dumps(body).encode()
    started = time.perf_counter()
    with closing(HTTPConnection("127.0.0.1", port, timeout=patience)) as connection:
        try:
            # A refusal may come before the whole body has gone.
            with suppress(BrokenPipeError, ConnectionResetError):
                connection.request(method, path, data, headers)
            response = connection.getresponse()
            return Answer(response.status, response.read(), time.perf_counter() - started)
        except (OSError, HTTPException) as error:
            return Answer(0, repr(error).encode(), time.perf_counter() - started)


@dataclass
class Served:
    port: int
    process: Watched
    log: Path

    def post(self, path: str, body: Any, headers: Env | None = None, patience: float = 60) -> Answer:
        return send(self.port, "POST", path, body, headers or {}, patience)

    def get(self, path: str) -> Json:
        return json.loads(send(self.port, "GET", path, None, {}).body)

    def chat(self, request: Json, streamed: bool = False) -> Json:
        return self.post("/chat", request, STREAM if streamed else {}).response()

    def crashes(self) -> list[str]:
        log = self.log.read_text()
        return crashes(log) + re.findall(r"process \d+ of the server has died", log)


@contextmanager
def serving(folder: Path, env: Env, *options: str) -> Iterator[Served]:
    line, log = [COMMAND, "serve", "--port", "0", *options], folder / "serve.log"
    env = bare_environment(folder) | env
    with (
        log.open("wb") as errors,
        subprocess.Popen(
            line, env=env, cwd=folder, stdout=subprocess.PIPE, stderr=errors, process_group=0
        ) as process,
    ):
        try:
            if not (address := re.search(rb"http://\S+:(\d+)", process.stdout.readline())):
                raise RuntimeError(f"the server did not start:\n{log.read_text()}")
            served = Served(int(address[1]), Watched(process), log)
            served.get("/chat/health")
            yield served
        finally:
            process.terminate()
            try:
                process.wait(5)
            except subprocess.TimeoutExpired:
                os.killpg(process.pid, signal.SIGKILL)
