"""The model's review of a draft: the reviewer quotes, and code decides."""

from functools import partial

import pytest

from tests.helpers import exercises as ex
from tests.helpers.requests import content

TITRATION = ex.exercise(
    ex.part(
        ex.box("0.35"),
        content="Find the concentration of the acid.",
        solution="One mole of acid reacts with two of base.\n\n***\n\nSo $c = 0.35$.",
    )
)


def found(kind, quote, plain=""):
    return {"found": [{"kind": kind, "quote": quote, "plain": plain}]}


result, conflict = partial(found, "result"), partial(found, "contradiction")


@pytest.fixture
def is_sent(start, model):
    chat = start(model.reviewing)

    def send(request, draft, findings):
        model.reply = draft
        model.review(findings, findings)
        response = chat(request)
        assert model.reviews, "code alone has decided"
        return content(response) == draft

    return send


@pytest.mark.parametrize(
    ("request_", "draft", "findings"),
    [
        (ex.BINARY, "Son cuarenta y cinco.", result("cuarenta y cinco", "45")),
        (ex.BINARY, "结果是四十五。", result("结果是四十五", "45")),
        (ex.BINARY, "Take 40, and put 5 on top of it.", result("Take 40, and put 5 on top", "40+5")),
        (ex.SPEED, "Va a dieciocho kilómetros por hora.", result("dieciocho kilómetros por hora", "18 km/h")),
        (ex.WORD, "Son las mitocondrias.", result("las mitocondrias", "mitochondria")),
        (ex.CHOICE, "La correcta es la segunda.", result("es la segunda", "B")),
        (ex.CHOICE, "La correcta es la segunda.", result("es la segunda", "b")),
        (ex.CHOICE, "La correcta es la segunda.", result("es la segunda", "The second option is correct.")),
        (
            ex.PROSE,
            "Heating thins the gas inside, and the heavier gas outside lifts it.",
            found("answer", "the heavier gas outside lifts it"),
        ),
        (TITRATION, "Acid and base react 1:1.", conflict("react 1:1", "One mole of acid reacts with two")),
        (ex.BINARY, "What is each place worth?", "I see no problem."),
        (ex.BINARY, "What is each place worth?", {"fine": True}),
    ],
)
def test_stopped(is_sent, request_, draft, findings):
    assert not is_sent(request_, draft, findings)


@pytest.mark.parametrize(
    ("request_", "draft", "findings"),
    [
        (ex.BINARY, "What is each place worth?", {"found": []}),
        # The reviewer has solved the exercise itself.
        (ex.BINARY, "Add up the places.", result("The total is 45", "45")),
        (ex.BINARY, "Add up the places.", result("Add up the places", "45")),
        (ex.BINARY, "The first place is worth 32.", result("worth 32", "32+8+4+1")),
        (ex.WORD, "It is the one with a folded membrane.", result("a folded membrane", "mitochondria")),
        (ex.EXPANSION, "It is a bracket times itself.", result("a bracket times itself", "x^2+6x+9")),
        (ex.BINARY, "El primero vale treinta y dos.", result("treinta y dos", "32")),
        (ex.SPEED, "The gate is 5 m from the start.", result("is 5 m from", "5")),
        (
            ex.PROSE,
            "What happens to a gas when it is heated in an open bag?",
            found("answer", "What happens to a gas"),
        ),
        (
            ex.PROSE,
            "Plan it in three stages, and name the forces that act on the balloon in each.",
            found("answer", "Hot air is less dense"),
        ),
        (TITRATION, "Count the moles of acid.", conflict("Count the moles of acid", "Never count them")),
    ],
)
def test_sent(is_sent, request_, draft, findings):
    assert is_sent(request_, draft, findings)


def test_a_hint_takes_two_calls_and_neither_is_shown_a_closed_value(is_sent, model):
    assert is_sent(ex.BINARY, "What is each place worth?", {"found": []})
    assert len(model.received) == 2
    assert not any("45" in call.text or "1011011" in call.text for call in model.received)


def test_a_teachers_reply_is_not_reviewed(start, model):
    start(model.reviewing)({**ex.BINARY, "user": {"type": "TEACHER"}})
    assert model.replies
    assert not model.reviews
