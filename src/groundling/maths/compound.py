"""Answers that are more than one value: a list of roots, intervals, an equation."""

import math
import re
from collections.abc import Iterator
from fractions import Fraction
from itertools import pairwise
from typing import NamedTuple

from groundling.maths.compare import close, equal, real, samples, spells, value_of
from groundling.maths.evaluate import Matrix
from groundling.maths.parse import read
from groundling.maths.scan import Chain, chains
from groundling.maths.tree import MathError, Node, symbols

_PLUS_MINUS = re.compile(r"±|\\pm(?![a-z])|plus_minus|\+/-")
_MINUS_PLUS = re.compile(r"∓|\\mp(?![a-z])|minus_plus")
_INFINITY = re.compile(r"\s*([-−+]?)\s*(?:∞|\\infty|inf(?:inity)?|oo)\s*")
_END = r"(?:[^,()\[\]]|\([^(),]{1,30}\)){1,60}"
_INTERVAL = re.compile(rf"(?<!\w)([(\[])({_END}),({_END})([)\]])")
_COMPARISON = re.compile(r"\s*(?:(?P<below><|≤|\\l(?=[et]))|>|≥|\\g(?=[et]))(?:=|eq?|t)?\s*")
_SIZING = re.compile(r"\\left|\\right|\\[,; ]|\$")
_ROUNDING = 1e-3


class Interval(NamedTuple):
    low: float
    high: float
    has_low: bool
    has_high: bool


def with_each_sign(text: str) -> list[str]:
    """The two texts that one with ± stands for, or else the text alone."""
    if not (_PLUS_MINUS.search(text) or _MINUS_PLUS.search(text)):
        return [text]
    signed = (_MINUS_PLUS.sub(other, _PLUS_MINUS.sub(sign, text)) for sign, other in ("+-", "-+"))
    return list(dict.fromkeys(signed))


def with_list_commas(text: str) -> str:
    """For a text in which 2,3 is two numbers."""
    return re.sub(r"(?<=\d),(?!\d{3}(?!\d))(?=\d)", ", ", text)


def same_answer(text: str, answer: str) -> bool:
    """Whether the text gives all of a compound answer, and nothing more, in any order or arrangement."""
    answer = f"${answer.strip('$ ')}$"
    if wanted := intervals(answer):
        given = intervals(text)
        return len(given) == len(wanted) and all(map(same_interval, given, wanted))
    if curve := equation_of(answer):
        return any(same_equation(one, curve) for chain in chains(text) for one in equations(chain))
    said, members = _members(text), _members(answer)
    return (
        bool(members)
        and all(any(_is_member(one, member) for one in said) for member in members)
        and all(any(_is_member(one, member) for member in members) for one in said)
    )


def _members(text: str) -> list[tuple[str, Node]]:
    """Each value of a list, with the name of its unknown where the list has several: x = 1, y = 2."""
    found = [chain for one in with_each_sign(with_list_commas(text)) for chain in chains(one)]
    heads = [chain[0].key.partition("_")[0] if len(chain) > 1 else "" for chain in found]
    named = len(set(heads) - {""}) > 1
    return [
        (head if named else "", chain[-1].tree)
        for head, chain in zip(heads, found, strict=True)
        if chain[-1].tree
    ]


def _is_member(one: tuple[str, Node], member: tuple[str, Node]) -> bool:
    rounded = spells(one[1], member[1]) and equal(one[1], member[1], _ROUNDING)
    return one[0] == member[0] and (rounded or equal(one[1], member[1]))


def equation_of(answer: str) -> Node | None:
    """An answer that is one equation between several variables, as an expression that is zero."""
    found = chains(answer)
    difference = next(equations(found[0]), None) if len(found) == 1 else None
    return difference if difference and len(symbols(difference)) > 1 else None


def equations(chain: Chain) -> Iterator[Node]:
    """The chain's first side less its last, where both can be read."""
    left, right = chain[0], chain[-1]
    if len(chain) > 1 and left.complete and right.complete and left.tree and right.tree:
        yield Node("sub", (left.tree, right.tree))


