"""Exchanging delivered items, and changing a pending order's items or payment, or the default address."""

from typing import Annotated

from pydantic import Field

from groundling import AlreadyDone, NotEligible, Result, ToolError, tool
from groundling.shop.account import Account
from groundling.shop.addresses import split_address
from groundling.shop.formatting import money, say
from groundling.shop.items import swaps
from groundling.shop.orders import amount_paid, only_method, paid, require, require_in_time
from groundling.shop.shapes import MODIFIED, ORDERS, USERS, Order, User
from groundling.shop.store import Change
from groundling.stores.records import Document

SWAP_FIELDS = ("difference", "method", "settlement")


@tool(fields=SWAP_FIELDS)
def swap_quote(account: Account, order_id: str, changes: list[str], method_id: str | None = None) -> Result:
    """What swapping items of one of the customer's orders would cost, and how that would be settled."""
    order = account.orders[account.resolve(ORDERS, order_id)]
    return _settlement(account, order, *_difference(account, order, changes, method_id))


@tool(writes=True, fields=SWAP_FIELDS)
def exchange_items(
    account: Account,
    order_id: str,
    changes: list[str],
    method_id: str | None = None,
    within_days: Annotated[int | None, Field(gt=0)] = None,
) -> Result:
    """Request an exchange of a delivered order's items for other versions."""
    id = account.resolve(ORDERS, order_id)

    def plan(record: Document) -> Change:
        order = Order(**record)
        require(id, order, "delivered")
        require_in_time(id, order, within_days)
        difference, method = _difference(account, order, changes, method_id)
        found = swaps(account, order, changes)
        return Change(
            {
                "status": "exchange requested",
                "exchange_items": sorted(item.item_id for item, _, _ in found),
                "exchange_new_items": sorted(new_id for _, new_id, _ in found),
                "exchange_payment_method_id": method,
                "exchange_price_difference": difference,
            },
            # Money that is owed to the customer goes back only when the items have.
            charges={method: difference} if difference > 0 else {},
        )

    quote = _settlement(
        account, account.orders[id], *_difference(account, account.orders[id], changes, method_id)
    )
    account.shop.change(account.caller, "exchange_items", ORDERS, id, plan)
    return Result(f"{say('exchange_requested', order_id=id)} {quote.text}", quote.data)


@tool(writes=True, fields=SWAP_FIELDS)
def change_items(account: Account, order_id: str, changes: list[str], method_id: str | None = None) -> Result:
    """Swap a pending order's items for other versions. After that, it cannot be changed or cancelled."""
    id = account.resolve(ORDERS, order_id)

    def plan(record: Document) -> Change:
        order = Order(**record)
        require(id, order, "pending")
        difference, method = _difference(account, order, changes, method_id)
        items, waiting = [], swaps(account, order, changes)
        for item, stored in zip(order.items, record["items"], strict=True):
            if swap := next((one for one in waiting if one[0].item_id == item.item_id), None):
                waiting.remove(swap)
            items.append(
                stored | {"item_id": swap[1], "price": swap[2].price, "options": swap[2].options}
                if swap
                else stored
            )
        moved = [_transaction(difference, method)] if difference else []
        return Change(
            {"status": MODIFIED, "items": items, "payment_history": _history(record) + moved},
            charges={method: difference},
        )

    quote = _settlement(
        account, account.orders[id], *_difference(account, account.orders[id], changes, method_id)
    )
    account.shop.change(account.caller, "change_items", ORDERS, id, plan)
    return Result(f"{say('items_changed', order_id=id)} {quote.text}", quote.data)


@tool(fields=["amount", "old", "new"])
def payment_quote(account: Account, order_id: str, method_id: str) -> Result:
    """What paying for one of the customer's orders in another way would move."""
    fields = _payment_change(account, account.orders[account.resolve(ORDERS, order_id)], method_id)
    return Result(say("payment_moves", **fields), fields)


@tool(writes=True, fields=["amount", "old", "new"])
def change_payment(account: Account, order_id: str, method_id: str) -> Result:
    """Pay for a pending order with another of the customer's methods, and refund the first."""
    id = account.resolve(ORDERS, order_id)
    fields: Document = {}

    def plan(record: Document) -> Change:
        order = Order(**record)
        require(id, order, "pending")
        fields.update(_payment_change(account, order, method_id))
        back = [_transaction(-amount, method) for method, amount in paid(order).items()]
        amount = amount_paid(order) or 0
        history = [*_history(record), _transaction(amount, method_id), *back]
        charges = {method: -share for method, share in paid(order).items()}
        charges[method_id] = round(charges.get(method_id, 0) + amount, 2)
        return Change({"payment_history": history}, charges=charges)

    account.shop.change(account.caller, "change_payment", ORDERS, id, plan)
    return Result(say("payment_changed", order_id=id, **fields), fields)


@tool(writes=True, fields=["address"])
def change_default_address(account: Account, address: Annotated[str, Field(max_length=500)]) -> Result:
    """Change the address on the customer's account. Their orders keep theirs."""
    if not (new := split_address(address)).address1:
        raise ToolError(say("no_address"))

    def plan(record: Document) -> Change:
        if User(**record).address == new:
            raise AlreadyDone(say("default_address", address=new.line))
        return Change({"address": new.model_dump()})

    account.shop.change(account.caller, "change_default_address", USERS, account.caller.user_id, plan)
    return Result(say("default_address", address=new.line), {"address": new.line})


def _difference(
    account: Account, order: Order, changes: list[str], method_id: str | None
) -> tuple[float, str]:
    """What the customer owes, and by which method: the one that they name, or else the order's own."""
    difference = round(
        sum((new.price or 0) - (item.price or 0) for item, _, new in swaps(account, order, changes)), 2
    )
    if not (method := method_id or only_method(order)):
        raise NotEligible(say("which_method"))
    account.require_method(method, difference)
    return difference, method


def _settlement(account: Account, order: Order, difference: float, method: str) -> Result:
    fields = {"difference": money(abs(difference), order.currency), "method": account.method(method)}
    text = say("to_pay" if difference > 0 else "to_get" if difference else "same_price", **fields)
    return Result(text, fields | {"settlement": text})


def _payment_change(account: Account, order: Order, method_id: str) -> Document:
    if not (amount := amount_paid(order)):
        raise NotEligible(say("nothing_paid"))
    if only_method(order) == method_id:
        raise NotEligible(say("same_method", method=account.method(method_id)))
    account.require_method(method_id, amount)
    old = account.method(only_method(order) or "")
    return {"amount": money(amount, order.currency), "old": old, "new": account.method(method_id)}


def _transaction(amount: float, method: str) -> Document:
    kind = "payment" if amount > 0 else "refund"
    return {"transaction_type": kind, "amount": abs(amount), "payment_method_id": method}


def _history(record: Document) -> list[Document]:
    return list(record.get("payment_history") or [])
