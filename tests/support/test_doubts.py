"""With no model, unread words lead to the question that settles them."""

import pytest

from groundling.shop.store import Shop

ANYWAY = "go ahead anyway"


@pytest.mark.parametrize(
    ("text", "right"),
    [
        ("hey my running shoes still haven't turned up, any idea when they'll get here?", "LG48211562"),
        ("my running shoes are taking forever", "LG48211562"),
        ("Could I pay for the water bottle with my gift card rather than PayPal?", "change the payment"),
        ("can the water bottle be put on my visa", "#W1007"),
        ("I want to send back the notebook but the lamp is great so I'm keeping that", "return?"),
    ],
)
def test_a_message_about_an_own_item_gets_no_unrelated_answer(alice, text, right):
    alice(text)
    if alice.reply.startswith("Do you want to"):
        alice("the first")
    assert right in alice.reply


@pytest.mark.parametrize("text", ["is the water bottle available in silver?", "do you sell lids for my mug?"])
def test_a_question_about_a_product_that_one_owns_is_answered(alice, text):
    assert (alice(text), alice.metadata["intent"][:7]) == ("resolved", "product")


@pytest.mark.parametrize(
    "text",
    [
        "Return everything from W1004 apart from the notebook",
        "I want a refund for W1004, the notebook is fine",
    ],
)
def test_items_in_doubt_are_asked_for_again(alice, text):
    for said in (text, ANYWAY, "yes"):
        assert alice(said) == "needs_input"
        assert "Which items" in alice.reply
    alice("the desk lamp", "yes")
    assert alice.resources.get(Shop).get("orders", "#W1004")["return_items"] == ["DL-BK"]


def test_a_condition_outlasts_the_question_for_a_value(alice):
    alice("I want a refund for W1004 except the notebook, if it costs nothing")
    assert alice("the desk lamp") == "needs_input"
    assert "if it costs nothing" in alice.reply
    assert alice(ANYWAY) == "needs_confirmation"
    assert "Notebook" not in alice.reply


@pytest.mark.parametrize(
    "text", ["sorry typo, it's number 13 not 31", "the zip is 05603", "not Maple, Marple"]
)
def test_an_address_in_doubt_is_asked_for_again(alice, text):
    assert alice("send order W1007 to 31 Maple Street, Montpelier, VT 05602", text) == "needs_input"
    assert ANYWAY not in alice.reply
    assert alice("13 Marple Street, Montpelier, VT 05603") == "needs_confirmation"
    assert "13 Marple" in alice.reply


@pytest.mark.parametrize(
    "text",
    [
        "hmm no, on second thoughts I'll keep it",
        "no I want to keep it after all",
        "my wife says not to cancel it",
    ],
)
def test_there_is_no_going_ahead_after_a_denial(alice, text):
    assert alice("cancel order W1007", text) == "cancelled"
    alice(ANYWAY, "yes")
    assert alice.writes == []


@pytest.mark.parametrize(
    "text", ["cancel W1006, I don't want to keep it", "no keep that one, I meant the water bottle"]
)
def test_a_denial_of_something_else_leaves_the_request_open(alice, text):
    alice("cancel order W1006", text)
    assert alice(ANYWAY) == "needs_confirmation"


def test_both_items_may_be_the_answer(alice):
    assert alice("Return everything from W1004 apart from the notebook", "both") == "needs_confirmation"
    assert "Desk Lamp" in alice.reply
    assert "Notebook" in alice.reply


def test_there_is_no_going_ahead_with_the_whole_for_a_part(serve, caller):
    bob = caller(serve(), "bob")
    for text in ("Cancel one of the two mugs, I only need one", ANYWAY, "yes"):
        assert bob(text) == "needs_input"
        assert ANYWAY not in bob.reply
    assert bob("cancel the whole order") == "needs_confirmation"


@pytest.mark.parametrize(
    "text",
    ["Actually, can I exchange them for the wireless ones instead?", "exchange the headphones for wireless"],
)
def test_an_exchange_takes_the_place_of_a_return_of_the_same_items(serve, caller, text):
    bob = caller(serve(), "bob")
    assert bob("I'd like to return my headphones", text, "yes") == "resolved"
    assert (bob.status("#W2001"), "refund" in bob.reply) == ("exchange requested", False)


def test_it_stays_the_subscription_that_is_being_cancelled(alice):
    alice("Cancel my Tea Club", "yes, but only after the January box", "only cancel it after the January box")
    assert (alice.metadata["intent"], alice.pending) == ("unsubscribe", None)
    assert alice("just cancel it") == "needs_confirmation"
    assert "Tea Club" in alice.reply