def same_equation(a: Node, b: Node) -> bool:
    """Whether one is a constant multiple of the other, which is the platform grader's test."""
    if symbols(a) != symbols(b):
        return False
    ratios = [ratio for ratio in samples(Node("over", (a, b))) if ratio and not isinstance(ratio, Matrix)]
    return len(ratios) > 2 and all(close(ratio, ratios[0]) for ratio in ratios)


def intervals(text: str) -> list[Interval]:
    """What the text gives as inequalities, or else in interval notation, from left to right."""
    text = _SIZING.sub("", text)
    return sorted(set(_from_inequalities(text)) or set(_from_brackets(text)))


def bounds_solved(text: str) -> set[float]:
    """Where each linear inequality in the text turns from true to false: 4, for 2x - 1 ≤ 7."""
    found = set()
    for left, right in pairwise(side for chain in chains(text) for side in chain):
        is_whole = left.complete and right.complete and _COMPARISON.fullmatch(text, left.end, right.start)
        root = linear_root(left.tree, right.tree) if is_whole and left.tree and right.tree else None
        if root is not None and abs(root) < 1e300:
            found.add(float(root))
    return found


def linear_root(left: Node, right: Node) -> Fraction | None:
    """The value of their one unknown that makes them equal, if they are linear in it."""
    if len(unknowns := symbols(left) | symbols(right)) != 1:
        return None
    (name,) = unknowns
    a, b, c = (real(value_of(Node("sub", (left, right)), {name: Fraction(n)})) for n in (0, 1, 2))
    return a / (a - b) if a is not None and b is not None and a != b and c == 2 * b - a else None


def same_interval(a: Interval, b: Interval) -> bool:
    ends = zip(a[:2], b[:2], strict=True)
    return a[2:] == b[2:] and all(math.isclose(x, y, rel_tol=_ROUNDING) for x, y in ends)


def _from_brackets(text: str) -> Iterator[Interval]:
    for opens, start, end, closes in _INTERVAL.findall(re.sub(r"\\cup|[∪U]", " ", text)):
        low, high = _end(start), _end(end)
        if low is not None and high is not None and low < high:
            yield Interval(
                low, high, opens == "[" and math.isfinite(low), closes == "]" and math.isfinite(high)
            )


def _end(text: str) -> float | None:
    if infinite := _INFINITY.fullmatch(text):
        return -math.inf if infinite[1] in ("-", "−") else math.inf
    try:
        return _constant(read(text))
    except MathError:
        return None


def _constant(tree: Node) -> float | None:
    value = None if symbols(tree) else real(samples(tree)[0])
    return float(value) if value is not None and abs(value) < 1e300 else None


def _from_inequalities(text: str) -> list[Interval]:
    found: list[Interval] = []
    sides = [side for chain in chains(text) for side in chain] if _COMPARISON.search(text) else []
    ended = 0
    for left, right in pairwise(sides):
        sign = _COMPARISON.fullmatch(text, left.end, right.start)
        if not (sign and left.tree and right.tree):
            continue
        unknown_first = left.tree.op == "symbol"
        unknown, bound = (left.tree, right.tree) if unknown_first else (right.tree, left.tree)
        if unknown.op != "symbol" or (value := _constant(bound)) is None:
            continue
        closed = bool(re.search("[=≤≥e]", sign[0]))
        if bool(sign["below"]) == unknown_first:
            ray = Interval(-math.inf, value, False, closed)
        else:
            ray = Interval(value, math.inf, closed, False)
        # 2 < x < 5, and x > 2 and x < 5.
        joined = found and (left.start < ended or text[ended : left.start].strip() == "and")
        if joined and (both := _overlap(found[-1], ray)):
            found[-1] = both
        else:
            found.append(ray)
        ended = right.end
    return found


def _overlap(a: Interval, b: Interval) -> Interval | None:
    lower, upper = max(a, b), min(a, b, key=lambda one: one.high)
    return Interval(lower.low, upper.high, lower.has_low, upper.has_high) if lower.low < upper.high else None
