"""Whether an equation between numbers is false. Whatever could be read another way is left alone."""

import re
from collections.abc import Iterator
from fractions import Fraction
from itertools import product
from math import e

from groundling.maths.compare import close, equal, has_rounded_input, is_plain, real, samples, value_of
from groundling.maths.evaluate import USUAL, Convention, Value, evaluate
from groundling.maths.numerals import SCALES
from groundling.maths.place import Place
from groundling.maths.scan import Side
from groundling.maths.tree import MathError, Node, literal, walk

# After these, or before these, an expression is only a piece of a longer one that is partly in words.
_PIECE_BEFORE = re.compile(
    r"(?:\b(?:of|times|twice|half|double|triple|than|per|by|from|plus|minus|less|more|over|root|log"
    r"|squared?|mod)\s+"
    r"|\d[:,]|[\d)]\s*[^\W\d]*\s*[-−–+*x×/÷]\s*|[\d)][ \t]+|[\d)] and |[^\W\d])\Z"
)
_PIECE_AFTER = re.compile(
    r"[:,]\d|[^\W\d]| ?(?:\.\.\.|…)|\s*\(?(?:r|rem|remainder|mod|modulo|of|times|hundred|dozen|and a"
    r"|and \d|with|carry)\b"
    r"|(?! (?:so|then|therefore|hence|thus|because|but|which means|and (?:so|then))\b)"
    r"(?: *[^\W\d]+){1,4} *(?:[-−–+*x×/÷] *\d|\d)| +\d"
)
_CONVENTIONS = [
    Convention(degrees, base, percent)
    for degrees, base, percent in product((False, True), (e, 10, 2), (Fraction(1, 100), Fraction(1)))
]
_CONVERSIONS = (7, 12, 24, 60, 100, 1000, 3600)
_PREFIXES = [Fraction(10) ** power for power in (-12, -9, -6, -3, -2, 2, 3, 6, 9, 12)]
_ROUNDING_ON_THE_WAY = 5e-3
_KINDS = {
    "add": "sum",
    "sub": "subtraction",
    "mul": "product",
    "dot": "product",
    "over": "division",
    "div": "division",
}


def is_whole(place: Place, left: Side, right: Side) -> bool:
    raw_before = place.text[max(place.start - 30, 0) : place.start].replace("$", "").lower()
    cut_before = not left.equated and _PIECE_BEFORE.search(raw_before)
    in_other_arithmetic = re.search(r"\bmod|\bbase\b|binary|octal|\bhex|xor", place.lead + place.rest)
    written_base = any(
        token.kind == "NUMBER" and token.value.base != 10 for token in left.tokens + right.tokens
    )
    return (
        left.complete
        and right.complete
        and not (cut_before or _PIECE_AFTER.match(place.after.partition("\n")[0]))
        and (written_base or not in_other_arithmetic)
    )


def false_step(
    place: Place, left: Node, right: Node, *, approximate: bool, rounded_inputs: bool
) -> str | None:
    """What to check, as in "check that sum". With `rounded_inputs`, decimals may stand for longer ones."""
    if value_of(left) == value_of(right):
        return None
    # i, j and e may be the student's own variables.
    named = any(part.op == "symbol" and part.value != "pi" for side in (left, right) for part in walk(side))
    if named and not _is_complex_product(left, right):
        return None
    if _is_amount(left) and not _is_amount(right):
        left, right = right, left
    based = any(
        part.op == "number" and part.value.base != 10 for side in (left, right) for part in walk(side)
    )
    if (_is_amount(left) and not based) or None in (samples(left)[0], samples(right)[0]):
        return None
    # In "16 + 8 = 24 + 2 = 26" the equals sign only means "next".
    readings = [right, *_leading_operands(right)]
    slack = (
        0.06 if approximate else _ROUNDING_ON_THE_WAY if rounded_inputs and has_rounded_input(left) else 1e-9
    )
    if any(_may_hold(place, left, reading, slack) for reading in readings):
        return None
    return _KINDS.get(left.op, "calculation")


