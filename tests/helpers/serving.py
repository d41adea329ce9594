"""The HTTP server on a real socket, and a client for it."""

import json
import re
import socket
import subprocess
import sys
import threading
from contextlib import contextmanager
from pathlib import Path

import httpx
import uvicorn

from groundling.server.app import create_app
from groundling.service.service import Service
from groundling.settings import Settings
from tests.helpers.shim import OFFLINE, bare_environment

STREAM = {"Accept": "text/event-stream"}


@contextmanager
def serving(folder, env, *options):
    """`groundling serve` itself, in one process unless the options say otherwise."""
    command = [Path(sys.executable).with_name("groundling"), "serve", "--port", "0", "--workers", "1"]
    command += options
    env = {**bare_environment(folder), **env}
    with subprocess.Popen(command, env=env, cwd=folder, stdout=subprocess.PIPE, text=True) as server:
        try:
            address = re.search(r"http://\S+", server.stdout.readline())[0]
            with httpx.Client(base_url=address, trust_env=False, timeout=60) as client:
                yield client
        finally:
            server.kill()


@contextmanager
def serving_here(folder, **env):
    """Its app in this process, which is quick."""
    service = Service(Settings.load({**OFFLINE, "GROUNDLING_DATA": str(folder), **env}))
    server = uvicorn.Server(uvicorn.Config(create_app(service), log_config=None, ws="none"))
    with socket.create_server(("127.0.0.1", 0)) as listener:
        listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        address = f"http://127.0.0.1:{listener.getsockname()[1]}"
        thread = threading.Thread(target=server.run, args=([listener],), daemon=True)
        thread.start()
        try:
            with httpx.Client(base_url=address, trust_env=False, timeout=60) as client:
                yield client
        finally:
            server.should_exit = True
            thread.join()
            service.resources.close()


def events(response):
    frames = (frame.split("\n") for frame in response.text.strip().split("\n\n"))
    return [(name.removeprefix("event: "), json.loads(data.removeprefix("data: "))) for name, data in frames]
