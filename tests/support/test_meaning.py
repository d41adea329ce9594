"""What was not read is never dropped, and a model's commands are held to the message and the records."""

import pytest

from groundling.shop.store import Shop

TWO_WRITES = """
intent: leave
category: account
title: close an order and a subscription
examples: [close my account, I am leaving, close everything for order 12]
required_data: [{name: order_id, type: record, from: list_orders, question: "Which?"}]
steps:
  - {id: ask, type: interrupt, action: confirm, message: "End Tea Club and {order_id.label}?", on_accept: one}
  - {id: one, type: tool_call, tool: unsubscribe, title: end Tea Club, arguments: {subscription_id: S-9001},
     next: two}
  - {id: two, type: tool_call, tool: cancel_order, arguments: {order_id: "{order_id}"}, next: done}
  - {id: done, type: llm_response, message: Both are done.}
"""
HEDGED = [
    ("I do not want to cancel #W1006", "#W1006"),
    ("Cancel the kettle order but keep the water bottle", "#W1007"),
    ("cancel #W1006 except for the mug", "#W1006"),
    ("cancel the mug", "#W1006"),
    ("cancel only the teapot in W1006", "#W1006"),
    ("cancel #W1007 tomorrow", "#W1007"),
    ("cancel #W1007, but not until Monday", "#W1007"),
    ("Cancel #W1007. Do it next week.", "#W1007"),
    ("When the kettle has come, cancel #W1007", "#W1007"),
    ("cancel #W1007 at the end of the month", "#W1007"),
    ("cancel the bottle when I say so", "#W1007"),
    ("If it can't come by Monday, cancel #W1007", "#W1007"),
]


def do(name, **values):
    return {"commands": [{"do": name, "values": values}]}


@pytest.fixture
def read(serve, caller, model):
    return caller(serve(model.env))


@pytest.mark.parametrize(("text", "misread"), HEDGED)
def test_no_yes_gets_past_a_denial_an_exception_a_part_or_a_condition(alice, read, model, text, misread):
    model.understand(do("cancel_order", order_id=misread))
    for customer in (alice, read):
        customer(text, "yes", "yes", "yes")
        assert [tool for tool, _, _ in customer.writes if tool != "create_ticket"] == []


@pytest.mark.parametrize(
    "text", ["return the vacuum cleaner from W1004", "Refund W1004, the notebook is fine"]
)
def test_no_yes_returns_items_that_may_not_be_meant(alice, text):
    alice(text, "yes", "yes")
    assert alice.writes == []


@pytest.mark.parametrize(
    "text", ["I want to cancel my order next week", "cancel my order unless it has been packed"]
)
def test_naming_the_record_does_not_take_a_condition_back(alice, text):
    alice(text, "W1006", "yes")
    assert alice.writes == []
    assert alice("just cancel it") == "needs_confirmation"


@pytest.mark.parametrize("text", ["cancel order #W3001", "cancel my wife's order", "scrap what Carol bought"])
def test_a_yes_does_not_choose_ones_own_record_in_place_of_another(serve, caller, model, text):
    model.understand(do("cancel_order", order_id="#W3001"))
    for env in ({}, model.env):
        bob = caller(serve(env), "bob")
        bob(text, "yes", "yes")
        assert bob.status("#W2002") == "pending"


def test_a_yes_chooses_the_one_record_that_can_be_meant(serve, caller):
    assert caller(serve(), "bob")("cancel my order", "yes") == "needs_confirmation"


def test_an_item_that_is_kept_is_never_the_one_returned(alice):
    alice("return the notebook but not the lamp", "go ahead anyway", "yes")
    assert alice.resources.get(Shop).get("orders", "#W1004")["return_items"] == ["NB-A5"]


def test_an_address_begins_after_the_value_before_it(alice):
    alice("redirect the delivery of order W1007 towards 9 Pine Road, Salem, OR 97301", "go ahead anyway")
    assert "to 9 Pine Road, Salem, OR 97301?" in alice.reply


def test_the_user_may_take_a_condition_back(alice):
    assert alice("cancel #W1007 if it is late") == "needs_input"
    assert "if it is late" in alice.reply
    assert alice("go ahead anyway") == "needs_confirmation"
    assert (alice("yes"), alice.status("#W1007")) == ("resolved", "cancelled")


@pytest.mark.parametrize(
    "text",
    [
        "I move on Friday, so cancel #W1007",
        "cancel #W1007, I ordered it yesterday",
        "cancel the bottle I ordered on Monday",
    ],
)
def test_a_time_that_is_said_of_something_else_delays_nothing(read, model, text):
    model.understand(do("cancel_order", order_id="#W1007"))
    assert read(text) == "needs_confirmation"


