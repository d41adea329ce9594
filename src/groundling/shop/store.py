"""The shop's records, and the one way to change them.

The store has no transactions, so a change is one conditional update of one record. That update also holds
whatever must go with it, the audit entry and perhaps a refund, in the record's `outbox`. They are then
copied to their own collections. If the process dies first, whoever reads next copies them.

An import keeps the writes in the audit trail. So an outbox is copied only when no import can have missed it:
see `gate.py`.
"""

import base64
import hashlib
import time
import uuid
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field

from groundling import AlreadyDone, Caller, NotEligible, NotFound, ToolError
from groundling.errors import GroundlingError, SetupError
from groundling.settings import Settings
from groundling.shop import gate
from groundling.shop.catalogue import Catalogue
from groundling.shop.dates import now
from groundling.shop.formatting import money, say
from groundling.shop.shapes import (
    AUDIT,
    INVOICES,
    ORDERS,
    PRODUCTS,
    REFUNDS,
    SHAPES,
    SUBSCRIPTIONS,
    TICKETS,
    USERS,
    PaymentMethod,
    Product,
    User,
)
from groundling.stores.locks import Lock, locked
from groundling.stores.places import open_records
from groundling.stores.records import ID, AllOf, Condition, Document, Equals, Field, Layout, UnknownOutcome

VERSION = 1
_ABOUT = "about"
_OWNED = {"owner": Field("id")}
_CHANGING = {**_OWNED, "revision": Field("id"), "unsent": Field("flag")}
_WITH_OUTBOX = (ORDERS, SUBSCRIPTIONS, TICKETS)
_TRIES = 8

# By id.
ById = dict[str, Document]


def _table(kind: str) -> str:
    """A bare `users` in a shared database would be taken for another program's."""
    return f"shop_{kind}"


_LAYOUT: Layout = {
    **{_table(kind): {} for kind in (PRODUCTS, AUDIT, _ABOUT)},
    **{_table(kind): _OWNED for kind in (REFUNDS, INVOICES)},
    **{_table(kind): _CHANGING for kind in _WITH_OUTBOX},
    _table(USERS): {**_OWNED, "revision": Field("id")},
    **gate.LAYOUT,
}


@dataclass(frozen=True)
class Change:
    fields: Document
    # New records that go with it, by kind.
    creates: Mapping[str, ById] = field(default_factory=dict)
    # What it charges by payment method, or gives back if negative. For a gift card that is stored beside the
    # order, so that one update makes both.
    charges: Mapping[str, float] = field(default_factory=dict)


