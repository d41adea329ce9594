"""What a store of records offers. SQLite and MongoDB both implement it; `places.open_records` opens one.

A record is a JSON object whose `_id` is text. The caller's `Layout` declares the fields that queries may
name, and each of those is indexed. Such a field has no value (it is missing, null, an empty list or of
another kind), one value, or several, and a condition holds if any one of them meets it.

Every call blocks and is safe from several threads. Reading a store that does not exist finds nothing and
creates nothing.
"""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, Literal, Protocol

from groundling.errors import SetupError

Document = dict[str, Any]
Value = str | int | float | bool
ID = "_id"


@dataclass(frozen=True)
class Field:
    # An id may be stored as text, a whole number or an ObjectId. Callers always see text.
    kind: Literal["id", "text", "number", "flag"]
    # Whether its path may cross a list (one at most), as `expertise` and `authors.author_id` do.
    many: bool = False


# By collection and then by dotted path. `_id` need not be declared.
Layout = Mapping[str, Mapping[str, Field]]


@dataclass(frozen=True)
class Equals:
    """A value of another kind than the field's, such as None or a dict, matches nothing."""

    field: str
    value: object


@dataclass(frozen=True)
class OneOf:
    """Takes tens of thousands of values. To ignore case, choose them from what `group` lists."""

    field: str
    values: Sequence[object]


@dataclass(frozen=True)
class Between:
    """For numbers and text. Both ends are included, and None leaves one open."""

    field: str
    low: object = None
    high: object = None


@dataclass(frozen=True)
class Exists:
    field: str


@dataclass(frozen=True)
class Not:
    condition: Condition


@dataclass(frozen=True)
class AllOf:
    conditions: Sequence[Condition]


@dataclass(frozen=True)
class AnyOf:
    """With no conditions it matches nothing."""

    conditions: Sequence[Condition]


Condition = Equals | OneOf | Between | Exists | Not | AllOf | AnyOf
EVERYTHING = AllOf(())


@dataclass(frozen=True)
class Sort:
    """By a field that is not `many`. Records with no value come last either way. Text goes by code point."""

    field: str
    descending: bool = False


@dataclass(frozen=True)
class Prefix:
    """Groups by the first characters of a text field, with a to z in capitals."""

    field: str
    length: int


@dataclass(frozen=True)
class Labels:
    """Groups by labels that the caller gives to values: field, then value, then that value's labels.

    Papers per person are `Labels({"username": {"asha": [her_id]}, "authors.author_id": {"57": [her_id]}})`.
    A paper that is hers in both ways counts once. With departments as the labels, a paper by two
    colleagues counts once. The fields are ids or text.
    """

    fields: Mapping[str, Mapping[str, Sequence[str]]]


Key = str | Prefix | Labels
# The largest count or sum first, with ties by key; or by key, ascending.
Order = Literal["count", "sum", "key"]


@dataclass(frozen=True)
class Group:
    key: tuple[Any, ...]
    count: int
    sum: float = 0


@dataclass(frozen=True)
class Groups:
    rows: list[Group]
    # How many groups there are, whatever the limit.
    total: int


@dataclass(frozen=True)
class Status:
    # The collections are there without our format marker, as the portal's are. They are never written to.
    foreign: bool = False
    # Changes with each `replace`, and is 0 before the first.
    data_version: int = 0


class UnknownOutcome(SetupError):
    """The write was sent and no answer came: read the record to learn whether it happened."""


class Records(Protocol):
    """A failure is a `GroundlingError`. A failed write changed nothing, unless it is an `UnknownOutcome`.

    Naming a collection or a field that the layout lacks is the program's mistake, and a `ValueError`.
    """

    def status(self) -> Status: ...

    def get(self, collection: str, id: object) -> Document | None:
        return next(iter(self.find(collection, Equals(ID, id))), None)

    def find(
        self,
        collection: str,
        where: Condition = EVERYTHING,
        *,
        sort: Sequence[Sort] = (),
        limit: int | None = None,
        fields: Sequence[str] | None = None,
    ) -> list[Document]:
        """Ties go by id. `fields` are the top-level ones to return beside `_id`, declared or not."""

    def count(self, collection: str, where: Condition = EVERYTHING) -> int: ...

    def group(
        self,
        collection: str,
        by: Sequence[Key],
        where: Condition = EVERYTHING,
        *,
        sum_of: str | None = None,
        order: Order = "count",
        limit: int | None = None,
    ) -> Groups:
        """A record counts once in each group that it belongs to, and in none if a key has no value.

        With no keys, all that match are one group. `sum_of` is a number that is not `many`.
        """

    def scan(self, collection: str) -> Iterator[Document]:
        """Stream a whole collection by id, within one thread. It may feed a `replace` of this store."""

    def replace(self, collections: Mapping[str, Iterable[Document]]) -> None:
        """Stream in new contents for these collections, in the order given, and keep the others.

        It is all or nothing even when killed, and readers see the old contents until it is done.
        An id that comes twice is a `RequestError`.
        """

    def insert(self, collection: str, document: Document) -> bool:
        """False, with nothing changed, if its id is taken."""

    def update(self, collection: str, id: object, changes: Document, only_if: Condition = EVERYTHING) -> bool:
        """In one step, set these top-level fields if the record exists and matches. Says whether it did."""

    def problems(self) -> list[str]:
        """For health, with no I/O: why the store could not be used, if the last call failed."""

    def close(self) -> None: ...
