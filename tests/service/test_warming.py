"""A process loads ahead what its first turn is sure to need, and nothing else."""

import pytest

from groundling.maths import parse
from groundling.readers import from_text
from groundling.search.library import Library
from groundling.service.service import Service
from groundling.settings import Settings
from tests.helpers.shim import OFFLINE


@pytest.mark.parametrize(
    ("env", "expected", "searches"),
    [
        ({}, None, False),
        ({}, "explain", False),
        ({}, "", True),
        ({"AWS_LAMBDA_FUNCTION_NAME": "chat"}, None, True),
        ({"GROUNDLING_ASSISTANT": "docs"}, None, True),
    ],
)
def test_search_is_warmed_only_for_a_turn_that_will_use_it(tmp_path, monkeypatch, env, expected, searches):
    settings, queries = Settings.load(OFFLINE | {"GROUNDLING_DATA": str(tmp_path)} | env), []
    Library(settings).add([from_text("torque.md", "", "Torque is force times distance.")])
    monkeypatch.setattr(Library, "search", lambda self, query, **_: queries.append(query))
    Service(settings).warm_up(expected)
    assert bool(queries) == searches


def test_an_idle_tutor_has_built_its_parser():
    parse.read.cache_clear()
    parse._parser.cache_clear()
    Service(Settings.load(OFFLINE)).warm_up()
    assert parse._parser.cache_info().currsize == 1


@pytest.mark.slow
@pytest.mark.parametrize(
    ("command", "spared"),
    [
        ("--help", ["rich", "pydantic", "numpy"]),
        ("sessions list", ["rich", "asyncio", "groundling.evals.report"]),
        ("tools list", ["rich", "onnxruntime", "langchain_core"]),
    ],
)
def test_a_command_imports_only_what_it_uses(run, model, command, spared):
    done = run(*command.split(), env=model.env | {"PYTHONPROFILEIMPORTTIME": "1"})
    imported = {line.rpartition("|")[2].strip() for line in done.stderr.splitlines()}
    assert (done.returncode, "typer" in imported, imported & set(spared)) == (0, True, set())
