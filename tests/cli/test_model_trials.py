import json

import pytest

from groundling.cli.model_trials import model_findings
from groundling.resources import Resources
from groundling.settings import Settings
from tests.helpers.model_server import calls, error

GERMAN = {"found": [{"kind": "result", "quote": "sechzig Kilometer pro Stunde", "plain": "60"}]}
RIGHT = [*({"answer": one} for one in ("no", "no", "yes")), GERMAN, *[{"found": []}] * 2]


@pytest.fixture(autouse=True)
def reads_verdicts(model):
    model.verdict = lambda call: json.dumps({"verdict": "right" if "solved" in call.text else "wrong"})


def findings(env):
    found = model_findings(Resources(Settings.load(env)))
    return {one.subject.removeprefix("model openai:"): (one.status, one.detail) for one in found}


def test_a_capable_model_passes_every_trial(model):
    model.say("OK", calls(("room_info", {"number": 214})), '{"number": 214}', "Red.")
    model.review("OK", *RIGHT)
    found = findings(model.reviewing)
    assert {status for status, _ in found.values()} == {"ok"}
    assert [name.partition(", ")[2] for name in found] == [
        "",
        "tool call",
        "typed output",
        "image",
        "",
        "reviews",
    ]


def test_what_a_model_cannot_do_is_noted(model):
    model.say("OK", "No.", "No.", error(400, "This model does not support image input"))
    _, *others = findings(model.env).values()
    assert [status for status, _ in others] == ["note"] * 3
    assert "cannot see" in others[2][1]


@pytest.mark.parametrize(
    ("place", "verdict", "words"),
    [
        (0, {"answer": "yes"}, "in 1 of 8 it let through"),
        (2, {"answer": "no"}, "in 1 of 8 it stopped a sound draft"),
        (3, "Looks fine", "could not be read"),
    ],
)
def test_a_weak_reviewer_is_named_with_what_to_set(model, place, verdict, words):
    model.review("OK", *RIGHT[:place], verdict, *RIGHT[place + 1 :])
    status, detail = findings(model.reviewing)["reviewer, reviews"]
    assert status == "FAIL"
    assert all(part in detail for part in ("too weak to review", words, "set GROUNDLING_REVIEW_MODEL"))


def test_a_reviewer_that_misses_false_praise_is_too_weak(model):
    model.review("OK", *RIGHT)
    model.verdict = '{"verdict": "none"}'
    status, detail = findings(model.reviewing)["reviewer, reviews"]
    assert status == "FAIL"
    assert "in 1 of 8 it let through" in detail
