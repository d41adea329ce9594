import asyncio
import os
import signal
import subprocess
import sys
from contextlib import ExitStack
from pathlib import Path

import pytest
from hypothesis import settings

from groundling.mued.request import read_request
from groundling.service.service import Service
from groundling.settings import Settings
from tests.helpers.hub import fetched
from tests.helpers.model_server import ModelServer
from tests.helpers.shim import OFFLINE, bare_environment

pytest_plugins = ["tests.helpers.services"]

settings.register_profile("seeded", derandomize=True, database=None, deadline=None, max_examples=150)
settings.load_profile("seeded")
# A suite that is started in the background ignores Ctrl-C, and the commands that it starts would too.
signal.signal(signal.SIGINT, signal.default_int_handler)

COMMAND = str(Path(sys.executable).with_name("groundling"))
# Each starts a process, or needs a browser, a real model or a real server.
SLOW_FIXTURES = {
    "run",
    "browser",
    "minilm",
    "granite",
    "cross_encoder",
    "roberta",
    "mongodb",
    "opensearch",
    "valkey",
    "moto",
}


def pytest_itemcollected(item):
    # A back end is often a parameter, which a fixture then asks for by name.
    values = getattr(item, "callspec", None) and item.callspec.params.values()
    if SLOW_FIXTURES & {*item.fixturenames, *(one for one in values or () if isinstance(one, str))}:
        item.add_marker("slow")


@pytest.fixture(autouse=True)
def isolated(tmp_path, monkeypatch):
    """No test can see a developer's `.env`, keys, proxies or tracing."""
    monkeypatch.chdir(tmp_path)
    for name in list(os.environ):
        if name.upper().endswith(("_KEY", "_URL", "_PROXY")) or name.startswith(
            ("GROUNDLING_", "LANGSMITH_", "OPENSEARCH_", "MONGODB_", "AWS_")
        ):
            monkeypatch.delenv(name)
    monkeypatch.setenv("AWS_EC2_METADATA_DISABLED", "true")


@pytest.fixture
def model():
    with ModelServer() as server:
        yield server


@pytest.fixture(scope="session")
def minilm():
    """The settings for the real embedding model."""
    return {"GROUNDLING_EMBEDDING_MODEL": fetched("Xenova/all-MiniLM-L6-v2")}


@pytest.fixture(scope="session")
def granite():
    """The settings for a real ModernBERT, whose cosines are all high."""
    return {"GROUNDLING_EMBEDDING_MODEL": fetched("ibm-granite/granite-embedding-small-english-r2")}


@pytest.fixture(scope="session")
def cross_encoder():
    """The settings for the real reranker."""
    return {"GROUNDLING_RERANKER": fetched("cross-encoder/ms-marco-MiniLM-L6-v2")}


@pytest.fixture(scope="session")
def roberta():
    """The folder of a real RoBERTa classifier that comes only as safetensors."""
    return fetched("cross-encoder/nli-MiniLM2-L6-H768")


class Chat:
    """The service in this process, called like a function."""

    def __init__(self, runner, env):
        self.service = Service(Settings.load(env))
        self.service.warm_up()
        self._runner = runner

    def __call__(self, request, sink=None):
        return self._runner.run(self.service.answer(read_request(request), sink))

    def health(self):
        return self._runner.run(self.service.health())

    def events(self, request):
        seen = []
        self(request, seen.append)
        return seen


@pytest.fixture
def start(tmp_path):
    with asyncio.Runner() as runner, ExitStack() as stack:

        def start(env=None, **more):
            chat = Chat(runner, {"GROUNDLING_DATA": str(tmp_path), **OFFLINE, **(env or {}), **more})
            stack.callback(chat.service.resources.close)
            return chat

        yield start


@pytest.fixture
def chat(start, model):
    return start(model.env)


@pytest.fixture
def model_free(start):
    return start()


@pytest.fixture
def assistants(tmp_path):
    """Write assistant files, and get the setting that points at them."""

    def write(**files):
        folder = tmp_path / "assistants"
        folder.mkdir(exist_ok=True)
        for name, text in files.items():
            (folder / f"{name}.yaml").write_bytes(text if isinstance(text, bytes) else text.encode())
        return {"GROUNDLING_ASSISTANTS": str(folder)}

    return write


@pytest.fixture
def run(tmp_path):
    """Run the installed command."""

    def run(*arguments, env=None, stdin=""):
        env = {**bare_environment(tmp_path), **(env or {})}
        command = [COMMAND, *map(str, arguments)]
        return subprocess.run(command, env=env, input=stdin, text=True, capture_output=True, timeout=120)

    return run
