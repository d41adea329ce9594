"""Repair, policies, and sharing a conversation with other skills."""

import json
import re

import pytest

from groundling.documents.demo import load as documents
from groundling.engine.carried import MAX_STATE_BYTES
from groundling.research.demo import load as university
from groundling.support.intents.cache import Classifiers
from groundling.support.intents.classifier import Guess, Ranking
from tests.helpers.shim import ROOT

STATUS = """
intent: status
category: order
title: check an order
examples: [where is my order, order status, track my parcel]
required_data: [{name: order_id, type: record, from: list_orders, question: "Which?"}]
steps:
  - {id: order, type: tool_call, tool: order_status, arguments: {order_id: "{order_id}"}, next: say}
  - {id: say, type: llm_response, message: "Order {order_id} is {order.status}."}
"""


@pytest.fixture
def unsure(monkeypatch):
    """The classifier's verdict on one word is fixed, so that these tests outlive edits of the examples."""
    rank_all = Classifiers.rank_all
    torn = Ranking("get_refund", 0.4, (Guess("get_refund", 0.4), Guess("track_refund", 0.35)))

    def ranked(self, examples, texts):
        return [torn if "moolah" in text else rank_all(self, examples, [text])[0] for text in texts]

    monkeypatch.setattr(Classifiers, "rank_all", ranked)


def test_small_talk_has_an_outcome_and_never_closes_an_open_request(alice):
    assert alice("hello") == "needs_input"
    assert alice("I want to cancel an order", "thanks") == "needs_input"
    assert "Which order" in alice.reply
    assert alice("my last order", "yes", "thanks") == "resolved"
    assert alice("all set") == "resolved"


def test_a_side_request_returns_and_a_change_of_task_does_not(alice):
    alice("cancel order W1006")
    pending = alice.pending
    assert alice("how much is the mug?") == "needs_confirmation"
    assert "9.50" in alice.reply
    assert alice.reply.endswith(pending["message"])
    assert (alice.pending, alice.metadata["intent"]) == (pending, "cancel_order")
    assert alice("just tell me the status of that order instead") == "resolved"
    assert "#W1006 is pending" in alice.reply
    alice("yes")
    assert alice.writes == []


def test_each_of_two_writes_needs_its_own_yes(alice):
    assert alice("cancel W1006 and W1007", "yes") == "needs_confirmation"
    assert alice("no") == "cancelled"
    assert (alice.status("#W1006"), alice.status("#W1007")) == ("cancelled", "pending")


def test_repeated_failure_offers_a_person_whose_ticket_has_the_data(alice):
    alice("change the address of order W1006")
    assert alice("blah", "12 High Street") == "needs_input"
    assert alice("blah") == "escalation_offered"
    assert alice.pending["type"] == "escalation"
    assert alice("yes") == "escalated"
    [(tool, ticket, _)] = alice.writes
    assert (tool, ticket["data"]["order_id"]) == ("create_ticket", "#W1006")
    assert "change the address of order W1006" in ticket["summary"]


@pytest.mark.parametrize("answer", ["the first one", "1", "get a refund"])
def test_a_choice_between_two_intents_keeps_the_message(alice, unsure, answer):
    assert alice("moolah for W1004") == "needs_input"
    assert alice.reply == "Do you want to get a refund, or track a refund?"
    assert alice(answer) == "needs_input"
    assert "“moolah for W1004" in alice.reply
    assert alice("go ahead anyway") == "needs_confirmation"
    assert "#W1004" in alice.reply


def test_an_unclear_change_of_task_is_asked_about(alice, unsure):
    assert alice("cancel order W1006", "moolah instead") == "needs_input"
    assert alice("neither") == "needs_confirmation"
    assert alice("moolah instead", "the second") == "resolved"
    assert (alice.metadata["intent"], alice.pending) == ("track_refund", None)


@pytest.mark.parametrize(
    ("text", "intent"),
    [
        ("Can I cancel an order after it has shipped?", "policy"),
        ("What are the shipping costs?", "policy"),
        ("Can I check if my refund has arrived?", "track_refund"),
        ("Which payment methods are allowed?", "check_payment_methods"),
    ],
)
def test_a_question_about_the_rules_is_told_from_a_request(alice, text, intent):
    alice(text)
    assert alice.metadata["intent"] == intent


