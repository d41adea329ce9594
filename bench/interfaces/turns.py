"""One assistant's turns through the worker, HTTP and the terminal, with a model that answers at once."""

import json
import random
import subprocess
import time
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from bench.interfaces.inputs import request
from bench.stress.processes import COMMAND, Env, Json, Served, Watched, crashes
from bench.stress.traffic import play_along
from tests.helpers.model_server import ModelServer
from tests.helpers.shim import Shim, bare_environment

TURNS = 12


@dataclass
class Bench:
    folder: Path
    size: int
    data_env: Env
    model: ModelServer
    # Whether times are the measured process's processor time, which a busy machine changes less.
    cpu: bool

    @property
    def env(self) -> Env:
        return self.data_env | self.model.reviewing

    def worker(self, name: str) -> tuple[float, list[float], float]:
        """The start, the turns after it, and the peak megabytes. As on Lambda, it is the only one."""
        with Shim(env=self.env | {"GROUNDLING_ASSISTANT": name, "GROUNDLING_ALLOW_ASSISTANTS": name}) as shim:
            worker = Watched(shim.process)
            # The answer to an unknown method shows that it is idle, and loads nothing.
            shim.call("wait", {})
            start = worker.cpu_seconds() if self.cpu else time.perf_counter() - shim.started
            turns = [self._timed(worker, partial(shim.chat, one)) for one in self._requests(name)]
            _no_crash(shim.log)
            return start, turns, worker.status("VmHWM") / 1024

    def http(self, name: str, server: Served, *, streamed: bool) -> list[float]:
        turns = [
            self._timed(server.process, partial(server.chat, one, streamed)) for one in self._requests(name)
        ]
        _no_crash(server.log.read_text())
        return turns

    def terminal(self, name: str) -> list[float]:
        """The first includes the command's start. The rest go on with its conversation."""
        first, *later = self._requests(name)
        (self.folder / "request.json").write_text(json.dumps(first))
        env = bare_environment(self.folder) | self.env | {"GROUNDLING_LOG_LEVEL": "INFO"}
        pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.DEVNULL, "stderr": subprocess.PIPE}
        line = [COMMAND, "chat", "--request", "request.json"]
        with subprocess.Popen(line, env=env, cwd=self.folder, text=True, **pipes) as chat:

            def say(message: Json | None) -> None:
                if message:
                    print(message["content"].replace("\n", " "), file=chat.stdin, flush=True)
                log = ""
                while '{"event":"turn"' not in log:
                    log += (read := chat.stderr.readline())
                    if not read:
                        raise RuntimeError(f"the command has ended:\n{log}")
                _no_crash(log)

            messages = [None, *(one["messages"][-1] for one in later)]
            return [self._timed(Watched(chat), partial(say, message)) for message in messages]

    def _requests(self, name: str) -> Iterator[Json]:
        """The same for each way in."""
        rng = random.Random(name)
        self.model.reply = partial(play_along, random.Random(name))
        return (request(name, self.size, rng) for _ in range(TURNS))

    def _timed(self, process: Watched, turn: Callable[[], object]) -> float:
        clock = process.cpu_seconds if self.cpu else time.perf_counter
        started = clock()
        turn()
        return clock() - started


def _no_crash(log: str) -> None:
    if bugs := crashes(log):
        raise RuntimeError(bugs[0])
