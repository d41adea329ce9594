"""What a customer was told outlasts every import, and an export shows one moment."""

import itertools
import json
import subprocess
import sys
import threading
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

from groundling.errors import SetupError
from groundling.shop.transfer import export_folder, import_folder
from tests.helpers.shim import bare_environment
from tests.helpers.shop import Interrupted, opened, read_folder, stored, tau_shaped, write_folder

ADDRESS = "4 Fir Lane, Bend, OR 97701"
WRITES = {
    "cancel_order": {"order_id": "#W1006"},
    "request_refund": {"order_id": "#W1004"},
    "change_address": {"order_id": "#W1007", "address": ADDRESS},
}


@pytest.fixture
def export(shop, tmp_path):
    def export():
        export_folder(shop, tmp_path / "out")
        return read_folder(tmp_path / "out")

    return export


@pytest.fixture
def load(shop, tmp_path):
    numbers = itertools.count()
    return lambda files: import_folder(shop, write_folder(tmp_path / f"in{next(numbers)}", files))


@pytest.fixture
def old(both_back_ends, call, shop, export):
    """The files from before one write of each kind."""
    files = export()
    for name, arguments in WRITES.items():
        call(name, action=name, **arguments)
    call("unsubscribe", action="unsubscribe", subscription_id=next(iter(files["subscriptions"])))
    call("create_ticket", action="create_ticket", kind="complaint", summary="Late")
    return files


def refunds_of(records, order_id):
    return [one for one in records["refunds"].values() if one["order_id"] == order_id]


def test_an_older_export_undoes_nothing_and_the_import_says_so(old, shop, load):
    told = stored(shop)
    for files in (old, old, {kind: old[kind] for kind in ("users", "orders", "products")}):
        report = load(files)
        assert stored(shop) == told
        assert all(write["order_id"] in " ".join(report.notes) for write in WRITES.values())


def test_a_changed_record_that_the_files_lack_stays(old, shop, load):
    load(old)
    told = stored(shop)
    load(old | {"orders": {}, "refunds": {}, "subscriptions": {}})
    assert set(shop.everything("orders")) == {"#W1004", "#W1006", "#W1007"}
    assert [shop.count(kind) for kind in ("refunds", "subscriptions")] == [2, 1]
    assert shop.get("orders", "#W1006") == told["orders"]["#W1006"]


def test_the_shops_own_news_comes_in_around_the_writes(old, shop, load):
    parcel = [{"tracking_id": ["NEW1"]}]
    for id in ("#W1006", "#W1007", "#W2002"):
        old["orders"][id] |= {"status": "processed", "fulfillments": parcel}
    old["orders"]["#W1004"]["status"] = "returned"
    old["users"]["alice"]["payment_methods"]["gift_card_1"]["balance"] = 3
    notes = " ".join(load(old).notes)
    orders = shop.everything("orders")
    statuses = [orders[id]["status"] for id in ("#W1004", "#W1006", "#W1007", "#W2002")]
    assert statuses == ["returned", "cancelled", "processed", "processed"]
    assert (orders["#W1007"]["address"]["city"], orders["#W1007"]["fulfillments"]) == ("Bend", parcel)
    assert shop.get("users", "alice") == old["users"]["alice"]
    assert "warehouse: #W1006, #W1007." in notes


def test_what_followed_a_write_is_not_undone_either(old, shop, load, export):
    between, new = export(), export()
    next(iter(new["tickets"].values()))["status"] = "closed"
    refunds_of(new, "#W1004")[0]["status"] = "paid"
    new["orders"]["#W1004"]["status"] = "refunded"
    new["orders"]["#W1007"]["address"]["city"] = "Sisters"
    load(new)
    assert stored(shop) == {kind: new[kind] for kind in stored(shop)}
    for files in (between, old):
        load(files)
        assert stored(shop) == {kind: new[kind] for kind in stored(shop)}


def test_an_older_export_brings_in_its_edits_and_rolls_nothing_else_back(call, shop, load, export):
    load(export())
    older, newer = export(), export()
    newer["orders"]["#W2002"]["status"] = "versandt"
    newer["orders"]["#W9"] = newer["orders"]["#W3001"] | {"order_id": "#W9"}
    newer["products"]["P-102"]["variants"]["MG-BL"]["price"] = 11
    load({kind: newer[kind] for kind in ("users", "orders", "products")})
    older["orders"]["#W3001"]["status"] = "processed"
    del older["orders"]["#W1001"]
    assert load(older).kept == {"orders": ["#W2002", "#W9"], "products": ["P-102"]}
    orders = shop.everything("orders")
    assert [orders[id]["status"] for id in ("#W2002", "#W9", "#W3001")] == [
        "versandt",
        "pending",
        "processed",
    ]
    assert ("#W1001" in orders, shop.everything("products")) == (False, newer["products"])
    del older["origin"]
    load(older)
    assert shop.everything("orders") == older["orders"]


