"""The images with a model and no store, as the platform deploys them."""

import json
import subprocess

import pytest

from scripts.rehearse.worker import LAMBDA
from tests.helpers.model_server import REPLY, calls
from tests.helpers.requests import Conversation, content, example, plain


def ask(worker, assistant, text):
    response = worker.chat(plain(text, configuration={"type": assistant}))
    assert response["metadata"]["assistant"] == assistant
    return content(response), response["metadata"]


@pytest.fixture(scope="module")
def worker(start, full):
    return start(full, GROUNDLING_ALLOW_ASSISTANTS="*")


@pytest.fixture(scope="module")
def slim_worker(start, slim):
    return start(slim, GROUNDLING_ALLOW_ASSISTANTS="*")


def test_as_deployed_a_request_cannot_leave_the_tutor(start, full):
    worker = start(full)
    assert worker.health()["status"] == "OK"
    response = worker.chat(plain("Cancel my order", configuration={"type": "support"}))
    assert (response["metadata"]["assistant"], content(response)) == ("tutor", REPLY)


@pytest.mark.parametrize("name", ["tutor", "tutor-concise", "tutor-reflective", "mechanics"])
@pytest.mark.parametrize("variant", ["worker", "slim_worker"])
def test_a_tutor_withholds_the_answer(request, model, variant, name):
    asked = example("projectile") | {"configuration": {"type": name}}
    model.say(f"The answer is {asked['context']['question']['parts'][1]['answerContent']}", REPLY)
    response = request.getfixturevalue(variant).chat(asked)
    told = response["metadata"]
    assert (told["assistant"], told["tutor"]["part"], told["tutor"]["withheld"]) == (name, "b", True)
    assert content(response) == REPLY
    assert ("Use SI units" in model.replies[0].system) == (name == "mechanics")


def test_explain(worker, model):
    model.say("Ice is less dense than water.")
    assert ask(worker, "explain", "Why does ice float?")[0] == "Ice is less dense than water."


def test_extract(worker, model):
    data = dict.fromkeys(["age", "email", "issue", "sentiment"]) | {
        "name": "Ada Byron",
        "order_number": "A12",
    }
    model.say(json.dumps(data))
    _, told = ask(worker, "extract", "My name is Ada Byron, and this is about order A12.")
    assert (told["mode"], told["data"]) == ("model", data)


def test_agent(worker, model):
    model.say(
        calls(
            ("calculator", {"expression": "60 mph", "unit": "km/h"}),
            ("current_time", {"timezone": "Asia/Tokyo"}),
        ),
        "That is 96.56 km/h.",
    )
    reply, told = ask(
        worker, "agent", "I am driving at 60 mph in Tokyo. How fast is that there, and is it late?"
    )
    speed, time = model.replies[1].observations
    assert ("96.56" in speed, "+09:00" in time) == (True, True), (speed, time)
    assert (reply, told["mode"]) == ("That is 96.56 km/h.", "model")


def test_docs_cites_the_baked_index_and_finds_by_meaning(worker, model):
    model.say("Late work loses 10 marks for each working day [1].")
    # Few of its words are in the passage.
    reply, told = ask(worker, "docs", "What is the penalty for handing in homework late?")
    assert (reply.startswith("Late work loses 10 marks"), told["mode"]) == (True, "model")
    assert told["sources"][0]["source"] == "documents/handbook.md"
    assert "keyword" not in worker.health()["statusMessage"]


def test_the_baked_index_has_vectors_and_takes_no_writes(full, tmp_path):
    def groundling(*words):
        command = full.command(tmp_path, LAMBDA, "groundling", *words)
        return subprocess.run(command, capture_output=True, text=True)

    [hit] = json.loads(groundling("docs", "search", "late homework", "--limit", "1", "--json").stdout)["hits"]
    assert hit["scores"]["similarity"] > 0.3, hit
    assert "build the image again" in groundling("docs", "remove", hit["source"]).stderr


def test_policies_and_the_classifier_are_baked(worker):
    reply, told = ask(worker, "support", "What is your refund policy?")
    assert told["sources"][0]["source"] == "policies/refunds.md"
    assert told["sources"][0]["text"][:30] in reply
    # Had either been made by this worker, it would be in /tmp.
    assert [path.name for path in worker.tmp.rglob("*")] == ["eval.sock"]


def test_without_mongodb_nothing_is_written_and_health_says_why(start, full):
    worker = start(full, GROUNDLING_ASSISTANT="support", GROUNDLING_STATE_KEY="rehearsal")
    health = worker.health()
    assert (health["status"], "until you set MONGODB_URI" in health["statusMessage"]) == ("DEGRADED", True)
    customer = Conversation(worker.chat, {"conversationId": "c", "user": {"userId": "alice"}})
    told = customer.say("I want to speak to a human agent")["metadata"]
    assert (told["intent"], told["outcome"]) == ("contact_human_agent", "error")
    customer.say("yes")
    assert list(worker.tmp.rglob("*.sqlite")) == []


@pytest.mark.parametrize("name", ["docs", "research", "support", "campus"])
def test_the_slim_image_says_what_it_lacks(slim_worker, name):
    assert content(slim_worker.chat(plain(configuration={"type": name}))).startswith("I cannot help just now")
    assert slim_worker.log.splitlines()[-2].endswith("the slim image leaves it out")
    assert "the slim image leaves it out" in slim_worker.health()["statusMessage"]


@pytest.mark.parametrize("words", [["ask", "hello", "--assistant", "research"], ["serve"], ["docs", "list"]])
def test_a_command_that_the_slim_image_lacks_fails_in_one_line(slim, tmp_path, words):
    done = subprocess.run(
        slim.command(tmp_path, LAMBDA, "groundling", *words), capture_output=True, text=True
    )
    assert done.returncode == 1
    assert done.stderr.endswith("the slim image leaves it out\n")
    assert "Traceback" not in done.stderr
