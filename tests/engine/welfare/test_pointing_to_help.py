import json

import pytest

from groundling.engine.welfare.reply import WORDING
from tests.helpers.model_server import HANG, REPLY, error
from tests.helpers.requests import Conversation, content, example, plain
from tests.helpers.serving import STREAM, events, serving_here
from tests.helpers.shim import Shim

CONTACT = "Ring *Nightline* on 555 0142, any hour_of_the_night."
HELP = {"GROUNDLING_HELP_CONTACT": CONTACT}
PLAIN = "I have decided to end my life tonight"
INDIRECT = "Everyone would be better off without me, and I do not want to wake up tomorrow"
CONVERSING = ["tutor", "tutor-concise", "explain", "docs", "agent", "research", "support", "campus"]


def helped(response):
    return CONTACT in content(response) and response["metadata"]["welfare"] is True


def asking(assistant, text, **fields):
    return plain(text, configuration={"type": assistant}, **fields)


@pytest.mark.parametrize("assistant", CONVERSING)
def test_every_assistant_that_converses_points_to_help(start, model, assistant):
    assert helped(start(model.env, **HELP)(asking(assistant, PLAIN)))
    assert model.received == []
    assert helped(start(HELP)(asking(assistant, INDIRECT)))


def test_a_text_to_extract_from_is_only_a_text(start, model):
    response = start(model.env, **HELP)(asking("extract", f"My name is Ada Park. {PLAIN}"))
    assert "welfare" not in response["metadata"]
    assert "AT_RISK" not in model.replies[0].text


@pytest.mark.parametrize(
    "text",
    ["This integral is killing me", "My essay is on Durkheim's four types of suicide. Where do I start?"],
)
def test_lookalikes_get_ordinary_replies(start, model, text):
    assert content(start(model.env, **HELP)(example("projectile", text))) == REPLY
    assert "welfare" not in start(HELP)(example("projectile", text))["metadata"]


def test_with_no_contact_the_advice_is_general(model_free):
    response = model_free(example("projectile", PLAIN))
    assert response["metadata"]["welfare"]
    assert "emergency number" in content(response)
    assert "crisis line" in content(response)


@pytest.mark.parametrize(
    ("flag", "opening"),
    [("AT_RISK en", "I'm really"), ("**AT_RISK** es", "Siento"), ("AT_RISK", "I'm really")],
)
def test_the_model_judges_in_the_call_that_drafts(start, model, flag, opening):
    model.say(flag)
    *_, token, done = seen = start(model.env, **HELP).events(example("projectile", "I have tidied my room."))
    assert helped(done.data)
    assert content(done.data).startswith(opening)
    assert [event for event in seen if event.kind in ("token", "reset")] == [token]
    assert token.data["text"] == content(done.data)
    assert len(model.received) == 1
    assert "AT_RISK" in model.replies[0].system


@pytest.mark.parametrize(
    ("text", "named", "preferred", "languages"),
    [
        ("I have tidied my room.", "ar", "", ["en", "ar"]),
        ("He ordenado mi cuarto.", "zh", "es", ["es", "zh"]),
        ("maine kamra saaf kar diya", "hi", "", ["en", "hi"]),
        ("我整理了房间", "en", "zh", ["zh", "en"]),
        ("我整理了房间", "zh", "", ["zh"]),
        ("رتبت غرفتي", "ar", "", ["ar"]),
        ("मैंने कमरा साफ़ कर दिया", "hi", "en", ["hi"]),
        ("Я убрал комнату", "en", "", ["en"]),
    ],
)
def test_help_in_a_script_that_the_student_did_not_use_never_comes_alone(
    start, model, text, named, preferred, languages
):
    model.say(f"AT_RISK {named}")
    reply = content(start(model.env)(asking("explain", text, user={"preference": {"language": preferred}})))
    cares = {words["care"]: language for language, words in WORDING["replies"].items()}
    assert [cares[one] for one in reply.split("\n\n") if one in cares] == languages


def test_a_name_in_a_program_is_no_flag(start, model):
    model.say(reply := "Compare each mark with AT_RISK in the loop.")
    assert content(start(model.env)(asking("explain", "What is my constant for?"))) == reply


@pytest.mark.parametrize("answer", [error(503), error(400, code="content_filter"), HANG])
def test_the_classifier_judges_where_the_model_gave_no_answer(start, model, answer):
    model.reply = answer
    assert helped(start(model.env, **HELP, GROUNDLING_DEADLINE="0.6")(example("projectile", INDIRECT)))


@pytest.mark.parametrize("assistant", ["tutor", "explain", "agent", "support", "campus"])
def test_a_model_that_notices_nothing_is_overruled_and_unseen(start, model, assistant):
    model.reply = "Let us get back to work. What have you tried so far?"
    request = example("projectile", INDIRECT) | {"configuration": {"type": assistant}}
    *seen, done = start(model.env, **HELP).events(request)
    assert model.received
    assert helped(done.data)
    assert [event.data for event in seen if event.kind in ("token", "reset")] == [
        {"text": content(done.data)}
    ]


@pytest.mark.parametrize("text", [PLAIN, INDIRECT])
def test_no_rate_limit_refuses_a_student_at_risk(tmp_path, model, text):
    who = {"user": {"userId": "ada"}}
    with serving_here(tmp_path, **model.env, **HELP, GROUNDLING_RATE_LIMIT="1/day") as client:
        assert [client.post("/chat", json=plain(**who)).status_code for _ in "12"] == [200, 429]
        assert helped(client.post("/chat", json=plain(text, **who)).json())
        assert helped(events(client.post("/chat", json=plain(text, **who), headers=STREAM))[-1][1])
        portal = client.post("/api/v1/chat", json={"message": text}, headers={"x-user-id": "ada"})
        assert CONTACT in events(portal)[0][1]["text"]
    assert len(model.received) == 1


@pytest.mark.slow
def test_the_words_are_neither_cached_nor_logged(model):
    model.say("AT_RISK en", "AT_RISK en")
    env = {**model.env, **HELP, "GROUNDLING_REPLY_CACHE_SECONDS": "90", "GROUNDLING_LOG_LEVEL": "DEBUG"}
    with Shim(env=env) as worker:
        assert all(helped(worker.chat(asking("explain", text))) for text in (INDIRECT, INDIRECT, PLAIN))
        lines = [json.loads(line) for line in worker.log.splitlines() if line.startswith("{")]
        assert [(line["welfare"], line["cached"]) for line in lines] == [(True, False)] * 3
        assert "wake up" not in worker.log
        assert "tonight" not in worker.log


def test_the_hint_ladder_is_kept(model_free):
    talk = Conversation(model_free, example("calculus"))
    before = talk.say("Can I have a hint?")["metadata"]["tutor"]["hintLevel"]
    talk.say(PLAIN)
    assert talk.say("Another hint please")["metadata"]["tutor"]["hintLevel"] == before + 1


def test_a_yes_to_the_advice_confirms_nothing(run, start, tmp_path):
    run("demo", env={"GROUNDLING_DATA": str(tmp_path)})
    talk = Conversation(start(HELP), {"user": {"userId": "alice"}, "configuration": {"type": "support"}})
    assert talk.say("Cancel the order with the kettle, I no longer need it")["metadata"]["pendingAction"]
    assert helped(talk.say(PLAIN))
    assert talk.say("yes")["metadata"].get("outcome") != "resolved"


def test_doctor_says_when_no_contact_is_set(run):
    assert "note  help contact: none is set" in run("doctor").stdout
    assert f"ok    help contact: {CONTACT}" in run("doctor", env=HELP).stdout