class Shop:
    def __init__(self, settings: Settings) -> None:
        self.records = open_records(settings, "shop", _LAYOUT)
        self._settings = settings
        self._gate = gate.Gate(settings, self.records)
        self._catalogue: tuple[object, Catalogue] = (None, Catalogue({}))

    def problems(self) -> list[str]:
        return self.records.problems()

    def close(self) -> None:
        self.records.close()

    def is_demo(self) -> bool:
        about = self.records.get(_table(_ABOUT), _ABOUT) or {}
        if about.get("version", VERSION) > VERSION:
            raise SetupError(say("too_new", where="the stored shop", version=about["version"], ours=VERSION))
        return bool(about.get("demo"))

    def identity(self) -> str:
        """It stays the same through imports, so that the shop can tell its own exports."""
        about = self.records.get(_table(_ABOUT), _ABOUT) or {}
        return str(about.get("identity") or about.get("revision") or "")

    def count(self, kind: str) -> int:
        return self.records.count(_table(kind))

    def get(self, kind: str, id: str) -> Document | None:
        stored = self.records.get(_table(kind), id)
        return stored["record"] if stored else None

    def everything(self, kind: str) -> ById:
        found = _in_order(self.records.scan(_table(kind)))
        return self._debited(found) if kind == USERS else found

    def catalogue(self) -> Catalogue:
        """Only an import changes the products, so they are kept until the next one."""
        stamp = (self.records.get(_table(_ABOUT), _ABOUT) or {}).get("revision")
        if stamp != self._catalogue[0]:
            self._catalogue = (
                stamp,
                Catalogue({id: Product(**one) for id, one in self.everything(PRODUCTS).items()}),
            )
        return self._catalogue[1]

    def owned(self, kind: str, customer: str) -> ById:
        """Tools read a customer's records only through this, so they never hold another's."""
        if not customer:
            raise NotFound(say("sign_in"))
        theirs = Equals("owner", customer)
        found = _in_order(self.records.find(_table(kind), theirs))
        return self._debited(found, theirs) if kind == USERS else found

    def snapshot(self) -> dict[str, ById]:
        """Every record at one moment. Writes are held off only if they get in the way."""
        self.settle()
        turn = self._gate.turn()
        if turn is not None and (contents := self._at_rest(SHAPES)) and self._gate.turn() == turn:
            return contents
        with self.paused(SHAPES) as (contents, _):
            return contents

    @contextmanager
    def paused(self, kinds: Collection[str] = ()) -> Iterator[tuple[dict[str, ById], Lock]]:
        """Hold off writes and other imports. Gives these kinds' records, and the lock for `replace`."""
        with self._gate.closed() as lock:
            # This ends, since only the writes that were already under way can still land.
            while True:
                for kind, stored in self._unsent():
                    self._send(kind, stored)
                if (contents := self._at_rest(kinds)) is not None:
                    break
            yield contents, lock

    def replace(
        self,
        contents: Mapping[str, ById],
        *,
        demo: bool = False,
        lock: Lock | None = None,
        identity: str = "",
    ) -> None:
        def stored(kind: str) -> Iterator[Document]:
            return (_stored(kind, *pair, position) for position, pair in enumerate(contents[kind].items()))

        def about() -> Iterator[Document]:
            # This is read last, just before the new records go live.
            if lock:
                lock.confirm()
            yield {
                ID: _ABOUT,
                "version": VERSION,
                "demo": demo,
                "revision": uuid.uuid4().hex,
                "identity": identity,
            }

        tables: dict[str, Iterable[Document]] = {_table(kind): stored(kind) for kind in contents}
        self.records.replace(tables | {_table(_ABOUT): about()})

    def add(self, kind: str, id: str, record: Document) -> bool:
        return self.records.insert(_table(kind), _stored(kind, id, record, time.time_ns() // 1000))

    def overwrite(self, kind: str, id: str, record: Document) -> None:
        self.records.update(_table(kind), id, {"record": record, "owner": _owner(kind, id, record)})

    def create(self, caller: Caller, action: str, kind: str, id: str, record: Document) -> Document:
        """Add a record with its audit entry, unless this action has done so. Returns it as stored."""
        entry = _audit_entry(caller, action, kind, id, None, record)
        stored = _stored(kind, id, record, time.time_ns() // 1000)
        stored |= {"outbox": {AUDIT: entry}, "unsent": True}
        with self._gate.entered():
            self.records.insert(_table(kind), stored)
        with _after_a_write():
            for _ in range(_TRIES):
                if found := self._read(kind, id):
                    return self._finish(kind, found)
                with self._gate.entered():
                    self.records.insert(_table(kind), stored)
        raise UnknownOutcome(say("replaced_meanwhile"))

    def change(
        self, caller: Caller, action: str, kind: str, id: str, plan: Callable[[Document], Change]
    ) -> Document:
        """Apply what `plan` makes of the record, only if it is then still as `plan` saw it.

        `plan` raises if the record does not allow the change. Returns the record as stored afterwards.
        """
        stored = self._read(kind, id)
        for _ in range(_TRIES):
            if not stored or not caller.user_id or stored["owner"] != caller.user_id:
                raise NotFound(say(f"no_such_{kind}"))
            self._send(kind, stored)
            if self.get(AUDIT, caller.action_id):
                raise AlreadyDone(say("done_before"))
            record = stored["record"]
            change = plan(record)
            before = {name: record.get(name) for name in change.fields}
            entry = _audit_entry(caller, action, kind, id, before, change.fields, change.creates)
            cards = self._balances(caller.user_id) if change.charges else {}
            charges = {card: amount for card, amount in change.charges.items() if card in cards and amount}
            update = {
                "record": record | change.fields,
                "revision": uuid.uuid4().hex,
                "outbox": {**change.creates, AUDIT: entry},
                "unsent": True,
            }
            if charges:
                entry[caller.action_id]["charges"] = charges
                update["charges"] = [*stored.get("charges", []), *map(list, charges.items())]
            with self._covered(caller.user_id, charges), self._gate.entered():
                made = self.records.update(_table(kind), id, update, Equals("revision", stored["revision"]))
            if not made:
                stored = self._read(kind, id)
                continue
            with _after_a_write():
                # An import that began meanwhile has either put the write in the audit trail, or dropped it.
                stored = self._read(kind, id)
                if stored and (stored["revision"] == update["revision"] or self.get(AUDIT, caller.action_id)):
                    return self._finish(kind, stored)
        raise ToolError(say("busy"))

    def settle(self, customer: str | None = None) -> None:
        """Finish what a dead process began: for one customer, or for all. An import does so itself."""
        turn = self._gate.turn()
        if (unsent := self._unsent(customer)) and turn is not None and self._gate.turn() == turn:
            for kind, stored in unsent:
                self._send(kind, stored)

    def _balances(self, customer: str) -> dict[str, float]:
        methods = User(**self.owned(USERS, customer).get(customer, {})).payment_methods
        return {id: one.balance or 0 for id, one in methods.items() if one.source == "gift_card"}

    @contextmanager
    def _covered(self, customer: str, charges: Mapping[str, float]) -> Iterator[None]:
        """Charges for different orders update different records, so they take turns to check the balance."""
        if all(amount < 0 for amount in charges.values()):
            yield
            return
        with locked(self._settings, "gift cards") as lock:
            for card, balance in self._balances(customer).items():
                if 0 < charges.get(card, 0) > balance:
                    raise NotEligible(say("low_balance", balance=money(balance), amount=money(charges[card])))
            lock.confirm()
            yield

    def _debited(self, users: ById, *whose: Condition) -> ById:
        """With each balance less what has been charged to it since the import that gave it."""
        for order in self.records.find(_table(ORDERS), *whose, fields=["owner", "charges"]):
            for card, amount in order.get("charges") or []:
                if order["owner"] in users:
                    users[order["owner"]] = charged(users[order["owner"]], card, amount)
        return users

    def _unsent(self, customer: str | None = None) -> list[tuple[str, Document]]:
        whose: list[Condition] = [] if customer is None else [Equals("owner", customer)]
        unsent = AllOf([Equals("unsent", True), *whose])
        found = [(kind, one) for kind in _WITH_OUTBOX for one in self.records.find(_table(kind), unsent)]
        # Stored users need not have an index of `unsent`, and one customer's record is a single read.
        users = self.records.find(_table(USERS), *whose, fields=["unsent", "outbox", "revision"])
        return found + [(USERS, one) for one in users if one.get("unsent")]

    def _at_rest(self, kinds: Collection[str]) -> dict[str, ById] | None:
        """None if a write was made or under way during the reading."""
        writes = self.count(AUDIT)
        contents = {kind: self.everything(kind) for kind in kinds}
        # A write shows first in an outbox, and leaves that only once it is in the audit trail.
        return None if self._unsent() or self.count(AUDIT) != writes else contents

    def _read(self, kind: str, id: str) -> Document | None:
        """The stored record, with no write in it that an import could still drop."""
        while True:
            with self._gate.entered() as turn:
                stored = self.records.get(_table(kind), id)
                if self._gate.turn() == turn:
                    return stored

    def _finish(self, kind: str, stored: Document) -> Document:
        with suppress(GroundlingError):
            self._send(kind, stored)
        record: Document = stored["record"]
        return record

    def _send(self, kind: str, stored: Document) -> None:
        if stored.get("unsent"):
            for other, records in stored["outbox"].items():
                for id, record in records.items():
                    self.add(other, id, record)
            unchanged = Equals("revision", stored["revision"])
            self.records.update(_table(kind), stored[ID], {"outbox": {}, "unsent": False}, unchanged)


@contextmanager
def _after_a_write() -> Iterator[None]:
    """No failure from here on may read as "nothing was changed"."""
    try:
        yield
    except GroundlingError as error:
        raise UnknownOutcome(str(error)) from error


def charged(user: Document, card: str, amount: float) -> Document:
    """The user's record with that much less on the card, if it has a balance."""
    methods = user.get("payment_methods") or {}
    if (balance := PaymentMethod(**methods.get(card, {})).balance) is None:
        return user
    return user | {
        "payment_methods": methods | {card: methods[card] | {"balance": round(balance - amount, 2)}}
    }


def new_id(prefix: str, caller: Caller) -> str:
    """The same whenever the action is repeated, and short enough to read out."""
    digest = hashlib.sha256(f"{caller.user_id}\n{caller.action_id}".encode()).digest()
    return f"{prefix}-{base64.b32encode(digest).decode()[:10]}"


def _in_order(stored: Iterable[Document]) -> ById:
    """That of their file, and then of their making."""
    return {one[ID]: one["record"] for one in sorted(stored, key=lambda one: one["position"])}


def _owner(kind: str, id: str, record: Document) -> object:
    return id if kind == USERS else getattr(SHAPES[kind](**record), "user_id", None)


def _stored(kind: str, id: str, record: Document, position: int) -> Document:
    """The record lies whole beside our own fields, so that none of its names can clash with them."""
    ours = {ID: id, "owner": _owner(kind, id, record), "position": position, "revision": uuid.uuid4().hex}
    return ours | {"record": record}


def _audit_entry(
    caller: Caller,
    action: str,
    kind: str,
    id: str,
    before: Document | None,
    after: Document,
    created: Mapping[str, ById] | None = None,
) -> ById:
    if not caller.action_id:
        raise ToolError(say("unconfirmed"))
    entry = {"action_id": caller.action_id, "at": now(), "user_id": caller.user_id, "action": action}
    details = {"kind": kind, "record_id": id, "before": before, "after": after, "created": created or {}}
    return {caller.action_id: entry | details}
