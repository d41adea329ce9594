"""Every browser test also fails on a console error or a request to another host."""

import subprocess
from contextlib import ExitStack

import pytest

from tests.conftest import COMMAND
from tests.helpers.browser import Visitor, chromium
from tests.helpers.model_server import ModelServer
from tests.helpers.serving import serving, serving_here
from tests.helpers.shim import bare_environment

PORTAL = "{version: 1, extends: research, skills: {research: {site: 'https://research.example.edu'}}}"
STRICT = """
version: 1
extends: tutor
skills: {tutor: {rules: [{set: Coursework 1, hints: 1}, {question: Area, answers: {a: "9"}}]}}
"""


@pytest.fixture(scope="module")
def browser():
    with chromium() as browser:
        yield browser


@pytest.fixture(scope="module")
def model():
    with ModelServer() as server:
        yield server


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("page")
    subprocess.run(
        [COMMAND, "demo"], env=bare_environment(folder), cwd=folder, check=True, capture_output=True
    )
    return folder


@pytest.fixture(scope="module")
def newcomers(folder):
    with serving(folder, {}) as client:
        yield str(client.base_url)


@pytest.fixture(scope="module")
def with_model(folder, model):
    (folder / "own").mkdir()
    (folder / "own" / "portal.yaml").write_text(PORTAL)
    (folder / "own" / "strict.yaml").write_text(STRICT)
    env = {**model.env, "GROUNDLING_ASSISTANTS": str(folder / "own")}
    with serving(folder, env) as client:
        yield str(client.base_url)


@pytest.fixture
def serve(tmp_path):
    """Starts a server with the test's own settings, and gives a client for it."""
    with ExitStack() as servers:
        yield lambda **env: servers.enter_context(serving_here(tmp_path, **env))


@pytest.fixture
def visit(browser, serve):
    """It asks for `serve` so that pages close before their server: a page may still be typesetting."""
    visits = []

    def visit(address, **options):
        visits.append((address, Visitor(browser, address, **options)))
        return visits[-1][1]

    yield visit
    for address, visitor in visits:
        visitor.context.close()
        assert visitor.errors == []
        assert [url for url in visitor.requests if not url.startswith(address)] == []