@pytest.mark.parametrize(
    ("status", "with_refund", "kept"),
    [
        ("storniert", True, "storniert"),
        ("refunded", False, "refunded"),
        ("versandt", False, "cancelled"),
        ("cancellation refused", False, "cancelled"),
        ("resended", False, "cancelled"),
        ("processed", True, "cancelled"),
    ],
)
def test_a_status_follows_a_cancellation_by_its_refund_and_not_its_wording(
    old, shop, load, status, with_refund, kept
):
    order = (shop.get("orders", "#W1006") if with_refund else old["orders"]["#W1006"]) | {"status": status}
    for files in (old | {"orders": old["orders"] | {"#W1006": order}}, old):
        load({kind: files[kind] for kind in ("users", "orders", "products")})
        assert shop.get("orders", "#W1006")["status"] == kept


def test_staff_can_reverse_a_write_on_purpose(old, shop, load, export):
    new = export()
    refunds_of(new, "#W1004")[0]["status"] = "rejected"
    new["orders"]["#W1004"]["status"] = "delivered"
    subscription = next(iter(new["subscriptions"].values()))
    subscription |= {"status": "active", "reverses": ["unsubscribe"]}
    ticket = next(iter(new["tickets"].values()))
    for ticket["status"] in ("closed", "reopened"):
        load(new)
        assert stored(shop) == {kind: new[kind] for kind in stored(shop)}


def test_a_refund_under_the_shops_own_number_is_not_a_second_one(old, shop, load):
    [ours] = refunds_of(stored(shop), "#W1006")
    theirs = {"user_id": "alice", "order_id": "#W1006", "amount": ours["amount"], "status": "paid"}
    for files in (old | {"refunds": {"PAY-9": theirs}}, old):
        load(files)
        assert refunds_of(stored(shop), "#W1006") == [ours | {"status": "paid", "shop_refund_id": "PAY-9"}]


@pytest.mark.parametrize("early", [["orders"], ["orders", "refunds", "subscriptions"]])
def test_restoring_an_export_that_mixes_two_moments_gives_the_later(old, shop, load, export, early):
    told, mixed = stored(shop), export() | {kind: old[kind] for kind in early}
    shop.replace({kind: {} for kind in told})
    load(mixed)
    assert stored(shop) == told


def test_an_order_whose_refund_is_on_record_is_not_refunded_again(old, shop, call):
    shop.replace({"orders": old["orders"], "audit": {}})
    [refund] = refunds_of(stored(shop), "#W1006")
    assert call("cancel_order", order_id="#W1006").data["refund_id"] == refund["refund_id"]
    assert refunds_of(stored(shop), "#W1006") == [refund]


def test_the_last_of_several_addresses_stands(old, call, shop, load, export):
    between = export()
    call("change_address", order_id="#W1007", address="9 Elm Street, Dayton, OH 45402")
    for files in (between, old, export() | {"orders": between["orders"]}):
        load(files)
        assert shop.get("orders", "#W1007")["address"]["city"] == "Dayton"


def test_a_write_that_was_undone_long_ago_is_not_revived(old, shop, load):
    old["orders"]["#W1006"]["status"] = "delivered"
    shop.replace({kind: old[kind] for kind in ("orders", "refunds")})
    load(old)
    assert (shop.get("orders", "#W1006")["status"], refunds_of(stored(shop), "#W1006")) == ("delivered", [])


@pytest.mark.slow
def test_a_write_survives_an_import_that_begins_at_any_step_of_it(both_back_ends, call, shop, env, tmp_path):
    """The importer reads the shop before that step of the write, and replaces it after that step."""
    export_folder(shop, folder := tmp_path / "old")
    before, real = stored(shop), shop.records
    for step in itertools.count():
        shop.replace({kind: before[kind] for kind in ("orders", "refunds", "audit")})
        calls, has_read, may_replace = itertools.count(), threading.Event(), threading.Event()
        with opened(env) as other, ThreadPoolExecutor(1) as pool:
            imports = []

            def hold(name, has_read=has_read, may_replace=may_replace):
                if name == "replace":
                    has_read.set()
                    assert may_replace.wait(30)

            def begin(name, events=(has_read, may_replace), calls=calls, step=step, imports=imports):
                if (number := next(calls)) == step:
                    imports.append(pool.submit(import_folder, other, folder))
                    assert events[0].wait(30)
                elif number == step + 1 or (number > step and name == "get"):
                    events[1].set()
                    imports[0].result()

            other.records, shop.records = Interrupted(other.records, hold), Interrupted(real, begin)
            # A write that waits for the import makes no further call.
            (timer := threading.Timer(0.3, may_replace.set)).start()
            call("cancel_order", order_id="#W1006")
            shop.records = real
            may_replace.set()
            timer.cancel()
            if not [one.result() for one in imports]:
                break
        after = stored(shop)
        assert after["orders"]["#W1006"]["status"] == "cancelled", step
        assert (len(refunds_of(after, "#W1006")), len(after["audit"])) == (1, 1), step
    assert step > 5


