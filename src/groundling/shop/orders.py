"""Reading a customer's orders, and cancelling, returning or redirecting one."""

from collections import Counter
from datetime import date
from typing import Annotated

from pydantic import Field

from groundling import AlreadyDone, NotEligible, NotFound, Result, ToolError, tool
from groundling.files import wording
from groundling.shop.account import Account
from groundling.shop.addresses import split_address
from groundling.shop.dates import day, now, today
from groundling.shop.formatting import bullets, money, say
from groundling.shop.items import label, taken_from
from groundling.shop.shapes import MODIFIED, ORDERS, REFUNDS, Order
from groundling.shop.store import Change, new_id
from groundling.stores.records import Document

WORDING = wording(__file__)
FIELDS = ("order_id", "status", "items", "total", "address", "tracking", "placed", "expected", "delivered")
REFUND_FIELDS = (*FIELDS, "amount", "method", "refund_id")
_ON_THE_WAY = ("pending", MODIFIED, "processed")


@tool(fields=["choices"])
def list_orders(account: Account) -> Result:
    """The customer's orders, oldest first."""
    if not account.orders:
        raise NotFound(say("no_orders"))
    choices = [
        {
            "id": id,
            "label": f"{_items(order)} ({order.status})",
            "words": " ".join(str(value) for item in order.items for value in item.options.values()),
            "parts": [item.name for item in order.items],
            "aliases": [
                *(code for parcel in order.fulfillments for code in parcel.tracking_id),
                *(one.transaction_id for one in order.payment_history if one.transaction_id),
            ],
        }
        for id, order in account.orders.items()
    ]
    return Result(bullets(f"{one['id']}: {one['label']}" for one in choices), {"choices": choices})


@tool(fields=FIELDS)
def order_status(account: Account, order_id: str) -> Result:
    """The status, items, address, dates and tracking number of one of the customer's orders."""
    id = account.resolve(ORDERS, order_id)
    order = account.orders[id]
    fields = _fields(id, order)
    lines = [say("order_items", **fields), say("order_address", **fields), say("order_placed", **fields)]
    if order.status in _ON_THE_WAY:
        lines.append(say("order_expected", **fields))
    elif order.status != "cancelled":
        lines.append(say("order_delivered", **fields))
    if fields["tracking"] and order.status != "cancelled":
        lines.append(say("order_tracking", **fields))
    lead = WORDING["statuses"].get(order.status, WORDING["order"]).format(**fields)
    return Result(f"{lead}\n\n{bullets(lines)}", fields)


@tool(fields=FIELDS)
def delivery_period(account: Account, order_id: str | None = None) -> Result:
    """When one of the customer's orders is expected, or all that are on their way."""
    if order_id:
        ids = [account.resolve(ORDERS, order_id)]
    elif not (ids := [id for id, order in account.orders.items() if order.status in _ON_THE_WAY]):
        raise NotFound(say("nothing_on_the_way"))
    lines = [_delivery(id, account.orders[id]) for id in ids]
    return Result(bullets(lines) if lines[1:] else lines[0], _fields(ids[-1], account.orders[ids[-1]]))


@tool(fields=REFUND_FIELDS)
def refund_context(account: Account, order_id: str) -> Result:
    """What was paid for one of the customer's orders, when it came, and any refund for it."""
    id = account.resolve(ORDERS, order_id)
    order = account.orders[id]
    fields = _fields(id, order) | _owed(account, order) | {"refund_id": _refund_id(account, id)}
    return Result(say("refund_context", **fields), fields)


@tool(fields=["extent", "items", "amount", "method"])
def refund_quote(
    account: Account, order_id: str, items: list[str] | None = None, method_id: str | None = None
) -> Result:
    """What returning one of the customer's orders, or some of its items, would refund, and where to."""
    order = account.orders[account.resolve(ORDERS, order_id)]
    amount, method = _returned(account, order, items, method_id)
    part = items and len(items) < len(order.items)
    fields = {
        "extent": say("a_part" if part else "the_whole"),
        "items": ", ".join(map(label, taken_from(order, items))) if items and part else _items(order),
        "amount": money(amount, order.currency),
        "method": account.method(method or ""),
    }
    return Result(say("refund_quote", **fields), fields)


