import itertools
import threading
from concurrent.futures import ThreadPoolExecutor
from datetime import date, timedelta

import pytest

from groundling import AlreadyDone, NotEligible, NotFound
from groundling.errors import GroundlingError, SetupError
from groundling.shop import demo
from groundling.shop.account import Account
from groundling.shop.addresses import split_address
from groundling.shop.transfer import import_folder
from groundling.stores.records import UnknownOutcome
from groundling.tools.tool import ToolError
from tests.helpers.shop import Interrupted, stored, tau_shaped, write_folder

ADDRESS = "9 Birch Road, Salem, OR 97301"
WRITES = {
    "cancel_order": {"order_id": "#W1006"},
    "request_refund": {"order_id": "#W1004"},
    "change_address": {"order_id": "#W1006", "address": ADDRESS},
    "unsubscribe": {"subscription_id": "S-9001"},
    "create_ticket": {"kind": "handoff", "summary": "Help"},
}


def edit(shop, order_id, **fields):
    orders = shop.everything("orders")
    shop.replace({"orders": orders | {order_id: orders[order_id] | fields}})


@pytest.mark.parametrize("typed", ["#W1006", "w1006", " # w-1006 ", "1006", 1006])
def test_an_order_is_found_however_it_is_typed(call, typed):
    assert call("order_status", order_id=typed).data["order_id"] == "#W1006"


def test_anothers_record_reads_exactly_like_none(call, shop):
    before = stored(shop)
    by_order = ("order_status", "delivery_period", "refund_context", "payment", "track_refund", "invoice")
    calls = [(name, {"order_id": "#W1004"}) for name in by_order] + list(WRITES.items())[:-1]
    calls += [("invoice", {"invoice_id": "INV-7001"}), ("subscription_status", {"subscription_id": "S-9001"})]
    for name, arguments in calls:
        errors = []
        for given in (arguments, arguments | {next(iter(arguments)): "X-404"}):
            with pytest.raises(NotFound) as error:
                call(name, "bob", **given)
            errors.append(str(error.value))
        assert errors[0] == errors[1]
        with pytest.raises(NotFound, match="sign in"):
            call(name, "", **arguments)
        with pytest.raises(ToolError, match="not a known key"):
            call(name, "bob", **arguments, user_id="alice")
    assert stored(shop) == before


def test_a_write_needs_an_action(call, shop):
    before = stored(shop)
    for name, arguments in WRITES.items():
        with pytest.raises(ToolError, match="confirmation"):
            call(name, action="", **arguments)
    assert stored(shop) == before


def test_the_tools_check_eligibility_themselves(call, shop):
    before = stored(shop)
    for id, order in shop.owned("orders", "alice").items():
        for name, needed in [
            ("cancel_order", "pending"),
            ("change_address", "pending"),
            ("request_refund", "delivered"),
        ]:
            if order["status"] != needed:
                with pytest.raises((NotEligible, AlreadyDone)):
                    call(name, **WRITES[name] | {"order_id": id})
    assert stored(shop) == before


def test_the_last_day_of_the_time_limit_counts(call, shop):
    edit(shop, "#W1004", delivered_at=str(date.today() - timedelta(31)))
    with pytest.raises(NotEligible, match="30 days"):
        call("request_refund", order_id="#W1004", within_days=30)
    edit(shop, "#W1004", delivered_at=f"{date.today() - timedelta(30)}T08:00:00Z")
    assert call("request_refund", order_id="#W1004", within_days=30).data["status"] == "return requested"


def test_only_what_is_still_paid_is_refunded(call, shop):
    history = [
        ("payment", 40.1, "credit_card_1"),
        ("payment", 13.9, "gift_card_1"),
        ("refund", 10, "credit_card_1"),
    ]
    keys = ("transaction_type", "amount", "payment_method_id")
    edit(shop, "#W1006", payment_history=[dict(zip(keys, one, strict=True)) for one in history])
    assert call("cancel_order", order_id="#W1006").data["amount"] == "44.00 USD"
    added = shop.get("orders", "#W1006")["payment_history"][3:]
    assert [tuple(one.values()) for one in added] == [
        ("refund", 30.1, "credit_card_1"),
        ("refund", 13.9, "gift_card_1"),
    ]
    edit(shop, "#W1007", payment_history=[])
    assert call("cancel_order", order_id="#W1007").data["refund_id"] is None
    assert "#W1007" not in call("track_refund").text