@pytest.mark.parametrize("only_if", ["Si no llega el lunes", "si no llega lunes", "none", None])
def test_a_condition_in_another_language_stops_the_change_or_is_ruled_out_aloud(read, model, only_if):
    model.understand(
        {"commands": [{"do": "cancel_order", "values": {"order_id": "#W1007"}, "only_if": only_if}]}
    )
    read("anula W1007 si no llega el lunes")
    reported = "lunes" in (only_if or "")
    assert (read.pending is None, "on no condition" in read.reply) == (reported, not reported)


@pytest.mark.parametrize(
    "text",
    [
        "cancel W1007. Actually wait, don't.",
        "should it not ship today, cancel W1007",
        "send W1006 to 4 Fir Lane, Bend, OR 97701 and W1007 to 5 Elm St, Salem, OR 97301",
    ],
)
def test_no_yes_waves_away_words_that_may_bear_on_the_change(alice, text):
    alice(text, "yes", "yes")
    assert alice.writes == []


def test_ok_is_no_yes_to_what_was_only_asked_about(alice):
    assert alice("is it too late to cancel #W1007?", "ok") == "needs_confirmation"
    assert alice.writes == []
    assert alice("no", "please cancel #W1007", "ok") == "resolved"


@pytest.mark.parametrize("change", ["make it flat 4", "yes but the zip is 97302", "no, wait, number 19"])
def test_a_correction_that_was_not_read_is_not_passed_over(alice, read, model, change):
    model.understand(do("say-yes"))
    for customer in (alice, read):
        customer("send order W1006 to 9 Birch Road, Salem, OR 97301", change, "yes", "yes")
        assert customer.writes == []


def test_a_step_takes_one_call_and_a_yes_none(read, model):
    model.understand(do("change_shipping_address", order_id="W1007", new_address="Calle Sol 8, Madrid"))
    assert read("envía la botella a Calle Sol 8, Madrid") == "needs_confirmation"
    assert read.metadata["usage"]["modelCalls"] == 1
    assert "#W1007: Water Bottle (pending)" in str(model.readings[0])
    assert "#W2002" not in str(model.readings[0])
    model.understand(do("set-values", new_address="Calle Sol 18, Madrid"), do("say-yes"))
    assert read("perdón, es el 18", "vale, pero espera") == "needs_confirmation"
    assert read.writes == []
    assert (read("sí, gracias"), read.metadata["usage"]["modelCalls"]) == ("resolved", 0)
    assert read.writes == [
        ("change_address", {"order_id": "#W1007", "address": "Calle Sol 18, Madrid"}, "done")
    ]


@pytest.mark.parametrize(
    ("text", "command"),
    [
        ("anula el pedido #W2002", do("cancel_order", order_id="#W2002")),
        ("anula el pedido #W2002", do("cancel_order", order_id="#W1007")),
        (
            "manda W1007 a mi oficina",
            do("change_shipping_address", order_id="#W1007", new_address="1 A St, Ely"),
        ),
        ("devuelve la aspiradora de W1004", do("get_refund", order_id="#W1004", items=["Vacuum"])),
        (
            "I'd love to send back the notebook",
            do("get_refund", order_id="#W1004", items=["Desk Lamp", "Notebook"]),
        ),
        ("cancel my gym class", do("cancel_order", order_id="#W1007")),
    ],
)
def test_what_a_model_invents_is_not_proposed(read, model, text, command):
    model.understand(command)
    assert read(text) == "needs_input"


def test_an_unreadable_understanding_leaves_what_code_has_read(read, model):
    model.understand("Certainly!")
    assert read("whereabouts is order W1005 at present?") == "resolved"
    assert "LG48211562" in read.reply


@pytest.mark.parametrize("then", ["hello? did that work?", "how much is the mug?"])
def test_after_a_lost_reply_the_next_says_what_was_done(alice, then):
    alice("cancel order W1006")
    before = alice.summary
    alice("yes")
    alice.summary = before
    alice(then)
    assert ("#W1006 is cancelled" in alice.reply, alice.pending, len(alice.writes)) == (True, None, 1)


@pytest.mark.parametrize("order", ["#W1007", "#W1005"])
def test_several_writes_under_one_confirmation(serve, caller, assistants, tmp_path, order):
    (tmp_path / "leave.yaml").write_text(TWO_WRITES)
    own = assistants(own="extends: support\nskills: {support: {procedures: ../leave.yaml}}")
    alice = caller(serve(own, GROUNDLING_ASSISTANT="own"))
    assert alice(f"close my account for order {order}") == "needs_confirmation"
    before = alice.summary
    alice("yes")
    assert alice.resources.get(Shop).get("subscriptions", "S-9001")["status"] == "cancelled"
    if order == "#W1007":
        assert (alice.reply, alice.status(order)) == ("Both are done.", "cancelled")
        return
    assert "This was done: end Tea Club.\n\nThis was not done: cancel order. Order #W1005 is" in alice.reply
    alice.summary = before
    alice("yes")
    assert ("Only a part" in alice.reply, len(alice.writes)) == (True, 2)