LOOP = """
import sys
from pathlib import Path
from groundling.settings import Settings
from groundling.shop.store import Shop
from groundling.shop.transfer import export_folder, import_folder
shop = Shop(Settings.load())
for number, _ in enumerate(sys.stdin):
    export_folder(shop, Path(f"out{number}"))
    import_folder(shop, Path(f"out{number // 2}"))
    print(flush=True)
"""


@pytest.mark.slow
def test_customers_confirm_while_another_process_exports_and_imports(both_back_ends, call, shop, env, load):
    load(files := tau_shaped(40))
    pending = {id: one["user_id"] for id, one in files["orders"].items() if one["status"] == "pending"}
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True, "bufsize": 1}
    command, env = [sys.executable, "-c", LOOP], bare_environment(Path.cwd()) | env
    with subprocess.Popen(command, env=env, **pipes) as process, ThreadPoolExecutor(3) as pool:

        def export_and_import():
            print(file=process.stdin)
            assert process.stdout.readline()

        export_and_import()
        writes = [pool.submit(call, "cancel_order", user, order_id=id) for id, user in pending.items()]
        while not all(write.done() for write in writes):
            export_and_import()
    told = {write.result().data["refund_id"] for write in writes}
    assert set(shop.everything("refunds")) == told
    assert {shop.get("orders", id)["status"] for id in pending} == {"cancelled"}
    for exported in map(read_folder, Path().glob("out*")):
        cancelled = Counter(id for id in pending if exported["orders"][id]["status"] == "cancelled")
        assert Counter(one["order_id"] for one in exported["refunds"].values()) == cancelled
        assert Counter(one["record_id"] for one in exported["audit"].values()) == cancelled


@pytest.mark.slow
def test_a_write_goes_on_after_an_import_was_killed(both_back_ends, call, shop, env, tmp_path, monkeypatch):
    export_folder(shop, tmp_path / "old")
    dying = LOOP.replace("for number", "import os; Shop.replace = lambda *_, **__: os._exit(9)\nfor number")
    env = bare_environment(tmp_path) | env
    assert subprocess.run([sys.executable, "-c", dying], env=env, input=b"\n").returncode == 9
    monkeypatch.setattr("groundling.stores.locks.EXPIRY", 0.2)
    assert call("cancel_order", order_id="#W1006").data["status"] == "cancelled"


def test_an_export_that_cannot_replace_one_file_replaces_none(call, shop, export, tmp_path):
    before, out = export(), tmp_path / "out"
    call("cancel_order", order_id="#W1006")
    (out / "tickets.json").unlink()
    (out / "tickets.json").mkdir()
    with pytest.raises(SetupError, match=r"tickets\.json"):
        export()
    (out / "tickets.json").rmdir()
    assert read_folder(out) | {"tickets": {}} == before


@pytest.mark.parametrize("moves", [0, 3, 8])
def test_an_export_that_is_interrupted_replaces_none(call, export, tmp_path, monkeypatch, moves):
    before, count, replace = export(), itertools.count(), Path.replace
    call("cancel_order", order_id="#W1006")

    def interrupted(source, target):
        if target.parent.name == "out" and next(count) == moves:
            raise KeyboardInterrupt
        return replace(source, target)

    monkeypatch.setattr(Path, "replace", interrupted)
    with pytest.raises(KeyboardInterrupt):
        export()
    assert read_folder(tmp_path / "out") == before


def test_the_files_of_a_killed_export_are_never_imported(call, shop, env, tmp_path):
    export_folder(shop, out := tmp_path / "out0")
    kill = """import os; move = Path.replace
Path.replace = lambda a, b: os._exit(9) if b == Path("out0/refunds.json") else move(a, b)
for number"""
    command = [sys.executable, "-c", LOOP.replace("for number", kill)]
    assert subprocess.run(command, env=bare_environment(tmp_path) | env, input=b"\n").returncode == 9
    with pytest.raises(SetupError, match="was killed"):
        import_folder(shop, out)
    export_folder(shop, out)
    assert json.dumps(read_folder(out)["orders"]) == json.dumps(shop.everything("orders"))
