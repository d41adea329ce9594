"""Binding the port and running the app, in this process or in several."""

import asyncio
import gc
import json
import math
import signal
import socket
import sys
from collections.abc import AsyncIterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import asynccontextmanager, closing
from functools import partial
from typing import TYPE_CHECKING, Any

import uvicorn
from uvicorn.config import STARTUP_FAILURE

from groundling.errors import SetupError
from groundling.server import EXAMPLE
from groundling.server.workers import (
    BACKLOG,
    PATIENCE,
    default_workers,
    end_with_supervisor,
    sharing,
    supervise,
)
from groundling.service.service import Service
from groundling.service.start import start_service
from groundling.settings import is_loopback

if TYPE_CHECKING:
    from fastapi import FastAPI

# For what has no lane of its own: looking up a provider's address, the calculator, the page.
_THREADS = 32
# Seconds past the deadline for the last replies to be sent.
_LAST_WORDS = 2


def serve(host: str, port: int, workers: int | None = None, *, gateway: bool = False) -> None:
    service = start_service(warm=False)
    if not gateway and not service.settings.auth_key and not is_loopback(host):
        raise SetupError(
            f"set AUTH_KEY before serving on {host}, or anyone who can reach it may use your model"
        )
    with _listen(host, port) as listener:
        address = f"http://{f'[{host}]' if ':' in host else host}:{listener.getsockname()[1]}"
        announce = partial(_announce, service, address, gateway)
        options: dict[str, Any] = {
            "workers": workers or default_workers(service),
            "log_level": "warning",
            "access_log": False,
            "ws": "none",
            "timeout_graceful_shutdown": math.ceil(service.models.deadline) + _LAST_WORDS,
            "timeout_worker_healthcheck": PATIENCE,
        }
        if options["workers"] > 1:
            config = uvicorn.Config(partial(_worker_app, gateway), factory=True, backlog=BACKLOG, **options)
            return supervise(config, listener, announce)
        server = uvicorn.Server(uvicorn.Config(_app(gateway), **options))
        # Once it has stopped, uvicorn raises the signal again, which by default would end us as a failure.
        for number in (signal.SIGTERM, signal.SIGINT):
            signal.signal(number, server.handle_exit)
        announce()
        return server.run([listener])


def _listen(host: str, port: int) -> socket.socket:
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    try:
        listener = socket.create_server((host, port), family=family)
    except OSError as error:
        cause = (error.strerror or "").partition(" (")[0]
        raise SetupError(f"cannot listen on {host}:{port}: {cause}; try another --host or --port") from None
    # asyncio sets this only on sockets that it made. Without it each reply waits 40 ms for an ACK.
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return listener


def _announce(service: Service, address: str, gateway: bool) -> None:
    print(f"Groundling is serving at {address}")
    if (health := asyncio.run(service.health()))["status"] != "OK":
        print(f"Note: {health['statusMessage']}")
    if gateway:
        call = "/api/v1/chat -H 'x-user-id: me' -d '{\"message\": \"What can you do?\"}'"
    else:
        key = ' -H "api-key: $AUTH_KEY"' if service.settings.auth_key else ""
        call = f"/chat -d '{json.dumps(EXAMPLE)}'{key}"
    print(f"\n  curl {address}{call} -H 'Content-Type: application/json'\n", flush=True)


def _worker_app(gateway: bool) -> "FastAPI":
    end_with_supervisor()
    # uvicorn calls this on its event loop, and warming up runs loops of its own.
    with ThreadPoolExecutor(1) as thread:
        try:
            return thread.submit(_app, gateway).result()
        except SetupError as problem:
            print(f"groundling: {problem}", file=sys.stderr)
            sys.exit(STARTUP_FAILURE)


def _app(gateway: bool) -> "FastAPI":
    service = start_service()
    # The supervisor is spared these.
    from groundling.server.app import create_app, create_gateway_app
    from groundling.service.warming import warm_for_a_server

    @asynccontextmanager
    async def lifespan(app: "FastAPI") -> AsyncIterator[None]:
        asyncio.get_running_loop().set_default_executor(ThreadPoolExecutor(_THREADS))
        with sharing(service.settings.shared_folder), closing(service.resources):
            yield

    warm_for_a_server(service)
    app = create_gateway_app(service, lifespan) if gateway else create_app(service, lifespan)
    gc.freeze()
    # After each read or write, the event loop waits this long for a thread that is computing.
    sys.setswitchinterval(0.0005)
    return app