@tool(writes=True, fields=REFUND_FIELDS)
def cancel_order(account: Account, order_id: str) -> Result:
    """Cancel a pending order, and request a refund of what was paid."""
    id = account.resolve(ORDERS, order_id)
    before, refund_id = account.orders[id], new_id("R", account.caller)

    def plan(record: Document) -> Change:
        nonlocal before, refund_id
        before = order = Order(**record)
        if order.status == "cancelled":
            raise AlreadyDone(say("cancelled_before", order_id=id))
        require(id, order, "pending")
        returned = [
            {"transaction_type": "refund", "amount": amount, "payment_method_id": method}
            for method, amount in paid(order).items()
        ]
        if not returned:
            return Change({"status": "cancelled"})
        history = [*record["payment_history"], *returned]
        # An order that was put back to pending may still have the refund of its first cancellation.
        earlier = _refund_id(account, id, ours=True)
        refund_id = earlier or refund_id
        fields = {"status": "cancelled", "payment_history": history}
        if earlier:
            return Change(fields)
        creates = _refund(account, id, order, amount_paid(order), only_method(order))
        # A gift card is credited at once. The record says so, lest the shop's own systems pay that again.
        methods = account.user.payment_methods
        cards = [id for id, one in methods.items() if one.source == "gift_card" and one.balance is not None]
        back = {method: amount for method, amount in paid(order).items() if method in cards}
        if back:
            status = "paid" if back == paid(order) else "requested"
            creates[REFUNDS][refund_id] |= {"status": status, "credited": round(sum(back.values()), 2)}
        return Change(fields, creates, {card: -amount for card, amount in back.items()})

    after = Order(**account.shop.change(account.caller, "cancel_order", ORDERS, id, plan))
    fields = _fields(id, after) | _owed(account, before) | {"refund_id": refund_id if paid(before) else None}
    return Result(say("order", **fields), fields)


@tool(writes=True, fields=REFUND_FIELDS)
def request_refund(
    account: Account,
    order_id: str,
    within_days: Annotated[int | None, Field(gt=0)] = None,
    items: list[str] | None = None,
    method_id: str | None = None,
) -> Result:
    """Request a refund of a delivered order, or of some of its items."""
    id = account.resolve(ORDERS, order_id)

    def plan(record: Document) -> Change:
        order = Order(**record)
        if order.status == "return requested" or _refund_id(account, id) or _paid_back(order):
            raise AlreadyDone(say("refunded_before", order_id=id))
        require(id, order, "delivered")
        require_in_time(id, order, within_days)
        amount, method = _returned(account, order, items, method_id)
        fields = {
            "status": "return requested",
            "return_items": sorted(items or (item.item_id for item in order.items)),
            "return_payment_method_id": method,
        }
        return Change(fields, _refund(account, id, order, amount, method))

    after = Order(**account.shop.change(account.caller, "request_refund", ORDERS, id, plan))
    amount, method = _returned(account, after, items, method_id)
    fields = _fields(id, after) | {
        "amount": money(amount, after.currency),
        "method": account.method(method or ""),
    }
    fields |= {"refund_id": new_id("R", account.caller)}
    return Result(say("refund_requested", **fields), fields)


@tool(writes=True, fields=FIELDS)
def change_address(account: Account, order_id: str, address: Annotated[str, Field(max_length=500)]) -> Result:
    """Change the delivery address of a pending order."""
    id, new = account.resolve(ORDERS, order_id), split_address(address)
    if not new.address1:
        raise ToolError(say("no_address"))

    def plan(record: Document) -> Change:
        order = Order(**record)
        require(id, order, "pending")
        if order.address == new:
            raise AlreadyDone(say("same_address", order_id=id, address=new.line))
        return Change({"address": new.model_dump()})

    fields = _fields(id, Order(**account.shop.change(account.caller, "change_address", ORDERS, id, plan)))
    return Result(say("order_address", **fields), fields)


def require(id: str, order: Order, status: str) -> None:
    if order.status != status:
        raise NotEligible(say("wrong_status", order_id=id, status=order.status, needed=status))


