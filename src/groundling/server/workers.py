"""Several processes on one socket, under uvicorn's supervisor. They share a temporary folder."""

import fcntl
import multiprocessing
import os
import shutil
import signal
import socket
import tempfile
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from uvicorn import Config
from uvicorn.supervisors.multiprocess import SIGNALS, Multiprocess

from groundling.engine.assistant import Assistant
from groundling.errors import SetupError
from groundling.logs import log
from groundling.service.service import Service
from groundling.settings import SHARED_FOLDER

# Each takes up to 250 MB, and two keep up with as many turns as GROUNDLING_MAX_TURNS admits by default.
DEFAULT = 2
# Seconds for a process to answer the supervisor before it is replaced. A parser in C may take several.
PATIENCE = 30
# asyncio accepts this many connections at a time, and also makes it the length of the socket's queue. With
# more, one process takes most of a burst, and keeps it for as long as those connections are kept alive.
BACKLOG = 4
_QUEUE = 2048
_STOPPING = (signal.SIGINT, signal.SIGTERM, signal.SIGHUP)
_CANNOT_START = "a process of the server could not start; the lines above say why"


def default_workers(service: Service) -> int:
    """One where the operator's own code runs: it may keep state, and each process would have its own."""
    if own := next(filter(_runs_own_code, _reachable(service)), None):
        log.info("serving in one process, since '%s' runs code of yours; --workers asks for more", own.name)
        return 1
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
    return min(cores, DEFAULT)


def _reachable(service: Service) -> Iterator[Assistant]:
    """None where there are only the bundled ones."""
    names = {*service.allowed, service.settings.portal_assistant.lower()}
    for name in sorted(names) if service.settings.assistants else ():
        try:
            yield service.catalogue.get(name)
        except SetupError:
            continue  # Health reports it.


def _runs_own_code(assistant: Assistant) -> bool:
    """A skill or a tool in Python, or an MCP server that is started as a command."""
    return any(
        not skill.__module__.startswith("groundling.")
        or any(":" in name for name in getattr(options, "tools", None) or ())
        or any(server.command for server in getattr(options, "mcp", {}).values())
        for skill, options in assistant.skills
    )


def supervise(config: Config, listener: socket.socket, when_ready: Callable[[], None]) -> None:
    """Until a signal asks to stop, and every process has finished its turns."""
    with sharing(folder := _new_folder()):
        before = {number: signal.getsignal(number) for number in SIGNALS}
        supervisor = Multiprocess(config, [listener])
        # It queues many signals, but here any that is queued stops us. Under nohup a hang-up must not.
        for number, handler in before.items():
            if number not in _STOPPING or (number == signal.SIGHUP and handler == signal.SIG_IGN):
                signal.signal(number, handler)
        try:
            supervisor.init_processes()
            if _all_start(supervisor):
                listener.listen(_QUEUE)
                when_ready()
                while not supervisor.signal_queue:
                    _replace_the_dead(supervisor, folder)
                    # A process that starts shortens the queue again.
                    listener.listen(_QUEUE)
                    time.sleep(0.2)
        finally:
            # Otherwise new callers would wait in its queue until the last turn has ended.
            listener.close()
            supervisor.terminate_all()
            supervisor.join_all()


def _all_start(supervisor: Multiprocess) -> bool:
    """False if a signal comes first."""
    while not supervisor.signal_queue:
        if any(process.exitcode is not None for process in supervisor.processes):
            raise SetupError(_CANNOT_START)
        if all(process.is_ready(timeout=1) for process in supervisor.processes):
            return True
        time.sleep(0.05)
    return False


def _replace_the_dead(supervisor: Multiprocess, folder: Path) -> None:
    before = {process.pid for process in supervisor.processes}
    supervisor.keep_subprocess_alive()
    if supervisor.should_exit.is_set():
        raise SetupError(_CANNOT_START)
    for pid in before - {process.pid for process in supervisor.processes}:
        log.warning("process %s of the server has died, and another takes its place", pid)
        # These are Prometheus's. Its turns are no longer in flight.
        for gauges in folder.glob(f"gauge_live*_{pid}.db"):
            gauges.unlink()


def end_with_supervisor() -> None:
    """In a worker. A supervisor that is killed cannot tell it to stop."""

    def watch(supervisor: multiprocessing.process.BaseProcess) -> None:
        supervisor.join()
        os.kill(os.getpid(), signal.SIGTERM)

    if supervisor := multiprocessing.parent_process():
        threading.Thread(target=watch, args=[supervisor], name="supervisor", daemon=True).start()


@contextmanager
def sharing(folder: Path | None) -> Iterator[None]:
    """The last process to leave the folder removes it. The lock also keeps systemd from clearing it."""
    if not folder:
        yield
        return
    held = os.open(folder, os.O_RDONLY)
    fcntl.flock(held, fcntl.LOCK_SH)
    try:
        yield
    finally:
        fcntl.flock(held, fcntl.LOCK_UN)
        with suppress(BlockingIOError):
            fcntl.flock(held, fcntl.LOCK_EX | fcntl.LOCK_NB)
            shutil.rmtree(folder, ignore_errors=True)
        os.close(held)


def _new_folder() -> Path:
    """The workers learn of it through their environment."""
    try:
        folder = tempfile.mkdtemp(prefix="groundling-serve-")
    except OSError:
        raise SetupError("several processes need a temporary folder: set TMPDIR, or --workers 1") from None
    os.environ[SHARED_FOLDER] = os.environ["PROMETHEUS_MULTIPROC_DIR"] = folder
    return Path(folder)
