import json
import shutil
import subprocess
import sys

import pytest

from groundling.assistants.catalogue import Catalogue
from groundling.features import feature_names
from tests.helpers.shim import ROOT, bare_environment

# The assistants that go with each feature. The shop's is `support`, which has no use without either.
ASSISTANTS = {
    "agent": ["agent", "extract"],
    "documents": ["docs"],
    "research": ["research"],
    "servicedesk": [],
    "shop": ["support"],
    "support": ["support"],
    "tutor": ["tutor", "tutor-concise", "tutor-reflective", "explain"],
}
TOUR = """
import json
import groundling
from fastapi.testclient import TestClient
from groundling.server.app import create_app, create_gateway_app
from groundling.service.service import service

create_gateway_app(service())
replies = {}
with TestClient(create_app(service()), base_url="http://127.0.0.1") as client:
    for assistant in client.get("/page/setup").raise_for_status().json()["assistants"]:
        name = assistant["name"]
        replies[name] = ""
        for starter in assistant["starters"]:
            asked = {"messages": [{"role": "USER", "content": starter}], "configuration": {"type": name}}
            asked |= {"conversationId": starter, "user": {"userId": "nobody"}}
            replies[name] += client.post("/chat", json=asked).raise_for_status().json()["output"]["content"]
print(json.dumps({"package": groundling.__file__, "replies": replies}))
"""


@pytest.mark.slow
@pytest.mark.parametrize("feature", feature_names())
def test_deleting_a_feature_leaves_the_others_working(tmp_path, feature):
    package = shutil.copytree(ROOT / "src/groundling", tmp_path / "copy/groundling")
    shutil.rmtree(package / feature)
    for name in ASSISTANTS[feature]:
        (package / "assistants" / f"{name}.yaml").unlink()
    if feature in ("shop", "servicedesk"):
        shutil.rmtree(package / "assistants" / feature)
    env = bare_environment(tmp_path) | {"PYTHONPATH": str(package.parent), "GROUNDLING_ALLOW_ASSISTANTS": "*"}
    if feature == "tutor":
        env["GROUNDLING_ASSISTANT"] = "docs"

    def run(program, *arguments):
        command = [sys.executable, "-c", program, *arguments]
        done = subprocess.run(command, env=env, text=True, capture_output=True, timeout=170)
        assert done.returncode == 0, done.stdout + done.stderr
        assert "Traceback" not in done.stderr
        return done.stdout

    command = "from groundling.cli import main; main()"
    assert "simulate" in run(command, "--help")
    assert run(command, "demo").count("Loaded") == len({"documents", "research", "shop", "tutor"} - {feature})
    assert "FAIL" not in run(command, "doctor")
    tour = json.loads(run(TOUR))
    assert tour["package"] == str(package / "__init__.py")
    assert set(tour["replies"]) == set(Catalogue(None).names) - set(ASSISTANTS[feature])
    if feature != "documents":
        assert "[1]" in tour["replies"]["docs"]
    books = "Which room would you like?" in tour["replies"]["campus"]
    assert books == (feature not in ("support", "servicedesk"))


def test_only_with_leaves_a_skill_out_when_its_feature_is_absent(tmp_path):
    (tmp_path / "mine.yaml").write_text(
        "prompt: Help.\nskills:\n  explain: {only_with: tutor}\n  timetable: {only_with: [tutor, rooms]}\n"
    )
    assert [skill.name for skill, _ in Catalogue(tmp_path).get("mine").skills] == ["explain"]
