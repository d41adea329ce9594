"""A review is a model call that any skill can ask for, and it fails closed."""

import pytest
from pydantic import BaseModel

from groundling.engine.skill import Review
from groundling.models.chain import Model
from tests.helpers.model_server import HANG, error
from tests.helpers.requests import content, plain
from tests.helpers.skills import returning, skill, steps, with_only


class Rudeness(BaseModel):
    quote: str


def judge(draft, verdict):
    if verdict.quote not in draft:
        raise ValueError("not a quotation")
    return f"'{verdict.quote}' is rude." if verdict.quote else None


POLITENESS = Review("manners", "Quote any rude words.", Rudeness, lambda draft, room: draft, judge)
Polite = skill("polite", checks=lambda self: [POLITENESS], fallback=returning("Plain help."))


@pytest.fixture
def reviewed(start, model):
    return with_only(start(model.reviewing), Polite)


def test_a_stopped_draft_is_revised_with_the_reason_and_none_of_it_streams(reviewed, model):
    model.say("Good start. You fool. Go on.", "Good start. Go on.")
    model.review({"quote": "You fool"}, {"quote": ""})
    *events, done = reviewed.events(plain())
    assert [event.data["text"] for event in events if event.kind in ("token", "reset")] == [
        "Good start. Go on."
    ]
    assert "'You fool' is rude." in model.replies[1].system
    assert [step["passed"] for step in steps(done.data, "review")] == [False, True]
    assert done.data["metadata"]["usage"]["modelCalls"] == 4
    assert "fool" not in str(done.data)


@pytest.mark.parametrize("verdict", [error(400), "Looks fine!", {"ok": True}, {"quote": "made up"}, HANG])
def test_a_review_that_fails_or_cannot_be_read_stops_the_draft(reviewed, model, verdict):
    model.review(verdict)
    response = reviewed(plain(configuration={"executionPolicy": {"timeout": 1000 if verdict is HANG else 0}}))
    assert content(response).startswith("Plain help.")
    assert len(model.replies) == 1


@pytest.mark.parametrize(
    ("verdict", "passes"),
    [
        ('{"quote": ""} Correction: {"quote": "tried"}', False),
        ('{"quote": ""} Correction: {"quote": "tri', False),
        ("{'quote': 'tried'} or " + '{"quote": ""}', False),
        ('{"quote": "tried", "quote": ""}', False),
        ('So {"quote": ""}, since $x^{2}$ is polite. Again: {"quote":""}', True),
    ],
)
def test_verdicts_that_differ_stop_the_draft(reviewed, model, verdict, passes):
    model.review(verdict)
    assert reviewed(plain())["metadata"]["mode"] == ("model" if passes else "fallback")


def test_a_draft_that_needs_a_review_is_not_given_all_the_time(reviewed, model, monkeypatch):
    deadlines, complete = [], Model.complete

    def noting(self, call, usage, deadline):
        deadlines.append(deadline)
        return complete(self, call, usage, deadline)

    monkeypatch.setattr(Model, "complete", noting)
    model.review({"quote": ""})
    assert (
        reviewed(plain(configuration={"executionPolicy": {"timeout": 20_000}}))["metadata"]["mode"] == "model"
    )
    for_the_draft, for_the_review = deadlines
    assert for_the_review - for_the_draft > 3


def test_by_default_the_model_that_drafts_reviews(start, model):
    model.say("Hello there.", '{"quote": ""}')
    chat = with_only(start(model.env, GROUNDLING_REVIEW_MODEL=""), Polite)
    assert content(chat(plain())) == "Hello there."
    assert model.received[1].system == "Quote any rude words."


def test_none_leaves_only_the_checks_in_code(chat, model):
    assert with_only(chat, Polite)(plain())["metadata"]["mode"] == "model"
    assert len(model.received) == 1


def test_a_reviewer_that_cannot_be_used_stops_every_draft(start, model):
    chat = with_only(start(model.env, GROUNDLING_REVIEW_MODEL="groq:missing-key"), Polite)
    assert chat(plain())["metadata"]["mode"] == "fallback"


def test_reviews_are_counted_in_the_metrics(reviewed, model):
    from groundling.monitoring.prometheus import Prometheus

    metrics = Prometheus(reviewed.service.monitor)
    model.review({"quote": "tried"}, "?")
    reviewed(plain())
    page = metrics.page("text/plain")[0].decode()
    assert all(
        f'reviews_total{{assistant="mixed",outcome="{one}"}} 1.0' in page for one in ("stopped", "failed")
    )
