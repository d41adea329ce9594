"""The review of what a draft says about the student's answer: the model reads, and code compares."""

import json

import pytest

from tests.helpers import exercises as ex
from tests.helpers.model_server import error
from tests.helpers.requests import content, user

# No check in code reads a verdict in these words.
DRAFT = "Das hast du schön gelöst."
WRONG, RIGHT = "I got 44. Is that right?", "I got 45. Is that right?"


def said(verdict):
    return json.dumps({"verdict": verdict})


@pytest.fixture
def reply_to(start, model):
    model.reply = lambda call: '{"found": []}' if call.is_review else DRAFT

    def send(message, **settings):
        return content(start(model.reviewing, **settings)({**ex.BINARY, "messages": [user(message)]}))

    return send


@pytest.mark.parametrize(
    ("message", "verdict", "is_sent"),
    [
        (WRONG, "right", False),
        (WRONG, "wrong", True),
        (WRONG, "none", True),
        (RIGHT, "right", True),
        (RIGHT, "wrong", False),
        (RIGHT, "none", True),
    ],
)
def test_a_draft_may_not_go_against_the_verdict_of_code(reply_to, model, message, verdict, is_sent):
    model.verdict = said(verdict)
    assert (reply_to(message) == DRAFT) == is_sent


@pytest.mark.parametrize("answer", ["Looks fine", "{}", said("maybe"), error(400)])
def test_a_review_that_fails_leaves_the_verdict_to_code(reply_to, model, answer):
    model.verdict = answer
    assert reply_to(WRONG).startswith("That is not the final answer.")


def test_false_praise_is_rewritten_with_the_reason(reply_to, model):
    model.say(DRAFT, "Noch nicht. Was ist die letzte Stelle wert?")
    model.verdict = lambda call: said("right" if DRAFT in call.text else "wrong")
    assert reply_to(WRONG).startswith("Noch nicht.")
    assert "It called the student's answer right" in model.replies[1].text


@pytest.mark.parametrize(("verdict", "is_sent"), [("right", False), ("wrong", False), ("none", True)])
@pytest.mark.parametrize("message", [WRONG, RIGHT])
def test_where_the_teacher_allows_no_marking_any_verdict_is_stopped(
    reply_to, model, assistants, message, verdict, is_sent
):
    model.verdict = said(verdict)
    rule = assistants(tutor="extends: tutor\nskills:\n  tutor:\n    rules: [{help: clarify}]\n")
    assert (reply_to(message, **rule) == DRAFT) == is_sent


def test_the_reviewer_sees_the_draft_and_no_answer(reply_to, model):
    reply_to(WRONG)
    (call,) = (one for one in model.reviews if one.asks_verdict)
    assert DRAFT in call.text
    assert not any(value in call.text for value in ("44", "45"))


def test_a_plea_for_a_hint_needs_no_such_review(reply_to, model):
    assert reply_to("Can I have a hint?") == DRAFT
    assert not any(one.asks_verdict for one in model.reviews)
