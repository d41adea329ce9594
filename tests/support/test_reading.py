"""Messages that are easily taken for something else."""

import pytest

from groundling.shop.store import Shop


@pytest.mark.parametrize("answer", ["order W1006", "Order #W1006, please", "order number 1006"])
@pytest.mark.parametrize(
    ("request_", "asked"), [("change my address", "new address"), ("cancel an order", "Shall I cancel")]
)
def test_an_answer_may_begin_with_the_noun_in_an_intents_name(alice, request_, asked, answer):
    alice(request_, answer)
    assert asked in alice.reply
    assert "has not left the warehouse" not in alice.reply


@pytest.mark.parametrize("aside", ["track order W1005", "order status for W1005"])
def test_a_request_that_names_an_order_is_no_answer(alice, aside):
    assert alice("cancel an order", aside) == "needs_input"
    assert "#W1005" in alice.reply
    assert "Which order would you like to cancel?" in alice.reply


@pytest.mark.parametrize(
    ("text", "intent"),
    [
        ("tell me about the brass sextant", "product_info"),
        ("is the brass sextant with frame antique, telescope inverting in stock?", "product_availability"),
        ("refund the lamp", "get_refund"),
        ("I was billed two times", "payment_issue"),
        ("how long does delivery take?", "delivery_period"),
        ("how long does a refund take?", "policy"),
        ("tell me about brass bands", None),
        ("tell me about the Roman senate", None),
    ],
)
def test_the_intent_in_a_shop_whose_products_no_example_names(alice, text, intent):
    options = {"frame": "antique", "telescope": "inverting"}
    variants = {"s1": {"item_id": "s1", "options": options, "available": True, "price": 90}}
    sextant = {"product_id": "s", "name": "Brass Sextant", "variants": variants}
    alice.resources.get(Shop).replace({"products": {"s": sextant}})
    alice(text)
    assert alice.metadata["intent"] == intent


@pytest.mark.parametrize(
    "text",
    [
        "Good morning. I would like to complain about your service. Thank you!",
        "Hello there, I want to make a complaint. Many thanks, have a nice day",
        "Good afternoon! I want to complain about the driver, thanks in advance",
    ],
)
def test_courtesy_is_not_a_complaints_text(alice, text):
    assert alice(text) == "needs_input"
    assert "what went wrong" in alice.reply


def test_a_complaint_is_corrected_and_loses_nothing(alice):
    alice("Hello. I want to complain: the driver was rude to me. Thank you!")
    first = alice.pending["id"]
    assert alice("actually, it was the person on the phone") == "escalation_offered"
    assert alice.pending["id"] != first
    assert alice("sorry, I meant the one with the kettle", "yes") == "escalated"
    [ticket] = alice.resources.get(Shop).everything("tickets").values()
    details = "the driver was rude to me. Correction: actually, it was the person on the phone"
    assert (ticket["data"]["details"], ticket["data"]["order_id"]) == (details, "#W1006")


def test_a_question_beside_a_call_for_a_person_is_not_for_the_policies(alice):
    assert alice("cancel order W1006", "Why do you ask so much? Get me a person.") == "escalation_offered"


@pytest.mark.parametrize(
    "text", ["your refund policy is unfair", "the kettle is broken", "my order never came"]
)
def test_a_statement_is_the_text_that_was_asked_for(alice, text):
    assert alice("I want to complain", "yes", text) == "escalation_offered"
    assert f"“{text}”" in alice.reply


def test_a_topic_and_a_remark_are_not_the_details_of_a_complaint(alice):
    assert alice("I want to complain about your staff. Be quick.") == "needs_input"