def test_an_old_action_does_not_undo_a_newer_one(call, shop):
    call("change_address", action="first", order_id="#W1006", address=ADDRESS)
    call("change_address", action="second", order_id="#W1006", address="4 Fir Lane, Bend, OR 97701")
    with pytest.raises(AlreadyDone):
        call("change_address", action="first", order_id="#W1006", address=ADDRESS)
    assert shop.get("orders", "#W1006")["address"]["city"] == "Bend"
    entry = shop.get("audit", "second")
    assert (entry["before"]["address"]["city"], entry["after"]["address"]["city"]) == ("Salem", "Bend")


def test_an_order_that_ships_during_the_write_is_not_cancelled(both_back_ends, call, shop):
    real = shop.records

    def ship(name):
        if name == "update":
            shop.records = real
            edit(shop, "#W1006", status="processed")

    shop.records = Interrupted(real, ship)
    with pytest.raises(NotEligible):
        call("cancel_order", order_id="#W1006")
    assert (shop.get("orders", "#W1006")["status"], shop.count("audit")) == ("processed", 0)


class Death(BaseException):
    pass


@pytest.mark.parametrize("fault", [Death, SetupError])
@pytest.mark.parametrize("name", WRITES)
def test_a_write_is_whole_or_absent_wherever_it_stops(call, shop, name, fault):
    real, seen = shop.records, set()
    for last in itertools.count():
        shop.replace(demo.contents() | {"tickets": {}, "audit": {}})
        before, calls = stored(shop), itertools.count()

        def stop(_, calls=calls, last=last):
            if next(calls) >= last:
                raise fault("gone")

        shop.records, said = Interrupted(real, stop), "done"
        try:
            call(name, action="the-action", **WRITES[name])
        except (Death, GroundlingError) as error:
            said = "unknown" if isinstance(error, Death | UnknownOutcome) else "nothing"
        shop.records = real
        call("track_refund")
        happened = stored(shop) != before
        assert said in ("unknown", "done" if happened else "nothing")
        seen.add(happened)
        if not happened or name == "create_ticket":
            call(name, action="the-action", **WRITES[name])
        after = stored(shop)
        assert list(after["audit"]) == ["the-action"]
        assert len(after["refunds"]) - len(before["refunds"]) == (name in ("cancel_order", "request_refund"))
        assert sum(after[kind] != before[kind] for kind in ("orders", "subscriptions", "tickets")) == 1
        if next(calls) <= last:
            break
    assert seen == {False, True}


@pytest.mark.parametrize(
    "actions", [["same"] * 20, [f"action-{n}" for n in range(20)]], ids=["one", "twenty"]
)
def test_twenty_writers_make_one_refund(both_back_ends, call, shop, actions):
    def refund(action):
        try:
            return call("request_refund", action=action, order_id="#W1004").data["refund_id"]
        except AlreadyDone:
            return None

    with ThreadPoolExecutor(20) as pool:
        [made] = filter(None, pool.map(refund, actions))
    assert [id for id, one in shop.everything("refunds").items() if one["order_id"] == "#W1004"] == [made]
    assert shop.count("audit") == 1


@pytest.mark.parametrize(
    ("typed", "found"),
    [
        ("how much are kettles", ["Electric Kettle", "Tea Kettle"]),
        ("the glass tea ketle", ["Tea Kettle (material: glass)"]),
        ("1.5 litre electric kettle", ["Electric Kettle (capacity: 1.5L)"]),
        ("I'm after blue tshirts in a large", ["T-Shirt (color: blue, size: L)"]),
        ("green t-shirt", ["T-Shirt (color: green)"]),
        ("non-waterproof boots in a 9", ["Hiking Boots (size: 9, waterproof: no)"]),
        ("hiking boots, size 13", ["Hiking Boots (size: 13)"]),
        ("a back pack with a laptop compartment", ["Backpack (compartment: laptop)"]),
        ("BOOKSHELVES", ["Bookshelf"]),
        ("a rose gold phone", ["Smartphone (color: rose gold)"]),
        ("an electric toothbrush", []),
        ("can I book a boat", []),
    ],
)
def test_products_are_found_as_people_name_them(call, shop, typed, found):
    shop.replace({"products": tau_shaped()["products"]})
    assert [one["id"] for one in call("product_lookup", "", query=typed).data["choices"]] == found


def test_every_variant_is_reached_by_its_id_and_by_its_options(call, shop):
    call("product_lookup", "", query="kettle")
    shop.replace({"products": (products := tau_shaped()["products"])})
    for product in products.values():
        for id, variant in product["variants"].items():
            [choice] = call("product_lookup", "", query=f"item {id}").data["choices"]
            data = call("product_availability", "", product=choice["id"]).data
            assert (data["versions"], data["in_stock"]) == (1, variant["available"])
            assert data["lowest_price"] == variant["price"]


