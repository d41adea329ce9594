"""Merging imported files with the shop's records, so that what customers were told still holds.

Files carry no reliable date, so their values decide: one that follows from a write comes in, and any other
gives way to the write.
"""

import re
from collections import Counter, defaultdict
from collections.abc import Mapping

from groundling.shop.shapes import (
    AUDIT,
    MODIFIED,
    ORDERS,
    REFUNDS,
    SUBSCRIPTIONS,
    TICKETS,
    USERS,
    Address,
    AuditEntry,
    Order,
    Refund,
    Subscription,
    Transaction,
    User,
)
from groundling.shop.store import ById, charged
from groundling.stores.records import Document

MERGED = (ORDERS, SUBSCRIPTIONS, REFUNDS, TICKETS, AUDIT, USERS)
# The statuses that the files' format knows. Any other word, in any language, says nothing by itself.
_LIVE = ("pending", MODIFIED, "processed", "delivered", "active", "paused")
_ENDED = ("cancelled", "canceled", "refunded")
# By the status that a write sets, those that follow from it.
_FOLLOWING = {
    "cancelled": (*_ENDED, "expired"),
    "return requested": (*_ENDED, "return requested", "returned"),
    "exchange requested": (*_ENDED, "exchange requested", "exchanged", "return requested", "returned"),
}
_NEW = ("", "open", "reopened", "requested")
_FINAL = re.compile(r"closed|(re)?solved|done|paid|refunded|completed?|rejected|cancell?ed|failed|reversed")


