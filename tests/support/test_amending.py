"""The shop's changes to items, payments and the default address, from the request to a later import."""

import pytest

from groundling.shop import demo
from groundling.shop.store import Shop
from groundling.shop.transfer import import_folder
from tests.helpers.shop import write_folder


def moved(kind, amount, method):
    return {"transaction_type": kind, "amount": amount, "payment_method_id": method}


@pytest.mark.parametrize(
    ("text", "kind", "id", "holds"),
    [
        (
            "I want to return only the notebook, I'm keeping everything else",
            *("orders", "#W1004"),
            lambda order: order["return_items"] == ["NB-A5"],
        ),
        (
            "refund order W1004 to my gift card",
            *("orders", "#W1004"),
            lambda order: (
                order["return_payment_method_id"] == "gift_card_1" and len(order["return_items"]) == 2
            ),
        ),
        (
            "exchange the desk lamp for the white one and the notebook for A4",
            *("orders", "#W1004"),
            lambda order: (
                (order["status"], order["exchange_new_items"], order["exchange_price_difference"])
                == ("exchange requested", ["DL-WH", "NB-A4"], 5.5)
            ),
        ),
        (
            "change the kettle in my pending order to the 1L version",
            *("orders", "#W1006"),
            lambda order: (
                [one["item_id"] for one in order["items"]] == ["EK-S10", "MG-BL"]
                and (order["status"], order["payment_history"][1:])
                == ("pending (item modified)", [moved("refund", 8.5, "credit_card_1")])
            ),
        ),
        (
            "pay for order W1007 with my Visa instead",
            *("orders", "#W1007"),
            lambda order: (
                order["payment_history"][1:]
                == [moved("payment", 21, "credit_card_1"), moved("refund", 21, "paypal_1")]
            ),
        ),
        (
            "change my default address to 4 Fir Lane, Bend, OR 97701",
            *("users", "alice"),
            lambda user: user["address"]["city"] == "Bend",
        ),
    ],
)
def test_a_change_is_made_and_outlasts_an_import_of_older_files(alice, tmp_path, text, kind, id, holds):
    shop, files = alice.resources.get(Shop), write_folder(tmp_path / "files", demo.contents())
    import_folder(shop, files)
    assert alice(text) == "needs_confirmation", alice.reply
    assert alice("yes") == "resolved"
    assert holds(written := shop.get(kind, id))
    for _ in range(2):
        assert import_folder(shop, files).kept[kind] == [id]
        assert shop.get(kind, id) == written


@pytest.mark.parametrize(
    ("text", "why"),
    [
        ("change the kettle in my pending order to glass", "can't offer that version"),
        ("change the mug in my pending order to color purple", "can't offer that version"),
        ("pay for order W1006 with my gift card instead", "does not cover"),
        ("pay for order W1007 with my PayPal instead", "already paid with"),
        ("exchange the backpack for the navy 30L one", "30 days"),
    ],
)
def test_what_the_rules_refuse(alice, text, why):
    alice(text)
    assert (why in alice.reply, alice.pending) == (True, None), alice.reply


@pytest.mark.parametrize(("how_many", "blue"), [("one of the", 1), ("both", 2)])
def test_only_as_many_items_are_changed_as_were_asked_for(serve, caller, how_many, blue):
    bob = caller(serve(), "bob")
    bob(f"change {how_many} mugs in my pending order to blue", "yes")
    items = bob.resources.get(Shop).get("orders", "#W2002")["items"]
    assert [one["item_id"] for one in items].count("MG-BL") == blue


@pytest.mark.parametrize(
    ("text", "intent"),
    [
        ("swap the mug in my order for the white one", "change_items"),
        ("I moved. Update my default address to 77 Lake Ave, Denver, CO 80202", "change_default_address"),
    ],
)
def test_the_words_and_the_records_settle_which_change_is_meant(alice, text, intent):
    alice(text)
    assert alice.metadata["intent"] == intent, alice.reply


def test_a_part_is_refunded_at_its_own_price(alice):
    alice("return the notebook", "yes", "track my refund for order W1004")
    assert "7.25" in alice.reply


def test_an_order_whose_items_were_changed_stays_as_it_is(alice):
    alice("change the mug in my pending order to white", "yes")
    assert alice("cancel order W1006") == "ineligible"


@pytest.mark.parametrize(
    ("text", "order"),
    [("where is parcel LG48211562?", "#W1005"), ("what is transaction TX-81004 for?", "#W1004")],
)
def test_a_tracking_number_or_a_transaction_finds_only_its_owners_order(serve, caller, text, order):
    for who in ("alice", "bob"):
        customer = caller(serve(), who)
        customer(text)
        assert (order in customer.reply, "can't find" in customer.reply) == (who == "alice", who == "bob")


def test_asking_after_a_ticket(alice):
    alice("I want to talk to a human", "yes", "any news on my ticket?")
    [id] = alice.resources.get(Shop).everything("tickets")
    assert f"{id} (handoff) has the status open" in alice.reply
