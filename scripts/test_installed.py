"""Groundling as a user installs it, outside the checkout. Needs the package index, for the build back end.

Its dependencies are borrowed from this environment, which keeps the check quick.
"""

import json
import subprocess
import sys
import venv
from pathlib import Path

import pytest

from bench.questions import question
from tests.helpers.requests import content, example
from tests.helpers.shim import ROOT, bare_environment

PIP = [sys.executable, "-m", "pip", "--quiet"]
PLUG_IN = '''
import groundling

@groundling.tool
def shelf_of(title: str) -> str:
    """Where a book stands."""
    return f"{title} is on shelf {len(title)}"
'''


@pytest.fixture(scope="module", params=["wheel", "git"])
def packages(request, tmp_path_factory):
    """The site-packages of a new environment."""
    folder, source = tmp_path_factory.mktemp(request.param), f"git+{ROOT.as_uri()}"
    if request.param == "wheel":
        subprocess.run([*PIP, "wheel", "--no-deps", "--wheel-dir", folder, ROOT], check=True)
        (source,) = folder.glob("*.whl")
    venv.create(folder)
    subprocess.run([*PIP, "--python", folder / "bin/python", "install", "--no-deps", source], check=True)
    (packages,) = folder.glob("lib/*/site-packages")
    # The .pth files there are not read, so the checkout stays out of reach.
    (packages / "borrowed.pth").write_text(str(Path(pytest.__file__).parents[1]))
    return packages


@pytest.fixture
def groundling(packages, tmp_path):
    def run(*arguments, status=0, **env):
        command, env = packages.parents[2] / "bin/groundling", bare_environment(tmp_path) | env
        done = subprocess.run([command, *arguments], env=env, cwd=tmp_path, capture_output=True, text=True)
        assert done.returncode == status, done.stderr
        return json.loads(done.stdout)

    return run


def test_every_file_of_the_package_is_there(packages):
    tracked = subprocess.check_output(
        ["git", "ls-files", "groundling"], cwd=ROOT / "src", text=True
    ).splitlines()
    assert tracked
    assert [name for name in tracked if not (packages / name).is_file()] == []


def test_it_tutors(groundling, tmp_path):
    (tmp_path / "request.json").write_text(json.dumps(example("projectile", "Can I have a hint?")))
    response = groundling("ask", "--request", "request.json", "--json")
    assert response["metadata"]["tutor"]["hintLevel"] >= 1
    assert "hint" in content(response)


def test_it_checks_a_question_set(groundling, tmp_path):
    (tmp_path / "set").mkdir()
    for number in (10, 11):
        (tmp_path / f"set/question_{number}.json").write_text(json.dumps(question(number)))
    report = groundling("questions", "check", "set", "--json", status=1)
    assert [bool(one["parts"][0]["problems"]) for one in report["questions"]] == [True, False]


def test_it_loads_a_plug_in(groundling, tmp_path):
    (tmp_path / "shelves.py").write_text(PLUG_IN)
    (tmp_path / "library.yaml").write_text(
        "prompt: Find books.\nskills: {toolbox: {tools: ['shelves:shelf_of']}}"
    )
    called = ("tools", "call", "shelf_of", '{"title": "Emma"}', "--assistant", "library", "--json")
    assert "Emma is on shelf 4" in groundling(*called, GROUNDLING_ASSISTANTS=str(tmp_path))["text"]
