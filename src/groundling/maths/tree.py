"""Expressions as trees."""

from collections.abc import Iterator, Mapping
from fractions import Fraction
from typing import Any, NamedTuple

from groundling.errors import GroundlingError

CONSTANTS = frozenset({"pi", "e", "i", "j"})


class MathError(GroundlingError):
    """The text is not mathematics that can be read, or has no value within the limits."""


class Number(NamedTuple):
    """A number and how it was written."""

    value: Fraction
    # The worth of its last digit. Zero for one that cannot have been rounded, like "a half".
    step: Fraction = Fraction(0)
    base: int = 10
    digits: str = ""
    in_words: bool = False

    def __hash__(self) -> int:
        """Trees are the keys of many caches, and a Fraction's own hash is slow."""
        return hash(self.value.as_integer_ratio())

    def rounds_to(self, other: "Number") -> bool:
        """Whether it comes to the other, at the precision to which that is written."""
        return 2 * abs(self.value - other.value) < other.step


class Node(NamedTuple):
    op: str
    args: tuple["Node", ...] = ()
    # A Number, the name of a symbol, unit or function, or a matrix's width.
    value: Any = None


def number(value: Fraction | int) -> Node:
    return Node("number", value=Number(Fraction(value)))


def walk(node: Node) -> Iterator[Node]:
    pending = [node]
    while pending:
        yield (node := pending.pop())
        pending += node.args


def size(node: Node) -> int:
    return sum(1 for _ in walk(node))


def symbols(node: Node) -> frozenset[str]:
    return frozenset(part.value for part in walk(node) if part.op == "symbol") - CONSTANTS


def renamed(node: Node, names: Mapping[str, str]) -> Node:
    if node.op == "symbol":
        return node._replace(value=names.get(node.value, node.value))
    return node._replace(args=tuple(renamed(arg, names) for arg in node.args))


def literal(node: Node) -> Number | None:
    """The number, with its sign, where the node is no more than that."""
    if node.op == "neg" and (inner := literal(node.args[0])):
        return inner._replace(value=-inner.value)
    return node.value if node.op == "number" else None


def as_typed(node: Node) -> Node:
    """`1100101_2` as the digits that an answer box wants. Its value, 101, is only the question again."""
    written = literal(node)
    return (
        number(int(written.digits)) if written and written.base != 10 and written.digits.isdigit() else node
    )


def terms(node: Node) -> list[Node]:
    if node.op not in ("add", "sub"):
        return [node]
    left, right = node.args
    return [*terms(left), right if node.op == "add" else Node("neg", (right,))]