def _is_complex_product(left: Node, right: Node) -> bool:
    """(3 + 4i)(1 - 2i) = 3 - 8i is no equation to solve for i."""
    values = (samples(node)[0] for node in (*left.args, right))
    return left.op in ("mul", "dot", "over", "div") and all(
        isinstance(value, complex) and value.real and value.imag for value in values
    )


def _is_amount(node: Node) -> bool:
    """Two of these may be equal in ways that arithmetic cannot see: "80% = 500", "1 = 100 cm"."""
    return is_plain(node) and node.op != "over"


def _leading_operands(node: Node) -> Iterator[Node]:
    while node.op in _KINDS:
        yield (node := node.args[0])


def _may_hold(place: Place, left: Node, right: Node, slack: float) -> bool:
    for a, b in product(_values(left), _values(right)):
        if close(a, b, slack):
            return True
        x, y = real(a), real(b)
        if x is None or y is None:
            continue
        if _is_rounded(x, y, right):
            return True
        has_unit = re.match(r" [^\W\d]", place.after)
        # "6300 × 82 = 517 kJ"
        prefixed = (x * size for size in _PREFIXES if has_unit and abs(x * size - y) < abs(y) / 20)
        if any(close(one, y, slack) or _is_rounded(one, y, right) for one in prefixed):
            return True
        # "2 × 30 = 1 hour", "40 / 50 = 80%"
        changes_unit = has_unit or any(part.op == "percent" for part in walk(right))
        # "100 + 20 = 120 million"
        scales = [SCALES[word] for word in SCALES if word in place.text[place.start : place.end]]
        if any(
            x * ratio == y or y * ratio == x for ratio in (*scales, *(_CONVERSIONS if changes_unit else ()))
        ):
            return True
    return _holds_in_binary(left, right) or _adds_a_percentage(left)


def _is_rounded(exact: Fraction, given: Fraction, node: Node) -> bool:
    """Whether `given`, to the digits that `node` is written with, may stand for `exact`."""
    written = literal(node.args[0] if node.op in ("percent", "degrees") else node)
    if not written or (exact / (written.step or 1)).denominator == 1:
        return False
    zeros = 0 if written.step != 1 else len(written.digits) - len(written.digits.rstrip("0"))
    return abs(exact - given) < max(written.step, min(10**zeros / 2, abs(exact) / 20) if zeros else 0)


def _values(node: Node) -> set[Value]:
    """Its value under each convention that a writer may have had in mind."""
    ambiguous = any(part.op in ("call", "percent", "degrees") for part in walk(node))
    values = set()
    for convention in _CONVENTIONS if ambiguous else [USUAL]:
        try:
            values.add(evaluate(node, convention=convention))
        except MathError:
            continue
    # Typed as 6 / 2/3, a division by a fraction. Likewise 6 / 2(3).
    if node.op in ("over", "div", "mul") and node.args[0].op in ("over", "div"):
        top, bottom = node.args[0].args
        values |= {value_of(Node("over", (top, Node(node.op, (bottom, node.args[1]))))) or Fraction(0)}
    return values


def _adds_a_percentage(node: Node) -> bool:
    return node.op in ("add", "sub") and len({term.op == "percent" for term in node.args}) == 2


def _holds_in_binary(left: Node, right: Node) -> bool:
    """People leave the subscript off: 101 + 11 = 1000, or 16 + 8 + 2 = 11010."""

    def in_binary(node: Node) -> Node:
        if node.op == "number" and node.value.base == 10 and re.fullmatch("[01]+", node.value.digits):
            return node._replace(value=node.value._replace(value=Fraction(int(node.value.digits, 2))))
        return node._replace(args=tuple(map(in_binary, node.args)))

    return any(equal(a, b) for a, b in product((left, in_binary(left)), (right, in_binary(right))))