def test_what_a_product_lacks_is_not_recorded(call, shop):
    shop.replace(
        {"products": {"1": {"name": "Vase"}, "2": {"name": "Rug", "variants": {"a": {"price": None}}}}}
    )
    for name in ("vase", "rug"):
        for tool in ("product_price", "product_details", "product_availability"):
            assert "not recorded" in call(tool, "", product=name).text


@pytest.mark.parametrize(
    ("line", "fields"),
    [
        ("12 High Street, Apt 4, Denver, CO 80279, USA", "12 High Street|Apt 4|Denver|USA|CO|80279"),
        ("123 main st springfield il 62704", "123 main st||springfield|USA|IL|62704"),
        ("1 Elm Rd Suite 1200, Austin, Texas 78701", "1 Elm Rd|Suite 1200|Austin|USA|TX|78701"),
        ("Flat 2, 14 Mill Lane, Leeds, ls1 4ab, UK", "Flat 2|14 Mill Lane|Leeds|UK||LS1 4AB"),
        ("Storgata 1, 0155 Oslo, Norway", "Storgata 1||Oslo|Norway||0155"),
        ("PO Box 4411, Santa Fe, New Mexico", "PO Box 4411||Santa Fe||New Mexico|"),
        ("Apt 3, 1600 Pine Street, New York", "Apt 3|1600 Pine Street|New York|||"),
        ("the old mill by the river", "the old mill by the river|||||"),
    ],
)
def test_an_address_is_split_into_the_fields_of_an_order(line, fields):
    assert "|".join(split_address(line).model_dump().values()) == fields


def test_a_gift_card_is_debited_once_and_cannot_be_overspent(both_back_ends, call, shop, tmp_path):
    call("change_payment", order_id="#W1007", method_id="credit_card_1")
    call("change_payment", order_id="#W1007", method_id="gift_card_1")
    assert balance_of(shop) == 4
    both = ["DL-BK > DL-WH", "NB-A5 > NB-A4"]
    with pytest.raises(NotEligible, match=r"has 4\.00"):
        call("exchange_items", order_id="#W1004", changes=both, method_id="gift_card_1")
    call("exchange_items", order_id="#W1004", changes=both[:1], method_id="gift_card_1")
    assert balance_of(shop) == 2
    import_folder(shop, write_folder(tmp_path / "files", shop.snapshot()))
    assert balance_of(shop) == 2


def balance_of(shop):
    return shop.snapshot()["users"]["alice"]["payment_methods"]["gift_card_1"]["balance"]


@pytest.mark.parametrize(
    ("tool", "arguments", "balance"),
    [
        ("cancel_order", {}, 25),
        ("change_payment", {"method_id": "credit_card_1"}, 25),
        (
            "change_items",
            {"order_id": "#W1006", "changes": ["EK-S17 > EK-S10"], "method_id": "gift_card_1"},
            12.5,
        ),
        ("request_refund", {"order_id": "#W1004", "method_id": "gift_card_1"}, 4),
    ],
)
def test_a_gift_card_is_credited_at_once_unless_items_must_come_back(
    call, shop, tmp_path, tool, arguments, balance
):
    older = write_folder(tmp_path / "older", demo.contents())
    call("change_payment", order_id="#W1007", method_id="gift_card_1")
    call(tool, **{"order_id": "#W1007"} | arguments)
    assert balance_of(shop) == balance
    for files in (write_folder(tmp_path / "newer", shop.snapshot()), older, older):
        import_folder(shop, files)
        assert balance_of(shop) == balance


def test_a_refund_that_was_credited_is_not_due_again(call, shop):
    call("change_payment", order_id="#W1007", method_id="gift_card_1")
    refund = shop.get("refunds", call("cancel_order", order_id="#W1007").data["refund_id"])
    assert (refund["status"], refund["credited"]) == ("paid", 21)


def test_two_charges_at_once_cannot_overspend_a_gift_card(both_back_ends, call, shop, monkeypatch):
    both_checked, require = threading.Barrier(2, timeout=30), Account.require_method
    waited = threading.local()

    def slowly(*arguments):
        require(*arguments)
        if not hasattr(waited, "once"):
            waited.once = both_checked.wait()

    edit(shop, "#W1006", payment_history=shop.get("orders", "#W1007")["payment_history"])
    monkeypatch.setattr(Account, "require_method", slowly)
    with ThreadPoolExecutor(2) as pool:
        ids = ("#W1006", "#W1007")
        charges = [pool.submit(call, "change_payment", order_id=id, method_id="gift_card_1") for id in ids]
    assert {type(one.exception()) for one in charges} == {type(None), NotEligible}
    assert balance_of(shop) == 4