def require_in_time(id: str, order: Order, within_days: int | None) -> None:
    delivered = day(order.delivered_at)
    if delivered and within_days and (today() - date.fromisoformat(delivered)).days > within_days:
        raise NotEligible(say("too_late", order_id=id, delivered=delivered, days=within_days))


def _returned(
    account: Account, order: Order, items: list[str] | None, method_id: str | None
) -> tuple[float | None, str | None]:
    """The amount, which is never more than was paid, and the method: the order's own, or a gift card."""
    amount, own = amount_paid(order), only_method(order)
    if items and len(some := taken_from(order, items)) < len(order.items):
        prices = [item.price for item in some if item.price is not None]
        amount = min(round(sum(prices), 2), amount) if amount and len(prices) == len(some) else None
    if method_id and method_id != own:
        account.require_method(method_id, 0)
        if account.user.payment_methods[method_id].source != "gift_card":
            raise NotEligible(say("refund_elsewhere"))
    return amount, method_id or own


def _items(order: Order) -> str:
    counts = Counter(item.name for item in order.items)
    names = (name if count == 1 else f"{count} × {name}" for name, count in counts.items())
    return ", ".join(names) or say("no_items")


def _total(order: Order) -> float | None:
    prices = [item.price for item in order.items if item.price is not None]
    if prices and len(prices) == len(order.items):
        return sum(prices)
    return sum(paid(order).values()) or None


def _fields(id: str, order: Order) -> Document:
    return {
        "order_id": id,
        "status": order.status,
        "items": _items(order),
        "total": money(_total(order), order.currency),
        "address": order.address.line,
        "tracking": ", ".join(code for parcel in order.fulfillments for code in parcel.tracking_id) or None,
        "placed": day(order.placed_at),
        "expected": day(order.expected_at),
        "delivered": day(order.delivered_at),
    }


def _delivery(id: str, order: Order) -> str:
    fields = _fields(id, order)
    if order.status not in _ON_THE_WAY:
        return say("not_coming" if order.status == "cancelled" else "arrived", **fields)
    if not fields["expected"]:
        return say("undated", **fields)
    return say("overdue" if fields["expected"] < today().isoformat() else "due", **fields)


def paid(order: Order) -> dict[str, float]:
    """What has been paid and not returned, by payment method."""
    net: dict[str, float] = {}
    for one in order.payment_history:
        change = {"payment": one.amount, "refund": -abs(one.amount)}.get(one.transaction_type, 0)
        net[one.payment_method_id] = net.get(one.payment_method_id, 0) + change
    # Money may have gone back by another method than it came by.
    left, paid = sum(net.values()), {}
    for method, amount in net.items():
        if (share := round(min(amount, left), 2)) > 0:
            paid[method] = share
            left -= share
    return paid


def _paid_back(order: Order) -> bool:
    return not paid(order) and any(one.transaction_type == "refund" for one in order.payment_history)


def amount_paid(order: Order) -> float | None:
    return round(sum(paid(order).values()), 2) or None


def only_method(order: Order) -> str | None:
    methods = list(paid(order))
    return methods[0] if len(methods) == 1 else None


def _owed(account: Account, order: Order) -> Document:
    return {
        "amount": money(amount_paid(order), order.currency),
        "method": account.method(only_method(order) or ""),
    }


def _refund_id(account: Account, id: str, *, ours: bool = False) -> str | None:
    standing = (
        key
        for key, one in account.refunds().items()
        if one.order_id == id and one.status != "rejected" and (one.action_id or not ours)
    )
    return next(standing, None)


def _refund(
    account: Account, id: str, order: Order, amount: float | None, method: str | None
) -> dict[str, dict[str, Document]]:
    refund_id = new_id("R", account.caller)
    refund = {
        "refund_id": refund_id,
        "order_id": id,
        "user_id": order.user_id,
        "status": "requested",
        "amount": amount,
        **({"currency": order.currency} if order.currency else {}),
        "payment_method_id": method,
        "requested_at": now(),
        "action_id": account.caller.action_id,
    }
    return {REFUNDS: {refund_id: refund}}
