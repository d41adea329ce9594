"""The kinds of record, and the fields that the tools read. Any other field is kept as it came."""

from datetime import datetime
from typing import Annotated, Any

from pydantic import AfterValidator, BaseModel, BeforeValidator, ConfigDict, Field

from groundling.validators import as_list

USERS, ORDERS, PRODUCTS = "users", "orders", "products"
REFUNDS, INVOICES, SUBSCRIPTIONS = "refunds", "invoices", "subscriptions"
TICKETS, AUDIT = "tickets", "audit"
# The status of a pending order whose items were changed, as τ-bench writes it.
MODIFIED = "pending (item modified)"


def _moment(text: str) -> str:
    try:
        datetime.fromisoformat(text or "2000-01-01")
    except ValueError:
        raise ValueError("should be a date such as 2026-03-31, with or without a time") from None
    return text


Moment = Annotated[str, AfterValidator(_moment)] | None
Amount = Annotated[float, Field(allow_inf_nan=False)] | None
Status = Annotated[str, AfterValidator(lambda status: status.strip().lower())]
ActionIds = Annotated[list[str], BeforeValidator(as_list)]
Owner = Annotated[str, Field(min_length=1)]


class Shape(BaseModel):
    model_config = ConfigDict(coerce_numbers_to_str=True, frozen=True)

    def __init__(self, /, **fields: Any) -> None:
        """A null is a field that is not recorded."""
        super().__init__(**{name: value for name, value in fields.items() if value is not None})


class Address(Shape):
    address1: str = ""
    address2: str = ""
    city: str = ""
    country: str = ""
    state: str = ""
    zip: str = ""

    @property
    def line(self) -> str | None:
        parts = (self.address1, self.address2, self.city, f"{self.state} {self.zip}".strip(), self.country)
        return ", ".join(filter(None, parts)) or None


class Name(Shape):
    first_name: str = ""
    last_name: str = ""


class PaymentMethod(Shape):
    source: str = ""
    brand: str = ""
    last_four: str = ""
    balance: Amount = None


class User(Shape):
    name: Name = Name()
    address: Address = Address()
    reverses: ActionIds = Field(default_factory=list)
    payment_methods: dict[str, PaymentMethod] = Field(default_factory=dict)
    # Oldest first.
    orders: list[str] = Field(default_factory=list)


class Item(Shape):
    name: str
    item_id: str = ""
    price: Amount = None
    options: dict[str, Any] = Field(default_factory=dict)


class Fulfillment(Shape):
    tracking_id: Annotated[list[str], BeforeValidator(as_list)] = Field(default_factory=list)


class Transaction(Shape):
    transaction_type: Status
    amount: Annotated[float, Field(allow_inf_nan=False)]
    payment_method_id: str = ""
    transaction_id: str = ""


class Order(Shape):
    user_id: Owner
    status: Status
    address: Address = Address()
    items: list[Item] = Field(default_factory=list)
    fulfillments: list[Fulfillment] = Field(default_factory=list)
    payment_history: list[Transaction] = Field(default_factory=list)
    currency: str | None = None
    placed_at: Moment = None
    expected_at: Moment = None
    delivered_at: Moment = None
    reverses: ActionIds = Field(default_factory=list)


class Variant(Shape):
    options: dict[str, Any] = Field(default_factory=dict)
    available: bool | None = None
    price: Amount = None


class Product(Shape):
    name: Annotated[str, Field(min_length=1)]
    description: str = ""
    currency: str | None = None
    variants: dict[str, Variant] = Field(default_factory=dict)


class Refund(Shape):
    user_id: Owner
    order_id: str
    status: Status
    amount: Amount = None
    currency: str | None = None
    payment_method_id: str = ""
    requested_at: Moment = None
    expected_at: Moment = None
    # Set on the refunds that a customer confirmed here.
    action_id: Any = None


class Invoice(Shape):
    user_id: Owner
    order_id: str | None = None
    status: Status | None = None
    amount: Amount = None
    currency: str | None = None
    issued_at: Moment = None
    due_at: Moment = None


class Subscription(Shape):
    user_id: Owner
    plan: str
    status: Status
    price: Amount = None
    currency: str | None = None
    period: str | None = None
    renews_at: Moment = None
    cancelled_at: Moment = None
    reverses: ActionIds = Field(default_factory=list)


class Ticket(Shape):
    user_id: str = ""
    kind: str = ""
    status: Status = ""
    summary: str = ""
    data: dict[str, Any] = Field(default_factory=dict)
    created_at: Moment = None


class AuditEntry(Shape):
    user_id: str = ""
    kind: str = ""
    record_id: str = ""
    before: dict[str, Any] = Field(default_factory=dict)
    after: dict[str, Any] = Field(default_factory=dict)
    created: dict[str, dict[str, dict[str, Any]]] = Field(default_factory=dict)
    # By gift card, what it took off the balance.
    charges: dict[str, Annotated[float, Field(allow_inf_nan=False)]] = Field(default_factory=dict)


SHAPES: dict[str, type[Shape]] = {
    USERS: User,
    ORDERS: Order,
    PRODUCTS: Product,
    REFUNDS: Refund,
    INVOICES: Invoice,
    SUBSCRIPTIONS: Subscription,
    TICKETS: Ticket,
    AUDIT: AuditEntry,
}


def id_field(kind: str) -> str:
    return "action_id" if kind == AUDIT else f"{kind.removesuffix('s')}_id"