class Merge:
    """`contents` has each kind that the import replaces. `kept` has the ids where the files gave way."""

    def __init__(self, held: Mapping[str, ById], files: Mapping[str, ById], *, demo: bool) -> None:
        self._held = {kind: dict(records) for kind, records in held.items()}
        self._files, self._demo = files, demo
        self.contents = {kind: dict(records) for kind, records in files.items()}
        self.kept: dict[str, dict[str, None]] = defaultdict(dict)
        # Orders that left the warehouse despite a cancellation, or for the address from before a change.
        self.dispatched: dict[str, None] = {}

        self.contents[AUDIT] = held[AUDIT] | files.get(AUDIT, {}) | held[AUDIT]
        self._merge_tickets()
        self._merge_refunds()
        writes = {id: AuditEntry(**entry) for id, entry in self.contents[AUDIT].items()}
        self._moves: dict[str, list[tuple[str, AuditEntry]]] = defaultdict(list)
        for action_id, write in writes.items():
            if "address" in write.after:
                self._moves[write.record_id].append((action_id, write))
        for action_id, write in writes.items():
            self._keep_write(action_id, write)
        for kind in (TICKETS, AUDIT):
            if self.contents[kind] == held[kind]:
                del self.contents[kind]

    def _merge_tickets(self) -> None:
        self.contents[TICKETS] = self._held[TICKETS] | self._files.get(TICKETS, {})
        self._keep_progress(TICKETS)

    def _merge_refunds(self) -> None:
        coming = self._files.get(REFUNDS, {} if self._demo else self._held[REFUNDS])
        refunds = self.contents[REFUNDS] = dict(coming)
        by_order = defaultdict(list)
        for id, refund in coming.items():
            if "action_id" not in refund and id not in self._held[REFUNDS]:
                by_order[Refund(**refund).order_id].append(id)
        for id, ours in self._held[REFUNDS].items():
            if "action_id" not in ours or (self._demo and ours["order_id"] not in self._files[ORDERS]):
                continue
            twins = (one for one in by_order[ours["order_id"]] if _is_twin(ours, one, refunds.get(one)))
            if id not in refunds and (twin := next(twins, None)):
                # The customer was told our number, so the shop's own record of this refund goes under it.
                refunds[id] = ours | refunds.pop(twin) | {"refund_id": id, "shop_refund_id": twin}
            elif id not in refunds:
                refunds[id] = ours
                if REFUNDS in self._files:
                    self.kept[REFUNDS][id] = None
            elif "action_id" not in refunds[id]:
                refunds[id] = ours | refunds[id]
        self._keep_progress(REFUNDS)

    def _keep_progress(self, kind: str) -> None:
        """A closed ticket stays closed, and a paid refund is never due again."""
        for id, held in self._held[kind].items():
            coming = self.contents[kind].get(id, held)
            if _progress(coming) < _progress(held) and _status(coming) != "reopened":
                self.contents[kind][id] = held
                self.kept[kind][id] = None

    def _keep_write(self, action_id: str, write: AuditEntry) -> None:
        kind, id = write.kind, write.record_id
        if kind not in (ORDERS, SUBSCRIPTIONS, USERS) or not write.after:
            return
        coming = self.contents.get(kind, {}).get(id)
        if coming is None and (self._demo or kind not in self.contents):
            return
        told = self._as_told(action_id, write, coming)
        if "address" in write.after and action_id != self._moves[id][-1][0]:
            return
        if told is None or (coming and self._is_overruled(action_id, write, coming)):
            return
        if coming is None:
            merged = told
        elif "address" in write.after:
            merged = coming | self._address(action_id, write, told, coming)
        elif _amends(write):
            merged = coming | _amended_fields(write, told, coming)
        else:
            merged = coming | _status_fields(write, told, coming)
        if merged != coming:
            self.contents[kind][id] = merged
            self.kept[kind][id] = None
            if coming and action_id not in self._files.get(AUDIT, {}) and _is_before(write, coming):
                self._charge_again(write)
            if action_id not in self._held[AUDIT] and not self._has_refund(id):
                self.contents[REFUNDS] = write.created.get(REFUNDS, {}) | self.contents[REFUNDS]
            if coming and _status(coming) in ("processed", "delivered") and _was_pending(write, told):
                self.dispatched[id] = None

    def _charge_again(self, write: AuditEntry) -> None:
        """Files from before a write have the gift cards' balances from before it too."""
        users = self.contents[USERS]
        for card, amount in write.charges.items() if write.user_id in users else ():
            users[write.user_id] = charged(users[write.user_id], card, amount)
            self.kept[USERS][write.user_id] = None

    def _as_told(self, action_id: str, write: AuditEntry, coming: Document | None) -> Document | None:
        """The record with the write in it, or None if the write was undone before this import."""
        record = self._held[write.kind].get(write.record_id)
        if action_id not in self._held[AUDIT] and (base := record or coming):
            # The write comes with the files, which may hold the record from just before it.
            untouched = all(base.get(name) == old for name, old in write.before.items())
            record = base | write.after if untouched else base
            self._held[write.kind][write.record_id] = record
        if record is None:
            return None
        if "address" in write.after:
            stands = _address(record) != _address(write.before)
        elif _amends(write):
            stands = _holds(write, record)
        else:
            stands = _agrees(write, record)
        return record if stands else None

    def _is_overruled(self, action_id: str, write: AuditEntry, coming: Document) -> bool:
        if write.kind == USERS:
            return self._demo or action_id in User(**coming).reverses
        record = Order(**coming) if write.kind == ORDERS else Subscription(**coming)
        # A real record may happen to have the id of one in the demo.
        if action_id in record.reverses or (self._demo and record.user_id != write.user_id):
            return True
        refunds = [self.contents[REFUNDS].get(id, {}) for id in write.created.get(REFUNDS, {})]
        return write.after.get("status") == "return requested" and "rejected" in map(_status, refunds)

    def _address(self, action_id: str, write: AuditEntry, told: Document, coming: Document) -> Document:
        """A new address comes in only from files that knew of the change."""
        moves = self._moves[write.record_id]
        earlier = [_address(side) for _, move in moves for side in (move.before, move.after)]
        later = action_id in self._files.get(AUDIT, {}) and _address(coming) not in earlier
        return {} if later or _address(coming) == _address(told) else {"address": told.get("address")}

    def _has_refund(self, order_id: str) -> bool:
        refunds = self.contents[REFUNDS].values()
        return any(one["order_id"] == order_id and _status(one) != "rejected" for one in refunds)