def test_the_state_stays_small_and_keeps_the_open_request(alice):
    alice("cancel W1001, W1002, W1003, W1004, W1005, W1006 and W1007", "I want to make a complaint")
    assert alice("x " * 2_000) == "needs_input"
    assert "more than I can keep" in alice.reply
    details = '"é\\' * 190
    assert alice(details) == "escalation_offered"
    assert len(alice.summary[alice.summary.index("<!--") :]) <= MAX_STATE_BYTES
    assert alice("yes") == "escalated"
    assert alice.writes[0][1]["data"]["details"] == details


@pytest.mark.slow
def test_policies_are_cited_with_no_setup_and_are_no_other_assistants_documents(start, caller):
    chat = start()
    visitor = caller(chat, None, configuration={"type": "support"})
    assert visitor("What is your warranty policy?") == "resolved"
    [source] = visitor.metadata["sources"]
    assert source["section"] == "Warranty"
    assert visitor.reply.endswith("[1]")
    documents.load(chat.service.settings, if_empty=False)
    reader = caller(chat, None, configuration={"type": "docs"})
    reader("What is your warranty policy?")
    assert "sources" not in reader.metadata


@pytest.mark.slow
def test_campus_answers_side_questions_and_resumes(serve, caller):
    chat = serve(GROUNDLING_ASSISTANT="campus")
    documents.load(chat.service.settings, if_empty=False)
    university.load(chat.service.settings, if_empty=False)
    alice = caller(chat)
    alice("I want to cancel an order")
    assert alice("What is the pass mark?") == "needs_input"
    assert "40%" in alice.reply
    alice("the one with the kettle")
    pending = alice.pending
    assert alice("top 3 researchers by citations") == "needs_confirmation"
    assert "most cited" in alice.reply
    assert alice.reply.endswith(pending["message"])
    assert alice.pending == pending
    assert alice("yes") == "resolved"
    assert alice.status("#W1006") == "cancelled"
    assert alice("When are office hours?") is None


def test_a_broken_procedure_is_named_by_health_and_never_run(serve, caller, assistants, tmp_path):
    (tmp_path / "status.yaml").write_text(STATUS.replace("order_status", "cancel_order"))
    own = assistants(own="extends: support\nskills: {support: {procedures: ../status.yaml}}")
    alice = caller(chat := serve(own, GROUNDLING_ASSISTANT="own"))
    assert alice("where is my order W1006") == "error"
    assert alice.status("#W1006") == "pending"
    assert "status.yaml: step 'order': 'cancel_order' writes" in chat.health()["statusMessage"]


def test_a_procedure_that_cannot_load_is_named_in_the_log(serve, caller, assistants, tmp_path, caplog):
    (tmp_path / "status.yaml").write_text(STATUS.replace("steps:", "stpes:"))
    own = assistants(own="extends: support\nskills: {support: {procedures: ../status.yaml}}")
    assert caller(serve(own, GROUNDLING_ASSISTANT="own"))("where is my order W1006") == "error"
    assert "status.yaml: " in caplog.text


@pytest.mark.slow
def test_the_coursework_example_writes_through_mcp_once(start, caller):
    chat = start(GROUNDLING_ASSISTANTS=str(ROOT / "examples/assistants"), GROUNDLING_ASSISTANT="coursework")
    sam = caller(chat, "sam")
    assert sam("I need an extension", "the lab report", "two weeks") == "needs_input"
    assert sam("3", "I have been ill since 3 March", "make it 5 days") == "needs_confirmation"
    before = sam.summary
    assert sam("yes") == "resolved"
    sam.summary = before
    sam("yes")
    arguments = {"customer": "sam", "id": "CW-102", "days": 5, "reason": "I have been ill since 3 March"}
    assert sam.writes == [("extend_deadline", arguments, "done")]
    assert sam("I need an extension for it") == "ineligible"
    assert "once" in sam.metadata["sources"][0]["text"]
    assert sam("Can I have 10 more days for my essay because my laptop was stolen") == "escalation_offered"
    assert sam("no", "I need an extension for CW-201") == "needs_input"

    # Hers has no deadline on record, so the gate takes neither branch.
    priya = caller(chat, "priya")
    assert priya("I need an extension") == "escalation_offered"
    assert "not recorded" in priya.reply
    assert len(sam.writes) == 1


@pytest.mark.parametrize(
    ("text", "listed"),
    [
        ("Cancel my order", ["#W1006", "#W1007"]),
        ("I need to change the delivery address", ["#W1006", "#W1007"]),
        ("I want a refund", ["#W1004"]),
        ("Where is my order?", [f"#W100{n}" for n in range(2, 8)]),
    ],
)
def test_a_list_leaves_out_what_would_be_refused(alice, text, listed):
    assert alice(text) == "needs_input"
    assert re.findall(r"#W\d+", alice.reply) == listed
    assert "sources" not in alice.metadata


def test_a_record_that_was_left_out_still_gets_its_refusal(alice):
    assert alice("Cancel my order", "the one with the headphones") == "ineligible"
    assert alice.metadata["sources"][0]["section"] == "Cancelling an order"
    assert alice("Cancel my order", "both", "yes", "yes") == "resolved"
    assert [arguments["order_id"] for _, arguments, _ in alice.writes] == ["#W1006", "#W1007"]
    assert alice("Cancel my order") == "needs_input"
    assert "#W1007: Water Bottle (cancelled)" in alice.reply


def test_a_yes_to_a_list_of_one_only_chooses_it(alice):
    assert alice("I want a refund", "yes") == "needs_confirmation"
    assert ("#W1004" in alice.reply, alice.writes) == (True, [])


@pytest.mark.parametrize("regret", ["never mind", "I changed my mind", "wait, don't cancel order W1006"])
def test_a_regret_after_a_write_is_told_that_it_stands(alice, regret):
    assert alice("cancel order W1006", "yes", regret) == "resolved"
    assert "still stands" in alice.reply


def test_a_request_that_is_denied_or_halved_is_no_new_request(alice):
    assert alice("cancel order W1006", "please don't cancel order W1006") == "cancelled"
    assert alice("cancel order W1006", "don't cancel W1006, cancel W1007") == "needs_confirmation"
    assert "#W1007" in alice.reply
    assert alice("no", "cancel my subscription", "cancel") == "needs_confirmation"
    assert (alice.metadata["intent"], alice.writes) == ("unsubscribe", [])


def test_what_about_answers_the_open_question(alice):
    assert alice("is it in stock?", "what about the desk lamp?") == "resolved"
    assert alice.metadata["intent"] == "product_availability"


@pytest.mark.slow
def test_campus_gives_a_question_to_the_skill_that_it_fits_best(serve, caller):
    chat = serve(GROUNDLING_ASSISTANT="campus")
    documents.load(chat.service.settings, if_empty=False)
    sections = {
        "What happens if my work is late?": "Late work and extensions",
        "What happens if my parcel is late?": "Late, lost or damaged parcels",
        "What is the policy on late work?": "Late work and extensions",
        "What is the policy on late parcels?": "Late, lost or damaged parcels",
        "What is the product rule?": "The product rule",
        "What is the warranty?": "Warranty",
        "Where is my refund?": "How long a refund takes",
    }
    for question, section in sections.items():
        alice = caller(chat)
        alice(question)
        assert alice.metadata["sources"][0]["section"] == section, question


def test_the_audit_command_prints_each_write(alice, run, tmp_path):
    alice("cancel order W1007", "no", "cancel order W1006")
    pending = alice.pending
    alice("yes")
    env = {"GROUNDLING_DATA": str(tmp_path)}
    [action] = json.loads(run("procedures", "audit", "--json", "--user", "alice", env=env).stdout)["actions"]
    assert (action["action_id"], action["described"]) == (pending["id"], pending["message"])
    assert (action["arguments"], action["outcome"]) == ({"order_id": "#W1006"}, "done")
    assert f"{pending['id']} alice cancel_order done" in run("procedures", "audit", env=env).stdout


@pytest.mark.slow
@pytest.mark.parametrize("claim", ["I have cancelled your order.", "Your order #W1006 has been cancelled."])
def test_a_model_that_answers_for_another_skill_cannot_claim_a_write(serve, caller, model, claim):
    chat = serve(model.env, GROUNDLING_ASSISTANT="campus")
    documents.load(chat.service.settings, if_empty=False)
    alice = caller(chat)
    alice("cancel order W1006")
    model.say(*[f"The pass mark is 40% [1]. {claim}"] * 5)
    assert alice("What is the pass mark?") == "needs_confirmation"
    assert ("40%" in alice.reply, "cancelled" in alice.reply) == (True, False)
    assert alice("yes") == "resolved"
    assert "I have requested a refund" in alice.reply