def _status_fields(write: AuditEntry, told: Document, coming: Document) -> Document:
    """What the files' record must take from the shop's, after a cancellation or a return."""
    written = {name: told[name] for name in write.after if name in told and name != "payment_history"}
    if not _agrees(write, coming) or _status(coming) == write.after["status"] != _status(told):
        fields = written
    else:
        fields = {name: value for name, value in written.items() if name not in coming}
    if write.kind == ORDERS and _refunded(coming) < _refunded(told):
        fields["payment_history"] = told["payment_history"]
    return fields


def _is_before(write: AuditEntry, record: Document) -> bool:
    return bool(_lacking(write, record)) if _amends(write) else not _agrees(write, record)


def _amends(write: AuditEntry) -> bool:
    """Whether it changed a pending order's items or payment."""
    return "payment_history" in write.after and _status(write.after) != "cancelled"


def _holds(write: AuditEntry, record: Document) -> bool:
    return not _lacking(write, record) and (
        "items" not in write.after or _items(record) == _items(write.after)
    )


def _amended_fields(write: AuditEntry, told: Document, coming: Document) -> Document:
    """The files' own transactions and later status stay, so the order can ship."""
    fields: Document = {}
    if lacking := _lacking(write, coming):
        fields["payment_history"] = [*(coming.get("payment_history") or []), *lacking]
    if "items" in write.after and _items(coming) != _items(write.after):
        fields["items"] = write.after["items"]
    if "items" in write.after and _status(coming) == "pending":
        fields["status"] = told["status"]
    return fields


def _lacking(write: AuditEntry, record: Document) -> list[Document]:
    """The transactions that the write added, and that the record does not hold."""
    history = write.after["payment_history"]
    missing = Counter(map(_movement, history)) - Counter(map(_movement, record.get("payment_history") or []))
    return [
        one for one in history[len(write.before.get("payment_history") or []) :] if missing[_movement(one)]
    ]


def _movement(transaction: Document) -> tuple[str, float, str]:
    one = Transaction(**transaction)
    return one.transaction_type, abs(one.amount), one.payment_method_id


def _items(order: Document) -> list[str]:
    return sorted(str(item.get("item_id")) for item in order.get("items") or [])


def _agrees(write: AuditEntry, record: Document) -> bool:
    """A status in the shop's own words does if the record holds the rest of the write, such as its refund."""
    if (status := _status(record)) in _LIVE or status == _status(write.before):
        return False
    if status in _FOLLOWING.get(_status(write.after), ()):
        return True
    if "payment_history" in write.after:
        return _refunded(record) >= _refunded(record | write.after)
    rest = [name for name, value in write.after.items() if name != "status" and value]
    return bool(rest) and all(record.get(name) for name in rest)


def _was_pending(write: AuditEntry, told: Document) -> bool:
    return write.kind == ORDERS and _status(write.before if "status" in write.before else told) == "pending"


def _is_twin(ours: Document, id: str, theirs: Document | None) -> bool:
    if theirs is None or ours.get("shop_refund_id") == id:
        return theirs is not None
    standing = "rejected" not in (_status(ours), _status(theirs))
    return standing and Refund(**theirs).amount in (None, ours.get("amount"))


def _refunded(order: Document) -> float:
    history = Order(**order).payment_history
    return round(sum(abs(one.amount) for one in history if one.transaction_type == "refund"), 2)


def _address(record: Document) -> Address:
    return Address(**record.get("address") or {})


def _status(record: Document) -> str:
    return str(record.get("status") or "").strip().lower()


def _progress(record: Document) -> int:
    """Of a ticket or a refund: new, under way or finished."""
    return 0 if _status(record) in _NEW else 2 if _FINAL.fullmatch(_status(record)) else 1
